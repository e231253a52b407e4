import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { collectProblems, type Problem } from '../errors.js';
import { type CohortFigures, cohortFigures } from '../evaluation/score-sheet/cohort-figures.js';
import { scoresByVisit } from '../evaluation/score-sheet/settle-cohort.js';
import { Inventory } from '../metadata/inventory.js';
import { REPORTS_FOLDER } from '../metadata/layout.js';
import { describeEdit, editsToUse } from '../metadata/lock-edits.js';
import { noteEvaluation } from '../metadata/stale-reports.js';
import { openStudy } from '../plan/open-study.js';
import type { ScorePlan } from '../plan/plan.js';
import { removeDeadDrafts } from '../report/drafts.js';
import { noteReportFolder, UNNOTED_REPORT } from '../report/folders.js';
import { aboutSheet, RESEARCH_OUTPUT } from '../report/score-sheet/about.js';
import { scoreColumnsOf } from '../report/score-sheet/columns.js';
import { layOutRedcap, redcapCsv } from '../report/score-sheet/redcap.js';
import { scoreItemsTable, scoresTable } from '../report/score-sheet/tables.js';
import { cohortWarnings } from '../report/score-sheet/warnings.js';
import { refuseForeignScores, type ScoreFiles, writeScoreSheet } from '../report/score-sheet/write-sheet.js';
import { makeReportFolder } from '../report/write-report.js';
import { listed } from '../wording/figures.js';
import { batteryProblems } from './steps/battery-problems.js';
import type { StudyOptions } from './steps/options.js';
import { settleStudy } from './steps/settled-study.js';

export interface ScoresOptions extends StudyOptions {
  /** The folder to write to. By default the study's `reports`. */
  out?: string;
}

export interface ScoresResult {
  /** What was written, by absolute paths. */
  files: ScoreFiles;
  /** That this is research output, and the study's own notice. */
  notices: string[];
  /** The sheet's rows: one for each participant and visit. */
  visits: number;
  tasks: CohortFigures[];
  /** With the edits to the used system since. Absent where the study was never locked. */
  lock?: { digest: string; edits: string[]; validatedUnder?: string };
  warnings: Problem[];
}

/** Writes the score sheet, from the used system's decisions and the rulings. It calls no model and opens no reference. */
export async function scores(options: ScoresOptions = {}): Promise<ScoresResult> {
  const opened = await openStudy(options);
  const { study, store } = opened;
  const { outcomes, tasks } = await settleStudy(opened);
  const { plan } = outcomes;
  const visits = scoresByVisit(plan, tasks);
  const figures = tasks.map((task) => cohortFigures(task, study.file.spotCheck, plan.lock?.lock));
  const ofCohort = [...figures.flatMap(cohortWarnings), ...unscoredBatteries(plan)];
  const redcap = await layOutRedcap(study, plan);
  const sheet = {
    about: aboutSheet({ plan, tasks, figures, warnings: ofCohort }),
    scores: scoresTable(scoreColumnsOf(study), visits),
    items: scoreItemsTable(tasks),
    redcap: redcap && redcapCsv(study, redcap, visits),
  };

  const folder = resolve(options.out ?? join(plan.dir, REPORTS_FOLDER));
  await makeReportFolder(folder);
  if (options.out !== undefined) refuseForeignScores(folder);
  const unnoted: Problem[] = [];
  await collectProblems(unnoted, () => noteReportFolder(store, folder, false));
  const deadDrafts = await removeDeadDrafts(folder);
  const files = await writeScoreSheet(sheet, folder);
  const { withdrawnParticipants } = plan.leftOut;
  await collectProblems([], () => noteEvaluation(store.files, Object.values(files), withdrawnParticipants));
  if (new Inventory(store.files).withdrawn.size > withdrawnParticipants) {
    // A withdrawal overtook this sheet, which would bring the participant back.
    await Promise.all(Object.values(files).map((file) => rm(file, { force: true })));
    return scores(options);
  }
  return {
    files,
    notices: [RESEARCH_OUTPUT, plan.notice ?? []].flat(),
    visits: visits.length,
    tasks: figures,
    lock: plan.lock && {
      digest: plan.lock.lock.digest,
      edits: editsToUse(plan.lock).map(describeEdit),
      validatedUnder: plan.lock.lock.validation?.digest,
    },
    warnings: [
      ...plan.warnings,
      ...ofCohort,
      ...batteryProblems(study, plan),
      ...(unnoted.length > 0 ? [UNNOTED_REPORT] : []),
      ...deadDrafts,
    ],
  };
}

function unscoredBatteries({ batteries = [] }: ScorePlan): Problem[] {
  return batteries
    .filter(({ droppedTasks }) => droppedTasks.length > 0)
    .map(({ name, droppedTasks }) => ({
      severity: 'warning',
      code: 'battery-not-scored',
      message: `The battery ${name} is not on the sheet, since "use" does not score ${listed(droppedTasks)}.`,
    }));
}
