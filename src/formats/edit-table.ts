import { stringify } from 'csv-stringify/sync';
import { splitCsv } from './csv.js';
import type { CellEdits, Sheet } from './sheet.js';
import { decodeText, encodeLike } from './text.js';

/** A table's file with some cells set, and all else as it was: its encoding and delimiter, or its other sheets and charts. */
export async function editTable(bytes: Buffer, sheet: Sheet, edits: CellEdits, shownAs: string): Promise<Buffer> {
  if (sheet.name !== undefined) return (await import('./xlsx/edit.js')).editXlsx(bytes, sheet.name, edits, shownAs);
  const { delimiter, records } = splitCsv(decodeText(bytes), shownAs);
  const width = Math.max(...[...edits.values()].flatMap((cells) => [...cells.keys()])) + 1;
  for (const [number, cells] of edits) {
    const record = (records[number - 1] ??= []);
    for (const [column, value] of cells)
      record[column] = typeof value === 'number' ? formatNumber(value, delimiter) : value;
  }
  // A row that is added further down leaves holes among the records.
  const padded = Array.from(records, (record: string[] | undefined) => {
    const length = record && record.length > 1 ? Math.max(width, record.length) : 1;
    return Array.from({ length }, (_, column) => record?.[column] ?? '');
  });
  if (/^sep=/i.test(records[0]?.[0] ?? '')) padded[0] = [`sep=${delimiter}`];
  const isEmptied = (record: string[], index: number): boolean => edits.has(index + 1) && record.join('').trim() === '';
  const kept = padded.filter((record, index) => !isEmptied(record, index));
  const text = stringify(kept, { delimiter }).replace(/^"(sep=.)"/, '$1');
  return encodeLike(text, bytes, shownAs);
}

/** Where semicolons part the fields, a spreadsheet expects decimal commas, and reads 1.234 as a thousand and more. */
function formatNumber(value: number, delimiter: string): string {
  const text = String(value);
  return delimiter === ';' ? text.replace(/\.\d{3}$/, '$&0').replace('.', ',') : text;
}
