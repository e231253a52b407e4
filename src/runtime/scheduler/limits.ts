import { availableParallelism } from 'node:os';
import { z } from 'zod';

/** How hard one ASR system or scorer may be driven. None of it is part of a call's identity. */
export interface CallLimits {
  concurrency: number;
  requestsPerMinute?: number;
  tokensPerMinute?: number;
  /** One deadline for a whole attempt, the reply's body included. */
  timeoutSeconds: number;
  /** Further attempts, in one run, at a call that gave no reply. */
  retries: number;
}

/** The keys of `CallLimits` as a study file writes them. A provider spreads these into its own schema. */
export const limitSettings = {
  concurrency: z.int().min(1).max(1024).optional().describe('Calls in flight at once.'),
  requestsPerMinute: z.number().positive().optional().describe('The most calls to start in a minute.'),
  timeoutSeconds: z.number().positive().max(86_400).optional().describe('The deadline of one attempt.'),
  retries: z.int().min(0).max(100).optional().describe('Further attempts at a call that gave no reply.'),
};

export function limitsOf(settings: Partial<CallLimits>, defaults: CallLimits): CallLimits {
  return {
    concurrency: settings.concurrency ?? defaults.concurrency,
    requestsPerMinute: settings.requestsPerMinute ?? defaults.requestsPerMinute,
    tokensPerMinute: settings.tokensPerMinute,
    timeoutSeconds: settings.timeoutSeconds ?? defaults.timeoutSeconds,
    retries: settings.retries ?? defaults.retries,
  };
}

/** The cores that this process may use: Slurm's allocation where there is one. */
export function availableCores(): number {
  const allocated = Number(process.env.SLURM_CPUS_PER_TASK ?? process.env.SLURM_CPUS_ON_NODE);
  return Number.isInteger(allocated) && allocated > 0 ? allocated : availableParallelism();
}
