import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { EarwitnessError } from '../../errors.js';
import type { Attempt, Ending, Failure } from '../attempt.js';
import { CallFailure } from '../failure.js';
import { backoffMs, Pace } from './pace.js';
import { type CallQueue, type QueuedCall, type QueueReport, type ScheduleOptions, untriedReport } from './queue.js';

/** After so many failed calls in a row, each further call gets one attempt, and after more the system stops. */
const FAILURES_BEFORE_NO_RETRIES = 8;
const FAILURES_BEFORE_STOP = 50;
const LONGEST_RETRY_AFTER_MS = 15 * 60_000;
/** Being throttled is no fault of a call, so it uses up only a part of a retry. */
const THROTTLED_SHARE = 0.25;
const MAX_UNSTORED = 256;

/** One run of one queue: its retries, deadlines, pace and budget. */
export class QueueRun<Session, Job, Reply> {
  private readonly report: QueueReport;
  private readonly pace: Pace;
  /** Ends waits and starts no more calls. The calls in flight finish. */
  private readonly halt = new AbortController();
  private readonly inFlight = new Set<AbortController>();
  private readonly unstored = new Set<Promise<unknown>>();
  private readonly alone = pLimit(1);
  private failuresInRow = 0;
  private highestCost: number | undefined;

  constructor(
    private readonly queue: CallQueue<Session, Job, Reply>,
    private readonly options: ScheduleOptions,
    private readonly onBroken: (error: unknown) => void,
  ) {
    this.report = untriedReport(queue.name, queue.jobs.length);
    this.pace = new Pace(queue.limits);
    setMaxListeners(0, this.halt.signal);
  }

  async run(): Promise<QueueReport> {
    const { signal } = this.options;
    if (this.queue.jobs.length === 0 || this.isInterrupted()) return this.report;
    const interrupt = (): void => {
      this.halt.abort();
      for (const attempt of this.inFlight) attempt.abort(signal.reason);
    };
    signal.addEventListener('abort', interrupt);
    try {
      await this.runJobs(await this.queue.open(signal));
    } catch (error) {
      if (error instanceof CallFailure) this.stop(error);
      else if (error instanceof EarwitnessError) this.stop({ reason: error.code, message: error.message });
      else if (!this.isInterrupted()) this.onBroken(error);
    }
    signal.removeEventListener('abort', interrupt);
    return this.report;
  }

  private isInterrupted(): boolean {
    return this.options.signal.aborted;
  }

  private async runJobs(session: Session): Promise<void> {
    const { jobs, limits } = this.queue;
    const waiting = jobs.values();
    const work = async (): Promise<void> => {
      for (const job of waiting) {
        if (this.halt.signal.aborted) return;
        await this.pace.limit(() => this.runJob(job, session)).catch(this.onBroken);
        if (this.unstored.size > MAX_UNSTORED) await Promise.race(this.unstored);
      }
    };
    await Promise.all(Array.from({ length: limits.concurrency }, work));
    await Promise.all(this.unstored);
    await this.queue.close(session).catch(this.onBroken);
  }

  private async runJob(job: Job, session: Session): Promise<void> {
    const { budget } = this.options;
    if (!this.queue.wanted(job)) {
      this.countDone();
      return;
    }
    const call = this.queue.callOf(job, session);
    const estimate = budget.ceiling === Infinity ? 0 : call.estimatedCost;
    const spend = async (): Promise<void> => {
      const settle = await budget.reserve(() => estimate && Math.max(estimate, this.highestCost ?? 0));
      if (!settle) {
        this.stop({ reason: 'max-cost', message: 'The next call could pass --max-cost.' });
        return;
      }
      let cost = 0;
      try {
        cost = await this.finish(job, call);
      } finally {
        settle(cost);
      }
    };
    // A reply can be far longer than was guessed, so calls go one at a time until one has been billed.
    const isUnbilled = (): boolean => estimate > 0 && this.highestCost === undefined;
    const spendIfFirst = async (): Promise<boolean> => {
      if (!isUnbilled()) return false;
      await spend();
      return true;
    };
    const spent = isUnbilled() && (await this.alone(spendIfFirst));
    if (!spent) await spend();
  }

