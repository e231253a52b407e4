import type { View } from '../../views/view.js';
import type { Algorithm } from './algorithm.js';
import { GAP, isUnspaced, matchKeysOf, type Token, tokenize } from './tokens.js';

// Round figures in seconds, fitted to no data: the usual least length of a silent pause, and of a long one.
const PAUSE = 0.25;
const LONG_PAUSE = 2;
/** A recogniser often stretches a segment over the silence after it. Time beyond this much a word is that silence. */
const LONGEST_WORD = 2;

/** A view's words, set off from each other by what the view shows of lines, cues and pauses. */
export function tokenizeView({ passages, byWord, notation }: View, algorithm: Algorithm): Token[] {
  const oneWordCues = passages.every(({ text, start }) => start !== undefined && !/\s/.test(text.trim()));
  if (algorithm === 1) return tokenize(passages, oneWordCues ? GAP.space : GAP.passage);
  const tokens = tokenize(passages, GAP.none, notation);
  return tokens.map((token, index) => {
    const before = tokens[index - 1];
    if (!before || token.gap === GAP.turn) return token;
    const closed = isUnspaced(before.key) && isUnspaced(token.key) ? GAP.none : GAP.space;
    if (before.passage === token.passage) {
      const isWrapped = /^\s*\n\s*$/.test(token.passage.text.slice(before.end, token.start));
      return isWrapped ? { ...token, gapInName: closed } : token;
    }
    const pause = pauseBetween(before, token);
    const runsOn = pause !== undefined && pause < PAUSE;
    const isPhrase = byWord ? (pause ?? 0) < LONG_PAUSE : oneWordCues && runsOn;
    const gap = Math.max(token.gap, isPhrase ? GAP.space : GAP.passage);
    return { ...token, gap, gapInName: runsOn && token.gap <= GAP.space ? closed : gap };
  });
}

function pauseBetween({ passage: before }: Token, { passage: after }: Token): number | undefined {
  if (typeof before.start !== 'number' || typeof before.end !== 'number' || typeof after.start !== 'number') {
    return undefined;
  }
  const latestEnd = before.start + matchKeysOf(before.text).length * LONGEST_WORD;
  return after.start - Math.min(before.end, latestEnd);
}
