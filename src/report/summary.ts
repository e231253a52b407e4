import type { Problem } from '../errors.js';
import type { CellEvaluation, Evaluation } from '../evaluation/evaluation.js';
import type { Cell } from '../study/cell.js';
import type { Filters } from '../study/filters.js';
import { headlineOf, NO_CAUSE, type Headline } from './headline.js';
import { methodsOf } from './methods.js';
import type { Report, ReportTask } from './report.js';
import type { Remark } from './scope.js';

/** A report's numbers and sentences as plain data. It holds no speech. */
export interface Summary extends Pick<Evaluation, 'figures' | 'contrasts'> {
  title?: string;
  notice?: string;
  shared: boolean;
  participants: number;
  callsToRun: number;
  tasks: TaskSummary[];
  /** Why no difference is put down to a cause. */
  caveat: string;
  filters: Filters;
  /** The filters and what they left out, in words. */
  filtered?: string;
  leftOut: Remark[];
  referenceGaps: Remark[];
  workbooks: Report['workbooks'];
  warnings: Problem[];
  audit: Report['audit'];
  errorRates: Report['errorRates'];
  review: Report['review'];
  usage: Report['usage'];
  promptVersions: Report['promptVersions'];
  /** A draft of a paper's methods, by paragraph. */
  methods: string[];
}

export interface TaskSummary extends Pick<ReportTask, 'task' | 'basis' | 'participants' | 'recordings' | 'callsToRun'> {
  conclusion: Omit<Headline, 'task'>;
  cells: CellSummary[];
}

/** Shares run from 0 to 1, and null is N/A: `note` then says why. */
export interface CellSummary extends Cell, Pick<CellEvaluation, 'counts' | 'lost' | 'unranked'> {
  agreementAll: number | null;
  lower: number | null;
  upper: number | null;
  coverage: number | null;
  wrong: number | null;
  wrongDecisions: number | null;
  note: string;
}

export function summaryOf(report: Report): Summary {
  const { study, shared, participants, filters, filtered, referenceGaps, workbooks, warnings } = report;
  return {
    ...{ title: study.title, notice: study.notice, shared, participants },
    callsToRun: report.tasks.reduce((sum, task) => sum + task.callsToRun, 0),
    tasks: report.tasks.map(summariseTask),
    caveat: NO_CAUSE,
    ...{ filters, filtered, leftOut: report.omissions, referenceGaps, workbooks, warnings },
    audit: report.audit,
    errorRates: report.errorRates,
    review: report.review,
    usage: report.usage,
    promptVersions: report.promptVersions,
    methods: methodsOf(report),
    figures: report.figures,
    contrasts: report.contrasts,
  };
}

function summariseTask(reported: ReportTask): TaskSummary {
  const { basis, participants, recordings, callsToRun } = reported;
  const { task, ...conclusion } = headlineOf(reported);
  const cells = reported.cells.map(({ cell, agreementAll, coverage, wrong, counts, lost, unranked }) => ({
    ...cell,
    ...{ agreementAll: agreementAll.value, lower: agreementAll.lower, upper: agreementAll.upper },
    ...{ coverage: coverage.value, wrong: wrong.value, wrongDecisions: wrong.value === null ? null : wrong.numerator },
    ...{ counts, lost, unranked, note: agreementAll.note },
  }));
  return { task, basis, participants, recordings, callsToRun, conclusion, cells };
}
