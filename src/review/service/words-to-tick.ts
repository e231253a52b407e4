import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { Cell } from '../../study/cell.js';
import type { CountedEntry, ShownDecision, Transcript } from './recording-review.js';

const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}'’-]*/gu;
const ANNOTATION = /\[[^\]]*\]/g;

export interface WordToTick {
  /** In lower case, with no punctuation. */
  text: string;
  /** Some scorer counted it. */
  counted: boolean;
  /** The cells that did not count it, where another did. */
  missedBy: Cell[];
}

/**
 * The words of a list, each once: those that a scorer counted, and then the transcripts' others, both as they were said.
 * With no decisions, as in a blind review, it holds nothing but what the transcripts show.
 */
export function wordsToTick(transcripts: Transcript[], decisions: ShownDecision[] = []): WordToTick[] {
  const lists = decisions.flatMap(({ cell, entries }) => (entries ? { cell, words: countedIn(entries) } : []));
  const counted = inOrder(lists.flatMap(({ words }) => words)).map((text) => {
    const lacking = lists.filter(({ words }) => !words.some((word) => word.text === text));
    return { text, counted: true, missedBy: lacking.map(({ cell }) => cell) };
  });
  const others = inOrder(transcripts.flatMap(spokenIn)).filter((text) => !counted.some((word) => word.text === text));
  return [...counted, ...others.map((text) => ({ text, counted: false, missedBy: [] }))];
}

/** Ticks are kept in a ruling's "what was said", between commas, where other words may be typed too. */
export function isTicked(said: string, text: string): boolean {
  return partsOf(said).some((part) => fold(part) === text);
}

export function withTickToggled(said: string, text: string): string {
  const others = partsOf(said).filter((part) => fold(part) !== text);
  return (isTicked(said, text) ? others : [...others, text]).join(', ');
}

interface TimedWord {
  text: string;
  at?: number | null;
}

function countedIn(entries: CountedEntry[]): TimedWord[] {
  return entries.filter(({ counts }) => counts).map(({ text, at }) => ({ text: fold(text), at }));
}

function spokenIn({ passages }: Transcript): TimedWord[] {
  return passages.flatMap(({ text, start }) => {
    const words = text.replace(ANNOTATION, ' ').match(WORD) ?? [];
    return words.map((word) => ({ text: fold(word), at: start }));
  });
}

function inOrder(words: TimedWord[]): string[] {
  const timeOf = ({ at }: TimedWord): number => at ?? Number.MAX_VALUE;
  const sorted = words.filter(({ text }) => text !== '').sort((a, b) => timeOf(a) - timeOf(b));
  return uniqBy(sorted, ({ text }) => text).map(({ text }) => text);
}

function partsOf(said: string): string[] {
  return said.split(',').flatMap((part) => part.trim() || []);
}

function fold(text: string): string {
  return (text.normalize('NFKC').toLowerCase().match(WORD) ?? []).join(' ');
}
