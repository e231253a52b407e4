import { zip } from 'es-toolkit/array/zip';
import type { CallRecord, Reply } from '../../metadata/records.js';
import type { Evidence, PlannedCall } from '../../plan/plan.js';
import { itemResults, scoresOfReply } from '../../protocol/scores.js';
import { INVALID_REASONS, type Judgement, validateReply } from '../../protocol/validate.js';
import type { Failure } from '../../runtime/attempt.js';
import { hasWords, holdsQuotation } from '../../views/quotation.js';
import type { View } from '../../views/view.js';
import {
  type CallOutcome,
  type CallSummary,
  exactly,
  type Fault,
  type ItemOutcome,
  type ListEntry,
  mainScoreOf,
  type PlannedItem,
  type RecordingOutcomes,
  type Result,
  type Status,
} from './outcomes.js';

/** What a call was asked about. */
export type Asked = Pick<RecordingOutcomes, 'form' | 'items' | 'total'>;

/** A result, apart from its place in the grid. */
type Answer = Omit<Result, 'cell' | 'repeat'>;

/** As much of a recorded call as evaluation reads. */
export interface CallEvidence {
  outcome: ({ kind: 'reply' } & Pick<Reply, 'content' | 'refusal' | 'finishReason'>) | ({ kind: 'refused' } & Failure);
  summary?: CallSummary;
}

type FaultyCall = CallOutcome & { status: Exclude<CallOutcome['status'], 'valid'> };

const NOT_SCORED = faultOf('scorer', { reason: 'not-run', message: 'The call has not been made yet.' }, true);
const NOT_FROZEN = faultOf('asr', { reason: 'not-run', message: 'The recording has not been frozen yet.' }, true);
const NO_SOURCE = faultOf('asr', { reason: 'no-source', message: 'There is no audio, or no file to import.' }, false);

export function answerOfRecord(asked: Asked, id: string, record: CallRecord): Answer {
  return answerOfCall(asked, id, evidenceOfRecord(record));
}

export function evidenceOfRecord(record: CallRecord): CallEvidence {
  return { outcome: record.outcome, summary: summarise(record) };
}

/** It keeps nothing of the raw reply. With no view, quotations are not checked. */
export function answerOfCall(asked: Asked, id: string, { outcome, summary }: CallEvidence, view?: View): Answer {
  const { form } = asked;
  const emptyTranscript = view !== undefined && !hasWords(view);
  if (outcome.kind === 'refused') {
    const fault = faultOf('scorer', outcome, false);
    return unanswered(asked, { id, status: 'failed', fault, summary }, emptyTranscript);
  }
  const reply = validateReply(form, outcome);
  if (reply.status === 'invalid') {
    const message = `${INVALID_REASONS[reply.reason]}${reply.at && ` See ${reply.at}.`}`;
    const fault = faultOf('scorer', { reason: reply.reason, message }, false);
    return unanswered(asked, { id, status: 'invalid', fault, summary }, emptyTranscript);
  }

  const call: CallOutcome = { id, status: 'valid', summary };
  const annotate = <T extends ItemOutcome | ListEntry>(judged: T, { heard, facets }: Judgement): T => {
    if (form.facets.length > 0) judged.facets = facets;
    if (view && heard !== null && !holdsQuotation(view, heard)) judged.quotationAbsent = true;
    return judged;
  };
  const items = zip(asked.items, itemResults(form, reply)).map(([planned, judgement]) => {
    const { decision, points, heard, reason, confidence } = judgement;
    const status = statusOf(points);
    return annotate<ItemOutcome>({ planned, call, status, decision, points, heard, reason, confidence }, judgement);
  });
  const listed = reply.shape === 'list' ? reply.entries : undefined;
  const entries = listed?.map((entry) => {
    const { heard, decision, target, reason, confidence } = entry;
    return annotate<ListEntry>({ heard, decision, target, reason, confidence }, entry);
  });
  const scores = scoresOfReply(form, reply);
  const points = exactly(mainScoreOf(scores));
  const total = asked.total && { ...blank(asked.total, call, statusOf(points)), points };
  return { calls: [call], items, total, entries, scores, emptyTranscript };
}

export function answerWithoutRecord(
  asked: Asked,
  call: Exclude<PlannedCall, { state: 'recorded' }>,
  evidence: Evidence,
): Answer {
  if (call.state === 'failed') {
    return unanswered(asked, { id: call.id, status: 'failed', fault: faultOf('scorer', call.failure, true) });
  }
  if (call.state === 'pending') return unanswered(asked, { id: call.id, status: 'missing', fault: NOT_SCORED });
  if (evidence.state === 'failed') {
    return unanswered(asked, { status: 'failed', fault: faultOf('asr', evidence.failure, !evidence.final) });
  }
  return unanswered(asked, { status: 'missing', fault: evidence.state === 'no-source' ? NO_SOURCE : NOT_FROZEN });
}

function unanswered({ form, items, total }: Asked, call: FaultyCall, emptyTranscript = false): Answer {
  return {
    calls: [call],
    items: items.map((planned) => blank(planned, call, call.status)),
    total: total && blank(total, call, call.status),
    scores: scoresOfReply(form),
    emptyTranscript,
  };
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

function statusOf(points: number | null): Status {
  return points === null ? 'uncertain' : 'decided';
}

function blank(planned: PlannedItem, call: CallOutcome, status: Status): ItemOutcome {
  return { planned, call, status, decision: null, points: null, heard: null, reason: null, confidence: null };
}
