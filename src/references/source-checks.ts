import type { ProblemInput } from '../errors.js';
import { listSome, nearest } from '../formats/nearest.js';
import { columnName, headerKey, placeIn } from '../formats/sheet.js';
import type { PlannedRecording } from '../plan/plan.js';
import { type Grid, hasScores, type Line, sourceOf } from './layouts/layout.js';
import { totalNames } from './layouts/names.js';
import type { ReferenceSource } from './schema.js';

/** A line, and the planned recording that it was filed under. */
export interface FiledLine {
  line: Line;
  id: string;
  planned: PlannedRecording;
}

/** What was read, and deserves a look: ids spelt otherwise, rows that repeat, and rows and columns that are hidden. */
export function checkFiledLines(source: ReferenceSource, filed: FiledLine[]): ProblemInput[] {
  const warn = (code: string, found: Iterable<string>, what: string, cure?: string): ProblemInput[] => {
    const places = [...found];
    const message = `${what}: ${listSome(places)}.`;
    return places.length > 0 ? [{ severity: 'warning', code, file: source.file, message, cure }] : [];
  };
  const respelt = filed.flatMap(({ id, planned: { recording } }) =>
    id === recording.participant ? [] : `${id} as ${recording.participant}`,
  );
  const repeated = source.item === undefined ? findRepeatedRows(filed) : [];
  const tellApart = 'If they are two sittings or two raters, map the "visit" or "rater" that tells them apart.';
  const hidden = filed.flatMap(({ line }) => hiddenPlaces(line));
  return [
    ...warn('reference-id-spelling', new Set(respelt), 'Ids that differ in case, spaces or leading zeros are read'),
    ...warn(
      'reference-repeated-row',
      repeated,
      "One participant's scores in two rows are read as one session",
      tellApart,
    ),
    ...warn('reference-hidden', new Set(hidden), 'Hidden rows and columns are read like any other'),
  ];
}

export function checkTaskNames(unknown: Set<string>, names: string[], lines: readonly Line[]): ProblemInput[] {
  const isNeverKnown = lines.every(({ task }) => task === undefined || unknown.has(task));
  return [...unknown].map((name) => {
    const near = nearest(name, names);
    return {
      severity: isNeverKnown ? 'error' : 'warning',
      code: 'reference-task',
      message: `The study has no task "${name}", so its scores are not read.`,
      cure: near ? `Did you mean "${near}"?` : `Its tasks are ${listSome(names)}; "tasks" renames a workbook's.`,
    };
  });
}

/** Totals that the mapping names and no line holds, and files that fit its pattern and gave nothing. */
export function checkUnused(source: ReferenceSource, lines: readonly Line[], usedFiles: Set<string>): ProblemInput[] {
  if (lines.length === 0 || lines.some(({ fault }) => fault)) return [];
  const problems = totalNames(source).flatMap(({ name, pattern }): ProblemInput[] => {
    if (lines.some(({ cells }) => cells.some(({ field }) => field.role === 'total' && field.name === name))) return [];
    const message = `No row or column of ${source.file} is named "${pattern}".`;
    return [{ code: 'reference-column', message, cure: 'Correct it under "totals".' }];
  });
  const files = new Set(/[{*]/.test(source.file) ? lines.map(({ grid }) => grid.file) : []);
  const unused = [...files].filter((file) => !usedFiles.has(file));
  if (unused.length === 0) return problems;
  const message = `These files fit the pattern, and name no participant and task of the study: ${listSome(unused)}.`;
  return [...problems, { severity: 'warning', code: 'reference-file-unused', file: source.file, message }];
}

/** In a table with a row per participant, each row that has the recording and rater of an earlier one. */
function findRepeatedRows(filed: FiledLine[]): string[] {
  const firsts = new Map<string, Line>();
  return filed.flatMap(({ line, planned: { recording } }) => {
    if (!hasScores(line)) return [];
    const key = JSON.stringify([recording.task, recording.participant, recording.visit, headerKey(line.rater ?? '')]);
    const first = firsts.get(key);
    if (first?.grid === line.grid) return `${rowPlace(first)} and ${rowPlace(line)}`;
    firsts.set(key, line);
    return [];
  });
}

function hiddenPlaces(line: Line): string[] {
  const { grid, cells } = line;
  const columns = cells.filter(({ column }) => grid.sheet.hiddenColumns?.has(column));
  return [...columns.map(({ column }) => columnPlace(grid, column)), ...(line.hidden ? [rowPlace(line)] : [])];
}

function rowPlace({ grid, row }: Line): string {
  return sourceOf(grid, { row }).place;
}

function columnPlace({ sheet, flipped }: Grid, column: number): string {
  return flipped ? placeIn(sheet, column + 1) : `${placeIn(sheet)}, column ${columnName(column)}`;
}
