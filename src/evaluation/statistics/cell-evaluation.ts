import { sumBy } from 'es-toolkit/math/sumBy';
import type { CellEvaluation, Figure, SubgroupEvaluation } from '../evaluation.js';
import { callsOf, firstResult } from '../outcomes/lookup.js';
import type { CallOutcome } from '../outcomes/outcomes.js';
import { type Group, transcribedOf } from './group.js';
import type { CellFigures } from './group-figures.js';
import type { CellTally } from './item-figures.js';

export type EvaluatedCell = CellTally & { evaluation: CellEvaluation };

/** Gathers what a reader asks of one cell: its figures by name, where its items went, and whether it can be ranked. */
export function evaluateCell(group: Group, found: CellFigures, subgroups: SubgroupEvaluation[]): CellEvaluation {
  const figures = byName(found.items);
  const { cell, counts, attributions, pairs } = found.tally;
  const { task, members, referenced } = group.transcribedBy(cell.asr);
  const rows = members.map(({ recording: row }) => ({ row, result: firstResult(row, cell) }));
  const calls = callsOf(rows.map(({ result }) => result));
  const labelled = (prefix: string): number =>
    sumBy(Object.entries(attributions), ([label, items]) => (label.startsWith(prefix) ? items : 0));
  const answered = task.basis === 'totals' ? [] : pairs.answeredCounts;
  return {
    cell,
    unranked: whyUnranked(calls, task.human.includes(cell.asr)),
    transcribed: transcribedOf(group, cell.asr),
    agreementAll: figures.get('agreementAll')!,
    coverage: figures.get('coverage')!,
    wrong: figures.get('wrong')!,
    figures,
    nonInferiority: found.verdict,
    counts,
    lost: {
      recogniser: labelled('recogniser'),
      scorer: labelled('scorer'),
      referenceSuspect: labelled('referenceSuspect'),
      undetermined: labelled('undetermined'),
      unanswered: referenced.total - pairs.answered.total,
    },
    split: found.split,
    subgroups,
    faults: faultsOf(calls),
    confusion: answered.map(({ reference, score, items }) => ({ reference, scorer: score, items: items.total })),
    riskCoverage: found.curve,
    scores: found.scores.map(({ score, figures }) => ({
      score,
      figures: byName(figures),
      totals: rows.map(({ row, result }) => ({
        participant: row.recording.participant,
        visit: row.recording.visit,
        scorer: result.scores.get(score) ?? null,
        reference: row.referenceScores.get(score) ?? null,
      })),
    })),
  };
}

export function byName(figures: readonly Figure[]): Map<string, Figure> {
  return new Map(figures.map((row) => [row.figure, row]));
}

function faultsOf(calls: readonly CallOutcome[]): CellEvaluation['faults'] {
  const faults: CellEvaluation['faults'] = [];
  for (const { status, fault } of calls) {
    if (status === 'valid') continue;
    const { stage, reason } = fault!;
    const seen = faults.find((one) => one.status === status && one.stage === stage && one.reason === reason);
    if (seen) seen.calls++;
    else faults.push({ status, stage, reason, calls: 1 });
  }
  return faults.sort((a, b) => b.calls - a.calls);
}

function whyUnranked(calls: readonly CallOutcome[], human: boolean): CellEvaluation['unranked'] {
  const valid = calls.filter(({ status }) => status === 'valid').length;
  const breaches = faultsOf(calls).filter(({ status }) => status === 'invalid');
  const invalid = sumBy(breaches, (fault) => fault.calls);
  const [commonest] = breaches;
  if (commonest && invalid > valid) {
    const message = `${invalid} of ${invalid + valid} replies break the contract, most often as ${commonest.reason}.`;
    return { why: 'not-scorable', message };
  }
  if (valid === 0 && !(human && calls.length === 0)) return { why: 'no-replies', message: 'No call was answered.' };
  if (human) return { why: 'human', message: 'A person made its transcripts, so it is not a complete system.' };
  return undefined;
}
