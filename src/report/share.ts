import { uniq } from 'es-toolkit/array/uniq';
import { pick } from 'es-toolkit/object/pick';
import type { Problem } from '../errors.js';
import type { LeftOut } from '../plan/plan.js';
import type { Filters } from '../study/filters.js';
import { counted } from '../wording/figures.js';
import { pseudonymsOf } from './pseudonyms.js';
import type { Report } from './report.js';
import { describeFilters, type Remark } from './scope.js';
import { LEAST_SHARED_SUBGROUP, shareTask } from './share-task.js';

const WITHHELD = '[withheld]';

/** The fields that are copied as they are, in the order that `--json` prints them. */
// prettier-ignore
const KEPT = {
  study: ['title', 'notice', 'software', 'asr', 'scorers', 'conditions', 'repeats'],
  figure: ['task', 'score', 'subgroup', 'asr', 'scorer', 'condition', 'figure',
    'value', 'lower', 'upper', 'numerator', 'denominator', 'note'],
  contrast: ['task', 'outcome', 'family', 'contrast', 'between', 'delta', 'lower', 'upper', 'p', 'pHolm', 'shown', 'note'],
  promptVersion: ['task', 'version', 'current', 'calls', 'conditions', 'participants', 'earlier'],
  flow: ['enrolled', 'withdrawn', 'excluded', 'filtered', 'analysed', 'compared', 'excludedRecordings',
    'filteredRecordings', 'tasks'],
  usage: ['stage', 'name', 'provider', 'settings', 'calls', 'retried', 'fromFiles', 'modelVersions', 'dates', 'latencyMs',
    'cost', 'priced', 'tokens', 'shortfalls', 'runtimes', 'resources', 'decoders', 'audioSeconds', 'perRecording'],
  lock: ['digest', 'lockedAt', 'number', 'edits', 'testSet', 'retried', 'dropped', 'spent', 'isUntouched', 'validation'],
  finding: ['code', 'kind', 'severity', 'task', 'cells', 'message', 'cure'],
  cellErrors: ['task', 'asr', 'scorer', 'condition', 'items', 'wrong', 'confident', 'withoutConfidence',
    'outOfDomain', 'adversarial', 'coverage', 'wrongRate', 'confidentRate', 'transcribed'],
} as const;

/**
 * The same report with no speech, no participant ids and no restricted items. It lists each field that it keeps, so a
 * new field is left out until someone lists it, and a required one does not compile. A listed field is kept whole:
 * list none that could come to hold an id or speech without listing its own fields too.
 */
export function sharedCopy(report: Report, filtered: LeftOut['filtered']): Report {
  const { audit, errorRates, review } = report;
  const pseudonyms = pseudonymsOf(report.tasks);
  const { figures, contrasts, omissions } = withoutSmallSubgroups(report);
  const filters = shareFilters(report.filters, report.participants);
  return {
    shared: true,
    study: pick(report.study, KEPT.study),
    participants: report.participants,
    flow: pick(report.flow, KEPT.flow),
    tasks: report.tasks.map((task) => shareTask(task, pseudonyms)),
    batteries: report.batteries.map((battery) => ({
      ...shareTask(battery, pseudonyms),
      account: pick(battery.account, ['members', 'formulas', 'gaps', 'typed']),
    })),
    figures: figures.map((row) => pick(row, KEPT.figure)),
    contrasts: contrasts.map((row) => pick(row, KEPT.contrast)),
    filters,
    filtered: describeFilters(filters, filtered),
    omissions: [...report.omissions.map(unnamed), ...omissions],
    promptVersions: report.promptVersions.map((version) => ({ ...pick(version, KEPT.promptVersion), triedOn: [] })),
    blindingDoubts: report.blindingDoubts,
    usage: report.usage.map((system) => pick(system, KEPT.usage)),
    workbooks: report.workbooks.map(({ sha256 }, place) => ({ file: `reference file ${place + 1}`, sha256 })),
    referenceGaps: report.referenceGaps.map(unnamed),
    warnings: countWarnings(report.warnings),
    seals: report.seals.map((seal) => pick(seal, ['digest', 'sealedAt', 'covered', 'records'])),
    lock: report.lock && { ...pick(report.lock, KEPT.lock), members: [] },
    assistance: report.assistance,
    probes: report.probes,
    audit: {
      ...pick(audit, ['verdict', 'summary']),
      findings: audit.findings.map((finding) => ({ ...pick(finding, KEPT.finding), examples: [] })),
      checks: audit.checks.map((check) => pick(check, ['code', 'kind', 'title', 'status'])),
      controls: audit.controls.map((control) => pick(control, ['code', 'task', 'status', 'recordings', 'message'])),
    },
    errorRates: {
      ...pick(errorRates, ['declared', 'timing', 'domain', 'threshold']),
      cells: errorRates.cells.map((cell) => pick(cell, KEPT.cellErrors)),
    },
    ruledItems: [],
    review: {
      ...pick(review, ['reviewed', 'digest', 'stale', 'reviewers']),
      tasks: review.tasks.map((task) => ({
        ...pick(task, ['task', 'reviewed', 'upheld', 'overturned', 'cannotTell']),
        differing: unnamed(task.differing),
        ...pick(task, ['causes', 'blind']),
        notes: task.notes.map(withoutFilters),
      })),
    },
  };
}

function unnamed({ code, count, text }: Remark): Remark {
  return { code, count, text, details: [] };
}

function shareFilters(filters: Filters, participants: number): Filters {
  return {
    ...pick(filters, ['task', 'asr', 'scorer', 'condition', 'limit']),
    participant: filters.participant && [`${WITHHELD} (${counted(participants, 'participant')})`],
    where: filters.where && uniq(filters.where.map((test) => `${test.split('=')[0]}=${WITHHELD}`)),
  };
}

/** A note on a blind sample may quote the filters that it was drawn with. */
function withoutFilters(note: string): string {
  return note.replace(/--where .*, /s, `--where ${WITHHELD}, `);
}

function countWarnings(warnings: readonly Problem[]): Problem[] {
  return uniq(warnings.map(({ code }) => code)).map((code) => {
    const count = counted(warnings.filter((warning) => warning.code === code).length, 'warning');
    return { severity: 'warning', code, message: `${count} of the kind ${code}, which the full report lists.` };
  });
}

function withoutSmallSubgroups({ figures, contrasts }: Report): Pick<Report, 'figures' | 'contrasts' | 'omissions'> {
  const keyOf = ({ task, subgroup }: { task: string; subgroup: string }): string => JSON.stringify([task, subgroup]);
  const sizes = figures.filter(({ subgroup, figure }) => subgroup !== '' && figure === 'n');
  const small = new Set(sizes.filter(({ value }) => Number(value) < LEAST_SHARED_SUBGROUP).map(keyOf));
  const namesSmall = ({ task, between }: Report['contrasts'][number]): boolean =>
    between !== undefined &&
    [between.first, between.second].some((level) => small.has(keyOf({ task, subgroup: `${between.column}=${level}` })));
  const text = `Left out of this copy: ${counted(small.size, 'subgroup')} with fewer than ${LEAST_SHARED_SUBGROUP} participants in a task.`;
  return {
    figures: figures.filter((row) => row.subgroup === '' || !small.has(keyOf(row))),
    contrasts: contrasts.filter((row) => !namesSmall(row)),
    omissions: small.size > 0 ? [{ code: 'small-subgroups', count: small.size, text, details: [] }] : [],
  };
}
