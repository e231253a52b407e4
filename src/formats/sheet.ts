import { InputError } from '../errors.js';

export const MAX_COLUMNS = 16_384;
const MAX_CELLS = 20_000_000;

/** One cell that is not blank. */
export interface SheetCell {
  /** As a person reads it: trimmed, accents composed, a date as 2025-03-31, an id formatted `000` with its zeros. */
  text: string;
  /** Present where a workbook stores a number. */
  number?: number;
  /** `uncalculated`: a formula with no stored result. */
  kind?: 'date' | 'time' | 'error' | 'uncalculated';
  /** It repeats the first cell of a merged range that starts to its left, or above it. */
  merged?: 'across' | 'down';
  struck?: boolean;
}

export interface SheetRow {
  /** From 1, as a spreadsheet shows it. */
  number: number;
  /** By column, from 0. */
  cells: (SheetCell | undefined)[];
  hidden?: boolean;
}

/** New values for a sheet, by row number and then by column. An empty string clears a cell. */
export type CellEdits = Map<number, Map<number, string | number>>;

export interface Sheet {
  /** Absent for a CSV file. */
  name?: string;
  /** Present for a CSV file. */
  delimiter?: string;
  hidden?: boolean;
  hiddenColumns?: ReadonlySet<number>;
  /** Only the rows that hold something. */
  rows: SheetRow[];
}

/** Refuses a table past the limits. `cells` counts the blanks between its values too. */
export function requireSize(columns: number, cells: number, shownAs: string): void {
  if (columns <= MAX_COLUMNS && cells <= MAX_CELLS) return;
  throw new InputError({
    code: 'table-too-large',
    file: shownAs,
    message: `The table is past the limit of ${MAX_COLUMNS} columns or ${MAX_CELLS / 1e6} million cells.`,
    cure: 'Save only the columns that are needed.',
  });
}

/** `row 7`, or with a column `cell C7`; in a workbook, `sheet "Naming", cell C7`. */
export function placeIn(sheet: Pick<Sheet, 'name'>, row?: number, column?: number): string {
  const place = row === undefined ? '' : column === undefined ? `row ${row}` : `cell ${columnName(column)}${row}`;
  return sheet.name === undefined ? place : `sheet "${sheet.name}"${place && ', '}${place}`;
}

export function columnName(column: number): string {
  return (column >= 26 ? columnName(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));
}

/** Reads an address such as `C7`. */
export function parseAddress(address: string): { row: number; column: number } | undefined {
  const [, letters, row] = /^\$?([A-Z]{1,3})\$?([1-9]\d{0,6})$/.exec(address) ?? [];
  if (!letters) return undefined;
  const column = letters.split('').reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return { row: Number(row), column };
}

/** Removes what a person cannot see in a cell. */
export function tidyText(text: string): string {
  if (/^[!-~]*$/.test(text)) return text;
  return text
    .replace(/[\u200B\u200E\u200F\u202A-\u202E\u2060\u00AD\uFEFF]/g, '')
    .replace(/[\u00A0\u2007\u202F]/g, ' ')
    .replace(/\r\n?/g, '\n')
    .trim()
    .normalize('NFC');
}

/** What two spellings of one header have in common: case, line breaks, underscores and a closing colon aside. */
export function headerKey(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_]+/g, ' ')
    .replace(/ ?[:*]$/, '')
    .trim();
}

/** The cells of a row that were typed, not repeated by a merge. */
export function filledCells(row: SheetRow): SheetCell[] {
  return row.cells.filter((cell): cell is SheetCell => cell !== undefined && cell.merged !== 'across');
}

/** Why a cell has no value to read, if it has none. */
export function faultOf(cell: SheetCell | undefined): { code: string; message: string; cure: string } | undefined {
  if (cell?.kind === 'error') {
    return { code: 'cell-error', message: `The cell holds the error ${cell.text}.`, cure: 'Mend its formula.' };
  }
  if (cell?.kind !== 'uncalculated') return undefined;
  return {
    code: 'cell-uncalculated',
    message: 'The cell holds a formula with no stored result.',
    cure: 'Open the file in Excel or LibreOffice, let it calculate, and save it.',
  };
}
