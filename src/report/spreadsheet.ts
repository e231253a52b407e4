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

// The writer alone loads in a third of the time that all of exceljs takes.
const Writer = createRequire(import.meta.url)(
  'exceljs/lib/stream/xlsx/workbook-writer.js',
) as typeof ExcelJS.stream.xlsx.WorkbookWriter;

const ROWS_PER_TURN = 100;
const LONGEST_CELL = 32_767;
const WIDE_COLUMNS = new Set(['figure', 'contrast', 'heard', 'note', 'subgroup', 'attribution']);

// exceljs knows a style by its object, and works out each new object again, so cells share these.
const PLAIN = {};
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
  const sheet = workbook.addWorksheet(name, { views: [{ state: 'frozen', ySplit: 1 }] });
  const widths = prose
    ? [18, 120]
    : header.map((title) => (WIDE_COLUMNS.has(title) ? 30 : Math.max(13, title.length + 4)));
  sheet.columns = widths.map((width) => ({ width }));
  let lastRow = 1;
  writeRow(sheet.getRow(lastRow), header, HEADING);
  for (const values of rows) {
    writeRow(sheet.getRow(++lastRow), values, prose ? WRAPPED : PLAIN);
    // Compression goes on in the background, but only between turns of the event loop.
    if (lastRow % ROWS_PER_TURN === 0) await turn();
  }
  if (!prose) sheet.autoFilter = { from: { row: 1, column: 1 }, to: { row: lastRow, column: header.length } };
  sheet.commit();
}

function writeRow(row: ExcelJS.Row, values: readonly CsvValue[], style: Partial<ExcelJS.Style>): void {
  for (const [place, value] of values.map(storedValue).entries()) {
    if (value === undefined) continue;
    const cell = row.getCell(place + 1);
    cell.value = value;
    cell.style = style;
  }
  Object.assign(row, { style: PLAIN }).commit();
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
