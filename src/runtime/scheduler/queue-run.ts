import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { EarwitnessError } from '../../errors.js';
import { CallFailure } from '../failure.js';
import { backoffMs, Pace } from './pace.js';
import type { CallQueue, QueueReport, ScheduleOptions, Try } from './scheduler.js';

/** After so many failed calls in a row, each further call gets one attempt, and after more the system stops. */
const FAILURES_BEFORE_NO_RETRIES = 8;
const FAILURES_BEFORE_STOP = 50;
const LONGEST_RETRY_AFTER_MS = 15 * 60_000;
/** Being throttled is no fault of a call, so it uses up only a part of a retry. */
const THROTTLED_SHARE = 0.25;
const MAX_UNSTORED = 256;

/** One run of one lane: its retries, deadlines, pace and budget. */
export class QueueRun<Session, Job, Result> {
  private readonly report: QueueReport;
  private readonly pace: Pace;
  /** Ends waits and starts no more calls. The calls in flight finish. */
  private readonly halt = new AbortController();
  private readonly inFlight = new Set<AbortController>();
  private readonly unstored = new Set<Promise<unknown>>();
  private readonly alone = pLimit(1);
  private answeringHost: string | undefined;
  private failuresInRow = 0;
  private dearestCall: number | undefined;

  constructor(
    private readonly lane: CallQueue<Session, Job, Result>,
    private readonly options: ScheduleOptions,
    private readonly onBroken: (error: unknown) => void,
  ) {
    this.report = { name: lane.name, done: 0, refused: 0, failed: 0, notTried: lane.jobs.length, failures: [] };
    this.pace = new Pace(lane.limits);
    setMaxListeners(0, this.halt.signal);
  }

  async run(): Promise<QueueReport> {
    const { signal } = this.options;
    if (this.lane.jobs.length === 0 || signal.aborted) return this.report;
    const interrupt = (): void => {
      this.halt.abort();
      for (const attempt of this.inFlight) attempt.abort(signal.reason);
    };
    signal.addEventListener('abort', interrupt);
    try {
      await this.runJobs(await this.lane.open(signal));
    } catch (error) {
      if (error instanceof CallFailure) this.stop(error);
      else if (error instanceof EarwitnessError) this.stop({ reason: error.code, message: error.message });
      else if (!signal.aborted) this.onBroken(error);
    }
    signal.removeEventListener('abort', interrupt);
    return this.report;
  }

  private async runJobs(session: Session): Promise<void> {
    const { jobs, limits } = this.lane;
    const queue = jobs.entries();
    const work = async (): Promise<void> => {
      for (const [index, job] of queue) {
        if (this.halt.signal.aborted) return;
        // Once a host answers, the next round's sends are put on record during this one, so that no call waits for the disk.
        const next = jobs[index + limits.concurrency];
        if (next && this.answeringHost) this.track(this.lane.noteSend(next, this.answeringHost));
        await this.pace.limit(() => this.runJob(job, session)).catch(this.onBroken);
        if (this.unstored.size > MAX_UNSTORED) await Promise.race(this.unstored);
      }
    };
    await Promise.all(Array.from({ length: limits.concurrency }, work));
    await Promise.all(this.unstored);
    await this.lane.close(session).catch(this.onBroken);
  }

  private async runJob(job: Job, session: Session): Promise<void> {
    const { budget } = this.options;
    const estimate = budget.ceiling === Infinity ? 0 : (this.lane.estimateCost?.(job) ?? 0);
    const spend = async (): Promise<void> => {
      const settle = await budget.reserve(() => estimate && Math.max(estimate, this.dearestCall ?? 0));
      if (!settle) return this.stop({ reason: 'max-cost', message: 'The next call could pass --max-cost.' });
      let cost = 0;
      try {
        cost = await this.call(job, session);
      } finally {
        settle(cost);
      }
    };
    // A reply can be far longer than was guessed, so calls go one at a time until one has been billed.
    const isUnbilled = (): boolean => estimate > 0 && this.dearestCall === undefined;
    const spent = isUnbilled() && (await this.alone(async () => isUnbilled() && (await spend(), true)));
    if (!spent) await spend();
  }

  /** Tries a call until it has an outcome, and returns its cost. */
  private async call(job: Job, session: Session): Promise<number> {
    const attempts: Try[] = [];
    let last: CallFailure | undefined;
    for (let used = 0; await this.wait(last, attempts.length);) {
      if (!this.lane.wanted(job)) return this.countDone();
      const tried = await this.attempt(job, session);
      if (!tried) return 0;
      attempts.push(tried.attempt);
      const { outcome } = tried;
      if (!(outcome instanceof CallFailure) || outcome.kind === 'final') return this.receive(job, outcome, attempts);
      last = outcome;
      const { retryAfterMs = 0 } = last.details;
      if (last.kind === 'fatal' || retryAfterMs > LONGEST_RETRY_AFTER_MS) this.stop(last);
      if (last.kind === 'throttled') this.pace.throttled(retryAfterMs);
      await this.lane.noteFailure(job, tried.attempt);
      used += last.kind === 'throttled' ? THROTTLED_SHARE : 1;
      const retries = this.failuresInRow >= FAILURES_BEFORE_NO_RETRIES ? 0 : this.lane.limits.retries;
      if (last.kind === 'failed' || used > retries) break;
    }
    if (last) this.fail(last);
    return 0;
  }

