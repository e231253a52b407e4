import type { CallRecord, Reply } from '../../metadata/records.js';
import type { Evidence, PlannedCall } from '../../plan/plan.js';
import type { Form } from '../../protocol/form.js';
import { INVALID_REASONS, type ValidReply, validateReply } from '../../protocol/validate.js';
import type { Failure } from '../../runtime/attempt.js';
import type { CallOutcome, CallSummary, Fault } from './outcomes.js';

/** As much of a recorded call as evaluation reads. */
export interface CallEvidence {
  outcome: ({ kind: 'reply' } & Pick<Reply, 'content' | 'refusal' | 'finishReason'>) | ({ kind: 'refused' } & Failure);
  summary?: CallSummary;
}

/** What became of one call, with its reply where that keeps the contract. */
export type ReadCall =
  | { call: CallOutcome & { status: 'valid' }; reply: ValidReply }
  | { call: CallOutcome & { status: Exclude<CallOutcome['status'], 'valid'> }; reply?: undefined };

const NOT_SCORED = faultOf('scorer', { reason: 'not-run', message: 'The call has not been made yet.' }, true);
const NOT_FROZEN = faultOf('asr', { reason: 'not-run', message: 'The recording has not been frozen yet.' }, true);
const NO_SOURCE = faultOf('asr', { reason: 'no-source', message: 'There is no audio, or no file to import.' }, false);

/** It keeps nothing of the raw reply. */
export function readRecordedCall(
  form: Form,
  { id, part }: Pick<CallOutcome, 'id' | 'part'>,
  { outcome, summary }: CallEvidence,
): ReadCall {
  if (outcome.kind === 'refused') {
    return { call: { id, part, status: 'failed', fault: faultOf('scorer', outcome, false), summary } };
  }
  const reply = validateReply(form, outcome, part);
  if (reply.status === 'valid') return { call: { id, part, status: 'valid', summary }, reply };
  const message = `${INVALID_REASONS[reply.reason]}${reply.at && ` See ${reply.at}.`}`;
  const fault = faultOf('scorer', { reason: reply.reason, message }, false);
  return { call: { id, part, status: 'invalid', fault, summary } };
}

export function readUnrecordedCall(call: Exclude<PlannedCall, { state: 'recorded' }>, evidence: Evidence): ReadCall {
  const { part } = call;
  if (call.state === 'failed') {
    return { call: { id: call.id, part, status: 'failed', fault: faultOf('scorer', call.failure, true) } };
  }
  if (call.state === 'pending') return { call: { id: call.id, part, status: 'missing', fault: NOT_SCORED } };
  if (evidence.state === 'failed') {
    return { call: { part, status: 'failed', fault: faultOf('asr', evidence.failure, !evidence.final) } };
  }
  return { call: { part, status: 'missing', fault: evidence.state === 'no-source' ? NO_SOURCE : NOT_FROZEN } };
}

export function evidenceOfRecord(record: CallRecord): CallEvidence {
  return { outcome: record.outcome, summary: summarise(record) };
}

function summarise(record: CallRecord): CallSummary {
  const reply = record.outcome.kind === 'reply' ? record.outcome : undefined;
  return {
    promptVersion: record.promptVersion,
    modelVersion: reply?.modelVersion ?? null,
    finishReason: reply?.finishReason ?? null,
    tokens: reply?.tokens ?? { prompt: null, completion: null },
    promptShortfall: reply?.promptShortfall,
    latencyMs: record.latencyMs,
    cost: record.cost,
    attempts: record.attempts.length,
    finishedAt: record.finishedAt,
    runtime: record.runtime,
    resources: record.resources,
  };
}

function faultOf(stage: Fault['stage'], { reason, message }: Failure, toRun: boolean): Fault {
  return { stage, reason, message, toRun };
}
