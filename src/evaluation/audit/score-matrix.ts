import type { Cell } from '../../study/cell.js';
import { cellNamer, percent, withSubset } from '../../wording/figures.js';
import type { CellEvaluation, TaskEvaluation } from '../evaluation.js';
import { firstResult } from '../outcomes/lookup.js';
import { agrees, comparedItems, comparedOutcomes, type TaskOutcomes } from '../outcomes/outcomes.js';
import { type Example, MOST_EXAMPLES, replyExample } from './findings.js';

/** One task's scores as matrices: a row for each recording and a column for each compared item. NaN is no score. */
export interface TaskMatrix {
  task: TaskOutcomes;
  width: number;
  reference: Float64Array;
  /** The cells that can be judged: those with valid replies, and not mostly invalid ones. */
  cells: CellMatrix[];
}

export interface CellMatrix {
  cell: Cell;
  /** For messages: its name with its coverage, which goes wherever agreement does. */
  title: string;
  points: Float64Array;
  /** 1 where a valid reply decided the item or abstained. */
  replied: Uint8Array;
}

/** What a valid reply and the reference gave one item. NaN is no score. */
export interface ScorePair {
  /** Its place in the matrices. */
  at: number;
  points: number;
  reference: number;
}

export function matrixOf(evaluation: TaskEvaluation): TaskMatrix {
  const task = evaluation.outcomes;
  const width = task.recordings.reduce((most, recording) => Math.max(most, comparedItems(recording).length), 1);
  const size = task.recordings.length * width;
  const reference = new Float64Array(size).fill(NaN);
  const cells = evaluation.cells
    .filter((judged) => !judged.unranked || judged.unranked.why === 'human')
    .map((judged): CellMatrix => {
      const [points, replied] = [new Float64Array(size).fill(NaN), new Uint8Array(size)];
      return { cell: judged.cell, title: cellTitleOf(task, judged), points, replied };
    });
  for (const [row, recording] of task.recordings.entries()) {
    const items = comparedItems(recording);
    for (const [column, item] of items.entries()) {
      if (!item.leftOut) reference[row * width + column] = item.reference ?? NaN;
    }
    for (const { cell, points, replied } of cells) {
      comparedOutcomes(firstResult(recording, cell)).forEach((outcome, column) => {
        if (outcome.call.status !== 'valid' || outcome.planned.leftOut) return;
        points[row * width + column] = outcome.points ?? NaN;
        replied[row * width + column] = 1;
      });
    }
  }
  return { task, width, reference, cells };
}

export function cellTitleOf(task: TaskOutcomes, { cell, coverage, transcribed }: CellEvaluation): string {
  return `${cellNamer(task.cells)({ ...cell, asr: withSubset(cell.asr, transcribed) })} (${percent(coverage.value)} coverage)`;
}

/** Undefined without a valid reply. */
export function pairAt({ reference }: TaskMatrix, { points, replied }: CellMatrix, at: number): ScorePair | undefined {
  return replied[at] ? { at, points: points[at]!, reference: reference[at]! } : undefined;
}

/** The referenced items in a cell's valid replies. */
export function judgedPairs(matrix: TaskMatrix, cell: CellMatrix): ScorePair[] {
  const pairs: ScorePair[] = [];
  for (let at = 0; at < cell.points.length; at++) {
    const pair = pairAt(matrix, cell, at);
    if (pair && !Number.isNaN(pair.reference)) pairs.push(pair);
  }
  return pairs;
}

export function isDecided({ points }: ScorePair): boolean {
  return !Number.isNaN(points);
}

/** Whether the reply gave a referenced item another score, or abstained on it. */
export function misses(task: TaskOutcomes, { points, reference }: ScorePair): boolean {
  return !Number.isNaN(reference) && !agrees(task, points, reference);
}

/** The first valid replies, one for each recording, with an item that passes the test. */
export function examplesWhere(matrix: TaskMatrix, cell: CellMatrix, test: (pair: ScorePair) => boolean): Example[] {
  const examples: Example[] = [];
  for (const [row, recording] of matrix.task.recordings.entries()) {
    const found = comparedOutcomes(firstResult(recording, cell.cell)).find((_, column) => {
      const pair = pairAt(matrix, cell, row * matrix.width + column);
      return pair && test(pair);
    });
    if (!found) continue;
    const note = `scorer ${found.points ?? 'uncertain'}, reference ${found.planned.reference ?? 'none'}`;
    examples.push(replyExample(recording, cell.cell, found.call, { item: found.planned.item, note }));
    if (examples.length === MOST_EXAMPLES) break;
  }
  return examples;
}
