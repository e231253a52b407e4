import { InputError } from '../../errors.js';

export const JOB_STAGES = ['freeze', 'score', 'evaluate'] as const;
export type JobStage = (typeof JOB_STAGES)[number];

/** What each job asks Slurm for. The values are Slurm's own. */
export interface Allocation {
  partition?: string;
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
export function scriptOf({ stage, name, shards, log, args }: JobDesign, allocation: Allocation): string {
  const { partition, account, time, memory, cpus, gpus, sbatch = [] } = allocation;
  const options = {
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
    gres: gpus && stage !== 'evaluate' ? `gpu:${gpus}` : undefined,
  };
  const directives = Object.entries(options).flatMap(([key, value]) =>
    value === undefined ? [] : `--${key}=${value}`,
  );
  // A requeued shard would start with its whole share of the budget again.
  const requeue = args.some((flag) => flag.startsWith('--max-cost')) ? '--no-requeue' : '--requeue';
  const all = [...directives, requeue, ...sbatch];
  const unfit = all.find((directive) => !/^--[a-z-]+(=[\w.,:%@/+&|*=[\]-]+)?$/.test(directive));
  if (unfit !== undefined) {
    const message = `${JSON.stringify(unfit)} cannot be passed to sbatch.`;
    throw new InputError({ code: 'bad-option', message, cure: 'Write it as --name=value, with no spaces or quotes.' });
  }
  const shard = shards ? [`--shard="$SLURM_ARRAY_TASK_ID/${shards}"`] : [];
  const command = ['exec "$EARWITNESS_NODE" "$EARWITNESS_CLI"', stage, ...shard, ...args.map(quote)].join(' ');
  return ['#!/bin/sh', ...all.map((directive) => `#SBATCH ${directive}`), command, ''].join('\n');
}

function quote(argument: string): string {
  return /^[\w=./:-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}
