import { maxBy } from 'es-toolkit/array/maxBy';
import type { Passage, View, ViewCut } from '../view.js';
import { type Extent, extentsOf, requireTimes, touches } from './touch.js';

/** A row of a JSON transcript's whole view, placed in time. */
interface PlacedRow extends Extent {
  position: number;
  passage: Passage;
}

const NOT_LETTERS = /[^\p{L}\p{N}]/gu;

/** The positions of the rows that touch a cut. */
export function rowsInCut(native: View, cut: ViewCut): Set<number> {
  requireTimes(cut);
  const rows = [...placeByChannel(native).values()].flat();
  return new Set(rows.filter((row) => touches(row, cut)).map(({ position }) => position));
}

/** The positions of the words of the segments that touch a cut, so that both views hold the same speech. */
export function wordsInCut(words: View, native: View, cut: ViewCut): Set<number> {
  if (native.byWord) return rowsInCut(words, cut);
  const segmentsByChannel = placeByChannel(native);
  const allSegments = [...segmentsByChannel.values()].flat();
  const kept = [...placeByChannel(words)].flatMap(([channel, rows]) => {
    const segments = channel === '' ? allSegments : (segmentsByChannel.get(channel) ?? segmentsByChannel.get('') ?? []);
    const owners = ownersBySpelling(rows, segments);
    const touching = segments.filter((segment) => touches(segment, cut));
    const mayBeShown = (word: PlacedRow): boolean =>
      touches(word, cut) || touching.some((segment) => overlapOf(word, segment) >= 0);
    return rows.filter((word) => {
      if (owners) return touches(owners.get(word) ?? word, cut);
      return mayBeShown(word) && touches(ownerByTime(word, segments) ?? word, cut);
    });
  });
  return new Set(kept.map(({ position }) => position));
}

/** Each channel has its own order. Punctuation that is listed apart goes with the word before it. */
function placeByChannel({ passages, byWord }: View): Map<string, PlacedRow[]> {
  const channels = new Map<string, { position: number; passage: Passage }[]>();
  let before: Passage | undefined;
  for (const [position, own] of passages.entries()) {
    const follows = byWord && isClosingMark(own) && (own.channel === undefined || own.channel === before?.channel);
    const passage: Passage = follows ? { ...before, text: own.text } : own;
    const channel = String(passage.channel ?? '');
    const rows = channels.get(channel) ?? [];
    rows.push({ position, passage });
    channels.set(channel, rows);
    before = passage;
  }
  return new Map(
    Array.from(channels, ([channel, rows]) => {
      const extents = extentsOf(rows.map(({ passage }) => passage));
      return [channel, rows.flatMap((row, n) => (extents[n] ? { ...row, ...extents[n] } : []))];
    }),
  );
}

/** AWS and Rev.ai give a mark no time, and Speechmatics the moment at which its word ends, which may be a cut's edge. */
function isClosingMark({ text, start, end }: Passage): boolean {
  if (!/^\p{P}+$/u.test(text.trim())) return false;
  return typeof (start ?? end) !== 'number' || (start === end && !/^[¿¡\p{Ps}\p{Pi}]/u.test(text));
}

/** Where the words spell out the segments, that says whose each is: a word's times often stray over a segment's edge. */
function ownersBySpelling(
  words: readonly PlacedRow[],
  segments: readonly PlacedRow[],
): Map<PlacedRow, PlacedRow> | undefined {
  const owners = new Map<PlacedRow, PlacedRow>();
  let [next, unspelt] = [0, ''];
  for (const word of words) {
    const letters = lettersOf(word);
    while (letters !== '' && unspelt === '' && next < segments.length) unspelt = lettersOf(segments[next++]);
    if (!unspelt.startsWith(letters)) return undefined;
    unspelt = unspelt.slice(letters.length);
    const owner = segments[next - 1];
    if (owner) owners.set(word, owner);
  }
  const isSpeltOut = unspelt === '' && segments.slice(next).every((segment) => lettersOf(segment) === '');
  return isSpeltOut ? owners : undefined;
}

function lettersOf(row: PlacedRow | undefined): string {
  return (row?.passage.text ?? '').toLowerCase().replace(NOT_LETTERS, '');
}

/** The segment that a word overlaps most, and where two people speak at once, its own speaker's. */
function ownerByTime(word: PlacedRow, segments: readonly PlacedRow[]): PlacedRow | undefined {
  const around = segments.filter((segment) => overlapOf(word, segment) > 0 || holds(segment, word));
  const own = around.filter(({ passage }) => passage.speaker === word.passage.speaker);
  return maxBy(own.length > 0 ? own : around, (segment) => overlapOf(word, segment));
}

function holds(segment: Extent, word: Extent): boolean {
  return segment.from <= word.from && word.to <= segment.to;
}

function overlapOf(a: Extent, b: Extent): number {
  return Math.min(a.to, b.to) - Math.max(a.from, b.from);
}
