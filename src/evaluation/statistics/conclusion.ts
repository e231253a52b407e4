import { describeCell } from '../../study/cell.js';
import type { CellEvaluation, Conclusion, Contrast, Lead, TaskEvaluation } from '../evaluation.js';
import { callsOf } from '../outcomes/lookup.js';
import { compareCells, oneAgainst } from './contrasts.js';
import type { Group } from './group.js';
import type { CellTally } from './item-figures.js';
import { SIGNIFICANT } from './significance.js';

interface Findings {
  cells: CellEvaluation[];
  tallies: readonly CellTally[];
  contrasts: readonly Contrast[];
}

/** Which complete system came closest to the clinician, and whether its lead over the next is shown. */
export function conclude(
  group: Group,
  findings: Findings,
): Pick<TaskEvaluation, 'callsToRun' | 'ranking' | 'conclusion'> {
  const calls = group.task.recordings.flatMap(({ results }) => callsOf(results));
  const callsToRun = calls.filter(({ fault }) => fault?.toRun).length;
  const ranking = findings.cells
    .filter(({ unranked, agreementAll }) => !unranked && agreementAll.value !== null)
    .sort((a, b) => b.agreementAll.value! - a.agreementAll.value! || a.wrong.value! - b.wrong.value!);
  return { callsToRun, ranking, conclusion: conclusionOf(group, findings, ranking, callsToRun) };
}

function conclusionOf(group: Group, findings: Findings, ranking: CellEvaluation[], callsToRun: number): Conclusion {
  if (callsToRun > 0) {
    const calls = callsToRun === 1 ? '1 call is' : `${callsToRun} calls are`;
    return { kind: 'none', why: 'calls-to-run', message: `${calls} still to run, so no system is named.` };
  }
  if (group.referenced.total === 0) {
    return { kind: 'none', why: 'no-reference', message: 'Nothing has a reference score, so no system is named.' };
  }
  const [best, next] = ranking;
  if (!best) {
    const message = 'No cell pairs an ASR system with a scorer whose replies can be scored, so no system is named.';
    return { kind: 'none', why: 'nothing-ranked', message };
  }
  return { kind: 'closest', best, next: next && leadOf(group, findings, best, next, ranking.length) };
}

/** The pair was picked after seeing the results, so its p is adjusted for every pair that might have been picked. */
function leadOf(group: Group, findings: Findings, best: CellEvaluation, next: CellEvaluation, ranked: number): Lead {
  const { cells, tallies, contrasts } = findings;
  const { delta, lower, upper, p } = compareCells(
    group,
    tallies,
    'agreementAll',
    oneAgainst(cells.indexOf(best), cells.indexOf(next)),
  );
  const [a, b] = [describeCell(best.cell), describeCell(next.cell)];
  const simple = contrasts.find(
    ({ outcome, contrast }) => outcome === 'agreementAll' && [`${a}-${b}`, `${b}-${a}`].includes(contrast),
  );
  const pairs = (ranked * (ranked - 1)) / 2;
  const pAdjusted = simple ? simple.pHolm! : Math.min(1, pairs * p!);
  const note = simple
    ? "exact sign-flip test, with Holm's adjustment over the simple contrasts"
    : `exact sign-flip test, with Bonferroni's adjustment over the pairs of ranked cells (${pairs})`;
  return { cell: next, delta: delta!, lower, upper, p: p!, pAdjusted, shown: pAdjusted <= SIGNIFICANT, note };
}
