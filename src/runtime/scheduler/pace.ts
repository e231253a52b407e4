import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import type { CallLimits } from './limits.js';

const MINUTE_MS = 60_000;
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

  /** Waits until a call of about so many tokens may start. */
  async turn(signal: AbortSignal, tokens = 0): Promise<void> {
    while (performance.now() < this.nextStart) await sleep(this.nextStart - performance.now(), undefined, { signal });
    const { requestsPerMinute = Infinity, tokensPerMinute = Infinity } = this.limits;
    const gapMs = Math.max(MINUTE_MS / requestsPerMinute, (tokens * MINUTE_MS) / tokensPerMinute);
    this.nextStart = performance.now() + gapMs * this.slowdown;
  }

  /** Makes up for the tokens that a call took beyond its estimate, as a model's thinking does. */
  overran(tokens: number): void {
    const { tokensPerMinute = Infinity } = this.limits;
    this.nextStart += (Math.max(0, tokens) * MINUTE_MS) / tokensPerMinute;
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
