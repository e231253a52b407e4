import { groupBy } from 'es-toolkit/array/groupBy';
import type { Brief } from '../../protocol/brief.js';
import type { BaselineBrief } from './algorithm.js';
import { Lexicon, type Match } from './lexicon.js';
import type { ItemMatch, Meaning } from './match.js';
import { GAP, matchKeysOf, quote, type Token, tokenize } from './tokens.js';
import { splitAtListedWords } from './unspaced.js';

type Item = Brief['items'][number];

/** Judges naming and story units: is the target anywhere in the transcript, or, with `meaning`, something near it? */
export async function judgeWords(brief: BaselineBrief, words: Token[], meaning?: Meaning): Promise<ItemMatch[]> {
  const { gist } = brief.baseline;
  const answers = brief.items.map(({ target, accept, reject }) => [target, ...accept, ...reject]);
  const everyAnswer = new Lexicon(answers, brief);
  const split = (all: Token[]): Token[] => (brief.algorithm === 1 ? all : splitAtListedWords(all, everyAnswer));
  const tokens = split(words);
  const shared = sharedTargets(brief);
  const judgeItem = async (item: Item): Promise<ItemMatch> => {
    if (shared.has(item)) return { verdict: 'uncertain', reason: 'Another item has the same target.' };
    const lexicon = new Lexicon([[item.target, ...item.accept], item.reject], brief);
    const said = (all: Token[]): Match[] => lexicon.find(all).filter(({ entry }) => entry === 0);
    const inStimulus = said(split(tokenize([{ text: item.stimulus ?? '' }]))).length;
    const match = said(tokens).slice(inStimulus).at(-1);
    const heard = match && tokens.slice(match.from, match.to);
    if (heard) return { verdict: 'credit', reason: 'The target is in the transcript.', heard };
    const isGist = isGistUnit(brief, item);
    // A protocol that sets gist units apart wants its other units word for word.
    if (meaning && inStimulus === 0 && (isGist || gist.length === 0))
      return judgeMeaning(item, tokens, isGist, meaning);
    if (isGist) return { verdict: 'uncertain', reason: 'String matching cannot judge a gist unit.' };
    return { verdict: 'miss', reason: 'The target is not in the transcript.' };
  };
  const matches: ItemMatch[] = [];
  for (const item of brief.items) matches.push(await judgeItem(item));
  return matches;
}

export function isGistUnit({ baseline }: Brief, { group }: Item): boolean {
  return group !== undefined && baseline.gist.includes(group);
}

/** The items whose target another item of their kind has too. A match cannot be tied to either. */
export function sharedTargets(brief: Brief): Set<Item> {
  const byTarget = groupBy(brief.items, (item) => `${isGistUnit(brief, item)} ${matchKeysOf(item.target).join('')}`);
  return new Set(Object.values(byTarget).flatMap((items) => (items.length > 1 ? items : [])));
}

async function judgeMeaning(item: Item, tokens: Token[], isGist: boolean, meaning: Meaning): Promise<ItemMatch> {
  const length = matchKeysOf(item.target).length;
  const rejected = new Set(item.reject.map((form) => matchKeysOf(form).join('')));
  const windows = new Map<string, Token[]>();
  for (const window of windowsOf(tokens, isGist ? [length, length + 3] : [length])) {
    if (!rejected.has(window.map(({ key }) => key).join(''))) windows.set(quote(window).toLowerCase(), window);
  }
  if (windows.size === 0) return { verdict: 'miss', reason: 'The transcript holds only answers that do not count.' };
  const queries = [item.target, ...item.accept].map((form) => form.toLowerCase());
  const found = await meaning.nearest(queries, [...windows.keys()]);
  const { index, similarity } = found.reduce((a, b) => (b.similarity > a.similarity ? b : a));
  const threshold = isGist ? meaning.gistThreshold : meaning.threshold;
  const reason = `The nearest words have a similarity of ${similarity.toFixed(3)}, against a threshold of ${threshold}.`;
  return similarity >= threshold
    ? { verdict: 'credit', reason, heard: [...windows.values()][index] }
    : { verdict: 'miss', reason };
}

/** Each run of so many words inside a sentence, or the whole of a shorter sentence. */
function windowsOf(tokens: Token[], sizes: number[]): Token[][] {
  const sentences: Token[][] = [];
  for (const token of tokens) {
    const open = sentences.at(-1);
    if (open && token.gap < GAP.sentence) open.push(token);
    else sentences.push([token]);
  }
  return sentences.flatMap((sentence) =>
    sizes.flatMap((size) =>
      Array.from({ length: Math.max(1, sentence.length - size + 1) }, (_, from) => sentence.slice(from, from + size)),
    ),
  );
}
