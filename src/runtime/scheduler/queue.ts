import type { Attempt, Ending } from '../attempt.js';
import type { AttemptContext } from '../call.js';
import type { Budget } from './budget.js';
import type { CallLimits } from './limits.js';

/** All the calls of one ASR system or scorer. */
export interface CallQueue<Session = unknown, Job = unknown, Reply = unknown> {
  name: string;
  local: boolean;
  limits: CallLimits;
  jobs: Job[];
  open(signal: AbortSignal): Promise<Session>;
  close(session: Session): Promise<void>;
  /** False where the job is no longer wanted, as when another run has done it. */
  wanted(job: Job): boolean;
  /** Writes out a job's call when its turn comes, so that a large grid's prompts are never all in memory. */
  callOf(job: Job, session: Session): QueuedCall<Reply>;
}

export interface QueuedCall<Reply> {
  /** What it may cost. 0 where calls are free. */
  estimatedCost: number;
  /** What it may take of a limit on tokens. */
  estimatedTokens?: number;
  noteSend(host: string): Promise<void>;
  attempt(context: AttemptContext): Promise<Reply>;
  /** Stores an attempt that gave no reply. */
  noteFailure(attempt: Attempt): Promise<void>;
  /** Looks at a reply, or at a final refusal, before the next call starts. */
  receive(ending: Ending<Reply>, attempts: Attempt[]): Promise<Receipt>;
}

export interface Receipt {
  cost: number | null;
  /** In and out, as the server counted them. */
  tokens?: number;
  /** Stores the outcome. Other calls go on meanwhile. */
  keep: () => Promise<void>;
  /** Set where another model version answered. The outcome is then not kept, and this system stops. */
  changed?: string;
}

export interface ScheduleOptions extends Pick<AttemptContext, 'allowHosts' | 'proxy'> {
  signal: AbortSignal;
  budget: Budget;
  /** Called as each call ends, however it ends. */
  onSettled(queue: string, failed: boolean): void;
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

/** The report of a queue that has made no call. */
export function untriedReport(name: string, notTried: number): QueueReport {
  return { name, done: 0, refused: 0, failed: 0, notTried, failures: [] };
}