  /** Tries a call until it has an outcome, and returns its cost. */
  private async finish(job: Job, call: QueuedCall<Reply>): Promise<number> {
    const attempts: Attempt[] = [];
    let last: CallFailure | undefined;
    for (let used = 0; await this.wait(call, last, attempts.length);) {
      if (!this.queue.wanted(job)) {
        this.countDone();
        return 0;
      }
      const tried = await this.attempt(call);
      if (!tried) return 0;
      attempts.push(tried.attempt);
      const { outcome } = tried;
      if (!(outcome instanceof CallFailure)) return this.receive(call, { kind: 'reply', reply: outcome }, attempts);
      if (outcome.kind === 'final') return this.receive(call, { kind: 'refused', failure: outcome.stored }, attempts);
      last = outcome;
      const { retryAfterMs = 0 } = last.details;
      if (last.kind === 'fatal' || retryAfterMs > LONGEST_RETRY_AFTER_MS) this.stop(last);
      if (last.kind === 'throttled') this.pace.throttled(retryAfterMs);
      await call.noteFailure(tried.attempt);
      used += last.kind === 'throttled' ? THROTTLED_SHARE : 1;
      const retries = this.failuresInRow >= FAILURES_BEFORE_NO_RETRIES ? 0 : this.queue.limits.retries;
      if (last.kind === 'failed' || used > retries) break;
    }
    if (last) this.fail(last);
    return 0;
  }

  /** False where the queue stopped meanwhile. */
  private async wait(call: QueuedCall<Reply>, last: CallFailure | undefined, failures: number): Promise<boolean> {
    const { signal } = this.halt;
    try {
      if (last) await sleep(last.details.retryAfterMs ?? backoffMs(failures), undefined, { signal });
      await this.pace.turn(signal, call.estimatedTokens);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    return !signal.aborted;
  }

  /** Undefined where the run was interrupted: such an attempt is no failure of the call. */
  private async attempt(
    call: QueuedCall<Reply>,
  ): Promise<{ attempt: Attempt; outcome: Reply | CallFailure } | undefined> {
    const { timeoutSeconds } = this.queue.limits;
    const controller = new AbortController();
    const timer = setTimeout(() => {
      const message = `No whole reply came in ${timeoutSeconds} s. Raise timeoutSeconds if it needs longer.`;
      controller.abort(new CallFailure('transient', 'timeout', message));
    }, timeoutSeconds * 1000);
    const attempt: Attempt = { startedAt: new Date().toISOString(), latencyMs: 0, sends: [] };
    let start = performance.now();
    const beforeSend = async (host: string, bytes: number): Promise<void> => {
      const before = performance.now();
      await call.noteSend(host);
      start += performance.now() - before;
      attempt.sends.push({ host, bytes });
    };
    const { allowHosts, proxy } = this.options;
    const context = { signal: controller.signal, allowHosts, proxy, beforeSend };
    this.inFlight.add(controller);
    try {
      return { attempt, outcome: await call.attempt(context) };
    } catch (thrown) {
      if (this.isInterrupted()) return undefined;
      const error: unknown = controller.signal.aborted ? controller.signal.reason : thrown;
      if (!(error instanceof CallFailure)) throw error;
      attempt.failure = error.stored;
      return { attempt, outcome: error };
    } finally {
      attempt.latencyMs = Math.round(performance.now() - start);
      clearTimeout(timer);
      this.inFlight.delete(controller);
    }
  }

  private async receive(call: QueuedCall<Reply>, ending: Ending<Reply>, attempts: Attempt[]): Promise<number> {
    this.failuresInRow = 0;
    this.pace.answered();
    const receipt = await call.receive(ending, attempts);
    this.pace.overran((receipt.tokens ?? 0) - (call.estimatedTokens ?? 0));
    // A server that reports no usage is still paid, so the estimate stands in.
    const cost = receipt.cost ?? (ending.kind === 'reply' ? call.estimatedCost : 0);
    this.highestCost = Math.max(this.highestCost ?? 0, cost);
    if (receipt.changed) {
      const failure = new CallFailure('fatal', 'model-version-changed', receipt.changed);
      this.stop(failure);
      this.fail(failure);
      return cost;
    }
    const count = (): void => (ending.kind === 'reply' ? this.countDone() : this.count('refused', ending.failure));
    this.track(receipt.keep().then(count));
    return cost;
  }

  /** Lets a write go on beside the calls. The queue does not end before it has. */
  private track(write: Promise<unknown>): void {
    const stored: Promise<unknown> = write.catch(this.onBroken).finally(() => this.unstored.delete(stored));
    this.unstored.add(stored);
  }

  private countDone(): void {
    this.report.done++;
    this.report.notTried--;
    this.options.onSettled(this.queue.name, false);
  }

  private fail(failure: CallFailure): void {
    this.count('failed', failure);
    if (++this.failuresInRow < FAILURES_BEFORE_STOP) return;
    this.stop({ reason: 'dead', message: `${FAILURES_BEFORE_STOP} calls in a row failed. ${failure.message}` });
  }

  private count(how: 'failed' | 'refused', { reason, message }: Failure): void {
    this.report[how]++;
    this.report.notTried--;
    this.options.onSettled(this.queue.name, true);
    const known = this.report.failures.find((failure) => failure.reason === reason);
    if (known) known.calls++;
    else this.report.failures.push({ reason, message, calls: 1 });
  }

  private stop({ reason, message }: Failure): void {
    this.report.stopped ??= { reason, message };
    this.halt.abort();
  }
}
