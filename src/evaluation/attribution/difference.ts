import { zip } from 'es-toolkit/array/zip';
import { wordsOf } from '../../views/quotation.js';
import type { ItemOutcome } from '../outcomes/outcomes.js';
import type { SoughtAnswer } from './answers.js';
import type { SearchedView, Span } from './searched-view.js';

/** One scorer's outcomes on one transcript. */
export interface ScoredTranscript {
  view: SearchedView;
  items: readonly ItemOutcome[];
}

/**
 * `answer`: the answer, its speaker, the wait for it or the words that the scorer went by differ, or something was put
 * in beside it. `around`: only the words or turns around it do.
 */
export type Difference = 'answer' | 'around' | 'none';

/** Segments' edges differ by a few seconds between any two transcripts. */
const SAME_PAUSE_SECONDS = 5;
/** Recognisers split words and add fillers, and a cue or a second answer takes more. */
const MOST_STRAY_WORDS = 2;

/** How two transcripts differ at one item. `isOrdered`: the items are given one after another. */
export function differenceAt(
  place: number,
  answer: SoughtAnswer,
  own: ScoredTranscript,
  human: ScoredTranscript,
  isOrdered: boolean,
): Difference {
  const stretchOf = isOrdered
    ? stretchFinder(place, human, [own, human])
    : ({ view }: ScoredTranscript): Span => view.whole;
  const mentionsIn = (side: ScoredTranscript): Mention[] => mentionsOf(answer, side.view, stretchOf(side));
  if (!areAlike(mentionsIn(own), mentionsIn(human))) return 'answer';

  const isQuotedAlone = ({ view, items }: ScoredTranscript, other: ScoredTranscript): boolean => {
    const heard = items[place]?.heard;
    if (!heard || !view.holds(heard) || other.view.holds(heard)) return false;
    const isTheAnswer = view.find([heard]).some((span) => mentionsOf(answer, view, span).length > 0);
    return !isTheAnswer || !other.view.hasAnswer(answer.forms);
  };
  if (isQuotedAlone(own, human) || isQuotedAlone(human, own)) return 'answer';

  const [ownTurns, humanTurns] = [own.view.turnsIn(stretchOf(own)), human.view.turnsIn(stretchOf(human))];
  if (isOrdered && countWords(ownTurns) - countWords(humanTurns) > MOST_STRAY_WORDS) return 'answer';
  return ownTurns.join('\n') === humanTurns.join('\n') ? 'none' : 'around';
}

/**
 * Whether the transcript shows no ground for withholding the credit: the answer comes once and without a wait, and
 * the words around it are the neighbours' answers or are said at other items too, as an examiner's prompts are.
 */
export function standsAlone(place: number, answer: SoughtAnswer, reading: ScoredTranscript): boolean {
  const { view, items } = reading;
  const stretch = stretchFinder(place, reading, [reading])(reading);
  const [mention, ...more] = mentionsOf(answer, view, stretch);
  if (!mention || more.length > 0 || mention.pause > SAME_PAUSE_SECONDS) return false;
  const quoted = wordsOf([...answer.forms, ...items.map(({ heard }) => heard)].join(' ')).split(' ');
  const isRoutine = (word: string): boolean => quoted.includes(word) || view.find([word]).length > 1;
  return view.turnsIn(stretch).join('').split(' ').every(isRoutine);
}

/** An item lies between its nearest neighbours whose quotations occur just once in each of `sides`. */
function stretchFinder(
  place: number,
  { items }: ScoredTranscript,
  sides: readonly ScoredTranscript[],
): (side: ScoredTranscript) => Span {
  const spanOf = ({ view }: ScoredTranscript, outcome: ItemOutcome | undefined): Span | undefined => {
    const spans = view.find(outcome?.heard ? [outcome.heard] : []);
    return spans.length === 1 ? spans[0] : undefined;
  };
  const isAnchor = (outcome: ItemOutcome): boolean => sides.every((side) => spanOf(side, outcome));
  const before = items.slice(0, place).findLast(isAnchor);
  const follows = (outcome: ItemOutcome): boolean =>
    sides.every((side) => (spanOf(side, outcome)?.start ?? -1) >= (spanOf(side, before)?.end ?? 0));
  const after = items.slice(place + 1).find(follows);
  return (side) => ({ start: spanOf(side, before)?.start ?? 0, end: spanOf(side, after)?.end ?? side.view.whole.end });
}

interface Mention {
  isWithAnswers: boolean;
  pause: number;
}

function mentionsOf({ forms }: SoughtAnswer, view: SearchedView, within: Span): Mention[] {
  return view
    .find(forms)
    .filter(({ start, end }) => start >= within.start && end <= within.end)
    .map((span) => ({ isWithAnswers: view.isWithAnswers(span), pause: view.pauseBefore(span) }));
}

function areAlike(some: readonly Mention[], others: readonly Mention[]): boolean {
  if (some.length !== others.length) return false;
  return zip(some, others).every(
    ([one, other]) =>
      one.isWithAnswers === other.isWithAnswers && Math.abs(one.pause - other.pause) <= SAME_PAUSE_SECONDS,
  );
}

function countWords(turns: readonly string[]): number {
  return turns.join('').split(' ').length;
}
