import { setMaxListeners } from 'node:events';
import type { AttemptContext } from '../call.js';
import type { CallFailure } from '../failure.js';
import type { Budget } from './budget.js';
import type { CallLimits } from './limits.js';
import { QueueRun } from './queue-run.js';

/** One try at a call, as the scheduler saw it. */
export interface Try {
  startedAt: string;
  latencyMs: number;
  sends: { host: string; bytes: number }[];
  failure?: { reason: string; message: string; httpStatus?: number };
}

/** All the calls of one ASR system or scorer. */
export interface CallQueue<Session = unknown, Job = unknown, Result = unknown> {
  name: string;
  local: boolean;
  limits: CallLimits;
  jobs: Job[];
  open(signal: AbortSignal): Promise<Session>;
  close(session: Session): Promise<void>;
  /** What a call may cost. Absent where calls are free. */
  estimateCost?(job: Job): number;
  /** False where the job is no longer wanted, as when another run has done it. */
  wanted(job: Job): boolean;
  noteSend(job: Job, host: string): Promise<void>;
  attempt(job: Job, session: Session, context: AttemptContext): Promise<Result>;
  /** Stores an attempt that gave no reply. */
  noteFailure(job: Job, attempt: Try): Promise<void>;
  /** Looks at a reply, or at a final refusal, before the next call starts. */
  receive(job: Job, outcome: Result | CallFailure, attempts: Try[]): Promise<Receipt>;
}

export interface Receipt {
  cost: number | null;
  /** Stores the outcome. Other calls go on meanwhile. */
  keep(): Promise<void>;
  /** Set where another model version answered. The outcome is then not kept, and this system stops. */
  changed?: string;
}

export interface ScheduleOptions {
  signal: AbortSignal;
  allowHosts: readonly string[];
  budget: Budget;
  /** Called as each call ends, however it ends. */
  onSettled(lane: string, failed: boolean): void;
}

export interface QueueReport {
  name: string;
  done: number;
  refused: number;
  failed: number;
  notTried: number;
  /** Why calls failed or were refused, with how many. */
  failures: { reason: string; message: string; calls: number }[];
  /** Why it stopped early, where it did. */
  stopped?: { reason: string; message: string };
}

/**
 * Runs the calls of both stages. Hosted systems run side by side, each at its own pace; local models run one at a
 * time. A system that stops leaves the others running. An error of the machine, such as a full disk, stops them all.
 */
export async function runQueues(lanes: CallQueue[], options: ScheduleOptions): Promise<QueueReport[]> {
  const broken = new AbortController();
  const signal = AbortSignal.any([options.signal, broken.signal]);
  setMaxListeners(0, signal);
  let localTurn: Promise<unknown> = Promise.resolve();
  const reports = await Promise.all(
    lanes.map((lane) => {
      const run = (): Promise<QueueReport> =>
        new QueueRun(lane, { ...options, signal }, (error) => broken.abort(error)).run();
      if (!lane.local) return run();
      const report = localTurn.then(run);
      localTurn = report;
      return report;
    }),
  );
  broken.signal.throwIfAborted();
  return reports;
}
