import { resolve } from 'node:path';
import type { Problem, ProblemInput } from '../../errors.js';
import { numberOf } from '../../formats/numbers.js';
import { type SheetCell, faultOf, filledCells, placeIn, type SheetRow } from '../../formats/sheet.js';
import { isHeaderLike, OTHER_HEADER, overflowCheck, readTable, rowsBelow } from '../../formats/table.js';
import { spellingOnDisk } from '../../formats/text.js';
import type { Recording } from '../recording.js';
import { audioFilesOf } from './audio-files.js';
import { type CohortColumns, findColumns, type StandardColumn } from './columns.js';
import { applyLabelFiles } from './cuts.js';
import { findIdClashes, mangledId } from './ids.js';
import { timeReader } from './times.js';

/** What R, pandas, databases and people write in a cell that has no value. */
export const NO_VALUE = /^(NA|N\/A|n\/a|NaN|nan|NULL|null|None|[-–—.])$/;
const NOT_EXCLUDED = /^(no?|0([.,]0+)?|f|false|none|include[d]?|keep|nein|non|nee|nej|falsch|faux|falso|onwaar|☐)$/i;
const CHANNELS = new Map(Object.entries({ left: 1, l: 1, right: 2, r: 2 }));
const ALL_CHANNELS = /^(mix|mixed|both|all|mono|stereo)$/;

export interface Cohort {
  /** Every row, in order: excluded ones and old takes too. */
  recordings: Recording[];
  /** The headers that are not standard ones, as written. */
  columns: string[];
  /** Errors and warnings. Where there is an error, `recordings` holds the rows that could be read. */
  problems: Problem[];
}

/** Reads the cohort, as CSV or xlsx, with every problem in its rows. It throws only where no row can be read. */
export async function inspectCohort(dir: string, file: string): Promise<Cohort> {
  const columns = findColumns((await readTable(resolve(dir, file), file)).sheets, file);
  const { recordings, cuts, problems } = readRecordings(columns, file);
  problems.push(...(await applyLabelFiles(dir, file, cuts)));
  for (const recording of recordings.keys()) {
    if (!recording.audio || !/[^ -~]|\|/.test(recording.audio)) continue;
    const names = await Promise.all(audioFilesOf(dir, recording.audio).map((name) => audioOnDisk(dir, name)));
    recording.audio = names.join('|');
  }
  return { recordings: [...recordings.keys()], columns: columns.subgroups.map(({ name }) => name), problems };
}

interface CohortRows {
  recordings: Map<Recording, SheetRow>;
  cuts: Map<Recording, string>;
  problems: Problem[];
}

export function readRecordings(columns: CohortColumns, file: string): CohortRows {
  const { sheet, header, idColumn } = columns;
  const found: CohortRows = { recordings: new Map(), cuts: new Map(), problems: [...columns.problems] };
  const note = (problem: ProblemInput): number => found.problems.push({ severity: 'error', file, ...problem });
  const rows = rowsBelow(sheet, header);
  const timeCells = rows.flatMap((row) => (['start', 'end'] as const).flatMap((it) => cellOf(row, it, columns) ?? []));
  const readTime = timeReader(timeCells, sheet.delimiter);
  const overflowOf = overflowCheck(sheet, header);

  for (const row of rows) {
    const place = placeIn(sheet, row.number);
    if (isHeaderLike(row, header, idColumn)) {
      note({ place, ...OTHER_HEADER });
      break;
    }
    if (isRemark(row, columns)) {
      note({ severity: 'warning', code: 'cohort-row-skipped', place, message: 'This note or total is not read.' });
      continue;
    }
    const overflow = overflowOf(row);
    if (overflow) note({ place, ...overflow });
    const recording = overflow ? undefined : readRecording(row, columns, readTime, note);
    if (!recording) continue;
    found.recordings.set(recording, row);
    const cuts = cellOf(row, 'cuts', columns)?.text;
    if (cuts && (recording.start !== undefined || recording.end !== undefined)) {
      const message = 'The row has both a label file and a start or an end.';
      note({ code: 'cohort-two-cuts', place, message, cure: 'Empty one or the other.' });
    } else if (cuts && !recording.exclude) found.cuts.set(recording, cuts);
    if (!recording.exclude && (row.hidden || row.cells[idColumn]?.struck)) {
      const message = `The row is ${row.hidden ? 'hidden' : 'struck through'}, and is read like any other.`;
      const cure = 'To leave it out, give a reason under "exclude".';
      note({ severity: 'warning', code: 'cohort-row-hidden', place, message, cure });
    }
  }
  findIdClashes([...found.recordings.keys()]).forEach(note);
  return found;
}

