import { uniq } from 'es-toolkit/array/uniq';
import type { Problem } from '../errors.js';
import type { Audit } from '../evaluation/audit/audit.js';
import { type ErrorRates, errorRatesOf } from '../evaluation/cases/error-rates.js';
import type { Evaluation, Figure, TaskEvaluation } from '../evaluation/evaluation.js';
import type { UseEvaluation } from '../evaluation/lock/in-use.js';
import type { LockAccount } from '../evaluation/lock/lock-account.js';
import type { RecordingOutcomes, TaskOutcomes } from '../evaluation/outcomes/outcomes.js';
import type { ListedItem } from '../evaluation/rulings/listing.js';
import type { RulingsSummary } from '../evaluation/rulings/summary.js';
import type { ServerRecord } from '../metadata/records.js';
import type { Plan } from '../plan/plan.js';
import type { Protocol } from '../protocol/protocol.js';
import { type AgreementCounts, countAgreement } from '../references/disputes.js';
import type { References } from '../references/references.js';
import type { Filters } from '../study/filters.js';
import { countParticipants } from '../study/recording.js';
import { accountOfBattery, type BatteryAccount, batteryOmissions } from './batteries.js';
import { blindingDoubts } from './blinding.js';
import type { SealCover } from './custody.js';
import { batteryDigests, digestsOf, type TaskDigests } from './digests.js';
import { type Flow, flowOf } from './flow.js';
import { type SystemLabels, systemLabelsOf } from './labels.js';
import { type PromptVersion, promptVersionsOf } from './prompt-versions.js';
import { type ReportLock, reportLockOf } from './lock.js';
import { type ReviewFindings, reviewOf } from './review.js';
import { describeFilters, omissionsOf, referenceGapsOf, type Remark } from './scope.js';
import { type Usage, usageOf } from './usage.js';

/** All that the page, the workbook and the tables may show. They read nothing else, so `sharedCopy` can vouch for them. */
export interface Report extends Pick<Evaluation, 'figures' | 'contrasts'> {
  /** It is the copy with no speech, no participant ids and no restricted items. */
  shared: boolean;
  study: Pick<Plan, 'title' | 'notice' | 'software' | 'asr' | 'scorers' | 'conditions' | 'repeats'>;
  participants: number;
  flow: Flow;
  tasks: ReportTask[];
  /** Apart from the tasks, whose calls and recordings they share. */
  batteries: ReportBattery[];
  filters: Filters;
  /** The filters and what they left out, in words. Absent where there are none. */
  filtered?: string;
  omissions: Remark[];
  promptVersions: PromptVersion[];
  /** Why the records cannot show that scorers were blind to the reference. Empty where they do. */
  blindingDoubts: string[];
  usage: Usage[];
  workbooks: References['workbooks'];
  referenceGaps: Remark[];
  warnings: Problem[];
  seals: SealCover[];
  /** Absent where the study was never locked. */
  lock?: ReportLock;
  /** What a clinician would have to do for each system, task by task. */
  assistance: UseEvaluation['assistance'];
  probes: number;
  review: ReviewFindings;
  /** Empty in a shared copy. */
  ruledItems: ListedItem[];
  audit: Audit;
  errorRates: ErrorRates;
}

/** What a report tells beside the evaluation itself. */
export interface ReportInputs extends Pick<Report, 'seals' | 'probes' | 'audit'> {
  /** The batteries' own evaluation. */
  batteries?: Omit<Evaluation, 'outcomes'>;
  use?: UseEvaluation;
  lock?: LockAccount;
  references: References;
  rulings: RulingsSummary;
  ruledItems?: ListedItem[];
  servers: ServerRecord[];
}

