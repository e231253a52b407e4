import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { counted, decimal, percent, points } from '../../wording/figures.js';
import { countOf, unitOf } from '../featured.js';
import type { ReportTask } from '../report.js';
import { amount, aside, opposite } from './phrases.js';

/** How far a cell is from the clinicians' agreement with each other. */
export function describeClinicians(task: ReportTask, cell: CellEvaluation): string[] {
  const pairs = countOf(task, 'clinicians.pairs');
  if (pairs === 0) return [`No ${unitOf(task)} was scored twice, so how well two clinicians agree here is unknown.`];
  const [agreement, coverage] = ['agreementAnswered', 'coverage'].map(
    (name) => task.figures.get(`clinicians.${name}`)?.value,
  );
  const [mae, icc] = ['mae', 'icc'].map((name) => task.clinicianTotals.get(`clinicians.${name}`)?.value ?? null);
  const error =
    task.basis === 'totals' && typeof mae === 'number'
      ? `differed by ${amount(task, mae)}${icc === null ? '' : ` (ICC ${decimal(icc)})`} and `
      : '';
  const scored = `(${counted(pairs, unitOf(task))} scored twice; ${percent(coverage)} coverage)`;
  const verdict = cell.nonInferiority === 'non-inferior' ? 'non-inferior' : 'not shown to be non-inferior';
  return [
    `Two clinicians ${error}agreed on ${percent(agreement)} ${scored}${describeShortfall(cell)}.`,
    ...(cell.nonInferiority ? [`At a margin of ${points(task.outcomes.margin)} points it is ${verdict}.`] : []),
  ];
}

function describeShortfall({ figures }: CellEvaluation): string {
  const delta = figures.get('nonInferiority.delta');
  if (!delta || delta.value === null) return '';
  const isBelow = delta.value < 0;
  const gap =
    delta.value === 0 ? 'as often' : `${points(Math.abs(delta.value))} percentage points ${isBelow ? 'less' : 'more'}`;
  return `, and the system, taken against each of them, agreed ${gap}${aside(isBelow ? opposite(delta) : delta, points)}`;
}
