import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { createRequire } from 'node:module';
import { setImmediate as turn } from 'node:timers/promises';
import type ExcelJS from 'exceljs';
import type { CsvValue } from '../formats/write-table.js';

export interface Worksheet {
  name: string;
  header: readonly string[];
  rows: Iterable<readonly CsvValue[]>;
  /** A label and a wrapped paragraph on each row, in place of a table with a filter. */
  prose?: boolean;
}

/** Two parts of exceljs's streaming writer that its types leave out. */
interface StreamedSheet extends ExcelJS.Worksheet {
  stream: { write(xml: string): void };
  workbook: ExcelJS.Workbook & { sharedStrings: { add(text: string): number } };
}

// The writer alone loads in a third of the time that all of exceljs takes.
const Writer = createRequire(import.meta.url)(
  'exceljs/lib/stream/xlsx/workbook-writer.js',
) as typeof ExcelJS.stream.xlsx.WorkbookWriter;

const ROWS_PER_TURN = 100;
const LONGEST_CELL = 32_767;
const WIDE_COLUMNS = new Set(['figure', 'contrast', 'heard', 'note', 'subgroup', 'attribution']);

const HEADING = { font: { bold: true, name: 'Calibri', size: 11 } };
const WRAPPED = { alignment: { vertical: 'top', wrapText: true } } as const;

/** Streams sheets to an .xlsx file. Every string is stored as text, so none can become a formula. */
export async function writeSpreadsheet(path: string, sheets: readonly Worksheet[]): Promise<void> {
  const stream = createWriteStream(path);
  const workbook = new Writer({ stream, useSharedStrings: true, useStyles: true, zip: { zlib: { level: 2 } } });
  workbook.creator = workbook.lastModifiedBy = 'Earwitness';
  const write = async (): Promise<void> => {
    for (const sheet of sheets) await writeSheet(workbook, sheet);
    await workbook.commit();
  };
  await Promise.all([once(stream, 'close'), write()]);
}

async function writeSheet(workbook: ExcelJS.Workbook, { name, header, rows, prose }: Worksheet): Promise<void> {
  const sheet = workbook.addWorksheet(name, { views: [{ state: 'frozen', ySplit: 1 }] }) as StreamedSheet;
  const widths = prose
    ? [18, 120]
    : header.map((title) => (WIDE_COLUMNS.has(title) ? 30 : Math.max(13, title.length + 4)));
  sheet.columns = widths.map((width) => ({ width }));
  addStyledRow(sheet, header, HEADING);
  const letters = widths.map((_, place) => sheet.getColumn(place + 1).letter);
  let lastRow = 1;
  for (const values of rows) {
    lastRow++;
    if (prose) addStyledRow(sheet, values, WRAPPED);
    else addPlainRow(sheet, values, letters, lastRow);
    // Compression goes on in the background, but only between turns of the event loop.
    if (lastRow % ROWS_PER_TURN === 0) await turn();
  }
  if (!prose) sheet.autoFilter = { from: { row: 1, column: 1 }, to: { row: lastRow, column: header.length } };
  sheet.commit();
}

function addStyledRow(sheet: StreamedSheet, values: readonly CsvValue[], style: Partial<ExcelJS.Style>): void {
  const row = sheet.addRow(values.map(storedValue));
  row.eachCell((cell) => (cell.style = style));
  row.commit();
}

/** Writes the XML that exceljs would, without the objects that it makes for each cell, which take most of its time. */
function addPlainRow(sheet: StreamedSheet, values: readonly CsvValue[], letters: string[], row: number): void {
  const cells = letters.map((letter, place) => {
    const value = storedValue(values[place]);
    if (value === undefined) return '';
    if (typeof value === 'number') return `<c r="${letter}${row}"><v>${value}</v></c>`;
    return `<c r="${letter}${row}" t="s"><v>${sheet.workbook.sharedStrings.add(value)}</v></c>`;
  });
  const span = `${cells.findIndex(Boolean) + 1}:${cells.findLastIndex(Boolean) + 1}`;
  if (cells.some(Boolean))
    sheet.stream.write(`<row r="${row}" spans="${span}" x14ac:dyDescent="0.25">${cells.join('')}</row>`);
}

/** Undefined leaves the cell empty. */
function storedValue(value: CsvValue): string | number | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  return typeof value === 'string' && value !== '' ? escapeCellText(value.slice(0, LONGEST_CELL)) : undefined;
}

/** XML cannot hold control characters, so a workbook writes them as `_x0007_`, and text that looks like that likewise. */
function escapeCellText(text: string): string {
  const code = (character: string): string => character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return text.replace(
    /_(?=x[\da-f]{4}_)|(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/giu,
    (character) => `_x${code(character)}_`,
  );
}
