import type { JsonObject } from '../artifacts/hash.js';
import { callIdOf } from '../metadata/layout.js';
import { type CallRecord, callRecordSchema, stamp } from '../metadata/records.js';
import type { Form } from '../protocol/form.js';
import type { Attempt, Ending } from '../runtime/attempt.js';
import { describeMachine } from '../runtime/machine.js';
import { costOf } from './cost.js';
import type { Answer, Question, Scorer } from './scorer.js';

/** A call, written out. */
export interface PreparedCall extends Pick<
  CallRecord,
  'identity' | 'promptVersion' | 'promptParts' | 'derived' | 'lock'
> {
  scorer: Scorer;
  question: Question;
  form: Form;
}

/** How a call went, by whatever way it was put to the scorer. */
export interface CallExchange {
  /** What was sent beside the messages. */
  parameters: JsonObject;
  ending: Ending<Answer>;
  /** Those of earlier runs too, oldest first. */
  attempts: Attempt[];
  batch?: CallRecord['batch'];
}

/** The one place where a call's record is made. */
export function callRecordOf(call: PreparedCall, { parameters, ending, attempts, batch }: CallExchange): CallRecord {
  const answer = ending.kind === 'reply' ? ending.reply : undefined;
  return stamp(callRecordSchema, {
    id: callIdOf(call.identity),
    identity: call.identity,
    promptVersion: call.promptVersion,
    promptParts: call.promptParts,
    request: { messages: call.question.messages, parameters },
    outcome:
      ending.kind === 'reply' ? { kind: 'reply', ...ending.reply.reply } : { kind: 'refused', ...ending.failure },
    derived: call.derived,
    lock: call.lock,
    batch,
    latencyMs: attempts.at(-1)?.latencyMs ?? null,
    cost: answer ? costOf(call.scorer, answer.reply.tokens, { batch: batch !== undefined }) : null,
    runtime: { ...describeMachine(), engine: answer?.engine },
    resources: answer?.resources,
    finishedAt: new Date().toISOString(),
    attempts,
  });
}
