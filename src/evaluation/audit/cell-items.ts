import type { Cell } from '../../study/cell.js';
import { cellNamer, percent } from '../../wording/figures.js';
import type { CellEvaluation, TaskEvaluation } from '../evaluation.js';
import { firstResult } from '../outcomes/lookup.js';
import { agrees, comparedItems, comparedOutcomes, type TaskOutcomes } from '../outcomes/outcomes.js';
import { type Example, MOST_EXAMPLES, replyExample } from './findings.js';

/** One task as score sheets: a row for each recording and a column for each compared item. NaN is no score. */
export interface TaskSheets {
  task: TaskOutcomes;
  width: number;
  reference: Float64Array;
  /** The cells that can be judged: those with valid replies, and not mostly invalid ones. */
  cells: CellSheet[];
}

export interface CellSheet {
  cell: Cell;
  /** For messages: its name with its coverage, which goes wherever agreement does. */
  title: string;
  points: Float64Array;
  /** 1 where a valid reply decided the item or abstained. */
  replied: Uint8Array;
}

export function sheetsOf(task: TaskOutcomes, evaluation: TaskEvaluation): TaskSheets {
  const width = task.recordings.reduce((most, recording) => Math.max(most, comparedItems(recording).length), 1);
  const size = task.recordings.length * width;
  const reference = new Float64Array(size).fill(NaN);
  const cells = evaluation.cells
    .filter((judged) => !judged.unranked || judged.unranked.why === 'human')
    .map((judged): CellSheet => {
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

export function cellTitleOf(task: TaskOutcomes, { cell, coverage }: CellEvaluation): string {
  return `${cellNamer(task.cells)(cell)} (${percent(coverage.value)} coverage)`;
}

/** Whether a valid reply gave a referenced item another score, or abstained on it. */
export function misses({ task, reference }: TaskSheets, { points, replied }: CellSheet, at: number): boolean {
  return replied[at] === 1 && !Number.isNaN(reference[at]) && !agrees(task, points[at]!, reference[at]!);
}

/** The first replies, one for each recording, with an item that passes the test. */
export function examplesWhere(sheets: TaskSheets, cell: CellSheet, test: (at: number) => boolean): Example[] {
  const examples: Example[] = [];
  for (const [row, recording] of sheets.task.recordings.entries()) {
    const outcomes = comparedOutcomes(firstResult(recording, cell.cell));
    const column = outcomes.findIndex((_, place) => test(row * sheets.width + place));
    const outcome = outcomes[column];
    if (!outcome) continue;
    const [points, reference] = [cell.points, sheets.reference].map((sheet) => sheet[row * sheets.width + column]!);
    const note = `scorer ${Number.isNaN(points) ? 'uncertain' : points}, reference ${Number.isNaN(reference) ? 'none' : reference}`;
    examples.push(replyExample(recording, cell.cell, outcome.call, { item: outcome.planned.item, note }));
    if (examples.length === MOST_EXAMPLES) break;
  }
  return examples;
}
