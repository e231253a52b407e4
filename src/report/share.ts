import { memoize } from 'es-toolkit';
import type { Problem } from '../errors.js';
import type { CellEvaluation, Conclusion } from '../evaluation/evaluation.js';
import type { CallOutcome, ItemOutcome, RecordingOutcomes, Result } from '../evaluation/outcomes/outcomes.js';
import type { LeftOut } from '../plan/plan.js';
import type { Form } from '../protocol/form.js';
import type { Protocol } from '../protocol/protocol.js';
import type { Filters } from '../study/filters.js';
import { counted, distinct } from '../wording/figures.js';
import { pseudonymsOf, type Pseudonyms } from './pseudonyms.js';
import type { Report, ReportTask } from './report.js';
import { describeFilters, type Remark } from './scope.js';

/** A cohort column can be a name, a record number or a date of birth, so a level with fewer people may name them. */
const LEAST_SHARED_SUBGROUP = 5;

const WITHHELD = '[withheld]';

/**
 * The same report with no speech, no participant ids and no restricted items. It lists each field that it keeps, so a
 * field that is added to `Report` does not compile until someone has decided what becomes of it here.
 */
export function sharedCopy(report: Report, filtered: LeftOut['filtered']): Report {
  const pseudonyms = pseudonymsOf(report.tasks.map(({ outcomes }) => outcomes));
  const { figures, omissions } = withoutSmallSubgroups(report);
  const filters = shareFilters(report.filters, report.participants);
  const unnamed = ({ code, count, text }: Remark): Remark => ({ code, count, text, details: [] });
  return {
    shared: true,
    study: report.study,
    participants: report.participants,
    tasks: report.tasks.map((task) => shareTask(task, pseudonyms)),
    figures,
    contrasts: report.contrasts,
    filters,
    filtered: describeFilters(filters, filtered),
    omissions: [...report.omissions.map(unnamed), ...omissions],
    promptVersions: report.promptVersions.map((version) => ({ ...version, triedOn: [] })),
    usage: report.usage,
    workbooks: report.workbooks.map(({ sha256 }, place) => ({ file: `reference file ${place + 1}`, sha256 })),
    referenceGaps: report.referenceGaps.map(unnamed),
    warnings: countWarnings(report.warnings),
    seals: report.seals,
    probes: report.probes,
    audit: { ...report.audit, findings: report.audit.findings.map((finding) => ({ ...finding, examples: [] })) },
    errorRates: report.errorRates,
    review: {
      ...report.review,
      tasks: report.review.tasks.map((task) => ({
        ...task,
        differing: unnamed(task.differing),
        notes: task.notes.map(withoutFilters),
      })),
    },
  };
}

function shareFilters({ participant, where, ...others }: Filters, participants: number): Filters {
  return {
    ...others,
    participant: participant && [`${WITHHELD} (${counted(participants, 'participant')})`],
    where: where && distinct(where.map((test) => `${test.split('=')[0]}=${WITHHELD}`)),
  };
}

/** A note on a blind sample may quote the filters that it was drawn with. */
function withoutFilters(note: string): string {
  return note.replace(/--where .*, /s, `--where ${WITHHELD}, `);
}

function countWarnings(warnings: readonly Problem[]): Problem[] {
  return distinct(warnings.map(({ code }) => code)).map((code) => {
    const count = counted(warnings.filter((warning) => warning.code === code).length, 'warning');
    return { severity: 'warning', code, message: `${count} of the kind ${code}, which the full report lists.` };
  });
}

