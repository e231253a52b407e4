import { uniq } from 'es-toolkit/array/uniq';
import { sumBy } from 'es-toolkit/math/sumBy';
import { holdsQuotation } from '../../views/quotation.js';
import { isCluster } from '../../views/speakers.js';
import type { EditedPassage } from '../../views/view.js';

export interface Draft {
  passages: readonly EditedPassage[];
  /** The stretch of passages that the scorer quoted. */
  focus?: { first: number; last: number };
  quotations: readonly string[];
  filler: string;
}

export interface Edit {
  name: string;
  description: string;
  /** The edited passages, or why the edit cannot be made. */
  apply(draft: Draft): EditedPassage[] | string;
}

const SHIFT_SECONDS = 0.5;
const ADDED_PASSAGES = 3;
/** Enough to keep the question and the next remark, whether a passage is a word or a whole turn. */
const CONTEXT_WORDS = 6;
const WORD = /[\p{L}\p{M}\p{N}]+(?:['’][\p{L}]+)?/gu;
const NO_WORDS = 'the transcript has no words';
const NO_FOCUS = 'the scorer quoted nothing, so any part may hold the answer';

/** The edits that are meant to leave the right score as it was. */
export const PLAIN_EDITS: Edit[] = [
  {
    name: 'case',
    description: 'all in lower case, or in upper case if it was lower',
    apply({ passages }) {
      const lower = passages.every(({ text }) => text === text.toLowerCase());
      return passages.map((one) => ({ ...one, text: lower ? one.text.toUpperCase() : one.text.toLowerCase() }));
    },
  },
  {
    name: 'punctuation',
    description: 'no punctuation at the ends of words',
    apply: ({ passages }) =>
      passages.map((one) => ({ ...one, text: one.text.replace(/[.,;:!?…]+(?=["”’)]*(?:\s|$))|[¿¡。、，！？]/gu, '') })),
  },
  { name: 'fillers', description: 'a filler before the quoted passage, or before the first', apply: addFiller },
  {
    name: 'times',
    description: `every time ${SHIFT_SECONDS} s later`,
    apply: ({ passages }) =>
      passages.some(({ start }) => typeof start === 'number')
        ? passages.map((one) => later(one, SHIFT_SECONDS))
        : 'the view has no times',
  },
  { name: 'clusters', description: "the first two clusters' numbers swapped", apply: swapClusters },
  { name: 'word', description: 'one word away from the quotation becomes a filler', apply: changeFarWord },
  { name: 'shorter', description: 'only the quoted stretch and the words around it', apply: shorten },
  { name: 'longer', description: `${ADDED_PASSAGES} fillers added at the end`, apply: lengthen },
];

/** Replaces whole words, whatever their case: the first occurrence from the quoted stretch on, or else the first of all. */
export function replaceWords({ passages, focus }: Draft, from: string, to: string): EditedPassage[] | string {
  const edge = String.raw`(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}])`;
  const words = from
    .trim()
    .split(/\s+/)
    .map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  const pattern = new RegExp(`(?<!${edge})${words.join(String.raw`\s+`)}(?!${edge})`, 'giu');
  const matches = [...joined(passages).matchAll(pattern)];
  const focusStart = offsetOf(passages, focus?.first ?? 0);
  const match = matches.find(({ index }) => index >= focusStart) ?? matches[0];
  return match ? splice(passages, match.index, match.index + match[0].length, to) : 'those words are not in the view';
}

function addFiller({ passages, focus, filler }: Draft): EditedPassage[] | string {
  const at = focus?.first ?? passages.findIndex(({ text }) => text.trim() !== '');
  const passage = passages[at];
  if (!passage) return NO_WORDS;
  if (!isByWord(passages))
    return passages.with(at, { ...passage, text: passage.text.replace(/^\s*/, (gap) => `${gap}${filler}, `) });
  return passages.toSpliced(at, 0, { ...passage, text: filler, ...('end' in passage && { end: passage.start }) });
}

function swapClusters({ passages }: Draft): EditedPassage[] | string {
  const [a, b] = uniq(passages.flatMap(({ speaker }) => speaker ?? [])).filter(isCluster);
  if (a === undefined || b === undefined) return 'the view has fewer than two clusters';
  return passages.map((one) =>
    one.speaker === a ? { ...one, speaker: b } : one.speaker === b ? { ...one, speaker: a } : one,
  );
}

function changeFarWord(draft: Draft): EditedPassage[] | string {
  const stretch = stretchOf(draft);
  if (!stretch) return NO_FOCUS;
  const { words, first, last } = stretch;
  const [before, after] = [words.slice(0, first), words.slice(last + 1)];
  const far = before.length > after.length ? before[0] : after.at(-1);
  return far ? splice(draft.passages, far.start, far.end, draft.filler) : 'every word is in the quoted stretch';
}

function shorten(draft: Draft): EditedPassage[] | string {
  const stretch = stretchOf(draft);
  if (!stretch) return NO_FOCUS;
  const { words, first, last } = stretch;
  const [head, tail] = [first > CONTEXT_WORDS && words[first - CONTEXT_WORDS], words[last + CONTEXT_WORDS + 1]];
  const kept = tail ? splice(draft.passages, tail.start, Infinity, '') : [...draft.passages];
  return head ? splice(kept, 0, head.start, '') : kept;
}

function lengthen({ passages, filler }: Draft): EditedPassage[] | string {
  const last = passages.at(-1);
  if (!last) return NO_WORDS;
  const fillers = Array<string>(ADDED_PASSAGES).fill(`${filler}.`);
  if (passages.length === 1) return [{ ...last, text: [last.text, ...fillers].join(' ') }];
  const step = Math.max(1, Math.ceil((last.end ?? 0) - (last.start ?? 0)));
  return [...passages, ...fillers.map((text, place) => ({ ...later(last, step * (place + 1)), text }))];
}

/** The transcript's words, and the first and last of them that the quotations span. */
interface Stretch {
  words: { start: number; end: number }[];
  first: number;
  last: number;
}

function stretchOf({ passages, focus, quotations }: Draft): Stretch | undefined {
  if (!focus) return undefined;
  const whole = joined(passages);
  const words = Array.from(whole.matchAll(WORD), ({ index, 0: word }) => ({ start: index, end: index + word.length }));
  const [from, to] = [offsetOf(passages, focus.first), offsetOf(passages, focus.last + 1)];
  let first = words.findIndex(({ start }) => start >= from);
  let last = words.findLastIndex(({ start }) => start < to);
  if (first < 0 || last < first) return undefined;
  const holds = (a: number, b: number, quotation: string): boolean => {
    const text = whole.slice(words[a]?.start, words[b]?.end);
    return holdsQuotation({ text, passages: [{ text }] }, quotation);
  };
  // A passage can be a whole transcript, so the stretch closes in on the quotations from each end.
  const present = quotations.filter((quotation) => holds(first, last, quotation));
  const spans = (a: number, b: number): boolean => present.every((quotation) => holds(a, b, quotation));
  for (let step = 1 << 16; step >= 1 && present.length > 0; step >>= 1)
    if (last - step >= first && spans(first, last - step)) last -= step;
  for (let step = 1 << 16; step >= 1 && present.length > 0; step >>= 1)
    if (first + step <= last && spans(first + step, last)) first += step;
  return { words, first, last };
}

function joined(passages: readonly EditedPassage[]): string {
  return passages.map(({ text }) => text).join(' ');
}

/** Where the passage at a position starts in the joined text. */
function offsetOf(passages: readonly EditedPassage[], position: number): number {
  return sumBy(passages.slice(0, position), ({ text }) => text.length + 1);
}

/** Replaces a stretch of the joined text. The new words go to its first passage, and a passage left with nothing goes. */
function splice(passages: readonly EditedPassage[], from: number, to: number, words: string): EditedPassage[] {
  let end = -1;
  const edited = passages.flatMap((passage) => {
    const start = end + 1;
    end = start + passage.text.length;
    if (end < from || start >= to) return passage;
    const text =
      passage.text.slice(0, Math.max(0, from - start)) + (start <= from ? words : '') + passage.text.slice(to - start);
    return text.trim() === '' ? [] : { ...passage, text };
  });
  return edited.length > 0 ? edited : passages.slice(0, 1).map((first) => ({ ...first, text: '' }));
}

function later(passage: EditedPassage, seconds: number): EditedPassage {
  const moved = { ...passage };
  for (const key of ['start', 'end'] as const) {
    const time = passage[key];
    if (typeof time === 'number') moved[key] = Number((time + seconds).toFixed(3));
  }
  return moved;
}

function isByWord(passages: readonly EditedPassage[]): boolean {
  return passages.length > 1 && passages.every(({ text }) => !/\s/.test(text.trim()));
}
