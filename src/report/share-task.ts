import { memoize } from 'es-toolkit/function/memoize';
import { pick } from 'es-toolkit/object/pick';
import type { CellEvaluation, Conclusion } from '../evaluation/evaluation.js';
import type { CallOutcome, ItemOutcome, PlannedItem, Result } from '../evaluation/outcomes/outcomes.js';
import type { Form } from '../protocol/form.js';
import type { RatedSession } from '../references/references.js';
import { sortByKey } from '../study/recording.js';
import type { Pseudonyms } from './pseudonyms.js';
import type { ReportRecording, ReportTask } from './report.js';

/** A cohort column can be a name, a record number or a date of birth, so a level with fewer people may name them. */
export const LEAST_SHARED_SUBGROUP = 5;

/** One task of the copy for sharing. Like `sharedCopy`, it lists each field that it keeps. */
export function shareTask(task: ReportTask, pseudonyms: Pseudonyms): ReportTask {
  const { protocol, outcomes } = task;
  const [firstForm, ...otherForms] = protocol.forms;
  const formOf = memoize((form: Form) => shareForm(form, protocol.restricted));
  const cellOf = memoize((cell: CellEvaluation) => shareCell(cell, pseudonyms));
  const recordings = outcomes.recordings.map((row) => shareRecording(row, formOf(row.form), pseudonyms));
  return {
    ...pick(task, ['task', 'basis', 'participants', 'recordings', 'figures', 'callsToRun', 'contrastNotes']),
    ...pick(task, ['labels', 'clinicianTotals']),
    raters: { ...pick(task.raters, ['primary', 'second', 'agreement']), pairs: [] },
    protocol: {
      ...pick(protocol, ['name', 'shape', 'restricted', 'context']),
      forms: [formOf(firstForm), ...otherForms.map(formOf)],
    },
    outcomes: {
      ...pick(outcomes, ['task', 'cells', 'human', 'repeats', 'basis', 'scale', 'scores', 'facets']),
      ...pick(outcomes, ['cutoffs', 'margin', 'tolerance']),
      recordings: sortByKey(recordings, ({ recording }) => sortKeyOf(recording)),
    },
    cells: task.cells.map(cellOf),
    ranking: task.ranking.map(cellOf),
    conclusion: shareConclusion(task.conclusion, cellOf),
  };
}

/** Rows go by their new names, since the cohort's order would give the ids away. */
function sortKeyOf({ participant, visit }: RatedSession): string {
  return `${participant} ${visit.padStart(6)}`;
}

function shareCell(cell: CellEvaluation, pseudonyms: Pseudonyms): CellEvaluation {
  return {
    ...pick(cell, [
      'cell',
      'unranked',
      'transcribed',
      'agreementAll',
      'coverage',
      'wrong',
      'figures',
      'nonInferiority',
    ]),
    ...pick(cell, ['counts', 'lost', 'split', 'faults', 'confusion', 'riskCoverage']),
    subgroups: cell.subgroups.filter(({ participants }) => participants >= LEAST_SHARED_SUBGROUP),
    scores: cell.scores.map(({ score, figures, totals }) => {
      const renamed = totals.map((total) => ({ ...pseudonyms(total), ...pick(total, ['scorer', 'reference']) }));
      return { score, figures, totals: sortByKey(renamed, sortKeyOf) };
    }),
  };
}

function shareConclusion(conclusion: Conclusion, cellOf: (cell: CellEvaluation) => CellEvaluation): Conclusion {
  if (conclusion.kind === 'none') return pick(conclusion, ['kind', 'why', 'message']);
  const { best, next } = conclusion;
  const lead = next && pick(next, ['delta', 'lower', 'upper', 'p', 'pAdjusted', 'shown', 'note']);
  return { kind: 'closest', best: cellOf(best), next: lead && { ...lead, cell: cellOf(next.cell) } };
}

/** The report shows no more of a form's words than its targets, and those only where they are not restricted. */
function shareForm(form: Form, restricted: boolean): Form {
  return {
    ...pick(form, ['name', 'test', 'shape', 'context', 'labels', 'facets', 'basal', 'stop', 'scores']),
    ...pick(form, ['maxPoints', 'pointScale']),
    guidance: '',
    baseline: { credit: form.baseline.credit, gist: [], words: [] },
    items: form.items.map(({ number, practice, group, attrs, target }) => {
      return { number, practice, group, attrs, target: restricted ? '' : target, accept: [], reject: [] };
    }),
  };
}

function shareRecording(row: ReportRecording, form: Form, pseudonyms: Pseudonyms): ReportRecording {
  const plannedOf = memoize((planned: PlannedItem) =>
    pick(planned, ['item', 'reference', 'first', 'second', 'ruling', 'leftOut']),
  );
  return {
    recording: { ...pseudonyms(row.recording), ...pick(row.recording, ['task', 'take']), columns: {}, place: '' },
    form,
    items: row.items.map(plannedOf),
    total: row.total && plannedOf(row.total),
    ...pick(row, ['referenceScores', 'secondScores']),
    results: row.results.map((result) => shareResult(result, plannedOf)),
  };
}

function shareResult(result: Result, plannedOf: (planned: PlannedItem) => PlannedItem): Result {
  const callOf = memoize(({ part, status, fault, summary }: CallOutcome): CallOutcome => {
    return { part, status, fault: fault && { ...pick(fault, ['stage', 'reason', 'toRun']), message: '' }, summary };
  });
  const shareItem = (outcome: ItemOutcome): ItemOutcome => {
    const { status, decision, points, confidence, quotationAbsent, attribution } = outcome;
    const [planned, call] = [plannedOf(outcome.planned), callOf(outcome.call)];
    return {
      planned,
      call,
      status,
      decision,
      points,
      confidence,
      quotationAbsent,
      attribution,
      heard: null,
      reason: null,
    };
  };
  const [firstCall, ...laterCalls] = result.calls;
  return {
    ...pick(result, ['cell', 'repeat', 'scores', 'emptyTranscript']),
    calls: [callOf(firstCall), ...laterCalls.map(callOf)],
    items: result.items.map(shareItem),
    total: result.total && shareItem(result.total),
    wordErrors: result.wordErrors?.map((error) => ({
      ...pick(error, ['item', 'change', 'points', 'against']),
      word: null,
    })),
  };
}