function readRecording(
  row: SheetRow,
  columns: CohortColumns,
  readTime: ReturnType<typeof timeReader>,
  note: (problem: ProblemInput) => void,
): Recording | undefined {
  const { sheet, standard, subgroups } = columns;
  const noteAt = (column: number | undefined, problem: ProblemInput | undefined): void => {
    if (problem) note({ place: placeIn(sheet, row.number, column), ...problem });
  };
  const read = <T extends string | number | undefined>(
    name: StandardColumn,
    parse: (cell: SheetCell) => T | ProblemInput,
  ): T | undefined => {
    const cell = cellOf(row, name, columns);
    const value = cell && (faultOf(cell) ?? parse(cell));
    if (typeof value !== 'object') return value;
    noteAt(standard.get(name), value);
    return undefined;
  };
  const text = (cell: SheetCell): string => cell.text;

  for (const name of ['participant', 'task'] as const) {
    if (cellOf(row, name, columns)) continue;
    const cure = 'Fill it in on every row, or remove the row.';
    noteAt(standard.get(name), { code: 'cohort-blank', message: `The row has no ${name}.`, cure });
  }
  for (const { column } of subgroups) {
    const fault = faultOf(row.cells[column]);
    noteAt(column, fault && { ...fault, severity: row.cells[column]?.kind === 'error' ? 'warning' : 'error' });
  }
  const participant = read('participant', (cell) => mangledId(cell) ?? withoutPoint(cell));
  const task = read('task', text);
  const visit = read('visit', withoutPoint) ?? '';
  const take = read('take', readTake) ?? 1;
  const optional = {
    audio: read('audio', readPath),
    start: read('start', readTime),
    end: read('end', readTime),
    channel: read('channel', readChannel),
    language: read('language', text),
    form: read('form', text),
    exclude: read('exclude', (cell) => (NOT_EXCLUDED.test(cell.text) ? undefined : cell.text)),
  };
  noteAt(standard.get('end'), checkCut(optional.start, optional.end));
  if (participant === undefined || task === undefined) return undefined;
  return {
    participant,
    task,
    visit,
    take,
    ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value !== undefined)),
    columns: Object.fromEntries(subgroups.map(({ name, column }) => [name, row.cells[column]?.text ?? ''])),
    place: placeIn(sheet, row.number),
  };
}

function cellOf(row: SheetRow, name: StandardColumn, { standard }: CohortColumns): SheetCell | undefined {
  const cell = row.cells[standard.get(name) ?? -1];
  if (cell?.merged === 'across') return undefined;
  return cell && name !== 'participant' && name !== 'task' && NO_VALUE.test(cell.text) ? undefined : cell;
}

/** A comment, a heading, a row of units, a footnote or a total. */
function isRemark(row: SheetRow, columns: CohortColumns): boolean {
  const [first, ...rest] = filledCells(row);
  const isTotal = /^(totals?|sum|count|n)\b ?[:=]? ?\d*$/i.test(first?.text ?? '');
  const task = cellOf(row, 'task', columns)?.text;
  if (/^# /.test(first?.text ?? '') || (isTotal && !/\p{L}/u.test(task ?? ''))) return true;
  const isUnits =
    !task && !cellOf(row, 'participant', columns) && !filledCells(row).some(({ text }) => /[\d/\\]|\.\w/.test(text));
  return isUnits || (rest.length === 0 && /\s/.test(first?.text ?? ''));
}

/** pandas writes 1 as 1.0 in a column that has a blank, which would make a frozen recording a new one. */
function withoutPoint({ text }: SheetCell): string {
  return text.replace(/^(\d+)\.0$/, '$1');
}

/** Windows' "Copy as path" adds the quotes. */
function readPath({ text }: SheetCell): string {
  return text.replace(/^"(.*)"$/, '$1').replaceAll('\\', '/');
}

function readTake(cell: SheetCell): number | ProblemInput {
  const message = `The take "${cell.text}" is not a whole number from 1.`;
  return countOf(cell) ?? { code: 'cohort-take', message, cure: 'Leave it blank for the first take.' };
}

function readChannel(cell: SheetCell): number | undefined | ProblemInput {
  const word = cell.text.toLowerCase();
  if (ALL_CHANNELS.test(word)) return undefined;
  const cure = 'Write left, right, mix, or a number counted from 1.';
  return (
    CHANNELS.get(word) ?? countOf(cell) ?? { code: 'cohort-channel', message: `"${word}" is not a channel.`, cure }
  );
}

function countOf(cell: SheetCell): number | undefined {
  const number = numberOf(cell);
  return typeof number === 'number' && Number.isSafeInteger(number) && number >= 1 ? number : undefined;
}

function checkCut(start: number = 0, end: number | undefined): ProblemInput | undefined {
  if (end === undefined) return undefined;
  const message = `The cut ends at ${end} s and starts at ${start} s.`;
  if (end <= start) return { code: 'cohort-cut', message, cure: 'The end is a time in the recording, not a length.' };
  if (end >= 0.1) return undefined;
  return { code: 'cohort-cut', message, cure: 'A spreadsheet may have stored m:ss as a part of a day. Write seconds.' };
}

/** The path with its accents in the form that the disk has them. */
async function audioOnDisk(dir: string, audio: string): Promise<string> {
  const path = resolve(dir, audio);
  const found = await spellingOnDisk(path);
  if (found === path) return audio;
  const cut = audio.lastIndexOf('/') + 1;
  const nameOnly = audio.slice(0, cut) + audio.slice(cut).normalize('NFD');
  return resolve(dir, nameOnly) === found ? nameOnly : audio.normalize('NFD');
}
