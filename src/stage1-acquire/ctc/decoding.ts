import type { Alphabet } from './model-config.js';

export interface SpeltWord {
  text: string;
  /** Its first frame, and the one after its last. */
  from: number;
  to: number;
}

/** wav2vec2 writes `|` between words, and Parakeet starts a word's first piece with `▁`. */
const WORD_BREAK = /^[|▁ ]/;

/** The likeliest token of each frame. */
export function bestPath(logits: Float32Array, tokensPerFrame: number): number[] {
  return Array.from({ length: logits.length / tokensPerFrame }, (_, frame) => {
    const scores = logits.subarray(frame * tokensPerFrame, (frame + 1) * tokensPerFrame);
    const best = scores.indexOf(scores.reduce((top, score) => Math.max(top, score)));
    if (best < 0) throw new RangeError('The model gave logits that are not numbers.');
    return best;
  });
}

/**
 * Reads a path as CTC defines it: a token that runs over several frames is written once, and blanks are not written.
 * Nothing is looked up or corrected. Where the alphabet has no word break, as with phonemes, each token stands alone.
 */
export function spellWords(path: readonly number[], { tokens, blank }: Alphabet): SpeltWord[] {
  const breaksWords = [...tokens.values()].some((token) => WORD_BREAK.test(token));
  const words: SpeltWord[] = [];
  let word: SpeltWord | undefined;
  for (const [frame, id] of path.entries()) {
    if (id === blank) continue;
    if (id === path[frame - 1]) {
      if (word) word.to = frame + 1;
      continue;
    }
    const token = tokens.get(id) ?? '<unk>';
    if (!breaksWords || WORD_BREAK.test(token)) word = undefined;
    const letters = token.replace(WORD_BREAK, '');
    if (letters === '') continue;
    if (!word) words.push((word = { text: '', from: frame, to: frame }));
    word.text += letters;
    word.to = frame + 1;
  }
  return words;
}
