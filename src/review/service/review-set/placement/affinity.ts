import { countBy } from 'es-toolkit/array/countBy';
import { groupBy } from 'es-toolkit/array/groupBy';
import { memoize } from 'es-toolkit/function/memoize';
import { distance } from 'fastest-levenshtein';
import type { SpokenWord } from './speech.js';

/** Words that may be said in an item's turn. */
export interface ExpectedPhrase {
  keys: string[];
  /** From 0 to 1. */
  trust: number;
}

/** Under this share of letters in common, two words are unrelated. */
const LEAST_LIKENESS = 0.5;
/** How examiners ask for the next item in English. In any language, a short utterance that recurs may be such a question. */
const QUESTION =
  /^(?:(?:and|now|ok|okay|good|so|whats|what|is|how|about|the) )*(?:this|that|next|here)(?: 1| picture)?$/;
const MOST_QUESTION_WORDS = 5;
const QUESTION_ODDS = { known: 20, recurring: 0.5, other: 0.03 };

/**
 * For each item, how much likelier each word is in its turn than elsewhere. A word counts for more the rarer it is in
 * the recording, and for more again where its neighbours are the expected ones, which tells one row of digits from another.
 */
export function affinitiesOf(words: SpokenWord[], expected: ExpectedPhrase[][]): Float64Array[] {
  const positions = Object.entries(groupBy([...words.keys()], (position) => `:${words[position]?.key}`));
  const matchesOf = memoize((wanted: string) =>
    positions.flatMap(([name, found]) => {
      const weight = (likeness(name.slice(1), wanted) * words.length) / found.length;
      return weight > 0 ? found.map((position) => ({ position, weight })) : [];
    }),
  );
  return expected.map((phrases) => {
    const affinities = new Float64Array(words.length).fill(1);
    for (const { keys, trust } of phrases) {
      for (const [index, key] of keys.entries()) {
        for (const { position, weight } of matchesOf(key)) {
          const fits = (step: number): boolean =>
            index + step in keys && words[position + step]?.key === keys[index + step];
          const context = 1 / keys.length + [-1, 1].filter(fits).length / 2;
          affinities[position] = Math.max(affinities[position] ?? 1, 1 + trust * weight * context);
        }
      }
    }
    return affinities;
  });
}

/** For each word, the odds that it belongs to a question such as "And this one?", and not to an answer. */
export function questionOddsOf(words: SpokenWord[]): number[] {
  const utterances: string[][] = [];
  for (const { key, opening } of words) {
    if (opening > 0.5 || utterances.length === 0) utterances.push([]);
    utterances.at(-1)?.push(key);
  }
  const counts = countBy(utterances, (keys) => `:${keys.join(' ')}`);
  return utterances.flatMap((keys) => {
    const text = keys.join(' ');
    const recurs = keys.length <= MOST_QUESTION_WORDS && (counts[`:${text}`] ?? 0) > 1;
    const odds = QUESTION_ODDS[QUESTION.test(text) ? 'known' : recurs ? 'recurring' : 'other'];
    return keys.map(() => odds ** (1 / keys.length));
  });
}

/** 1 for the same word, and less for one that was mispronounced or misheard. */
function likeness(said: string, wanted: string): number {
  const shared = 1 - distance(said, wanted) / Math.max(said.length, wanted.length);
  return shared < LEAST_LIKENESS ? 0 : shared ** 3;
}
