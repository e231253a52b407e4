import type { Cell } from '../../study/cell.js';
import type { CellEvaluation, Estimate, Figure, LossSplit, NonInferiorityVerdict } from '../evaluation.js';
import { transcribedNote } from '../outcomes/transcribed.js';
import { confidenceFigures } from './confidence.js';
import { countEstimate, type Estimates, withNote } from './estimate.js';
import { type Group, transcribedOf } from './group.js';
import { type CellTally, itemFigures, tallyCell } from './item-figures.js';
import { humanPairer, lossFigures, scoreLossFigures, splitOf } from './loss-split.js';
import { nonInferiorityOf } from './non-inferiority.js';
import { itemRepeatability } from './repeatability.js';
import { clinicianScoreFigures, scoreFigures } from './score-figures.js';
import { taskFigures } from './task-figures.js';
import { wordFigures } from './word-figures.js';

export const NO_CELL: Cell = { asr: '', scorer: '', condition: '' };

interface GroupFigures {
  /** Every row below, in the order of the table. */
  rows: Figure<number | NonInferiorityVerdict>[];
  task: Figure[];
  cells: CellFigures[];
}

export interface CellFigures {
  tally: CellTally;
  items: Figure[];
  scores: { score: string; figures: Figure[] }[];
  split?: LossSplit;
  verdict: NonInferiorityVerdict | null;
  curve: CellEvaluation['riskCoverage'];
}

/** Figures from elsewhere that belong among a group's own. */
export interface ExtraFigures {
  ofTask: Estimates;
  ofCell: (cell: Cell) => Estimates;
}

/** All the figures of the whole cohort, whose `subgroup` is empty, or of one subgroup, which has no tests. */
export function groupFigures(group: Group, subgroup: string, extras?: ExtraFigures): GroupFigures {
  const { task, scores, basis } = group.task;
  const plainRowsOf = <Value>(cell: Cell, score: string, estimates: Record<string, Estimate<Value>>): Figure<Value>[] =>
    Object.entries(estimates).map(([figure, estimate]) =>
      figureRow({ task, score, subgroup, ...cell, figure }, estimate),
    );
  const rowsOf: typeof plainRowsOf = (cell, score, estimates) => {
    const transcribed = transcribedOf(group, cell.asr);
    const rows = plainRowsOf(cell, score, estimates);
    return transcribed ? rows.map((row) => withNote(row, transcribedNote(transcribed))) : rows;
  };
  const own = rowsOf(NO_CELL, '', { ...taskFigures(group), ...extras?.ofTask });
  const clinicians = scores.flatMap((score) => rowsOf(NO_CELL, score, clinicianScoreFigures(group, score)));
  const rows: GroupFigures['rows'] = [...own, ...clinicians];
  const cells: CellFigures[] = [];
  const pairingOf = humanPairer(group);
  for (const { cell, figures: nonInferiority, verdict } of nonInferiorityOf(group, subgroup === '')) {
    const measured = group.transcribedBy(cell.asr);
    const tally = tallyCell(measured, cell);
    const confidence = confidenceFigures(measured, cell);
    const items = rowsOf(cell, '', {
      ...(measured !== group && { transcribed: countEstimate(measured.members.length, group.members.length) }),
      ...itemFigures(measured, tally),
      ...wordFigures(measured, cell),
      ...confidence.figures,
      ...itemRepeatability(measured, cell),
      ...extras?.ofCell(cell),
      ...nonInferiority,
    });
    const pairing = pairingOf(cell);
    items.push(...plainRowsOf(cell, '', lossFigures(pairing)));
    const verdictRows = verdict ? rowsOf(cell, '', { 'nonInferiority.verdict': verdict }) : [];
    const byScore = scores.map((score) => ({
      score,
      figures: [
        ...rowsOf(cell, score, scoreFigures(measured, cell, score)),
        ...plainRowsOf(cell, score, basis === 'totals' ? scoreLossFigures(pairing, score) : {}),
      ],
    }));
    rows.push(...items, ...verdictRows, ...byScore.flatMap(({ figures }) => figures));
    const split = splitOf(pairing, items);
    cells.push({ tally, items, scores: byScore, split, verdict: verdict?.value ?? null, curve: confidence.curve });
  }
  return { rows, task: own, cells };
}

/** Its keys are in the order of the table's columns. */
export function figureRow<Value>(
  { task, score, subgroup, asr, scorer, condition, figure }: Omit<Figure, keyof Estimate>,
  { value, lower, upper, numerator, denominator, note }: Estimate<Value>,
): Figure<Value> {
  return { task, score, subgroup, asr, scorer, condition, figure, value, lower, upper, numerator, denominator, note };
}
