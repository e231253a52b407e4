import type { Lexicon } from './lexicon.js';
import { fold, GAP, isUnspaced, type Token } from './tokens.js';

/** Chinese for "and". It may stand among listed words: a dictionary reads `和牛`, "and a cow", as wagyu. */
const AND = '和';

/** A character of a token, with its combining marks. */
interface Character {
  key: string;
  token: Token;
  start: number;
  end: number;
}

/**
 * A dictionary reads `牛马` as one word, where a list of animals has two. So where listed words make up the whole of
 * one or more of its words, those are split between them. `牛` is still not found in `牛奶`, which is milk.
 */
export function splitAtListedWords(tokens: readonly Token[], lexicon: Lexicon): Token[] {
  return runsOf(tokens).flatMap((run) => {
    if (!run.some(({ key }) => isUnspaced(key))) return run;
    const characters = run.flatMap(charactersOf);
    const starts = new Set<number>();
    for (let from = 0; from < characters.length;) {
      const ends = isTokenEdge(characters, from) ? listedWordEnds(characters, from, lexicon) : [];
      for (const end of ends) starts.add(end);
      from = ends.at(-1) ?? from + 1;
    }
    return tokensOf(characters, starts);
  });
}

/** Tokens of unspaced scripts with nothing between them. Any other token is a run of its own. */
function runsOf(tokens: readonly Token[]): Token[][] {
  const runs: Token[][] = [];
  for (const token of tokens) {
    const open = runs.at(-1);
    const joins = (token.gapInName ?? token.gap) === GAP.none && isUnspaced(token.key);
    if (open && joins && open.some(({ key }) => isUnspaced(key))) open.push(token);
    else runs.push([token]);
  }
  return runs;
}

function charactersOf(token: Token): Character[] {
  const written = token.passage.text.slice(token.start, token.end);
  return Array.from(written.matchAll(/.\p{Grapheme_Extend}*/gu), ({ index, 0: character }) => {
    const start = token.start + index;
    return { key: fold(character), token, start, end: start + character.length };
  });
}

function isTokenEdge(characters: readonly Character[], at: number): boolean {
  return characters[at]?.token !== characters[at - 1]?.token;
}

/** Where each word ends, in the longest chain of listed words that starts at `from` and ends where a token does. */
function listedWordEnds(characters: readonly Character[], from: number, lexicon: Lexicon): number[] {
  // For each place that a chain reaches, where its last word starts. The longest last word is found first, and kept.
  const startOf = new Map<number, number>();
  let reach = from;
  let end = from;
  for (let start = from; start <= reach; start++) {
    if (start > from && !startOf.has(start)) continue;
    if (isTokenEdge(characters, start)) end = start;
    let key = '';
    for (const [offset, character] of characters.slice(start, start + lexicon.longest).entries()) {
      key += character.key;
      const to = start + offset + 1;
      if (startOf.has(to) || (key !== AND && !lexicon.has(key))) continue;
      startOf.set(to, start);
      reach = Math.max(reach, to);
    }
  }
  const ends: number[] = [];
  for (let at = end; at > from; at = startOf.get(at) ?? from) ends.push(at);
  return ends.reverse();
}

function tokensOf(characters: readonly Character[], starts: ReadonlySet<number>): Token[] {
  const tokens: Token[] = [];
  for (const [at, { key, token, start, end }] of characters.entries()) {
    const open = tokens.at(-1);
    if (!open || isTokenEdge(characters, at)) tokens.push({ ...token, key, end });
    else if (starts.has(at)) tokens.push({ key, gap: GAP.none, passage: token.passage, start, end });
    else Object.assign(open, { key: open.key + key, end });
  }
  return tokens;
}
