import type { View } from './view.js';

/** Scripts that put no spaces between words. Each of their characters is matched as a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`, 'gu');
/** A speaker's label as the views of captions and CHAT show it. */
const LABEL = /^(?:<v \w+>|\*?[A-Z\d]+:|Speaker \d+:)/gm;

/** A view's words, each between spaces, and where each passage's words end. */
export interface WordIndex {
  words: string;
  ends: number[];
}

/** A view is searched for each item of each reply, and indexing it costs far more than a search. */
const indexes = new WeakMap<View, WordIndex>();

/**
 * The positions in `view.passages` of a quotation's first occurrence, or undefined where it is not in the view.
 * Whole words must match, in order, whatever their case and punctuation. An ellipsis may skip words.
 */
export function findQuotation(view: View, quotation: string): number[] | undefined {
  if (wordsOf(quotation) === '') {
    if (quotation.trim() === '') return [];
    const position = view.passages.findIndex(({ text }) => text.includes(quotation.trim()));
    return position < 0 ? undefined : [position];
  }
  const index = wordIndexOf(view);
  return locate(index, [quotation]) ?? locate(index, quotation.replace(LABEL, '').split(/\.{3}|…/));
}

export function holdsQuotation(view: View, quotation: string): boolean {
  return findQuotation(view, quotation) !== undefined;
}

/** False for an empty transcript: one with no letter or digit in any passage. */
export function hasWords(view: View): boolean {
  return view.passages.some(({ text }) => /[\p{L}\p{N}]/u.test(text));
}

function locate({ words, ends }: WordIndex, fragments: readonly string[]): number[] | undefined {
  const found = new Set<number>();
  let from = 0;
  for (const fragment of fragments.map(wordsOf).filter(Boolean)) {
    const start = words.indexOf(`${fragment} `, from);
    if (start < 0) return undefined;
    from = start + fragment.length;
    for (const [position, end] of ends.entries()) {
      const begin = ends[position - 1] ?? 0;
      if (begin >= from) break;
      if (end > start && end > begin) found.add(position);
    }
  }
  return found.size > 0 ? [...found] : undefined;
}

export function wordIndexOf(view: View): WordIndex {
  let index = indexes.get(view);
  if (!index) {
    let words = '';
    const ends = view.passages.map(({ text }) => (words += wordsOf(text)).length);
    indexes.set(view, (index = { words: `${words} `, ends }));
  }
  return index;
}

/** Each word in lower case, after a space. */
export function wordsOf(text: string): string {
  const folded = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/['’ʼ]|(?<=i)\u0307/g, '');
  const words = folded.match(WORD);
  return words ? ` ${words.join(' ')}` : '';
}
