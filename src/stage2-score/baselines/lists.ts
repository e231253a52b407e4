import type { Brief } from '../../protocol/brief.js';
import { FILLERS } from './digits.js';
import { Lexicon, type Match } from './lexicon.js';
import type { ItemMatch, Meaning } from './match.js';
import { GAP, matchKeysOf, quote, type Token } from './tokens.js';

export interface ListFinding extends ItemMatch {
  target: number | null;
}

/** Words that stand alone in any session without being answers. */
const REMARKS = new Set([
  ...FILLERS,
  ...'and oh ok okay yes yeah no well so right good great fine sorry thanks ready go begin start stop time'.split(' '),
]);

/** Lists what was said of a recall list's targets or of a fluency word list, and each other word that stands alone. */
export async function judgeList(brief: Brief, tokens: Token[], meaning?: Meaning): Promise<ListFinding[]> {
  const isRecall = brief.items.length > 0;
  const { entries, lexicon } = listOf(brief);
  const matches = lexicon.find(tokens);
  const strays = straysOf(tokens, matches);
  const near =
    meaning && strays.length > 0
      ? await meaning.nearest(
          strays.map(({ from }) => quote([tokens[from]!]).toLowerCase()),
          entries.map(([form]) => matchKeysOf(form!).join(' ')),
        )
      : [];
  const nearMatches = strays.map((stray, index) =>
    meaning && near[index]!.similarity >= meaning.threshold
      ? { ...stray, entry: near[index]!.index, near: true }
      : stray,
  );

  const seen = new Set<number | string>();
  const all: (Match & { near?: boolean })[] = [...matches, ...nearMatches].sort((a, b) => a.from - b.from);
  return all.map(({ entry, from, to, near: isNear }): ListFinding => {
    const heard = tokens.slice(from, to);
    if (!entries[entry]) return { verdict: 'miss', reason: 'It is not on the list.', heard, target: null };
    const target = isRecall ? entry + 1 : null;
    // In fluency, a word that is only like a listed one is an answer of its own.
    const identity = isNear && !isRecall ? heard[0]!.key : entry;
    if (seen.has(identity)) return { verdict: 'repeat', reason: 'It was said before.', heard, target };
    seen.add(identity);
    return {
      verdict: 'credit',
      reason: isNear ? 'It is near a word of the list in meaning.' : 'It is on the list.',
      heard,
      target,
    };
  });
}

const fluencyLexicons = new WeakMap<string[][], Lexicon>();

/** A fluency list can be a whole dictionary, so its lexicon is built once. */
function listOf({ items, baseline: { words, endings } }: Brief): { entries: string[][]; lexicon: Lexicon } {
  if (items.length > 0) {
    const entries = items.map(({ target, accept }) => [target, ...accept]);
    return { entries, lexicon: new Lexicon([...entries, items.flatMap(({ reject }) => reject)], endings) };
  }
  if (!fluencyLexicons.has(words)) fluencyLexicons.set(words, new Lexicon(words, endings));
  return { entries: words, lexicon: fluencyLexicons.get(words)! };
}

/** The unlisted words that punctuation or a line's end sets off on both sides, as answers usually are. */
function straysOf(tokens: Token[], matches: Match[]): Match[] {
  const taken = new Set(
    matches.flatMap(({ from, to }) => Array.from({ length: to - from }, (_, index) => from + index)),
  );
  return tokens.flatMap(({ key, gap }, from) => {
    const alone = gap > GAP.space && (tokens[from + 1]?.gap ?? GAP.turn) > GAP.space;
    return alone && !taken.has(from) && !REMARKS.has(key) ? [{ entry: -1, from, to: from + 1 }] : [];
  });
}
