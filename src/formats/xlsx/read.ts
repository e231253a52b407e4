import ExcelJS from 'exceljs';
import { InputError } from '../../errors.js';
import { type SheetCell, MAX_COLUMNS, parseAddress, type SheetRow, type Sheet, tidyText } from '../sheet.js';
import { openPackage } from './package.js';
import { attributeOf, elementsOf, simplify, UNCALCULATED, withoutPrefixes } from './simplify.js';

const DAY = 86_400_000;
const SERIAL_OF_1970 = 25_569;
const DAYS_FROM_1900_TO_1904 = 1462;
/** Excel counts a 29 February 1900, so the days before it stand one too early. */
const FALSE_LEAP_DAY = 60;
const MAX_MERGED_CELLS = 2_000_000;

/** Ticks and crosses that are typed as letters in a symbol font. */
const SYMBOLS = new Map([
  ['Wingdings', new Map(Object.entries({ ü: '✓', û: '✗', þ: '☑', ý: '☒', '¨': '☐' }))],
  ['Wingdings 2', new Map(Object.entries({ P: '✓', O: '✗', R: '☑', T: '☒' }))],
  ['Webdings', new Map(Object.entries({ a: '✓', r: '✗' }))],
  ['Marlett', new Map(Object.entries({ a: '✓', r: '✗' }))],
]);

/** exceljs declares the parts of a cell's style as always present, and leaves them out where the file does. */
type StoredCell = Partial<ExcelJS.Cell>;

export async function parseXlsx(bytes: Buffer, shownAs: string): Promise<Sheet[]> {
  try {
    const book = await openPackage(bytes, shownAs);
    const workbook = await new ExcelJS.Workbook().xlsx.load(await simplify(book, shownAs));
    return book.sheets.map(({ name, hidden, xml }, index) => {
      const rows = readRows(workbook.getWorksheet(index + 1)!, book.date1904);
      const plain = withoutPrefixes(xml);
      fillMerges(rows, plain);
      return { name: tidyText(name), hidden, hiddenColumns: hiddenColumnsOf(plain), rows };
    });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError({
      code: 'workbook-damaged',
      file: shownAs,
      message: 'The workbook is damaged or was not copied whole.',
      cure: 'Copy it again, or open it in Excel or LibreOffice and save it as a new .xlsx file.',
    });
  }
}

function readRows(worksheet: ExcelJS.Worksheet, date1904: boolean): SheetRow[] {
  const rows: SheetRow[] = [];
  worksheet.eachRow((row, number) => {
    const cells: SheetRow['cells'] = [];
    row.eachCell((source: StoredCell, column) => {
      const cell = readCell(source, date1904);
      if (cell.text !== '') cells[column - 1] = source.font?.strike ? { ...cell, struck: true } : cell;
    });
    if (cells.length > 0) rows.push({ number, cells: Array.from(cells), hidden: row.hidden });
  });
  return rows;
}

function readCell({ value, text, numFmt = '', font }: StoredCell, date1904: boolean): SheetCell {
  if (typeof value === 'number') return readNumber(value, numFmt);
  if (typeof value === 'boolean') return { text: value ? 'TRUE' : 'FALSE' };
  if (value instanceof Date) return readDate(value.getTime() / DAY + SERIAL_OF_1970, numFmt, date1904);
  if (typeof value === 'object' && value !== null && 'error' in value) {
    return { text: value.error, kind: (value.error as string) === UNCALCULATED ? 'uncalculated' : 'error' };
  }
  const typed = tidyText(text ?? '');
  const symbols = SYMBOLS.get(font?.name ?? '');
  // A symbol that is inserted, not typed, is stored in the private range U+F000 to U+F0FF.
  const symbol = typed.length === 1 ? symbols?.get(String.fromCharCode(typed.charCodeAt(0) % 0xf000)) : undefined;
  return { text: symbol ?? typed };
}

function readNumber(stored: number, format: string): SheetCell {
  const number = Number(stored.toPrecision(15));
  if (!Number.isFinite(number)) return { text: '#NUM!', kind: 'error' };
  const [, prefix = '', zeros] = /^(?:"([^"]*)")?(0{2,})$/.exec(format) ?? [];
  const isPadded = zeros !== undefined && Number.isInteger(number) && number >= 0;
  return { text: isPadded ? prefix + String(number).padStart(zeros.length, '0') : String(number), number };
}

function readDate(serial: number, format: string, date1904: boolean): SheetCell {
  const codes = format.replace(/"[^"]*"|\\.|\[[^\]hms][^\]]*\]/gi, '').toLowerCase();
  if (Number.isNaN(serial) || Math.abs(serial) > 2_900_000) return { text: '#NUM!', kind: 'error' };
  if (!/[ymdhs]/.test(codes)) return readNumber(Number(serial.toFixed(7)), format);
  if (/[hs]/.test(codes) && !/[yd]/.test(codes)) return { text: showTime(serial, codes), kind: 'time' };
  const days = serial - SERIAL_OF_1970 + (date1904 ? DAYS_FROM_1900_TO_1904 : Number(serial < FALSE_LEAP_DAY));
  const moment = new Date(Math.round(days * 86_400) * 1000).toISOString();
  return { text: moment.slice(0, 19).replace('T00:00:00', '').replace('T', ' '), kind: 'date' };
}

/** With the parts that the sheet shows, so that it reads the same as the CSV that the spreadsheet would save. */
function showTime(serial: number, codes: string): string {
  const milliseconds = Math.round(serial * DAY);
  const [hours, minutes] = [Math.floor(milliseconds / 3_600_000), Math.floor(milliseconds / 60_000) % 60];
  const seconds = (milliseconds % 60_000) / 1000;
  const two = (part: number): string => (part < 10 ? `0${part}` : String(part));
  if (!codes.includes('h')) return `${hours * 60 + minutes}:${two(seconds)}`;
  return `${hours}:${two(minutes)}${codes.includes('s') || seconds > 0 ? `:${two(seconds)}` : ''}`;
}

function hiddenColumnsOf(xml: string): Set<number> {
  const hidden = new Set<number>();
  let next = 0;
  for (const [attributes] of elementsOf(xml, 'col')) {
    if (!attributeOf(attributes, 'hidden')) continue;
    const end = Math.min(Number(attributeOf(attributes, 'max')), MAX_COLUMNS);
    for (next = Math.max(next, Number(attributeOf(attributes, 'min')) - 1 || 0); next < end; next++) hidden.add(next);
  }
  return hidden;
}

function fillMerges(rows: SheetRow[], xml: string): void {
  const indexOf = new Map(rows.map((row, index) => [row.number, index]));
  let budget = MAX_MERGED_CELLS;
  for (const [attributes] of elementsOf(xml, 'mergeCell')) {
    const [first, last] = (attributeOf(attributes, 'ref') ?? '').split(':').map(parseAddress);
    const top = first && indexOf.get(first.row);
    const master = first && top !== undefined ? rows[top]?.cells[first.column] : undefined;
    if (!first || !last || top === undefined || !master) continue;
    for (let index = top, row = rows[top]; row && row.number <= last.row; row = rows[++index]) {
      for (let column = first.column; column <= last.column; column++) {
        if (--budget < 0) throw new Error('Too many merged cells');
        if (index === top && column === first.column) continue;
        row.cells[column] = { ...master, merged: column === first.column ? 'down' : 'across' };
      }
    }
  }
}
