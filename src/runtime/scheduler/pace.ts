import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { CallLimits } from './limits.js';

const MAX_SLOWDOWN = 16;
const RECOVERY_PER_REPLY = 0.9;

/** One system's concurrency and rate. Both halve when it is throttled, and recover with each reply. */
export class Pace {
  readonly limit: LimitFunction;
  private slowdown = 1;
  private nextStart = 0;

  constructor(private readonly limits: CallLimits) {
    this.limit = pLimit(limits.concurrency);
  }

  /** Waits until the next call may start. */
  async turn(signal: AbortSignal): Promise<void> {
    while (performance.now() < this.nextStart) await sleep(this.nextStart - performance.now(), undefined, { signal });
    const { requestsPerMinute } = this.limits;
    if (requestsPerMinute) this.nextStart = performance.now() + (60_000 / requestsPerMinute) * this.slowdown;
  }

  throttled(retryAfterMs = 0): void {
    this.nextStart = Math.max(this.nextStart, performance.now() + retryAfterMs);
    this.slow(Math.min(MAX_SLOWDOWN, this.slowdown * 2));
  }

  answered(): void {
    if (this.slowdown > 1) this.slow(Math.max(1, this.slowdown * RECOVERY_PER_REPLY));
  }

  private slow(slowdown: number): void {
    this.slowdown = slowdown;
    this.limit.concurrency = Math.ceil(this.limits.concurrency / slowdown);
  }
}

/** The wait before a further attempt: doubling from half a second to half a minute, with jitter. */
export function backoffMs(failures: number): number {
  return Math.min(30_000, 500 * 2 ** (failures - 1)) * (0.5 + Math.random() / 2);
}
