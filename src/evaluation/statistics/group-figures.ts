import type { Cell } from '../../study/cell.js';
import type { CellEvaluation, Estimate, Figure, NonInferiorityVerdict } from '../evaluation.js';
import { confidenceFigures } from './confidence.js';
import type { Estimates } from './estimate.js';
import type { Group } from './group.js';
import { itemFigures, tallyCell, type CellTally } from './item-figures.js';
import { nonInferiorityOf } from './non-inferiority.js';
import { itemRepeatability } from './repeatability.js';
import { clinicianScoreFigures, scoreFigures } from './score-figures.js';
import { taskFigures } from './task-figures.js';

export const NO_CELL: Cell = { asr: '', scorer: '', condition: '' };

export interface GroupFigures {
  /** Every row below, in the order of the table. */
  rows: Figure<number | NonInferiorityVerdict>[];
  task: Figure[];
  cells: CellFigures[];
}

export interface CellFigures {
  tally: CellTally;
  items: Figure[];
  /** In the order of the task's scores. */
  scores: Figure[][];
  verdict: Figure<NonInferiorityVerdict>[];
  curve: CellEvaluation['riskCoverage'];
}

/** Figures from elsewhere that belong among a group's own. */
interface Extras {
  task: Estimates;
  cells: Estimates[];
}

/** All the figures of the whole cohort, whose `subgroup` is empty, or of one subgroup, which has no tests. */
export function groupFigures(group: Group, subgroup: string, extras?: Extras): GroupFigures {
  const { task, cells, scores } = group.task;
  const rowsOf = <Value>(cell: Cell, score: string, estimates: Record<string, Estimate<Value>>): Figure<Value>[] =>
    Object.entries(estimates).map(([figure, estimate]) =>
      figureRow({ task, score, subgroup, ...cell, figure }, estimate),
    );
  const own = rowsOf(NO_CELL, '', { ...taskFigures(group), ...extras?.task });
  const clinicians = scores.flatMap((score) => rowsOf(NO_CELL, score, clinicianScoreFigures(group, score)));
  const nonInferiority = nonInferiorityOf(group, subgroup === '');
  const figures = cells.map((cell, index): CellFigures => {
    const tally = tallyCell(group, cell);
    const confidence = confidenceFigures(group, cell);
    const { verdict, figures: shortfall } = nonInferiority[index]!;
    const items = {
      ...itemFigures(group, cell, tally),
      ...confidence.figures,
      ...itemRepeatability(group, cell),
      ...extras?.cells[index],
      ...shortfall,
    };
    return {
      tally,
      items: rowsOf(cell, '', items),
      scores: scores.map((score) => rowsOf(cell, score, scoreFigures(group, cell, score))),
      verdict: verdict ? rowsOf(cell, '', { 'nonInferiority.verdict': verdict }) : [],
      curve: confidence.curve,
    };
  });
  const ofCells = figures.flatMap((cell) => [...cell.items, ...cell.verdict, ...cell.scores.flat()]);
  return { rows: [...own, ...clinicians, ...ofCells], task: own, cells: figures };
}

/** Its keys are in the order of the table's columns. */
export function figureRow<Value>(
  { task, score, subgroup, asr, scorer, condition, figure }: Omit<Figure, keyof Estimate>,
  { value, lower, upper, numerator, denominator, note }: Estimate<Value>,
): Figure<Value> {
  return { task, score, subgroup, asr, scorer, condition, figure, value, lower, upper, numerator, denominator, note };
}
