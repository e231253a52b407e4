import type { CallRecord } from '../../metadata/records.js';
import type { Form } from '../../protocol/form.js';
import type { Part } from '../../protocol/parts.js';
import { agrees, comparedOutcomes, type Fault, type ItemOutcome } from '../outcomes/outcomes.js';
import { evidenceOfRecord, type ReadCall, readRecordedCall } from '../outcomes/read-call.js';
import { referenceSide } from '../outcomes/reference.js';
import { assembleResult } from '../outcomes/result.js';
import type { WrongDecision } from './case-log.js';

/** What a probe or a replay decided on a case's item. */
export interface Retrial extends Pick<ItemOutcome, 'status' | 'decision' | 'points' | 'confidence' | 'heard'> {
  /** `changed`: another wrong score, an abstention or an invalid reply. `failed`: there was no reply. */
  result: 'fixed' | 'still-wrong' | 'changed' | 'failed';
  /** Why the reply is invalid, or why there is none. */
  fault?: string;
  /** The id of the probe's or the replay's record. For a total in parts, of the call that the total points at. */
  call: string;
  modelVersion: string | null;
}

/** The case as today's protocol has it: where its item is, what its decision earns, and what is right. */
export type Terms = Pick<WrongDecision, 'item' | 'points' | 'reference' | 'tolerance'> & {
  form: Form;
  /** Where the reference is the kept one, so are the points that it was compared with. */
  labels?: WrongDecision['labels'];
};

/** One call on a case, with its record where it has one. */
export interface TriedCall {
  id: string;
  part?: Part;
  record?: CallRecord;
}

const NO_REPLY: Fault = { stage: 'scorer', reason: 'no-reply', message: 'The call gave no reply.', toRun: true };

/** From the calls that bear on the case's item. The reference is used here, after the calls, and nowhere before them. */
export function judgeRetrial(terms: Terms, calls: readonly TriedCall[]): Retrial {
  const { form, item, labels } = terms;
  const asked = { form, ...referenceSide(form, item === null ? 'totals' : 'items') };
  const outcomes = comparedOutcomes(assembleResult(asked, readTried(form, calls)));
  const outcome = outcomes.find(({ planned }) => planned.item === item)!;
  const { status, decision, confidence, heard } = outcome;
  const points = labels?.find(([name]) => name === decision)?.[1] ?? outcome.points;
  const { id: call = '', fault, summary } = outcome.call;
  const result = status === 'failed' ? status : resultOf(terms, points);
  const modelVersion = summary?.modelVersion ?? null;
  return { result, status, decision, points, confidence, heard, fault: fault?.reason, call, modelVersion };
}

function resultOf(terms: Terms, points: number | null): Retrial['result'] {
  if (points !== null && agrees(terms, points, terms.reference)) return 'fixed';
  return points === terms.points ? 'still-wrong' : 'changed';
}

/**
 * The scorer's own quotations for an item: its one, else those of the nearest items on each side. For a total, all.
 * It takes the calls on every part, since a neighbour may lie in the next.
 */
export function quotationsFor({ form, item }: Terms, calls: readonly TriedCall[]): string[] {
  const { items, entries } = assembleResult({ form, ...referenceSide(form, 'items') }, readTried(form, calls));
  const quoted = (some: readonly { heard: string | null }[]): string[] => some.flatMap(({ heard }) => heard || []);
  if (item === null) return quoted(entries ?? items);
  const own = quoted(items.slice(item - 1, item));
  if (own.length > 0) return own;
  // In a list, a target that was missed may lie anywhere.
  if (entries) return [];
  const [before, after] = [quoted(items.slice(0, item)).at(-1), quoted(items.slice(item))[0]];
  return before && after ? [before, after] : [];
}

function readTried(form: Form, calls: readonly TriedCall[]): ReadCall[] {
  return calls.map(({ record, ...call }) =>
    record
      ? readRecordedCall(form, call, evidenceOfRecord(record))
      : { call: { ...call, status: 'failed', fault: NO_REPLY } },
  );
}
