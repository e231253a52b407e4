import { InputError, type ProblemInput } from '../errors.js';
import { parseCsv } from './csv.js';
import { faultOf, filledCells, headerKey, placeIn, type SheetRow, type Sheet } from './sheet.js';
import { decodePlainText, MIB, readBytes } from './text.js';

const MAX_TABLE_BYTES = 64 * MIB;
const SAVE_AGAIN = 'Open it in Excel or LibreOffice, choose Save As, and pick "Excel Workbook (.xlsx)" or CSV.';

/** How far down a sheet its header may stand. */
export const HEADER_SEARCH_ROWS = 50;

export const OTHER_HEADER: ProblemInput = {
  code: 'header-changed',
  message: 'This is a second header, whose columns are not those of the first or not in their order.',
  cure: 'Give both parts the same columns in the same order, or move this part to a sheet or file of its own.',
};

export interface Table {
  /** The file as it lies on disk. */
  bytes: Buffer;
  /** A CSV file has one. */
  sheets: Sheet[];
}

interface KeyedRows {
  /** As written, in order. */
  headers: string[];
  /** `values` has every header as a key, and the empty string for a blank. */
  rows: { place: string; values: Record<string, string> }[];
}

/** Reads CSV, TSV or xlsx, by what the file holds and not by its name. */
export async function readTable(path: string, shownAs: string): Promise<Table> {
  const bytes = await readBytes(path, shownAs, MAX_TABLE_BYTES);
  return { bytes, sheets: await parseTable(bytes, shownAs) };
}

export async function parseTable(bytes: Buffer, shownAs: string): Promise<Sheet[]> {
  const refuse = (message: string, cure: string): never => {
    throw new InputError({ code: 'workbook-format', file: shownAs, message, cure });
  };
  const start = bytes.toString('hex', 0, 4);
  if (start === '504b0304' || start === '504b0506') return (await import('./xlsx/read.js')).parseXlsx(bytes, shownAs);
  if (start === 'd0cf11e0') {
    return bytes.includes(Buffer.from('EncryptedPackage', 'utf16le'))
      ? refuse('The workbook is protected by a password.', 'Save a copy without one.')
      : refuse('This is an old Excel (.xls) workbook, which cannot be read.', SAVE_AGAIN);
  }
  const text = decodePlainText(bytes, shownAs);
  if (/^\s*<(\?xml|!doctype|html|table)/i.test(text)) refuse('This is a web page or XML, not a table.', SAVE_AGAIN);
  return [parseCsv(text, shownAs)];
}

/**
 * A plain table as rows keyed by header. Titles above the header are passed over. The header is the first row that
 * holds one of the `expected` headers, in any case; failing that, the first that is about as wide as the table.
 */
export async function readRows(path: string, shownAs: string, expected: readonly string[] = []): Promise<KeyedRows> {
  const { sheets } = await readTable(path, shownAs);
  const found = findHeader(sheets, expected);
  if (!found) return { headers: [], rows: [] };
  const { sheet, header } = found;
  const problems: ProblemInput[] = [];
  const note = (row: SheetRow, column: number, problem: ProblemInput | undefined): void => {
    if (problem) problems.push({ file: shownAs, place: placeIn(sheet, row.number, column), ...problem });
  };
  const columns = header.cells.flatMap((cell, column) => (cell ? [{ name: cell.text, column }] : []));
  for (const [column, problem] of repeatedHeaders(header)) note(header, column, problem);
  const overflowOf = overflowCheck(sheet, header);
  const names = new Set(columns.map(({ name }) => headerKey(name)));
  const rows = rowsBelow(sheet, header).map((row) => {
    const keys = keysIn(row);
    if (keys.size > 1 && [...keys].every((key) => names.has(key) && /\p{L}/u.test(key))) note(row, 0, OTHER_HEADER);
    note(row, row.cells.findLastIndex(Boolean), overflowOf(row));
    for (const { column } of columns) note(row, column, faultOf(row.cells[column]));
    const values = Object.fromEntries(columns.map(({ name, column }) => [name, row.cells[column]?.text ?? '']));
    return { place: placeIn(sheet, row.number), values };
  });
  if (problems.length > 0) throw new InputError(problems);
  return { headers: columns.map(({ name }) => name), rows };
}

