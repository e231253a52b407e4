import type { CallRecord } from '../../metadata/records.js';
import type { Form } from '../../protocol/form.js';
import { agrees, comparedOutcomes, type ItemOutcome } from '../outcomes/outcomes.js';
import { referenceSide } from '../outcomes/reference.js';
import { answerOfRecord } from '../outcomes/result.js';
import type { WrongDecision } from './case-log.js';

/** What a probe or a replay decided on a case's item. */
export interface Retrial extends Pick<ItemOutcome, 'status' | 'decision' | 'points' | 'confidence' | 'heard'> {
  /** `changed`: another wrong score, an abstention or an invalid reply. `failed`: there was no reply. */
  result: 'fixed' | 'still-wrong' | 'changed' | 'failed';
  /** Why the reply is invalid, or why there is none. */
  fault?: string;
  /** The id of the probe's or the replay's record. */
  call: string;
  modelVersion: string | null;
}

/** The case as today's protocol has it: where its item is, what its decision earns, and what is right. */
export type Terms = Pick<WrongDecision, 'item' | 'points' | 'reference' | 'tolerance'> & {
  form: Form;
  /** Where the reference is the kept one, so are the points that it was compared with. */
  labels?: WrongDecision['labels'];
};

/** The reference is used here, after the call, and nowhere before it. */
export function judgeRetrial(terms: Terms, call: string, record: CallRecord | undefined): Retrial {
  if (!record) {
    const blank = { decision: null, points: null, confidence: null, heard: null, modelVersion: null };
    return { result: 'failed', status: 'failed', ...blank, fault: 'no-reply', call };
  }
  const { form, item, labels } = terms;
  const asked = { form, ...referenceSide(form, item === null ? 'totals' : 'items') };
  const outcomes = comparedOutcomes(answerOfRecord(asked, call, record));
  const outcome = outcomes.find(({ planned }) => planned.item === item)!;
  const { status, decision, confidence, heard } = outcome;
  const points = labels?.find(([name]) => name === decision)?.[1] ?? outcome.points;
  const { fault, summary } = outcome.call;
  const result = status === 'failed' ? status : resultOf(terms, points);
  const modelVersion = summary?.modelVersion ?? null;
  return { result, status, decision, points, confidence, heard, fault: fault?.reason, call, modelVersion };
}

function resultOf(terms: Terms, points: number | null): Retrial['result'] {
  if (points !== null && agrees(terms, points, terms.reference)) return 'fixed';
  return points === terms.points ? 'still-wrong' : 'changed';
}

/** The scorer's own quotations for an item: its one, else those of the nearest items on each side. For a total, all. */
export function quotationsFor({ form, item }: Terms, record: CallRecord): string[] {
  const { items, entries } = answerOfRecord({ form, ...referenceSide(form, 'items') }, record.id, record);
  const quoted = (some: readonly { heard: string | null }[]): string[] => some.flatMap(({ heard }) => heard || []);
  if (item === null) return quoted(entries ?? items);
  const own = quoted(items.slice(item - 1, item));
  if (own.length > 0) return own;
  // In a list, a target that was missed may lie anywhere.
  if (entries) return [];
  const [before, after] = [quoted(items.slice(0, item)).at(-1), quoted(items.slice(item))[0]];
  return before && after ? [before, after] : [];
}
