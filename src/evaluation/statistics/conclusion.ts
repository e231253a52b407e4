import { isSameSystem } from '../../study/cell.js';
import { whole } from '../../wording/figures.js';
import type { Conclusion, Contrast, Lead, TaskEvaluation } from '../evaluation.js';
import { callsOf } from '../outcomes/lookup.js';
import type { EvaluatedCell } from './cell-evaluation.js';
import { compareCells, oneAgainst } from './contrasts.js';
import type { Group } from './group.js';
import { SIGNIFICANT } from './significance.js';

interface Findings {
  group: Group;
  ranked: EvaluatedCell[];
  contrasts: readonly Contrast[];
}

/** Which complete system came closest to the clinician, and whether its lead over the next is shown. */
export function conclude(
  group: Group,
  cells: readonly EvaluatedCell[],
  contrasts: readonly Contrast[],
): Pick<TaskEvaluation, 'callsToRun' | 'ranking' | 'conclusion'> {
  const calls = group.task.recordings.flatMap(({ results }) => callsOf(results));
  const callsToRun = calls.filter(({ fault }) => fault?.toRun).length;
  // Every cell has the same denominator, so counts rank them as shares would.
  const ranked = cells
    .filter(({ evaluation }) => !evaluation.unranked && evaluation.agreementAll.value !== null)
    .sort((a, b) => b.pairs.agreeing.total - a.pairs.agreeing.total || a.wrong.total - b.wrong.total);
  const conclusion = conclusionOf({ group, ranked, contrasts }, callsToRun);
  return { callsToRun, ranking: ranked.map(({ evaluation }) => evaluation), conclusion };
}

function conclusionOf(findings: Findings, callsToRun: number): Conclusion {
  if (callsToRun > 0) {
    const calls = callsToRun === 1 ? '1 call is' : `${callsToRun} calls are`;
    return { kind: 'none', why: 'calls-to-run', message: `${calls} still to run, so no system is named.` };
  }
  if (findings.group.referenced.total === 0) {
    return { kind: 'none', why: 'no-reference', message: 'Nothing has a reference score, so no system is named.' };
  }
  if (findings.group.task.hasSparseReference) {
    const { task, referenced, planned } = findings.group;
    const message =
      `Only ${whole(referenced.total)} of the ${whole(planned.total)} planned ${task.basis} have a reference, and other raters scored many more, so no system is named. ` +
      'If the primary rater is a consensus of the disputes alone, write "primary: { agreed: [A, B], else: Consensus }" in references.yaml.';
    return { kind: 'none', why: 'sparse-reference', message };
  }
  const [best, ...others] = findings.ranked;
  if (!best) {
    const message = 'No cell pairs an ASR system with a scorer whose replies can be scored, so no system is named.';
    return { kind: 'none', why: 'nothing-ranked', message };
  }
  const next = others.find(({ cell }) => !isSameSystem(cell, best.cell)) ?? others[0];
  return { kind: 'closest', best: best.evaluation, next: next && leadOf(findings, best, next) };
}

/** The pair was picked after seeing the results, so its p is adjusted for every pair that might have been picked. */
function leadOf({ group, ranked, contrasts }: Findings, best: EvaluatedCell, next: EvaluatedCell): Lead {
  const lead = oneAgainst(best, next);
  const { delta, lower, upper, p } = compareCells(group, 'agreementAll', lead);
  const names = [lead.name, oneAgainst(next, best).name];
  const simple = contrasts.find(({ outcome, contrast }) => outcome === 'agreementAll' && names.includes(contrast));
  const pairs = (ranked.length * (ranked.length - 1)) / 2;
  const pAdjusted = simple?.pHolm ?? Math.min(1, pairs * p!);
  const note = simple
    ? "exact sign-flip test, with Holm's adjustment over the simple contrasts"
    : `exact sign-flip test, with Bonferroni's adjustment over the pairs of ranked cells (${pairs})`;
  const shown = pAdjusted <= SIGNIFICANT;
  return { cell: next.evaluation, delta: delta!, lower, upper, p: p!, pAdjusted, shown, note };
}