  /** False where the lane stopped meanwhile. */
  private async wait(last: CallFailure | undefined, failures: number): Promise<boolean> {
    const { signal } = this.halt;
    try {
      if (last) await sleep(last.details.retryAfterMs ?? backoffMs(failures), undefined, { signal });
      await this.pace.turn(signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
    return !signal.aborted;
  }

  /** Undefined where the run was interrupted: such an attempt is no failure of the call. */
  private async attempt(
    job: Job,
    session: Session,
  ): Promise<{ attempt: Try; outcome: Result | CallFailure } | undefined> {
    const { timeoutSeconds } = this.lane.limits;
    const controller = new AbortController();
    const timer = setTimeout(() => {
      const message = `No whole reply came in ${timeoutSeconds} s. Raise timeoutSeconds if it needs longer.`;
      controller.abort(new CallFailure('transient', 'timeout', message));
    }, timeoutSeconds * 1000);
    const attempt: Try = { startedAt: new Date().toISOString(), latencyMs: 0, sends: [] };
    let start = performance.now();
    const beforeSend = async (host: string, bytes: number): Promise<void> => {
      const before = performance.now();
      await this.lane.noteSend(job, host);
      start += performance.now() - before;
      attempt.sends.push({ host, bytes });
    };
    const context = { signal: controller.signal, allowHosts: this.options.allowHosts, beforeSend };
    this.inFlight.add(controller);
    try {
      return { attempt, outcome: await this.lane.attempt(job, session, context) };
    } catch (thrown) {
      if (this.options.signal.aborted) return undefined;
      const error: unknown = controller.signal.aborted ? controller.signal.reason : thrown;
      if (!(error instanceof CallFailure)) throw error;
      attempt.failure = { reason: error.reason, message: error.message, httpStatus: error.details.httpStatus };
      return { attempt, outcome: error };
    } finally {
      attempt.latencyMs = Math.round(performance.now() - start);
      clearTimeout(timer);
      this.inFlight.delete(controller);
    }
  }

  private async receive(job: Job, outcome: Result | CallFailure, attempts: Try[]): Promise<number> {
    this.failuresInRow = 0;
    this.pace.answered();
    if (this.options.budget.ceiling === Infinity) this.answeringHost = attempts.at(-1)?.sends[0]?.host;
    const receipt = await this.lane.receive(job, outcome, attempts);
    // A server that reports no usage is still paid, so the estimate stands in.
    const cost = receipt.cost ?? (outcome instanceof CallFailure ? 0 : (this.lane.estimateCost?.(job) ?? 0));
    this.dearestCall = Math.max(this.dearestCall ?? 0, cost);
    if (receipt.changed) {
      const failure = new CallFailure('fatal', 'model-version-changed', receipt.changed);
      this.stop(failure);
      this.fail(failure);
      return cost;
    }
    this.track(
      receipt.keep().then(() => (outcome instanceof CallFailure ? this.count('refused', outcome) : this.countDone())),
    );
    return cost;
  }

  /** Lets a write go on beside the calls. The lane does not end before it has. */
  private track(write: Promise<unknown>): void {
    const stored: Promise<unknown> = write.catch(this.onBroken).finally(() => this.unstored.delete(stored));
    this.unstored.add(stored);
  }

  /** Counts a call as done, at no further cost. */
  private countDone(): number {
    this.report.done++;
    this.report.notTried--;
    this.options.onSettled(this.lane.name, false);
    return 0;
  }

  private fail(failure: CallFailure): void {
    this.count('failed', failure);
    if (++this.failuresInRow < FAILURES_BEFORE_STOP) return;
    this.stop({ reason: 'dead', message: `${FAILURES_BEFORE_STOP} calls in a row failed. ${failure.message}` });
  }

  private count(how: 'failed' | 'refused', { reason, message }: CallFailure): void {
    this.report[how]++;
    this.report.notTried--;
    this.options.onSettled(this.lane.name, true);
    const known = this.report.failures.find((failure) => failure.reason === reason);
    if (known) known.calls++;
    else this.report.failures.push({ reason, message, calls: 1 });
  }

  private stop({ reason, message }: { reason: string; message: string }): void {
    this.report.stopped ??= { reason, message };
    this.halt.abort();
  }
}
