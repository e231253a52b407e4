import { InputError } from '../../errors.js';

export const JOB_STAGES = ['freeze', 'score', 'evaluate'] as const;
export type JobStage = (typeof JOB_STAGES)[number];

/** What each job asks Slurm for. The values are Slurm's own. */
export interface Allocation {
  partition?: string;
  /** Where the evaluation runs, with no GPU. Without it, the evaluation asks for what a shard does. */
  evaluatePartition?: string;
  account?: string;
  time?: string;
  memory?: string;
  cpus?: number;
  /** For each shard, as `1` or `a100:1`. */
  gpus?: string;
  /** Further options for sbatch, such as `--qos=long`. */
  sbatch?: string[];
}

export interface JobDesign {
  stage: JobStage;
  name: string;
  /** Absent for a single job. */
  shards?: number;
  /** From the study folder, where the job runs. */
  log: string;
  args: string[];
}

/** A batch script. The paths of Node and Earwitness come from the environment, so that the study stores none. */
export function scriptOf(design: JobDesign, allocation: Allocation): string {
  const { stage, shards, args } = design;
  const directives = sbatchOptionsOf(design, allocation).map((option) => `#SBATCH ${option}`);
  const shard = shards ? [`--shard="$SLURM_ARRAY_TASK_ID/${shards}"`] : [];
  const command = ['exec "$EARWITNESS_NODE" "$EARWITNESS_CLI"', stage, ...shard, ...args.map(quote)].join(' ');
  return ['#!/bin/sh', ...directives, command, ''].join('\n');
}

/** They go on sbatch's command line too, since `SBATCH_EXPORT`, `SBATCH_ACCOUNT` and their kin beat a script's lines. */
export function sbatchOptionsOf({ stage, name, shards, log, args }: JobDesign, allocation: Allocation): string[] {
  const { evaluatePartition, account, time, memory, cpus, sbatch = [] } = allocation;
  // Some clusters refuse a job with no GPU on a GPU partition, so a job gives up its GPU only by moving.
  const moves = stage === 'evaluate' && evaluatePartition !== undefined;
  const { partition, gpus }: Allocation = moves ? { partition: evaluatePartition } : allocation;
  const values = {
    'job-name': name,
    array: shards && `1-${shards}`,
    output: log,
    'open-mode': 'append',
    export: 'ALL',
    partition,
    account,
    time,
    mem: memory,
    'cpus-per-task': cpus,
    gres: gpus && `gpu:${gpus}`,
  };
  const own = Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : `--${key}=${value}`));
  // A requeued shard would start with its whole share of the budget again.
  const requeue = args.some((flag) => flag.startsWith('--max-cost')) ? '--no-requeue' : '--requeue';
  const further = moves ? sbatch.filter((option) => !/^--(partition=|gpus|gres=gpu|\w+-per-gpu)/.test(option)) : sbatch;
  const options = [...own, requeue, ...further];
  options.forEach(requireFit);
  return options;
}

function requireFit(option: string): void {
  const message = `${JSON.stringify(option)} cannot be passed to sbatch.`;
  if (!/^--[a-z-]+(=[\w.,:%@/+&|*=[\]-]+)?$/.test(option)) {
    throw new InputError({ code: 'bad-option', message, cure: 'Write it as --name=value, with no spaces or quotes.' });
  }
  if (/^--export=(?!ALL\b)/i.test(option)) {
    const cure = 'Leave it out: the jobs find Node, Earwitness and your keys through your environment.';
    throw new InputError({ code: 'bad-option', message, cure });
  }
}

function quote(argument: string): string {
  return /^[\w=./:-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}
