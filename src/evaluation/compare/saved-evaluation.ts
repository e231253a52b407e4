import { createReadStream, existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CsvError, parse } from 'csv-parse';
import { codeOf, InputError, type ProblemInput } from '../../errors.js';
import { readText } from '../../formats/text.js';
import { INCOMPLETE_NOTICE, REPORT_FILES, REPORTS_FOLDER } from '../../metadata/layout.js';
import { type Manifest, manifestSchema } from './manifest.js';

/** What `evaluate` left in a folder. */
export interface SavedEvaluation {
  folder: string;
  manifest: Manifest;
}

const WRITE_AGAIN = 'Give a folder as `earwitness evaluate --out DIR` wrote it.';
const NUMERIC = new Set([
  ...['lower', 'upper', 'numerator', 'denominator', 'coverage', 'delta', 'pHolm', 'coverageDelta'],
  ...['item', 'repeat', 'points', 'reference', 'firstRater', 'secondRater'],
]);
/** A table without such a column is read as if it were empty. */
const OPTIONAL = new Set(['firstRater']);

/** `path` is the folder, a file in it, or a study whose `reports` holds one. */
export async function openEvaluation(path: string): Promise<SavedEvaluation> {
  const given = statSync(path, { throwIfNoEntry: false })?.isFile() ? dirname(path) : path;
  const folder = [given, join(given, REPORTS_FOLDER)].find((one) =>
    [REPORT_FILES.manifest, INCOMPLETE_NOTICE].some((name) => existsSync(join(one, name))),
  );
  if (!folder) {
    const message = `This is no evaluation: ${existsSync(given) ? `it has no ${REPORT_FILES.manifest}` : 'there is no such folder'}.`;
    throw new InputError({ code: 'not-an-evaluation', file: path, message, cure: WRITE_AGAIN });
  }
  if (existsSync(join(folder, INCOMPLETE_NOTICE))) throw new InputError(incompleteReport(folder));
  const file = join(folder, REPORT_FILES.manifest);
  const text = await readText(file, file);
  try {
    return { folder, manifest: manifestSchema.parse(JSON.parse(text)) };
  } catch {
    throw unreadable(file, 'It was edited, or a later release wrote it.');
  }
}

export function incompleteReport(folder: string): Omit<ProblemInput, 'severity'> {
  const message = 'This report is incomplete: `earwitness evaluate` had not finished putting its files in place.';
  return { code: 'report-incomplete', file: folder, message, cure: 'Evaluate again, into the same folder.' };
}

/** Streams some columns of one table. `items.csv` can have a million rows. */
export async function* streamRows<Column extends string>(
  { folder }: SavedEvaluation,
  table: 'figures' | 'contrasts' | 'items',
  columns: readonly Column[],
): AsyncGenerator<Record<Column, string>> {
  const file = join(folder, REPORT_FILES[table]);
  const [source, parser] = [createReadStream(file), parse({ bom: true, skip_empty_lines: true })];
  source.on('error', (error) => parser.destroy(error)).pipe(parser);
  let places: [Column, number][] | undefined;
  let line = 0;
  try {
    for await (const record of parser as AsyncIterable<string[]>) {
      line++;
      if (!places) {
        const absent = columns.find((column) => !record.includes(column) && !OPTIONAL.has(column));
        if (absent)
          throw unreadable(file, `It has no column "${absent}". A spreadsheet program may have saved it again.`);
        places = columns.map((column) => [column, record.indexOf(column)]);
        continue;
      }
      const row = {} as Record<Column, string>;
      for (const [column, place] of places) {
        row[column] = record[place] ?? '';
        if (NUMERIC.has(column) && Number.isNaN(Number(row[column])))
          throw unreadable(file, `Its ${column} is not a number.`, line);
      }
      yield row;
    }
    if (!places) throw unreadable(file, 'It is empty.');
  } catch (error) {
    // The parser's own message quotes the line, which may hold speech.
    if (error instanceof CsvError)
      throw unreadable(file, 'It is cut short, or a spreadsheet program has saved it again.', line + 1);
    if (error instanceof InputError || !codeOf(error)) throw error;
    throw unreadable(file, `It cannot be read (${codeOf(error)}).`);
  } finally {
    source.destroy();
  }
}

export function parseFigure(text: string): number | null {
  return text === '' ? null : Number(text);
}

function unreadable(file: string, message: string, row?: number): InputError {
  const place = row ? `row ${row}` : undefined;
  return new InputError({ code: 'unreadable-evaluation', file, place, message, cure: WRITE_AGAIN });
}
