import { callPath } from '../../metadata/layout.js';
import type { CallRecord, Message, Runtime } from '../../metadata/records.js';
import type { Store } from '../../metadata/store.js';
import type { Part } from '../../protocol/parts.js';
import type { Ruling } from '../rulings/entries.js';
import type { KeptCase } from './case-log.js';
import type { Tag } from './valid-input.js';

/**
 * `current`: it is a wrong decision of today's grid. `resolved`: its call is current, and a corrected reference or
 * changed points have made it no error. `historic`: an edit has taken away its call or its reference.
 * `unknown`: the study cannot be evaluated now.
 */
export type CaseStanding = 'current' | 'resolved' | 'historic' | 'unknown';

/** A kept case, with the facts from the record that it is on. */
export interface Case extends KeptCase {
  standing: CaseStanding;
  /** The tag that the study would give it now, where that is not the one it was kept with. */
  tagToday?: Tag;
  /** The call's record, from the study folder. */
  file: string;
  /** The items that the call decided, where the test was scored in parts. */
  part?: Part;
  /** The SHA-256 of the artifact, and of the messages that were made from it. */
  inputHash: { artifact: string; messages: string };
  promptVersion: string;
  modelVersion: string | null;
  runtime: Runtime;
  /** Null where the reply came from a batch file. */
  latencyMs: number | null;
  /** Null where the scorer's server gave none, and for a total. */
  labelProbabilities: Record<string, number> | null;
  /** What reviewers have ruled on this item. */
  rulings: Pick<Ruling, 'reviewer' | 'score' | 'note' | 'causes'>[];
  verdict: string;
}

/** One call's prompt and raw reply. */
interface CallText {
  part?: Part;
  input: Message[];
  reply: string;
}

export interface ReadCase extends Case, CallText {
  /** For a total that was scored in parts. */
  otherParts?: CallText[];
}

export function caseOf(kept: KeptCase, record: CallRecord, now: Pick<Case, 'standing' | 'rulings'>): Case {
  const { identity, promptVersion, runtime, latencyMs, outcome } = record;
  const gave = kept.decision === null ? `a total of ${kept.points}` : `${kept.decision} (${kept.points})`;
  const lean = kept.points > kept.reference ? 'Lenient' : 'Harsh';
  return {
    ...kept,
    ...now,
    file: callPath(kept.recording.participant, kept.call, 'grid'),
    part: identity.part,
    inputHash: { artifact: identity.artifact, messages: identity.messages },
    promptVersion,
    runtime,
    latencyMs,
    modelVersion: outcome.kind === 'reply' ? outcome.modelVersion : null,
    labelProbabilities: labelProbabilitiesOf(kept, record),
    verdict: `${lean}: the scorer gave ${gave}, and the reference is ${kept.reference}.`,
  };
}

export function readCase(store: Store, found: Case): ReadCase {
  const read = (id: string): CallText => {
    const record = store.readCall(found.recording, id);
    return { part: record.identity.part, input: record.request.messages, reply: replyTextOf(record) ?? '' };
  };
  return { ...found, ...read(found.call), otherParts: found.otherCalls?.map(read) };
}

export function replyTextOf({ outcome }: CallRecord): string | undefined {
  return outcome.kind === 'reply' ? (outcome.content ?? outcome.body) : undefined;
}

/** They are kept in the reply's own order, which need not be the items'. The reply kept the contract, so it parses. */
function labelProbabilitiesOf({ item, decision }: KeptCase, { outcome }: CallRecord): Case['labelProbabilities'] {
  if (outcome.kind !== 'reply' || !outcome.content || !outcome.labelProbabilities || item === null) return null;
  const reply = JSON.parse(outcome.content) as Partial<Record<'items' | 'entries', Record<string, unknown>[]>>;
  const rows = reply.items ?? reply.entries;
  if (rows?.length !== outcome.labelProbabilities.length) return null;
  const place = rows.findIndex((row) => (row.item ?? row.target) === item && row.decision === decision);
  return outcome.labelProbabilities[place] ?? null;
}
