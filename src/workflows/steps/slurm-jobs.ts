import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { omitBy } from 'es-toolkit/object/omitBy';
import { z } from 'zod';
import { codeOf, InputError } from '../../errors.js';
import { STUDY_FOLDERS } from '../../metadata/layout.js';
import type { RecordFiles } from '../../metadata/record-files.js';
import { recordSchema, stamp } from '../../metadata/records.js';
import { JOB_STAGES } from '../../runtime/processes/slurm-script.js';

/** One job, or job array, that was handed to Slurm. */
const jobRecordSchema = recordSchema('job', {
  submission: z.string(),
  stage: z.enum(JOB_STAGES),
  id: z.string(),
  /** Unique, where an id could be another cluster's. */
  name: z.string(),
});
type JobRecord = z.infer<typeof jobRecordSchema>;

export interface JobStatus extends Pick<JobRecord, 'stage' | 'id'> {
  /** How many of its shards are in each of Slurm's states. Empty where Slurm cannot be asked, or has forgotten it. */
  states: Record<string, number>;
  active: boolean;
}

const ENDED = /^(COMPLETED|FAILED|CANCELLED|TIMEOUT|OUT_OF_MEMORY|NODE_FAIL|BOOT_FAIL|DEADLINE|PREEMPTED)$/;

/** Variables of the user's shell that no option of ours overrides. */
const MISLEADING_VARIABLES = [
  // These would make the evaluation an array, keep errors where no withdrawal finds them, and wait for the job's end.
  /^SBATCH_(ARRAY_INX|ERROR|WAIT)$/,
  // Filters would hide a running job.
  /^SQUEUE_/,
  // Submitted from inside an allocation, a job would take that one's size for its own.
  /^SLURM_(CPUS_PER_TASK|MEM_PER_(NODE|CPU|GPU))$/,
];

/** Runs one of Slurm's commands. `variables` are added to its environment. */
export async function slurm(
  program: string,
  args: string[],
  { cwd, variables }: { cwd?: string; variables?: Record<string, string> } = {},
): Promise<string> {
  const inherited = omitBy(process.env, (_, name) => MISLEADING_VARIABLES.some((names) => names.test(name)));
  const env = { ...inherited, ...variables };
  try {
    return (await promisify(execFile)(program, args, { cwd, env, timeout: 120_000 })).stdout;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') {
      const cure = "Run this on the cluster's login node, or see the scripts with --dry-run.";
      throw new InputError({ code: 'no-slurm', message: `${program} is not on PATH.`, cure });
    }
    const said = (error as { stderr?: string }).stderr?.trim() || 'no answer';
    throw new InputError({ code: 'slurm-refused', message: `${program} failed: ${said}` });
  }
}

export async function noteJob(files: RecordFiles, job: Omit<JobRecord, 'format' | 'kind'>): Promise<void> {
  await files.write(`${STUDY_FOLDERS.jobs}/${job.submission}-${job.stage}.json`, stamp(jobRecordSchema, job));
}

/** The jobs of the latest submission. With `mustAnswer`, a queue that cannot be asked is an error, and not an empty one. */
export async function latestJobs(files: RecordFiles, { mustAnswer = false } = {}): Promise<JobStatus[]> {
  const all = files.readAll(STUDY_FOLDERS.jobs, jobRecordSchema);
  const jobs = JOB_STAGES.flatMap((stage) =>
    all.filter((job) => job.stage === stage && job.submission === all.at(-1)?.submission),
  );
  if (jobs.length === 0) return [];
  const ask = (program: string, ...args: string[]): Promise<string> =>
    slurm(program, ['--noheader', ...args]).catch((error: unknown) => {
      if (mustAnswer && program === 'squeue') throw error;
      return '';
    });
  // The queue forgets a job minutes after its end. The accounts remember it, where a cluster keeps them.
  const answers = await Promise.all([
    ask(
      'sacct',
      '--allocations',
      '--parsable2',
      `--jobs=${jobs.map(({ id }) => id).join()}`,
      '--format=JobID,JobName,State',
    ),
    ask('squeue', '--array', '--states=all', `--name=${jobs.map(({ name }) => name).join()}`, '--format=%i|%j|%T'),
  ]);
  const rows = answers.flatMap((answer) => answer.split('\n')).map((line) => line.trim().split(/[| ]/));
  const shards = [...new Map(rows.filter(([id]) => id && !id.includes('[')).map((row) => [row[0], row])).values()];
  return jobs.map(({ stage, id, name }) => {
    const states: JobStatus['states'] = {};
    for (const [, , state = ''] of shards.filter((row) => row[1] === name)) states[state] = (states[state] ?? 0) + 1;
    return { stage, id, states, active: Object.keys(states).some((state) => !ENDED.test(state)) };
  });
}