/** The row that holds most of the expected headers, on any sheet; a visible sheet and an earlier row win ties. */
export function findHeader(
  sheets: Sheet[],
  expected: readonly string[],
): { sheet: Sheet; header: SheetRow } | undefined {
  const wanted = new Set(expected.map(headerKey));
  const filled = sheets.filter(({ rows }) => rows.length > 0).sort((a, b) => Number(a.hidden) - Number(b.hidden));
  let best: { sheet: Sheet; header: SheetRow; hits: number } | undefined;
  for (const sheet of filled) {
    for (const header of sheet.rows.slice(0, HEADER_SEARCH_ROWS)) {
      const hits = [...keysIn(header)].filter((key) => wanted.has(key)).length;
      if (hits > (best?.hits ?? 0)) best = { sheet, header, hits };
    }
  }
  const [sheet] = filled;
  if (best || !sheet) return best;
  const head = sheet.rows.slice(0, HEADER_SEARCH_ROWS);
  const widths = head.map((row) => filledCells(row).length).sort((a, b) => a - b);
  const usual = widths[Math.floor(widths.length / 2)]!;
  const header = head.find((row) => filledCells(row).length > usual / 2);
  return header && { sheet, header };
}

/** The rows under a header, less those that repeat it, as a printed page or a pasted second file does. */
export function rowsBelow(sheet: Sheet, header: SheetRow): SheetRow[] {
  return sheet.rows.filter((row) => row.number > header.number && !repeats(row, header));
}

export function repeats(row: SheetRow, header: SheetRow): boolean {
  const keyOf = ({ cells }: SheetRow, column: number): string => headerKey(cells[column]?.text ?? '');
  return [header, row].every(({ cells }) => cells.every((_, column) => keyOf(row, column) === keyOf(header, column)));
}

/** Whether a row is a header too: it has the key column's name, in its place or beside another of the names. */
export function isHeaderLike(row: SheetRow, header: SheetRow, keyColumn: number): boolean {
  const name = header.cells[keyColumn]?.text.toLowerCase();
  if (name === undefined || !/[\p{L}#]/u.test(name)) return false;
  const isInPlace = row.cells[keyColumn]?.text.toLowerCase() === name;
  if (!row.cells.some((cell) => cell?.text.length === name.length && cell.text.toLowerCase() === name)) return false;
  const names = keysIn(header);
  const keys = keysIn(row);
  const shared = [...keys].filter((key) => names.has(key)).length;
  return isInPlace ? shared > 1 || keys.size > names.size / 2 : shared > Math.max(1, keys.size / 2);
}

export function repeatedHeaders(header: SheetRow): [column: number, problem: ProblemInput][] {
  const seen = new Set<string>();
  return header.cells.flatMap((cell, column): [number, ProblemInput][] => {
    if (!cell || seen.size < seen.add(headerKey(cell.text)).size) return [];
    const message = `Two columns have the header "${cell.text}".`;
    return [[column, { code: 'duplicate-column', message, cure: 'Rename or remove one.' }]];
  });
}

/**
 * In a CSV file, a row longer than its header has had its values pushed into the wrong columns, though it may end
 * in a blank. Blanks past the header are harmless only where every row has as many.
 */
export function overflowCheck(sheet: Sheet, header: SheetRow): (row: SheetRow) => ProblemInput | undefined {
  if (!sheet.delimiter) return () => undefined;
  const width = header.cells.length;
  let narrowest = Infinity;
  for (const row of rowsBelow(sheet, header)) {
    if (row.cells.length < narrowest && filledCells(row).length > 1) narrowest = row.cells.length;
  }
  return ({ cells }) => {
    const hasValueOutside = cells.findLastIndex(Boolean) >= width;
    if (!hasValueOutside && cells.length <= Math.max(width, narrowest)) return undefined;
    const other = hasValueOutside ? 'give the last column a header' : 'remove the one too many from its end';
    return {
      code: 'row-too-long',
      message: `The row has ${cells.length} values and the header has ${width}.`,
      cure: `Put double quotes around a value that holds "${sheet.delimiter}", or ${other}.`,
    };
  };
}

function keysIn(row: SheetRow): Set<string> {
  return new Set(filledCells(row).map(({ text }) => headerKey(text)));
}
