import { publish } from '../artifacts/publish.js';
import { InputError, type Problem } from '../errors.js';
import { REPORTS_FOLDER } from '../metadata/layout.js';
import { uniqueName } from '../metadata/record-files.js';
import { planFreezing } from '../plan/freeze-plan.js';
import { type OpenStudy, openStudy } from '../plan/open-study.js';
import { evidenceBy, recordingsOf } from '../plan/plan.js';
import { packagePath } from '../runtime/package.js';
import { consentEnvironment } from '../runtime/processes/consent.js';
import {
  type Allocation,
  JOB_STAGES,
  type JobDesign,
  type JobStage,
  sbatchOptionsOf,
  scriptOf,
} from '../runtime/processes/slurm-script.js';
import type { Filters } from '../study/filters.js';
import type { RunOptions } from './steps/options.js';
import { openContext, requireReady, systemsCalled } from './steps/readiness.js';
import { latestJobs, noteJob, slurm } from './steps/slurm-jobs.js';
import { budgetOf } from './steps/stage.js';

export interface SubmitOptions
  extends Omit<RunOptions, 'shard' | 'acceptModelVersion' | 'rejectModelVersion'>, Allocation {
  /** How many parts each stage is split into. By default 4. */
  shards?: number;
  /** Return the scripts, and write and submit nothing. */
  dryRun?: boolean;
}

export interface SubmitResult {
  dryRun: boolean;
  /** The scripts and the logs, from the study folder. */
  folder: string;
  jobs: { stage: JobStage; id: string | null; shards: number; script: string }[];
  warnings: Problem[];
}

/** Submits a job array that freezes, one that scores, and one job that evaluates however the shards ended. */
export async function submit(options: SubmitOptions = {}): Promise<SubmitResult> {
  const { shards = 4, dryRun = false } = options;
  if (!Number.isInteger(shards) || shards < 1)
    throw new InputError({ code: 'bad-option', message: '--shards expects a whole number from 1.' });
  const opened = await openStudy(options);
  opened.lock.refuseUnvalidated(options);
  const plan = planFreezing(opened, opened.lock.withoutTestSet(options));
  const submission = uniqueName();
  // Logs can name participants, so they lie where a withdrawal erases.
  const folder = `${REPORTS_FOLDER}/slurm/${submission}`;
  const toFreeze = plan.asr.filter(({ name }) =>
    evidenceBy(name, recordingsOf(plan)).some(({ state }) => state === 'pending' || state === 'failed'),
  );
  const called = systemsCalled(opened, { asr: toFreeze, scorers: plan.scorers });
  const paidStages = new Set(called.filter(({ priced }) => priced).map(({ section }) => section)).size;
  const { ceiling } = budgetOf(options);
  const share = ceiling === Infinity ? [] : [`--max-cost=${ceiling / (shards * Math.max(1, paidStages))}`];
  const stageFlags = [...flagsOf(plan.filters), ...share, ...(options.acceptChanges ? ['--accept-changes'] : [])];
  const designOf = (stage: JobStage): JobDesign => {
    const name = `earwitness-${stage}-${submission.slice(-8)}`;
    if (stage === 'evaluate') return { stage, name, log: `${folder}/evaluate.log`, args: flagsOf(plan.filters) };
    return { stage, name, shards, log: `${folder}/${stage}-%a.log`, args: stageFlags };
  };
  const jobs = JOB_STAGES.map((stage): SubmitResult['jobs'][number] => {
    const design = designOf(stage);
    return { stage, id: null, shards: design.shards ?? 1, script: scriptOf(design, options) };
  });
  if (dryRun) return { dryRun, folder, jobs, warnings: plan.warnings };

  await refuseOverlap(opened);
  const warnings = [...plan.warnings, ...(await requireReady(opened, called, options))];
  for (const { pull } of called) await pull?.(openContext(opened, options));
  const { dir } = opened.study;
  const programs = called.flatMap(({ program }) => (program ? [program] : []));
  const variables = {
    ...consentEnvironment(dir, programs),
    EARWITNESS_NODE: process.execPath,
    EARWITNESS_CLI: packagePath('dist', 'cli', 'main.js'),
  };
  const scriptFile = (stage: JobStage): string => `${folder}/${stage}.sh`;
  const sbatch = (stage: JobStage, ...flags: string[]): Promise<string> =>
    slurm('sbatch', [...sbatchOptionsOf(designOf(stage), options), ...flags, scriptFile(stage)], {
      cwd: dir,
      variables,
    });
  for (const { stage, script } of jobs) await publish(opened.store.files.path(scriptFile(stage)), script);
  // The last job may ask for another partition. Its refusal must come before the others are queued.
  if (options.evaluatePartition !== undefined) await sbatch('evaluate', '--test-only');
  let after: string[] = [];
  for (const job of jobs) {
    const [id = ''] = (await sbatch(job.stage, '--parsable', ...after)).trim().split(';');
    job.id = id;
    after = [`--dependency=afterany:${id}`];
    await noteJob(opened.store.files, { submission, stage: job.stage, id, name: designOf(job.stage).name });
  }
  return { dryRun, folder, jobs, warnings };
}

/** Two submissions at once would pay for calls twice. */
async function refuseOverlap({ store }: OpenStudy): Promise<void> {
  const active = (await latestJobs(store.files, { mustAnswer: true })).filter((job) => job.active).map(({ id }) => id);
  if (active.length === 0) return;
  const cure = `Wait for them, or end them with: scancel ${active.join(' ')}`;
  throw new InputError({ code: 'jobs-active', message: 'Jobs of this study are still queued or running.', cure });
}

function flagsOf(filters: Filters): string[] {
  return Object.entries(filters).flatMap(([name, values]) =>
    [values as string[] | number].flat().map((value) => `--${name}=${value}`),
  );
}
