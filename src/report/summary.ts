import { sumBy } from 'es-toolkit/math/sumBy';
import { mapValues } from 'es-toolkit/object/mapValues';
import { pick } from 'es-toolkit/object/pick';
import type { CellEvaluation, Estimate, LossSplit } from '../evaluation/evaluation.js';
import type { Cell } from '../study/cell.js';
import { type Headline, headlineOf, NO_CAUSE } from './headline.js';
import { lockSentences, type ReportLock } from './lock.js';
import { methodsOf } from './methods.js';
import type { Report, ReportTask } from './report.js';
import type { Remark } from './scope.js';

type Scope = 'filters' | 'filtered' | 'referenceGaps' | 'workbooks' | 'warnings';
type Findings = 'audit' | 'errorRates' | 'review' | 'usage' | 'promptVersions';

/** A report's numbers and sentences as plain data. It holds no speech. */
export interface Summary extends Pick<Report, 'shared' | 'participants' | 'figures' | 'contrasts' | Scope | Findings> {
  title?: string;
  notice?: string;
  callsToRun: number;
  /** Present where the study is locked. */
  lock?: ReportLock & { sentences: string[] };
  tasks: TaskSummary[];
  /** Absent where there are none. `recordings` counts visits, and `callsToRun` those of its `members`. */
  batteries?: (TaskSummary & { members: string[] })[];
  /** Why no difference is put down to a cause. */
  caveat: string;
  leftOut: Remark[];
  /** A draft of a paper's methods, by paragraph. */
  methods: string[];
}

export interface TaskSummary extends Pick<ReportTask, 'task' | 'basis' | 'participants' | 'recordings' | 'callsToRun'> {
  conclusion: Omit<Headline, 'task'>;
  cells: CellSummary[];
}

/** Shares run from 0 to 1, and null is N/A: `note` then says why. */
export interface CellSummary extends Cell, Pick<CellEvaluation, 'counts' | 'lost' | 'unranked' | 'transcribed'> {
  agreementAll: number | null;
  lower: number | null;
  upper: number | null;
  coverage: number | null;
  wrong: number | null;
  wrongDecisions: number | null;
  /** The whole loss as shares of the items with a reference. Absent without a human transcript. */
  split?: Pick<LossSplit, 'human' | 'transcribed'> & Record<'scorer' | 'recogniser' | 'coverage', Estimate>;
  note: string;
}

export function summaryOf(report: Report): Summary {
  return {
    title: report.study.title,
    notice: report.study.notice,
    ...pick(report, ['shared', 'participants']),
    callsToRun: sumBy(report.tasks, (task) => task.callsToRun),
    tasks: report.tasks.map((task) => summariseTask(task, report)),
    ...(report.batteries.length > 0 && {
      batteries: report.batteries.map((battery) => ({
        ...summariseTask(battery, report),
        members: battery.account.members,
      })),
    }),
    caveat: NO_CAUSE,
    ...pick(report, ['filters', 'filtered']),
    leftOut: report.omissions,
    ...pick(report, ['referenceGaps', 'workbooks', 'warnings', 'audit', 'errorRates', 'review', 'usage']),
    promptVersions: report.promptVersions,
    ...(report.lock && { lock: { ...report.lock, sentences: lockSentences(report.lock, report.participants) } }),
    methods: methodsOf(report),
    figures: report.figures,
    contrasts: report.contrasts,
  };
}

function summariseTask(reported: ReportTask, report: Report): TaskSummary {
  const { basis, participants, recordings, callsToRun } = reported;
  const { task, ...conclusion } = headlineOf(reported, report);
  const cells = reported.cells.map(
    ({ cell, agreementAll, coverage, wrong, counts, lost, split, unranked, transcribed }) => ({
      ...cell,
      agreementAll: agreementAll.value,
      lower: agreementAll.lower,
      upper: agreementAll.upper,
      coverage: coverage.value,
      wrong: wrong.value,
      wrongDecisions: wrong.value === null ? null : wrong.numerator,
      counts,
      lost,
      ...(split && { split: summariseSplit(split) }),
      unranked,
      ...(transcribed && { transcribed }),
      note: agreementAll.note,
    }),
  );
  return { task, basis, participants, recordings, callsToRun, conclusion, cells };
}

function summariseSplit({ human, transcribed, ...figures }: LossSplit): CellSummary['split'] {
  const estimates = mapValues(figures, (row) =>
    pick(row, ['value', 'lower', 'upper', 'numerator', 'denominator', 'note']),
  );
  return { human, ...(transcribed && { transcribed }), ...estimates };
}
