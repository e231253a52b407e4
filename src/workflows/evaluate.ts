import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { memoize } from 'es-toolkit/function/memoize';
import { collectProblems, type Problem } from '../errors.js';
import { auditEvaluation } from '../evaluation/audit/audit.js';
import { keepWrongDecisions } from '../evaluation/cases/keep.js';
import { evaluatePlan } from '../evaluation/evaluate.js';
import { evaluateUse } from '../evaluation/lock/in-use.js';
import { batteryOutcomes } from '../evaluation/outcomes/batteries.js';
import type { Outcomes } from '../evaluation/outcomes/outcomes.js';
import { listRuledItems } from '../evaluation/rulings/listing.js';
import { readLedger, summariseRulings } from '../evaluation/rulings/summary.js';
import { evaluateOutcomes } from '../evaluation/statistics/evaluate-outcomes.js';
import { Inventory } from '../metadata/inventory.js';
import { REPORTS_FOLDER } from '../metadata/layout.js';
import { noteEvaluation } from '../metadata/stale-reports.js';
import { Store } from '../metadata/store.js';
import { openStudy } from '../plan/open-study.js';
import type { Plan } from '../plan/plan.js';
import { planStudy } from '../plan/whole-plan.js';
import { countProbes, sealsOver } from '../report/custody.js';
import { removeDeadDrafts } from '../report/drafts.js';
import { noteReportFolder, SHARE_FOLDER, UNNOTED_REPORT } from '../report/folders.js';
import { buildReport } from '../report/report.js';
import { sharedCopy } from '../report/share.js';
import { type Summary, summaryOf } from '../report/summary.js';
import { makeReportFolder, refuseForeignFiles, type ReportFiles, writeReport } from '../report/write-report.js';
import type { GridOptions } from './steps/options.js';

export type { CellSummary, TaskSummary } from '../report/summary.js';

export interface EvaluateOptions extends GridOptions {
  /** The folder to write to. By default the study's `reports`, or `reports/share`. */
  out?: string;
  /** Write and return the copy with no speech, no participant ids and no restricted items, and nothing else. */
  share?: boolean;
}

export interface EvaluateResult extends Summary {
  /** What was written, by absolute paths. */
  files: ReportFiles;
}

/** Compares the stored replies with the clinicians' scores, writes the report and keeps the cases. It calls no model. */
export async function evaluate(options: EvaluateOptions = {}): Promise<EvaluateResult> {
  return writeEvaluation(planStudy(await openStudy(options), options, 'all-recordings'), options);
}

export async function writeEvaluation(plan: Plan, options: EvaluateOptions): Promise<EvaluateResult> {
  const store = new Store(plan.dir);
  const ledger = readLedger(plan);
  const rulingsOn = memoize((outcomes: Outcomes) => summariseRulings(outcomes, ledger));
  const evaluation = await evaluatePlan(plan, { blind: (outcomes) => rulingsOn(outcomes).blind });
  const batteries = batteryOutcomes(evaluation.outcomes, evaluation.references);
  const full = buildReport(evaluation, {
    batteries: evaluateOutcomes({ plan, tasks: batteries }),
    use: evaluateUse(evaluation.outcomes, batteries, evaluation.lock),
    lock: evaluation.lock,
    references: evaluation.references,
    rulings: rulingsOn(evaluation.outcomes),
    ruledItems: listRuledItems(evaluation.outcomes, evaluation.references, ledger),
    audit: await auditEvaluation(evaluation),
    seals: sealsOver(plan, store),
    probes: countProbes(plan, store),
    servers: store.readServers(),
  });

  const report = options.share ? sharedCopy(full, plan.leftOut.filtered) : full;

  const folder = resolve(options.out ?? join(plan.dir, options.share ? SHARE_FOLDER : REPORTS_FOLDER));
  await makeReportFolder(folder);
  if (options.out !== undefined) refuseForeignFiles(folder);
  const unnoted: Problem[] = [];
  await collectProblems(unnoted, () => noteReportFolder(store, folder, report.shared));
  const deadDrafts = await removeDeadDrafts(folder);
  const files = await writeReport(report, folder);
  await collectProblems([], () =>
    noteEvaluation(store.files, Object.values(files), plan.leftOut.withdrawnParticipants),
  );
  const unkept = await keepWrongDecisions(store.files, evaluation.outcomes);
  if (new Inventory(store.files).withdrawn.size > plan.leftOut.withdrawnParticipants) {
    // A withdrawal overtook this evaluation, whose report would bring the participant back.
    await Promise.all(Object.values(files).map((file) => rm(file, { force: true })));
    return evaluate(options);
  }
  const summary = summaryOf(report);
  const warnings = [...summary.warnings, ...(unnoted.length > 0 ? [UNNOTED_REPORT] : []), ...unkept, ...deadDrafts];
  return { files, ...summary, warnings };
}
