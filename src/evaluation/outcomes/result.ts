import type { CallRecord, Failure } from '../../metadata/records.js';
import type { Evidence, PlannedCall } from '../../plan/plan.js';
import type { Form } from '../../protocol/form.js';
import { itemResults, scoresOfReply } from '../../protocol/scores.js';
import { INVALID_REASONS, validateReply, type Judgement } from '../../protocol/validate.js';
import { hasWords, holdsQuotation } from '../../views/quotation.js';
import type { View } from '../../views/view.js';
import {
  exactly,
  type CallOutcome,
  type CallSummary,
  type Fault,
  type ItemOutcome,
  type ScoreRange,
  type Status,
  type TaskOutcomes,
} from './outcomes.js';

/** A large study repeats the same strings a million times, so equal ones are shared, among this many at a time. */
const MOST_TEXTS = 50_000;

type Undecided = Exclude<CallOutcome['status'], 'valid'>;

/** Turns the calls of one task into outcomes, and keeps nothing of their messages and raw replies. */
export class CallReader {
  private readonly texts = new Map<string, string>();
  private readonly values = new Map<string, object>();
  private readonly unanswered = new Map<Form, Map<Undecided, Pick<CallOutcome, 'items' | 'total' | 'scores'>>>();

  constructor(private readonly basis: TaskOutcomes['basis']) {}

  withoutRecord(form: Form, call: Exclude<PlannedCall, { state: 'recorded' }>, evidence?: Evidence): CallOutcome {
    if (call.state === 'failed') return this.faulty(form, call.id, 'failed', faultOf('scorer', call.failure, true));
    if (call.state === 'pending') return this.faulty(form, call.id, 'missing', NOT_SCORED);
    if (evidence?.state === 'failed') {
      return this.faulty(form, undefined, 'failed', faultOf('asr', evidence.failure, !evidence.final));
    }
    return this.faulty(form, undefined, 'missing', evidence?.state === 'no-source' ? NO_SOURCE : NOT_FROZEN);
  }

  withRecord(form: Form, id: string, record: CallRecord, view: View | undefined): CallOutcome {
    const { outcome } = record;
    const context = { emptyTranscript: view !== undefined && !hasWords(view), summary: this.summarise(record) };
    if (outcome.kind === 'refused') {
      return { ...this.faulty(form, id, 'failed', faultOf('scorer', outcome, false)), ...context };
    }
    const reply = validateReply(form, outcome);
    if (reply.status === 'invalid') {
      const message = `${INVALID_REASONS[reply.reason]}${reply.at && ` See ${reply.at}.`}`;
      return { ...this.faulty(form, id, 'invalid', faultOf('scorer', { ...reply, message }, false)), ...context };
    }
    const items = itemResults(form, reply).map((result) =>
      this.annotate<ItemOutcome>(form, view, result, {
        status: result.points === null ? 'uncertain' : 'decided',
        decision: this.text(result.decision),
        points: result.points,
        heard: this.text(result.heard),
        reason: this.text(result.reason),
        confidence: result.confidence,
      }),
    );
    const entries =
      reply.shape === 'list'
        ? reply.entries.map((entry) =>
            this.annotate(form, view, entry, {
              heard: this.text(entry.heard),
              decision: this.text(entry.decision),
              target: entry.target,
              reason: this.text(entry.reason),
              confidence: entry.confidence,
            }),
          )
        : undefined;
    const scores = [...scoresOfReply(form, reply).values()];
    const total = this.basis === 'totals' ? totalOf(scores[0]) : undefined;
    return { id, status: 'valid', items, total, entries, scores, ...context };
  }

  private faulty(form: Form, id: string | undefined, status: Undecided, fault: Fault): CallOutcome {
    const known = this.unanswered.get(form) ?? this.unanswered.set(form, new Map()).get(form)!;
    if (!known.has(status)) {
      const outcome = Object.freeze(blank(status));
      known.set(status, {
        items: form.items.map(() => outcome),
        total: this.basis === 'totals' ? outcome : undefined,
        scores: [...scoresOfReply(form).values()],
      });
    }
    return { id, status, fault: this.value(fault), ...known.get(status)!, emptyTranscript: false };
  }

  private annotate<T extends object>(form: Form, view: View | undefined, judgement: Judgement, outcome: T): T {
    const { heard, facets } = judgement;
    if (form.facets.length > 0) Object.assign(outcome, { facets: this.value(facets) });
    if (view && heard !== null && !holdsQuotation(view, heard)) Object.assign(outcome, { quotationAbsent: true });
    return outcome;
  }

  private summarise(record: CallRecord): CallSummary {
    const reply = record.outcome.kind === 'reply' ? record.outcome : undefined;
    return {
      promptVersion: this.text(record.promptVersion),
      modelVersion: this.text(reply?.modelVersion ?? null),
      finishReason: this.text(reply?.finishReason ?? null),
      tokens: reply?.tokens ?? { prompt: null, completion: null },
      promptShortfall: reply?.promptShortfall,
      latencyMs: record.latencyMs,
      cost: record.cost,
      attempts: record.attempts.length,
      finishedAt: record.finishedAt,
      runtime: this.value(record.runtime),
      resources: record.resources && this.value(record.resources),
    };
  }

  private text<T extends string | null>(text: T): T {
    if (text === null) return text;
    const known = this.texts.get(text);
    if (known !== undefined) return known as T;
    if (this.texts.size >= MOST_TEXTS) this.texts.clear();
    this.texts.set(text, text);
    return text;
  }

  private value<T extends object>(value: T): T {
    const key = JSON.stringify(value);
    return (this.values.get(key) ?? this.values.set(key, value).get(key)) as T;
  }
}

const NOT_SCORED = faultOf('scorer', { reason: 'not-run', message: 'The call has not been made yet.' }, true);
const NOT_FROZEN = faultOf('asr', { reason: 'not-run', message: 'The recording has not been frozen yet.' }, true);
const NO_SOURCE = faultOf('asr', { reason: 'no-source', message: 'There is no audio, or no file to import.' }, false);

function faultOf(stage: Fault['stage'], { reason, message }: Failure, toRun: boolean): Fault {
  return { stage, reason, message, toRun };
}

function blank(status: Status): ItemOutcome {
  return { status, decision: null, points: null, heard: null, reason: null, confidence: null };
}

function totalOf(range: ScoreRange | undefined): ItemOutcome {
  const points = exactly(range);
  return { ...blank(points === null ? 'uncertain' : 'decided'), points };
}
