import { zip } from 'es-toolkit/array/zip';
import { MOST_LEVELS } from '../../study/bands.js';
import { type Cell, isSameCell } from '../../study/cell.js';
import { levelKey } from '../../study/cohort/levels.js';
import { bandOf, columnOf, type Recording } from '../../study/recording.js';
import type { Subgroup } from '../../study/subgroups.js';
import type { Evaluation, Figure, SubgroupEvaluation } from '../evaluation.js';
import { firstResult } from '../outcomes/lookup.js';
import { mainErrorOf, type RecordingOutcomes, type TaskOutcomes } from '../outcomes/outcomes.js';
import { notAvailable, valueOr } from './estimate.js';
import { type Group, groupOf } from './group.js';
import { type CellFigures, NO_CELL, figureRow, groupFigures } from './group-figures.js';
import { holm, signFlipOfAmounts, SIGNIFICANT } from './significance.js';

/** The recordings of a task that share one value or band of a cohort column. */
export interface Level {
  column: string;
  level: string;
  recordings: RecordingOutcomes[];
}

/** One cell in one level, with the test of its bias before it is adjusted. */
type Tested = Omit<SubgroupEvaluation, 'biasPHolm' | 'isBiased'> & { p: number | null };

interface SubgroupFindings {
  rows: Evaluation['figures'];
  ofCell: (cell: Cell) => SubgroupEvaluation[];
}

/** Each level is resampled on its own, so its figures are those of an evaluation filtered to it. */
export function evaluateSubgroups(
  task: TaskOutcomes,
  subgroups: readonly Subgroup[],
  intervals: boolean,
): SubgroupFindings {
  const tested: Tested[] = [];
  const rows = subgroups.flatMap((subgroup) => {
    const levels = levelsIn(task, subgroup);
    if (levels.length > MOST_LEVELS) return tooManyLevels(task, subgroup, levels.length);
    return levels.flatMap((level) => {
      const group = groupOf(task, level.recordings, intervals);
      const found = groupFigures(group, `${level.column}=${level.level}`);
      tested.push(...found.cells.flatMap((figures) => testLevel(group, level, figures) ?? []));
      return found.rows;
    });
  });
  const adjusted = task.cells.flatMap((cell) => {
    const own = tested.filter(({ bias }) => isSameCell(bias, cell));
    return zip(own, holm(own.map(({ p }) => p))).map(([level, pHolm]) => ({ ...level, biasPHolm: pHolm }));
  });
  return {
    rows: [...rows, ...adjusted.flatMap(({ bias, p, biasPHolm }) => testRows(bias, { p, pHolm: biasPHolm }))],
    ofCell: (cell) =>
      adjusted
        .filter(({ bias }) => isSameCell(bias, cell))
        .map(({ p, ...level }) => ({ ...level, isBiased: (level.biasPHolm ?? 1) <= SIGNIFICANT })),
  };
}

/** The levels of a column that hold any of the task's recordings. */
export function levelsIn(task: TaskOutcomes, { column, levels }: Subgroup): Level[] {
  const levelOf = (recording: Recording): string => bandOf(recording, column) ?? columnOf(recording, column) ?? '';
  const byKey = new Map<string, RecordingOutcomes[]>();
  for (const row of task.recordings) {
    const key = levelKey(levelOf(row.recording));
    const recordings = byKey.get(key) ?? [];
    recordings.push(row);
    byKey.set(key, recordings);
  }
  return levels.flatMap((level) => {
    const recordings = byKey.get(levelKey(level));
    return recordings ? { column, level, recordings } : [];
  });
}

function tooManyLevels({ task }: TaskOutcomes, { column }: Subgroup, levels: number): Figure {
  const why = `the column has ${levels} values, and a subgroup column may have ${MOST_LEVELS}: group them into bands`;
  return figureRow({ task, score: '', subgroup: column, ...NO_CELL, figure: 'n' }, notAvailable(why));
}

function testLevel(group: Group, { column, level }: Level, found: CellFigures): Tested | undefined {
  const { cell } = found.tally;
  const named = (name: string, rows = found.items): Figure | undefined => rows.find(({ figure }) => figure === name);
  const [agreementAll, coverage] = [named('agreementAll'), named('coverage')];
  const bias = named('bias', found.scores[0]?.figures);
  if (!agreementAll || !coverage || !bias) return undefined;
  const errors = group.sample.zeros();
  for (const { participant, recording } of group.members) {
    errors[participant] = (errors[participant] ?? 0) + (mainErrorOf(recording, firstResult(recording, cell)) ?? 0);
  }
  const p = bias.value === null ? null : signFlipOfAmounts(errors);
  const participants = group.transcribedBy(cell.asr).sample.size;
  return { column, level, participants, agreementAll, coverage, bias, split: found.split, p };
}

function testRows(bias: Figure, tests: Record<'p' | 'pHolm', number | null>): Figure[] {
  return Object.entries(tests).map(([name, value]) =>
    figureRow({ ...bias, figure: `bias.${name}` }, valueOr(value ?? NaN, bias.note)),
  );
}
