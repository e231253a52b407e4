import type { Failure } from './attempt.js';

/**
 * What to do about a call that gave no reply.
 * - `transient`: try again after a backoff.
 * - `throttled`: the same, and slow the whole system down.
 * - `failed`: give up for this run; the next run tries again.
 * - `final`: a refusal that trying again cannot change, such as evidence too long for the model. It fills the slot.
 * - `fatal`: a bad key, spent quota or a server that cannot start. Stop this ASR system or scorer.
 */
export type FailureKind = 'transient' | 'throttled' | 'failed' | 'final' | 'fatal';

export interface FailureDetails {
  httpStatus?: number;
  retryAfterMs?: number;
}

/** A call that gave no reply. Its message is ours: a server's or program's own words can echo speech or a key. */
export class CallFailure extends Error {
  override readonly name = 'CallFailure';

  constructor(
    readonly kind: FailureKind,
    /** Stable and kebab-case: `timeout`, `bad-key`, `context-length`. */
    readonly reason: string,
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super(message);
  }

  /** As a record keeps it. */
  get stored(): Failure {
    return { reason: this.reason, message: this.message, httpStatus: this.details.httpStatus };
  }
}
