import { affinitiesOf, type ExpectedPhrase, questionOddsOf } from './affinity.js';
import { type Chain, type Link, stateChancesOf } from './markov.js';
import type { SpokenWord } from './speech.js';

/** Where an item lies among a transcript's words. `last` is before `first` where it has none. */
export interface Turn {
  /** The words that may belong to it. */
  first: number;
  last: number;
  /** The word that most likely belongs to its answer, and that chance. */
  likeliest: number;
  chance: number;
  /** The words that more likely than not belong to its answer. */
  answer: number[];
}

/** The chance, on each side, that a turn reaches further than is said. */
const RISK = 0.03;
/** The weights of what is unusual, where one question and one answer for each item weighs 1. */
const UNUSUAL = { furtherUtterance: 0.3, noAnswer: 0.03, furtherNoAnswer: 0.3, partOfTest: 0.02 };
/** Two words that span so long may have an unanswered item between them. */
const SILENCE = { seconds: 3.5, noAnswer: 0.3 };

/** What happens just before a word. */
const MOVE = { always: 0, stay: 1, advance: 2, passOver: 3, passOverMore: 4, cutShort: 5 };
/** Each item has four states. Words are said in its `question` and its `answer`. Between words it is `reached`, or `passed` to over an unanswered item. */
const ITEM_STATES = ['question', 'answer', 'reached', 'passed'] as const;
const [OPENING, CLOSING] = [0, 1];

/**
 * Shares a transcript's words among the items, in order. Every way of doing so is weighed, so an item whose neighbours
 * leave it several answers gets them all.
 */
export function alignItems(words: SpokenWord[], expected: ExpectedPhrase[][]): Turn[] {
  const chances = stateChancesOf(chainOf(words, expected));
  const chanceOf = (position: number, state: number): number => chances[position]?.[state] ?? 0;
  // For each word, the chance that it comes before the item in hand.
  const earlier = words.map((_, position) => chanceOf(position, OPENING));
  return expected.map((_, item) => {
    const turn: Turn = { first: words.length, last: -1, likeliest: -1, chance: 0, answer: [] };
    for (const [position, before] of earlier.entries()) {
      const answer = chanceOf(position, stateOf(item, 'answer'));
      const through = before + chanceOf(position, stateOf(item, 'question')) + answer;
      if (before < 1 - RISK) turn.first = Math.min(turn.first, position);
      if (through > RISK) turn.last = position;
      if (answer > turn.chance) Object.assign(turn, { likeliest: position, chance: answer });
      if (answer > 0.5) turn.answer.push(position);
      earlier[position] = through;
    }
    return turn;
  });
}

function chainOf(words: SpokenWord[], expected: ExpectedPhrase[][]): Chain {
  const affinities = affinitiesOf(words, expected);
  const questionOdds = questionOddsOf(words);
  const size = stateOf(expected.length, 'question');
  const ending = new Float64Array(size).fill(UNUSUAL.partOfTest);
  ending[CLOSING] = ending[stateOf(expected.length - 1, 'answer')] = 1;
  return {
    steps: words.length,
    links: linksOf(expected.length),
    ending,
    movesAt: (position) => movesBetween(words[position - 1], words[position]),
    fitAt(position) {
      const fit = new Float64Array(size);
      fit[OPENING] = fit[CLOSING] = 1;
      for (const [item, own] of affinities.entries()) {
        fit[stateOf(item, 'question')] = questionOdds[position] ?? 0;
        fit[stateOf(item, 'answer')] = own[position] ?? 1;
      }
      return fit;
    },
  };
}

/** In an order in which each state between words is entered before it is left. */
function linksOf(items: number): Link[] {
  const links: Link[] = [];
  const afterWord = (from: number, to: number, move: number): number => links.push({ from, to, move, afterWord: true });
  const atOnce = (from: number, to: number, move: number): number => links.push({ from, to, move, afterWord: false });
  afterWord(OPENING, OPENING, MOVE.stay);
  afterWord(CLOSING, CLOSING, MOVE.stay);
  for (let item = 0; item < items; item++) {
    const own = (name: (typeof ITEM_STATES)[number]): number => stateOf(item, name);
    const isLast = item === items - 1;
    // A test may begin at a later item, and stop before its last.
    afterWord(OPENING, own('reached'), item === 0 ? MOVE.advance : MOVE.cutShort);
    afterWord(own('answer'), CLOSING, isLast ? MOVE.advance : MOVE.cutShort);
    atOnce(own('reached'), own('question'), MOVE.always);
    atOnce(own('reached'), own('answer'), MOVE.always);
    atOnce(own('passed'), own('question'), MOVE.always);
    atOnce(own('passed'), own('answer'), MOVE.always);
    afterWord(own('question'), own('question'), MOVE.stay);
    afterWord(own('question'), own('answer'), MOVE.advance);
    afterWord(own('answer'), own('answer'), MOVE.stay);
    afterWord(own('question'), isLast ? CLOSING : stateOf(item + 1, 'reached'), MOVE.passOver);
    if (isLast) break;
    afterWord(own('answer'), stateOf(item + 1, 'reached'), MOVE.advance);
    atOnce(own('reached'), stateOf(item + 1, 'passed'), MOVE.passOver);
    atOnce(own('passed'), stateOf(item + 1, 'passed'), MOVE.passOverMore);
  }
  return links;
}

/** The weight of each `MOVE`. */
function movesBetween(before: SpokenWord | undefined, word: SpokenWord | undefined): number[] {
  const opening = word?.opening ?? 1;
  const isSilence = before && word && word.end - before.start >= SILENCE.seconds;
  const passOver = isSilence ? SILENCE.noAnswer : UNUSUAL.noAnswer;
  const stay = before ? 1 - opening + opening * UNUSUAL.furtherUtterance : 1;
  return [1, stay, opening, opening * passOver, UNUSUAL.furtherNoAnswer, opening * UNUSUAL.partOfTest];
}

function stateOf(item: number, name: (typeof ITEM_STATES)[number]): number {
  return 2 + item * ITEM_STATES.length + ITEM_STATES.indexOf(name);
}