function withoutSmallSubgroups({ figures }: Report): Pick<Report, 'figures' | 'omissions'> {
  const keyOf = ({ task, subgroup }: Report['figures'][number]): string => JSON.stringify([task, subgroup]);
  const sizes = figures.filter(({ subgroup, figure }) => subgroup !== '' && figure === 'n');
  const small = new Set(sizes.filter(({ value }) => Number(value) < LEAST_SHARED_SUBGROUP).map(keyOf));
  const text = `Left out of this copy: ${counted(small.size, 'subgroup')} with fewer than ${LEAST_SHARED_SUBGROUP} participants in a task.`;
  return {
    figures: figures.filter((row) => row.subgroup === '' || !small.has(keyOf(row))),
    omissions: small.size > 0 ? [{ code: 'small-subgroups', count: small.size, text, details: [] }] : [],
  };
}

function shareTask(task: ReportTask, pseudonyms: Pseudonyms): ReportTask {
  const { name, shape, restricted, context } = task.protocol;
  const [firstForm, ...otherForms] = task.protocol.forms;
  const protocol: Protocol = {
    ...task.outcomes.protocol,
    forms: [shareForm(firstForm, restricted), ...otherForms.map((form) => shareForm(form, restricted))],
    warnings: [],
  };
  const planned = { ...task.outcomes.planned, protocol, protocolFile: '', recordings: [] };
  const forms = new Map(protocol.forms.map((form) => [form.name, form]));
  const renamed = task.outcomes.recordings.map(({ recording, form, results, ...references }): RecordingOutcomes => {
    const id = { ...pseudonyms(recording), task: recording.task, take: recording.take };
    return {
      ...references,
      recording: { ...id, columns: {}, place: '' },
      form: forms.get(form.name)!,
      evidence: [],
      results: results.map(shareResult),
    };
  });
  // The cohort's order would give the ids away.
  const sortKeys = renamed.map(({ recording }) => `${recording.participant} ${recording.visit.padStart(6)}`);
  const order = [...sortKeys.keys()].sort((a, b) => (sortKeys[a]! < sortKeys[b]! ? -1 : 1));
  const cells = new Map(
    task.cells.map((cell): [CellEvaluation, CellEvaluation] => {
      const scores = cell.scores.map((score) => ({
        ...score,
        totals: order.map((place) => ({ ...score.totals[place]!, ...pseudonyms(score.totals[place]!) })),
      }));
      return [cell, { ...cell, scores }];
    }),
  );
  return {
    ...task,
    digests: undefined,
    raters: { ...task.raters, pairs: [] },
    protocol: { name, shape, restricted, context, forms: protocol.forms },
    outcomes: { ...task.outcomes, planned, protocol, recordings: order.map((place) => renamed[place]!) },
    cells: [...cells.values()],
    ranking: task.ranking.map((cell) => cells.get(cell)!),
    conclusion: shareConclusion(task.conclusion, cells),
  };
}

function shareConclusion(conclusion: Conclusion, cells: Map<CellEvaluation, CellEvaluation>): Conclusion {
  if (conclusion.kind === 'none') return conclusion;
  const { best, next } = conclusion;
  return { kind: 'closest', best: cells.get(best)!, next: next && { ...next, cell: cells.get(next.cell)! } };
}

function shareForm(form: Form, restricted: boolean): Form {
  if (!restricted) return form;
  return {
    ...form,
    guidance: '',
    items: form.items.map(({ number, practice, group, attrs }) => ({
      ...{ number, practice, group, attrs },
      ...{ target: '', accept: [], reject: [] },
    })),
  };
}

function shareResult({ cell, repeat, calls, items, total, scores, emptyTranscript }: Result): Result {
  const shareCall = memoize(({ status, fault, summary }: CallOutcome): CallOutcome => {
    return { status, fault: fault && { ...fault, message: '' }, summary };
  });
  const shareItem = (outcome: ItemOutcome): ItemOutcome => {
    const { planned, status, decision, points, confidence, quotationAbsent, attribution } = outcome;
    const call = shareCall(outcome.call);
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
  const [first, ...later] = calls;
  return {
    cell,
    repeat,
    calls: [shareCall(first), ...later.map((call) => shareCall(call))],
    items: items.map(shareItem),
    total: total && shareItem(total),
    scores,
    emptyTranscript,
  };
}
