import type { BaselineBrief } from './algorithm.js';
import { digitsOf, FILLERS, type Unit } from './digits.js';
import type { ItemMatch } from './match.js';
import { GAP, type Token, tokenize } from './tokens.js';

const MOST_QUOTED_UNITS = 40;

interface Span {
  from: number;
  to: number;
}

/**
 * Judges digit span and sentence repetition. The examiner's reading looks like a perfect answer, and no code may say
 * who spoke. So an item's answer is looked for after its stimulus, and before the next item's.
 */
export function judgeSequences(
  { items, baseline, algorithm }: BaselineBrief,
  tokens: Token[],
  kind: 'digits' | 'sentence',
): ItemMatch[] {
  const unitsOf = (all: Token[]): Unit[] => (kind === 'digits' ? digitsOf(all, baseline.digits) : wordUnits(all));
  const units = unitsOf(tokens);
  const placesOf = (text: string | undefined): Span[] => occurrences(units, unitsOf(tokenize([{ text: text ?? '' }])));
  const anchors = alignInOrder(items.map(({ stimulus }) => placesOf(stimulus)));
  const heardIn = ({ from, to }: Span): Token[] => units.slice(from, to).map(({ token }) => token);

  return items.map(({ target, accept, stimulus }, index): ItemMatch => {
    const anchor = anchors[index];
    const from = anchors.slice(0, index + 1).findLast(Boolean)?.to ?? 0;
    const to = anchors.slice(index + 1).find(Boolean)?.from ?? units.length;
    const anywhere = [target, ...accept].flatMap(placesOf);
    const places = anywhere.filter((place) => place.from >= from && place.to <= to);
    const whole = places.find((place) => kind === 'sentence' || standsAlone(units, place, { from, to }));
    if (whole) return { verdict: 'credit', reason: 'The target is there, whole and in order.', heard: heardIn(whole) };
    const fenced = anchor && (anchors[index + 1] || index === items.length - 1);
    if (places.length > 0 && !fenced) return { verdict: 'uncertain', reason: 'The target runs into other digits.' };
    if (stimulus === undefined) return { verdict: 'miss', reason: 'The target is not in the transcript.' };
    if (!anchor) return { verdict: 'uncertain', reason: 'The stimulus is not in the transcript.' };
    if (!fenced && to < units.length)
      return { verdict: 'uncertain', reason: 'What follows may belong to the next item, whose stimulus is lost.' };
    if (from === to) {
      const reason = 'The stimulus is there, and no answer can be told from it.';
      return { verdict: 'uncertain', reason, heard: heardIn(anchor) };
    }
    // A right answer backward begins with the examiner's last digit, and a recogniser often writes such a double once.
    const overlapping = anywhere.find((place) => place.from === from - 1 && place.to <= to);
    if (algorithm > 1 && overlapping && units[from]!.gap < GAP.turn) {
      const reason = 'The stimulus and the target run together, and may share a word that was said twice.';
      return { verdict: 'uncertain', reason, heard: heardIn({ from: anchor.from, to: overlapping.to }) };
    }
    const heard = heardIn({ from, to: Math.min(to, from + MOST_QUOTED_UNITS) });
    return { verdict: 'miss', reason: 'What follows the stimulus is not the target.', heard };
  });
}

function wordUnits(tokens: Token[]): Unit[] {
  return tokens.filter(({ key }) => !FILLERS.has(key)).map((token) => ({ key: token.key, gap: token.gap, token }));
}

/** Compares the joined keys, since one sentence can be split into words in two ways. */
function occurrences(units: Unit[], wanted: Unit[]): Span[] {
  const text = wanted.map(({ key }) => key).join('');
  const found: Span[] = [];
  for (let from = 0; text && from < units.length; from++) {
    let [to, length] = [from, 0];
    for (let unit = units[to]; unit && length < text.length && text.startsWith(unit.key, length); unit = units[++to])
      length += unit.key.length;
    if (length === text.length) found.push({ from, to });
  }
  return found;
}

/** Gives as many items as possible one of their places, in order and as early as can be. */
function alignInOrder(places: Span[][]): (Span | undefined)[] {
  interface Chain {
    item: number;
    span: Span;
    before?: Chain;
  }
  // For each length, the chain that ends soonest.
  const chains: Chain[] = [];
  for (const [item, spans] of places.entries()) {
    for (let length = chains.length; length >= 0; length--) {
      const before = chains[length - 1];
      const span = spans.find(({ from }) => from >= (before?.span.to ?? 0));
      if (span && span.to < (chains[length]?.span.to ?? Infinity)) chains[length] = { item, span, before };
    }
  }
  const anchors = places.map((): Span | undefined => undefined);
  for (let chain = chains.at(-1); chain; chain = chain.before) anchors[chain.item] = chain.span;
  return anchors;
}

/** "4 9 2, 7 3 6" holds 4 9 2 as an answer of its own, and "4, 9, 2, 7" does not. */
function standsAlone(units: Unit[], { from, to }: Span, within: Span): boolean {
  const inside = Math.max(GAP.none, ...units.slice(from + 1, to).map(({ gap }) => gap));
  const breaksAt = (index: number): boolean => (units[index]?.gap ?? GAP.turn) > inside;
  return (from === within.from || breaksAt(from)) && (to === within.to || breaksAt(to));
}
