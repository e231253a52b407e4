import { maxBy } from 'es-toolkit/array/maxBy';
import { round } from 'es-toolkit/math/round';
import { sumBy } from 'es-toolkit/math/sumBy';
import type { View } from '../../../../views/view.js';
import type { Place, Stretch } from '../../recording-review.js';
import type { Turn } from './alignment.js';
import type { SpokenWord } from './speech.js';

/** A place is a guess where no word has this chance of being the item's answer. */
export const SURE = 0.8;
/** Under this chance, an item seems not to have been given in its turn. */
const UNHEARD = 0.2;
const MARGIN_SECONDS = 1;
/** The least time in which an item can be given and go unanswered. */
const TURN_SECONDS = 3;
/** How far a recogniser's segment may lie from its speech, where its single words and a person's times are exact. */
const DRIFT_SECONDS = 1;

export interface AlignedTranscript {
  view: View;
  human: boolean;
  words: SpokenWord[];
  /** One for each item. */
  turns: Turn[];
}

/** An item's own words, as they are matched. */
export interface ItemKeys {
  target: string[];
  /** Absent where the examiner reads nothing out. */
  stimulus?: string[];
}

/** Where one transcript puts an item. */
interface Sighting {
  start: number;
  end: number;
  /** The time of its likeliest word. */
  middle: number;
  isSure: boolean;
  weight: number;
}

/** By a person's times where there are any. Otherwise by the sighting that the others bear out best, and its rivals. */
export function placeIn(timed: AlignedTranscript[], item: number, keys: ItemKeys): Place | undefined {
  const human = timed.filter((transcript) => transcript.human);
  const sightings = (human.length > 0 ? human : timed).flatMap((it) => sightingIn(it, item, keys) ?? []);
  const holds = (one: Sighting, other: Sighting): boolean => one.start <= other.middle && other.middle <= one.end;
  const supportOf = (one: Sighting): number =>
    one.weight + sumBy(sightings, (other) => (holds(one, other) && holds(other, one) ? other.weight : 0));
  const best = maxBy(sightings, supportOf);
  if (!best) return undefined;
  const rivals = sightings.filter(({ weight }) => weight >= best.weight / 2);
  const isSure = best.isSure && rivals.every((other) => !other.isSure || holds(best, other) || holds(other, best));
  const [start, end] = [Math.min(...rivals.map((it) => it.start)), Math.max(...rivals.map((it) => it.end))];
  return { by: isSure ? 'turn' : 'guess', ...stretchOf(start, end) };
}

export function stretchOf(start: number, end: number): Stretch {
  const last = end === Infinity ? null : round(Math.max(MARGIN_SECONDS, end), 2);
  return { start: round(Math.max(0, start), 2), end: last };
}

function sightingIn(
  { view, human, words, turns }: AlignedTranscript,
  item: number,
  keys: ItemKeys,
): Sighting | undefined {
  const turn = turns[item];
  if (!turn) return undefined;
  const own = words.slice(turn.first, turn.last + 1);
  const isSure = turn.chance >= SURE && seemsGiven(own, keys);
  const [from, to] = [words[turn.first - 1]?.end ?? 0, words[turn.last + 1]?.start ?? Infinity];
  const stray = wasPassedOver(words, turns, item) ? outOfTurn(words, keys.target) : undefined;
  if (stray) return stray;
  // An answer that was not found may lie in the silence on either side.
  const times = [...(isSure ? [] : [from, to]), ...own.flatMap(({ earliest, latest }) => [earliest, latest])];
  const start = times.reduce((a, b) => Math.min(a, b)) - MARGIN_SECONDS;
  const end = times.reduce((a, b) => Math.max(a, b)) + MARGIN_SECONDS;
  const likeliest = own[turn.likeliest - turn.first];
  const drift = human || view.byWord ? 0 : DRIFT_SECONDS;
  const vagueness = 1 + drift + (likeliest ? likeliest.latest - likeliest.earliest : 0) / 2;
  const middle = likeliest ? (likeliest.start + likeliest.end) / 2 : start;
  return { start, end, middle, isSure, weight: turn.chance / vagueness };
}

/** The alignment gives spare words to the last items even where the test stopped before them. What is read out shows that. */
function seemsGiven(turn: SpokenWord[], { stimulus, target }: ItemKeys): boolean {
  if (!stimulus) return true;
  const said = turn.map(({ key }) => key);
  return [stimulus, target].some((keys) => wordsInOrder(keys, said) >= keys.length / 2);
}

/** The length of the longest common subsequence. */
function wordsInOrder(wanted: string[], said: string[]): number {
  let row = new Array<number>(wanted.length + 1).fill(0);
  for (const word of said) {
    const next = [0];
    for (const [at, key] of wanted.entries())
      next.push(key === word ? row[at]! + 1 : Math.max(next[at]!, row[at + 1]!));
    row = next;
  }
  return row[wanted.length]!;
}

/** The test went on with no answer to this item and no silence for one, or began at a later item. */
function wasPassedOver(words: SpokenWord[], turns: Turn[], item: number): boolean {
  const [opening, turn] = [turns[0], turns[item]];
  if (!opening || !turn || turn.last === words.length - 1) return false;
  const beganLater = opening.chance < UNHEARD && turns.slice(0, item + 1).every(({ chance }) => chance < SURE);
  if (turn.chance >= UNHEARD && !beganLater) return false;
  const near = words.slice(Math.max(0, turn.first - 1), turn.last + 2);
  return near.every((word, index) => word.start - (near[index - 1] ?? word).end < TURN_SECONDS);
}

/** An examiner may go back to items that were passed over. Such an item is looked for where its target was last said. */
function outOfTurn(words: SpokenWord[], target: string[]): Sighting | undefined {
  const at = words.findLastIndex((_, position) => target.every((key, index) => words[position + index]?.key === key));
  const [first, last] = [words[at], words[at + target.length - 1]];
  if (!first || !last || target.length === 0) return undefined;
  const [start, end] = [first.earliest - TURN_SECONDS, last.latest + TURN_SECONDS];
  return { start, end, middle: first.start, isSure: false, weight: UNHEARD };
}
