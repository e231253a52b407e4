import { existsSync, readFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { availableCores } from './limits.js';

/** The bytes that this process and its children may use: the least of the machine's, a container's and Slurm's. */
export function availableMemory(root = '/'): number {
  const limits = [totalmem(), process.constrainedMemory(), ...slurmLimits(), ...controlGroupLimits(root)];
  // To Node and to Slurm, zero means no limit.
  return Math.min(...limits.filter((bytes) => bytes > 0));
}

/** Slurm sets the variable of whichever way the memory was asked for, in MiB. */
function slurmLimits(): number[] {
  const { SLURM_MEM_PER_NODE, SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, SLURM_CPUS_ON_NODE, SLURM_GPUS_ON_NODE } =
    process.env;
  const mebibytes = [
    Number(SLURM_MEM_PER_NODE),
    Number(SLURM_MEM_PER_CPU) * Number(SLURM_CPUS_ON_NODE ?? availableCores()),
    Number(SLURM_MEM_PER_GPU) * Number(SLURM_GPUS_ON_NODE ?? 1),
  ];
  return mebibytes.map((size) => size * 2 ** 20);
}

/** Under cgroup v2 a scheduler limits the job's group, some levels above the process's own, which is all that Node reads. */
function controlGroupLimits(root: string): number[] {
  const read = (...parts: string[]): string => {
    const path = join(root, ...parts);
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  };
  const names = /^0::\/(.*)$/m.exec(read('proc/self/cgroup'))?.[1]?.split('/') ?? [];
  const groups = ['', ...names].map((_, depth) => names.slice(0, depth).join('/'));
  return groups.flatMap((group) =>
    ['memory.max', 'memory.high'].map((file) => Number(read('sys/fs/cgroup', group, file))),
  );
}
