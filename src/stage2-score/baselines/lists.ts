import { zipWith } from 'es-toolkit/array/zipWith';
import { range } from 'es-toolkit/math/range';
import type { BaselineBrief } from './algorithm.js';
import { FILLERS } from './digits.js';
import { Lexicon, type Match } from './lexicon.js';
import type { ItemMatch, Meaning } from './match.js';
import { GAP, matchKeysOf, quote, type Token } from './tokens.js';
import { splitAtListedWords } from './unspaced.js';

interface ListMatch extends ItemMatch {
  target: number | null;
}

/** An answer. `stray` is its word where it matches no entry; `entry` is then one near it in meaning, or -1. */
type Said = Match & { stray?: Token };

/** Words that stand alone in any session without being answers. */
const REMARKS = new Set([
  ...FILLERS,
  ...'and oh ok okay yes yeah no well so right good great fine sorry thanks ready go begin start stop time'.split(' '),
]);

/** Lists what was said of a recall list's targets or of a fluency word list, and each other word that stands alone. */
export async function judgeList(brief: BaselineBrief, words: Token[], meaning?: Meaning): Promise<ListMatch[]> {
  const isRecall = brief.items.length > 0;
  const { entries, lexicon } = listOf(brief);
  const tokens = brief.algorithm === 1 ? words : splitAtListedWords(words, lexicon);
  const matches = lexicon.find(tokens);
  let strays = straysOf(tokens, matches);
  if (meaning && strays.length > 0) {
    const queries = strays.map(({ from, to }) => quote(tokens.slice(from, to)).toLowerCase());
    const candidates = entries.map(([form = '']) => matchKeysOf(form).join(' '));
    strays = zipWith(strays, await meaning.nearest(queries, candidates), (stray, { index, similarity }) =>
      similarity >= meaning.threshold ? { ...stray, entry: index } : stray,
    );
  }

  const seen = new Set<number | string>();
  const all: Said[] = [...matches, ...strays].sort((a, b) => a.from - b.from);
  return all.map(({ entry, from, to, stray }): ListMatch => {
    const heard = tokens.slice(from, to);
    if (!entries[entry]) return { verdict: 'miss', reason: 'It is not on the list.', heard, target: null };
    const target = isRecall ? entry + 1 : null;
    // In fluency, a word that is only like a listed one is an answer of its own.
    const identity = stray && !isRecall ? stray.key : entry;
    if (seen.has(identity)) return { verdict: 'repeat', reason: 'It was said before.', heard, target };
    seen.add(identity);
    const reason = stray ? 'It is near a word of the list in meaning.' : 'It is on the list.';
    return { verdict: 'credit', reason, heard, target };
  });
}

const fluencyLexicons = { 1: new WeakMap<string[][], Lexicon>(), 2: new WeakMap<string[][], Lexicon>() };

/** A fluency list can be a whole dictionary, so its lexicon is built once. */
function listOf(brief: BaselineBrief): { entries: string[][]; lexicon: Lexicon } {
  const { items, algorithm } = brief;
  const { words } = brief.baseline;
  if (items.length > 0) {
    const entries = items.map(({ target, accept }) => [target, ...accept]);
    return { entries, lexicon: new Lexicon([...entries, items.flatMap(({ reject }) => reject)], brief) };
  }
  const lexicon = fluencyLexicons[algorithm].get(words) ?? new Lexicon(words, brief);
  fluencyLexicons[algorithm].set(words, lexicon);
  return { entries: words, lexicon };
}

/** The unlisted words that punctuation or a line's end sets off on both sides, as answers usually are. */
function straysOf(tokens: Token[], matches: Match[]): Said[] {
  const taken = new Set(matches.flatMap(({ from, to }) => range(from, to)));
  return tokens.flatMap((token, from) => {
    const alone = token.gap > GAP.space && (tokens[from + 1]?.gap ?? GAP.turn) > GAP.space;
    return alone && !taken.has(from) && !REMARKS.has(token.key) ? { entry: -1, from, to: from + 1, stray: token } : [];
  });
}