export interface ReportTask extends Omit<TaskEvaluation, 'outcomes'> {
  protocol: Pick<Protocol, 'name' | 'shape' | 'restricted' | 'context' | 'forms'>;
  /** Without the plan and its evidence, which hold paths. */
  outcomes: Omit<TaskOutcomes, 'planned' | 'protocol' | 'recordings'> & { recordings: ReportRecording[] };
  labels: SystemLabels;
  /** The second rater's main score against the first's, by the figure's name. */
  clinicianTotals: ReadonlyMap<string, Figure>;
  /** How many people gave the primary and the second scores. */
  raters: {
    primary: number;
    second: number;
    /** Who was compared with whom, as `B against A`. Empty in a shared copy. */
    pairs: string[];
    /** Present where the reference is what several raters agreed on. */
    agreement?: AgreementCounts;
  };
  /** Absent from a shared copy, where a guess at an id or a score could be checked against them. */
  digests?: TaskDigests;
}

export interface ReportBattery extends ReportTask {
  account: BatteryAccount;
}

export type ReportRecording = Omit<RecordingOutcomes, 'evidence'>;

export function buildReport(
  evaluation: Evaluation & { plan: Plan },
  { references, batteries, use, lock, rulings, ruledItems = [], seals, probes, servers, audit }: ReportInputs,
): Report {
  const { outcomes, contrasts, plan } = evaluation;
  const figures = evaluation.figures.concat(batteries?.figures ?? []);
  const { title, notice, software, asr, scorers, conditions, repeats } = plan;
  const reportTask = (task: TaskEvaluation): ReportTask => ({
    ...task,
    protocol: task.outcomes.protocol,
    labels: systemLabelsOf(plan),
    clinicianTotals: clinicianTotalsOf(task, figures),
    raters: ratersOf(references, task.task),
    digests: digestsOf(task.outcomes.planned, references.tasks.get(task.task)),
  });
  return {
    shared: false,
    study: { title, notice, software, asr, scorers, conditions, repeats },
    participants: countParticipants(plan.tasks.flatMap((task) => task.recordings.map(({ recording }) => recording))),
    flow: flowOf(plan, outcomes.tasks),
    tasks: evaluation.tasks.map(reportTask),
    batteries: (batteries?.tasks ?? []).flatMap((task) => {
      const planned = plan.batteries?.find(({ name }) => name === task.task);
      const own = references.tasks.get(task.task);
      return planned
        ? { ...reportTask(task), account: accountOfBattery(planned, own), digests: batteryDigests(planned, own) }
        : [];
    }),
    figures: figures.concat(use?.figures ?? []),
    contrasts: contrasts.concat(batteries?.contrasts ?? []),
    filters: plan.filters,
    filtered: describeFilters(plan.filters, plan.leftOut.filtered),
    omissions: [...omissionsOf(plan.leftOut, plan.superseded), ...batteryOmissions(plan.batteries ?? [])],
    promptVersions: promptVersionsOf(outcomes, plan.superseded),
    blindingDoubts: blindingDoubts(plan),
    usage: usageOf(outcomes, servers),
    workbooks: references.workbooks,
    referenceGaps: referenceGapsOf(references),
    warnings: [...plan.warnings, ...references.warnings],
    seals,
    lock: lock && reportLockOf(lock),
    assistance: use?.assistance ?? [],
    probes,
    review: reviewOf(rulings),
    ruledItems,
    audit,
    errorRates: errorRatesOf(outcomes),
  };
}

function clinicianTotalsOf({ task, outcomes }: TaskEvaluation, figures: Report['figures']): Map<string, Figure> {
  const [main] = outcomes.scores;
  const own = figures.filter(
    (row): row is Figure => row.asr === '' && row.subgroup === '' && row.task === task && row.score === main,
  );
  return new Map(own.map((row) => [row.figure, row]));
}

function ratersOf(references: References, task: string): ReportTask['raters'] {
  const own = references.tasks.get(task);
  const sessions = [...(own?.sessions.values() ?? [])].map(({ primary, second, agreement }) => ({
    primary: agreement ? agreement.first : primary,
    second,
  }));
  const count = (side: 'primary' | 'second'): number =>
    new Set(sessions.flatMap((session) => (session[side] ? [session[side].rater] : []))).size;
  const pairs = sessions.flatMap(({ primary, second }) =>
    primary?.rater && second?.rater ? `${second.rater} against ${primary.rater}` : [],
  );
  return {
    primary: count('primary'),
    second: count('second'),
    pairs: uniq(pairs).sort(),
    agreement: own && countAgreement(own),
  };
}
