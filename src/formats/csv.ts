import { CsvError, parse } from 'csv-parse/sync';
import { countBy } from 'es-toolkit/array/countBy';
import { InputError } from '../errors.js';
import { type SheetCell, requireSize, type Sheet, tidyText } from './sheet.js';

/** Where two fit equally, the earlier wins: a comma is the likeliest to be a decimal mark or part of the text. */
const DELIMITERS = ['\t', ';', ',', '|'];
const SPREADSHEET_ERROR = /^#(N\/A|DIV\/0!|REF!|VALUE!|NAME\?|NUM!|NULL!)$/;
const LENIENT = { relax_column_count: true, relax_quotes: true, record_delimiter: '\n' };

interface CsvRecords {
  delimiter: string;
  /** Untouched, blank lines and any `sep=` line included, so that record `i` is row `i + 1`. */
  records: string[][];
}

export function parseCsv(text: string, shownAs: string): Sheet {
  const { delimiter, records } = splitCsv(text, shownAs);
  const isFence = (cells: (SheetCell | undefined)[]): boolean =>
    cells.length === 1 && !!cells[0]?.text.startsWith('```');
  const rows = records
    .map((record, index) => ({ number: index + 1, cells: record.map(readField) }))
    .slice(declaredDelimiter(text) ? 1 : 0)
    .filter(({ cells }) => cells.some(Boolean) && !isFence(cells));
  return { delimiter, rows };
}

export function splitCsv(text: string, shownAs: string): CsvRecords {
  const delimiter = declaredDelimiter(text) ?? guessDelimiter(text);
  // eslint-disable-next-line no-control-regex -- old Windows programs end a file with Ctrl-Z
  const body = text.replace(/\x1A\s*$/, '');
  let cells = 0;
  for (let at = 0; at < body.length; at++) if (body[at] === delimiter || body[at] === '\n') cells++;
  requireSize(0, cells, shownAs);
  const records = splitRecords(body, delimiter, shownAs);
  for (const record of records) requireSize(record.length, 0, shownAs);
  const runaway = records.findIndex((record) => record.some((field) => field[0] === '"' && field.includes('\n')));
  if (runaway >= 0 && hasStrayQuote(body, delimiter)) throw unclosedQuote(shownAs, runaway + 1);
  return { delimiter, records };
}

function splitRecords(text: string, delimiter: string, shownAs: string): string[][] {
  try {
    // People who type a file by hand put a space between the delimiter and a quote, or after the quote.
    const isPadded = text.includes(`${delimiter} "`) || text.includes(`" ${delimiter}`) || /" +$/m.test(text);
    if (isPadded && !hasStrayQuote(text, delimiter)) return parse(text, { ...LENIENT, delimiter, trim: true });
    return parse(text, { ...LENIENT, delimiter });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw unclosedQuote(shownAs, Number(error.records) + 1);
  }
}

function hasStrayQuote(text: string, delimiter: string): boolean {
  try {
    parse(text, { ...LENIENT, delimiter, relax_quotes: false, trim: true });
    return false;
  } catch {
    return true;
  }
}

function unclosedQuote(file: string, row: number): InputError {
  return new InputError({
    code: 'csv-quote',
    file,
    place: `row ${row}`,
    message: 'A double quote opens here and is not closed, so it swallows the rows below.',
    cure: 'Close it or remove it.',
  });
}

function declaredDelimiter(text: string): string | undefined {
  return /^"?sep=([^\n"\p{L}\d])"?[,;\t ]*\n/iu.exec(text)?.[1];
}

/** The delimiter that splits the most lines into the same number of fields. */
function guessDelimiter(text: string): string {
  const lines = text
    .slice(0, 1 << 18)
    .replace(/"[^"]*"/g, 'x')
    .split('\n', 200)
    .filter((line) => line.trim() !== '');
  let best = { delimiter: ',', score: 0 };
  for (const delimiter of DELIMITERS) {
    const widths = lines.map((line) => line.trimEnd().split(delimiter).length).filter((width) => width > 1);
    const score = widths.length + Math.max(0, ...Object.values(countBy(widths, (width) => width)));
    if (score > best.score) best = { delimiter, score };
  }
  return best.delimiter;
}

function readField(field: string): SheetCell | undefined {
  // ="007" is how exports stop a spreadsheet from dropping the zeros.
  const text = tidyText(field).replace(/^="([^"]*)"$/, '$1');
  if (text === '') return undefined;
  return SPREADSHEET_ERROR.test(text) ? { text, kind: 'error' } : { text };
}
