import { publish } from '../artifacts/publish.js';
import { InputError, type Problem } from '../errors.js';
import { REPORTS_FOLDER } from '../metadata/layout.js';
import { uniqueName } from '../metadata/record-files.js';
import { planFreezing } from '../plan/freeze-plan.js';
import { type OpenStudy, openStudy } from '../plan/open-study.js';
import { evidenceBy, recordingsOf } from '../plan/plan.js';
import { packagePath } from '../runtime/package.js';
import { consentEnvironment } from '../runtime/processes/consent.js';
import { type Allocation, JOB_STAGES, type JobStage, scriptOf } from '../runtime/processes/slurm-script.js';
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
  const plan = planFreezing(opened, options);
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
  const nameOf = (stage: JobStage): string => `earwitness-${stage}-${submission.slice(-8)}`;
  const jobs = JOB_STAGES.map((stage): SubmitResult['jobs'][number] => {
    const design =
      stage === 'evaluate'
        ? { log: `${folder}/evaluate.log`, args: flagsOf(plan.filters) }
        : { shards, log: `${folder}/${stage}-%a.log`, args: [...flagsOf(plan.filters), ...share] };
    const script = scriptOf({ stage, name: nameOf(stage), ...design }, options);
    return { stage, id: null, shards: design.shards ?? 1, script };
  });
  if (dryRun) return { dryRun, folder, jobs, warnings: plan.warnings };

  await refuseOverlap(opened);
  const warnings = [...plan.warnings, ...(await requireReady(opened, called, options))];
  for (const { pull } of called) await pull?.(openContext(opened, options));
  const { dir } = opened.study;
  const programs = called.flatMap(({ program }) => (program ? [program] : []));
  const env = {
    ...process.env,
    ...consentEnvironment(dir, programs),
    EARWITNESS_NODE: process.execPath,
    EARWITNESS_CLI: packagePath('dist', 'cli', 'main.js'),
  };
  let after: string[] = [];
  for (const job of jobs) {
    const file = `${folder}/${job.stage}.sh`;
    await publish(opened.store.files.path(file), job.script);
    const [id = ''] = (await slurm('sbatch', ['--parsable', ...after, file], { cwd: dir, env })).trim().split(';');
    job.id = id;
    after = [`--dependency=afterany:${id}`];
    await noteJob(opened.store.files, { submission, stage: job.stage, id, name: nameOf(job.stage) });
  }
  return { dryRun, folder, jobs, warnings };
}

/** Two submissions at once would pay for calls twice. */
async function refuseOverlap({ store }: OpenStudy): Promise<void> {
  const active = (await latestJobs(store.files)).filter((job) => job.active).map(({ id }) => id);
  if (active.length === 0) return;
  const cure = `Wait for them, or end them with: scancel ${active.join(' ')}`;
  throw new InputError({ code: 'jobs-active', message: 'Jobs of this study are still queued or running.', cure });
}

function flagsOf(filters: Filters): string[] {
  return Object.entries(filters).flatMap(([name, values]) =>
    [values as string[] | number].flat().map((value) => `--${name}=${value}`),
  );
}
