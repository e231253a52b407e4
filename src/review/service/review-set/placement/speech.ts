import { sumBy } from 'es-toolkit/math/sumBy';
import { wordsOf } from '../../../../views/quotation.js';
import type { Passage, View } from '../../../../views/view.js';

/** One word of a transcript, or one digit of a number. */
export interface SpokenWord {
  key: string;
  /** Its position in the view's passages. */
  passage: number;
  /** The chance that a new utterance begins with it. */
  opening: number;
  /** Seconds, as if the words filled their passage evenly. */
  start: number;
  end: number;
  /** The times within which it surely lies. */
  earliest: number;
  latest: number;
}

/** Splits text into words, and numbers into digits however they are written. */
export type KeysOf = (text: string) => string[];

const DIGIT_NAMES = 'zero one two three four five six seven eight nine'.split(' ');
const OPENING = { speaker: 0.98, sentence: 0.9, clause: 0.25, betweenDigits: 0.1, none: 0.02 };
/** Between a recogniser's single words, only a pause shows where a sentence or a clause ends. */
const PAUSE_SECONDS = { sentence: 0.45, clause: 0.25 };
const SECONDS_A_WORD = 0.4;
/** A passage does not say where its silence lies, so this share of it may fall on either side of any word. */
const SILENCE_SHARE = 0.3;
const MOST_SLACK_SECONDS = 4;
const AFTER_PUNCTUATION = /(?<=\p{Terminal_Punctuation})/u;
/** `[BLANK_AUDIO]` is not speech. */
const ANNOTATION = /\[[^[\]]{0,80}\]/g;

/** `ownDigits`: the protocol's words for each of 0 to 9. */
export function keyReader(ownDigits: readonly string[][] = []): KeysOf {
  const names = DIGIT_NAMES.flatMap((name, digit) =>
    [name, ...(ownDigits[digit] ?? [])].map((form) => [wordsOf(form).trim(), String(digit)] as const),
  );
  const digits = new Map(names);
  return (text) => (wordsOf(text).match(/\d|[^\d ]+/g) ?? []).map((word) => digits.get(word) ?? word);
}

export function isTimed({ passages }: View): boolean {
  return passages.some(({ start }) => typeof start === 'number');
}

export function spokenWordsOf(view: View, keysOf: KeysOf): SpokenWord[] {
  const words: SpokenWord[] = [];
  let reached = -Infinity;
  for (const [position, passage] of view.passages.entries()) {
    const own = wordsIn(passage, keysOf);
    const last = words.at(-1);
    // Whisper's times may run backwards, and any format's may be absent.
    const start = Math.max(reached, passage.start ?? last?.end ?? 0);
    const spoken = own.length * SECONDS_A_WORD;
    const stated = passage.end ?? view.passages[position + 1]?.start ?? start;
    const end = stated > start ? stated : start + spoken;
    const slack = Math.min(MOST_SLACK_SECONDS, SILENCE_SHARE * Math.max(end - start - spoken, (end - start) / 2));
    reached = start;
    const pace = (end - start) / sumBy(own, ({ key }) => lengthOf(key));
    let from = start;
    for (const [index, { key, opening }] of own.entries()) {
      const to = from + pace * lengthOf(key);
      words.push({
        key,
        passage: position,
        opening: index > 0 ? opening : openingOfPassage(view, passage, start, last),
        start: from,
        end: to,
        earliest: Math.max(start, from - slack),
        latest: Math.min(end, to + slack),
      });
      from = to;
    }
  }
  return words.map((word, index) => withinNumber(word, words[index - 1]));
}

function wordsIn({ text }: Passage, keysOf: KeysOf): Pick<SpokenWord, 'key' | 'opening'>[] {
  const clauses = text.replace(ANNOTATION, ' ').split(AFTER_PUNCTUATION);
  return clauses.flatMap((clause, position) => {
    const opening = /\p{Sentence_Terminal}$/u.test(clauses[position - 1] ?? '') ? OPENING.sentence : OPENING.clause;
    return keysOf(clause).map((key, index) => ({ key, opening: index === 0 ? opening : OPENING.none }));
  });
}

/** A change of speaker marks a new utterance, whoever the speakers are. */
function openingOfPassage(view: View, passage: Passage, start: number, last: SpokenWord | undefined): number {
  const before = last && view.passages[last.passage];
  if (!before || before.speaker !== passage.speaker || before.channel !== passage.channel) return OPENING.speaker;
  const pause = start - last.end;
  if (!view.byWord || pause >= PAUSE_SECONDS.sentence) return OPENING.sentence;
  return pause >= PAUSE_SECONDS.clause ? OPENING.clause : OPENING.none;
}

/** Digits are read slowly, and recognisers punctuate them at random, so neither says much about where a sequence ends. */
function withinNumber(word: SpokenWord, before: SpokenWord | undefined): SpokenWord {
  if (!before || !/^\d\d$/.test(before.key + word.key) || word.opening === OPENING.speaker) return word;
  return { ...word, opening: Math.max(OPENING.betweenDigits, word.opening / 2) };
}

/** A short word takes longer to say than its letters suggest. */
function lengthOf(key: string): number {
  return key.length + 4;
}
