import { z } from 'zod';
import { type Form, UNCERTAIN } from '../../protocol/form.js';
import { inPart, type Part } from '../../protocol/parts.js';
import { scoresOfReply } from '../../protocol/scores.js';
import { validateReply } from '../../protocol/validate.js';
import type { Rating } from '../../references/references.js';
import { exactly, mainScoreOf } from '../outcomes/outcomes.js';

/** The longest list that is made up to reach a total. */
const MOST_ENTRIES = 200;

/** A label, `uncertain`, or in a list no entry at all. */
type Decision = string | undefined;

/** The reply of a scorer that abstains on everything. */
export function uncertainReply(form: Form): string {
  if (form.shape === 'list') return JSON.stringify({ entries: [], outcome: UNCERTAIN });
  return uniformReply(form, UNCERTAIN);
}

/** The reply that gives each item a clinician's points. An item whose points no label earns is left uncertain. */
export function copyOfItems(form: Form, rating: Rating | undefined): string {
  const decisions = form.items.map((_, index) => {
    const { points = null, label } = rating?.items[index] ?? {};
    if (form.shape === 'list' && !points) return undefined;
    const earning = form.labels.filter((one) => one.points === points);
    return (earning.find(({ name }) => name === label) ?? earning[0])?.name ?? UNCERTAIN;
  });
  return replyOf(form, decisions);
}

/** The reply that gives every item the most points, or the fewest. */
export function flatReply(form: Form, end: 'most' | 'fewest'): string {
  return uniformReply(form, endsOf(form)[end]);
}

/**
 * A reply for each main score that a plain run of answers gives: some right, one of any label, the rest wrong.
 * A list with no targets grows until it has given every wanted total.
 */
export function repliesByTotal(form: Form, wanted: readonly number[]): Map<number, string> {
  const { most, fewest } = endsOf(form);
  const replies = new Map<number, string>();
  const add = (decisions: Decision[]): void => {
    const content = replyOf(form, decisions);
    const reply = validateReply(form, { content, refusal: null, finishReason: null });
    const total = reply.status === 'valid' ? exactly(mainScoreOf(scoresOfReply(form, reply))) : null;
    if (total !== null && !replies.has(total)) replies.set(total, content);
  };
  add(form.items.map(() => fewest));
  for (let right = 0; right < (form.items.length || MOST_ENTRIES); right++) {
    const wrong = form.items.slice(right + 1).map(() => fewest);
    for (const { name } of form.labels) add([...Array<Decision>(right).fill(most), name, ...wrong]);
    if (replies.size > 1 && wanted.every((total) => replies.has(total))) break;
  }
  return replies;
}

/** One part's share of a reply that was made up here for the whole test. */
export function partOfReply(content: string, part: Part): string {
  const { items } = z.object({ items: z.array(z.unknown()) }).parse(JSON.parse(content));
  return JSON.stringify({ items: inPart(items, part) });
}

/** In a list, the way to earn nothing is to have no entry. */
function endsOf(form: Form): Record<'most' | 'fewest', Decision> {
  const names = form.labels.toSorted((a, b) => b.points - a.points).map(({ name }) => name);
  return { most: names[0], fewest: form.shape === 'list' ? undefined : names.at(-1) };
}

function uniformReply(form: Form, decision: Decision): string {
  return replyOf(form, Array<Decision>(form.items.length).fill(decision));
}

/** `decisions[n - 1]` is for item n, or for the nth entry of a list with no targets. */
function replyOf(form: Form, decisions: Decision[]): string {
  const rest = { reason: null, confidence: null, ...Object.fromEntries(form.facets.map(({ name }) => [name, null])) };
  if (form.shape === 'items') {
    return JSON.stringify({
      items: decisions.map((decision, at) => ({ item: at + 1, heard: null, decision, ...rest })),
    });
  }
  const entries = decisions.flatMap((decision, at) =>
    decision ? { heard: `answer ${at + 1}`, ...(form.items.length > 0 && { target: at + 1 }), decision, ...rest } : [],
  );
  return JSON.stringify({ entries, outcome: entries.length > 0 ? 'listed' : 'nothing' });
}
