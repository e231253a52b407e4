import { cutUnavailable } from '../unreadable.js';
import type { Passage, ViewCut } from '../view.js';

/** A segment's speech, and whichever times the file gives it. */
type Timed = Pick<Passage, 'text' | 'start' | 'end'>;

/** The seconds in which a segment lies. */
export interface Extent {
  from: number;
  to: number;
  /** The segment has no time of its own. */
  inferred: boolean;
}

/** The segments that touch a cut, in their order. With no cut, all of them. */
export function segmentsInCut<Segment>(
  segments: readonly Segment[],
  cut: ViewCut | undefined,
  timed: (segment: Segment) => Timed,
): readonly Segment[] {
  if (!cut) return segments;
  requireTimes(cut);
  const touching = extentsOf(segments.map(timed)).map((extent) => touches(extent, cut));
  return segments.filter((_, position) => touching[position]);
}

export function requireTimes({ start, end }: ViewCut): void {
  if (start !== undefined || end !== undefined) return;
  throw cutUnavailable('only CHAT has sections', 'Give the row a start and an end.');
}

/**
 * To meet an edge is not to touch. A segment of no length belongs to the cut that starts there, unless its time is
 * only inferred: then it could belong to either side, and both show it.
 */
export function touches({ from, to, inferred }: Extent, { start = -Infinity, end = Infinity }: ViewCut): boolean {
  const [first, last, opens, closes] = [rounded(from), rounded(to), rounded(start), rounded(end)];
  if (first < last) return first < closes && last > opens;
  return first >= opens && (inferred ? first <= closes : first < closes);
}

/**
 * A segment with no start follows the last time before it, and one with no end lasts until the next later time.
 * Times that run backwards cover what lies between them. Throws where there is speech and no time at all.
 */
export function extentsOf(segments: readonly Timed[]): Extent[] {
  const hasTimes = segments.some(({ start, end }) => typeof (start ?? end) === 'number');
  if (!hasTimes && segments.some(({ text }) => text.trim() !== '')) {
    throw cutUnavailable('it has speech with no times', 'Export it with times, or import one file for each task.');
  }
  const ends = endsOf(segments);
  let before = 0;
  return segments.map(({ start, end }, position) => {
    const [from, to] = [start ?? Math.min(before, end ?? Infinity), ends[position] ?? Infinity];
    before = end ?? start ?? before;
    return { from: Math.min(from, to), to: Math.max(from, to), inferred: typeof (start ?? end) !== 'number' };
  });
}

function endsOf(segments: readonly Timed[]): (number | undefined)[] {
  /** The times still to come, the nearest last. */
  const ahead: number[] = [];
  const ends = segments.toReversed().map(({ start, end }) => {
    const own = start ?? end;
    if (typeof own !== 'number') return ahead.at(-1);
    while ((ahead.at(-1) ?? Infinity) <= own) ahead.pop();
    const next = ahead.at(-1);
    ahead.push(own);
    return end ?? next;
  });
  return ends.reverse();
}

/** To the microsecond, since `1:01.1` and 61.1 may be parsed to different doubles. */
function rounded(seconds: number): number {
  return Math.round(seconds * 1e6);
}
