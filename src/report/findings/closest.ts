import { minBy } from 'es-toolkit/array/minBy';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { CellEvaluation, Conclusion } from '../../evaluation/evaluation.js';
import { isSameSystem } from '../../study/cell.js';
import { counted, decimal, fraction, interval, listed, percent, points, whole } from '../../wording/figures.js';
import { closestCells, countOf, hasMostTotals, totalFigure, unitOf } from '../featured.js';
import { cellLabeller } from '../labels.js';
import type { ReportTask } from '../report.js';
import { adjusted, amount, aside, describeOffset } from './phrases.js';

const MOST_NAMED = 3;

export function describeAnswer(task: ReportTask): string {
  const name = cellLabeller(task);
  const tied = tiedSystems(task).map(({ cell }) => name(cell));
  if (task.cells.length === 1) return `${listed(tied)} is the only system here.`;
  if (task.ranking.length === 1) return `${listed(tied)} is the only complete system that can be ranked.`;
  const names = tied.length > MOST_NAMED ? [...tied.slice(0, 2), `${tied.length - 2} more`] : tied;
  return `${listed(names)} came ${tied.length > 1 ? 'equally close' : 'closest'} to the clinician.`;
}

/** How near the closest system came. */
export function describeAccuracy(task: ReportTask, best: CellEvaluation): string[] {
  const isTied = tiedSystems(task).length > 1;
  const error = task.basis === 'totals' ? describeError(task, best, isTied) : [];
  const accuracy = error.length > 0 ? error : [describeAgreement(task, best, isTied ? 'The first' : 'It')];
  return task.basis === 'totals' ? [...accuracy, ...describeBaseline(task, best)] : accuracy;
}

/** What makes that less than it seems. */
export function describeCautions(task: ReportTask, best: CellEvaluation): string[] {
  const cautions = [
    ...describeThinReference(task, unitOf(task)),
    ...describeUnsettled(task),
    ...(task.basis === 'items' ? describeBaseline(task, best) : []),
  ];
  return cautions.length > 0 ? [cautions.join(' ')] : [];
}

export function describeNext(task: ReportTask, { best, next }: Extract<Conclusion, { kind: 'closest' }>): string[] {
  if (!next) return [];
  const { cell, agreementAll, coverage, wrong } = next.cell;
  const subject = isSameSystem(best.cell, cell)
    ? `Under the condition ${cell.condition} it`
    : `The next, ${cellLabeller(task)(cell)},`;
  const error = errorOf(next.cell);
  const agreed = `agreed on ${percent(agreementAll.value)} at ${percent(coverage.value)} coverage`;
  const gap = `${points(next.delta)} percentage points${aside(next, points, adjusted(next.pAdjusted))}`;
  const measure = task.basis === 'totals' ? ' in agreement' : '';
  const figures =
    task.basis === 'totals' && error !== null
      ? `was out by ${amount(task, error)} and ${agreed}`
      : `${agreed}, with ${whole(wrong.numerator)} wrong`;
  const verdict = next.shown ? `The difference${measure} is shown` : `There is no difference shown${measure}`;
  return [
    `${subject} ${figures}. ${verdict}: ${gap}.`,
    ...(task.basis === 'totals' ? describeLeastError(task, best) : []),
  ];
}

/** One system that ties with itself under two conditions is still one system. */
function tiedSystems(task: ReportTask): CellEvaluation[] {
  return uniqBy(closestCells(task), ({ cell }) => `${cell.asr}|${cell.scorer}`);
}

function describeAgreement(
  task: ReportTask,
  { agreementAll, coverage, wrong }: CellEvaluation,
  subject: string,
): string {
  const bounds = interval(agreementAll, percent);
  return (
    `${subject} agreed on ${percent(agreementAll.value)} of ${unitOf(task)}s (${fraction(agreementAll)}${bounds && `; 95% CI ${bounds}`}) ` +
    `at ${percent(coverage.value)} coverage, with ${counted(wrong.numerator ?? 0, 'wrong decision')}.`
  );
}

/** A total that misses by one counts as wrong, so agreement alone would say too little. */
function describeError(task: ReportTask, cell: CellEvaluation, isTied: boolean): string[] {
  const [mae, bias, icc, pairs] = ['mae', 'bias', 'icc', 'completePairs'].map((name) => totalFigure(cell, name));
  if (!mae || mae.value === null || !bias || !icc || !pairs) return [];
  const { tolerance } = task.outcomes;
  const agreement = `It agreed ${tolerance ? `to within ${tolerance}` : 'exactly'} on ${percent(cell.agreementAll.value)} of totals (${fraction(cell.agreementAll)}) at ${percent(cell.coverage.value)} coverage.`;
  if (!hasMostTotals(cell)) {
    const few = `Only ${fraction(pairs)} totals of ${isTied ? 'the first' : 'that system'} are complete, which is too few to give its error.`;
    return [few, agreement];
  }
  const withIcc = icc.value === null ? '' : `, with an ICC of ${decimal(icc.value)}${aside(icc, decimal)}`;
  const complete = pairs.numerator !== pairs.denominator && `${fraction(pairs)} complete`;
  return [
    `${isTied ? 'The first one’s' : 'Its'} totals were out by ${amount(task, mae.value)} on average${aside(mae, decimal, complete)}, and ran ${describeOffset(task, bias)}${withIcc}, at ${percent(cell.coverage.value)} coverage.`,
    agreement,
  ];
}

function errorOf(cell: CellEvaluation): number | null {
  return hasMostTotals(cell) ? (totalFigure(cell, 'mae')?.value ?? null) : null;
}

/** Systems are ranked by agreement, which need not put the least error first. */
function describeLeastError(task: ReportTask, best: CellEvaluation): string[] {
  const least = minBy(task.ranking, (cell) => errorOf(cell) ?? Infinity);
  const error = least && errorOf(least);
  if (!least || typeof error !== 'number' || error >= (errorOf(best) ?? Infinity)) return [];
  return [
    `The ranking is by agreement; of the systems that complete most totals, the least error was that of ${cellLabeller(task)(least.cell)}, ${amount(task, error)} at ${percent(least.coverage.value)} coverage.`,
  ];
}

/** Coverage is of the plan and agreement of the reference, so a thin reference shows in neither. */
function describeThinReference(task: ReportTask, unit: string): string[] {
  const [referenced, planned] = [countOf(task, 'R'), countOf(task, 'N')];
  if (referenced >= 0.9 * planned) return [];
  return [`Only ${whole(referenced)} of the ${counted(planned, `planned ${unit}`)} have a reference to agree with.`];
}

function describeUnsettled({ raters: { agreement } }: ReportTask): string[] {
  if (!agreement?.unsettled) return [];
  const disputes = `${whole(agreement.unsettled)} of the raters’ ${counted(agreement.disputed, 'dispute')}`;
  return [
    `Nobody settled ${disputes}. Those have no reference and may be the hard ones, so agreement may be overstated.`,
  ];
}

function describeBaseline({ figures }: ReportTask, { agreementAll }: CellEvaluation): string[] {
  const baseline = figures.get('baseline');
  if (typeof baseline?.value !== 'number' || agreementAll.value === null || baseline.value < agreementAll.value)
    return [];
  return [
    `That is no better than always giving the commonest score, which agrees on ${percent(baseline.value)} at 100% coverage.`,
  ];
}
