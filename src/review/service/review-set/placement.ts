import { uniq } from 'es-toolkit/array/uniq';
import { memoize } from 'es-toolkit/function/memoize';
import { round } from 'es-toolkit/math/round';
import { findQuotation } from '../../../views/quotation.js';
import type { View } from '../../../views/view.js';
import type { Place, Stretch } from '../recording-review.js';

const LEAD_SECONDS = 1;
/** Hits this close are one answer: said twice, or timed differently by two recognisers. */
const NEAR_SECONDS = 8;
const MOST_OCCURRENCES = 30;
/** What a quotation counts for in a transcript that its scorer did not read. */
const BORROWED = 0.3;

/** What a scorer quoted for one item, and the position of the transcript that it read. */
export interface Quotation {
  text: string;
  transcript?: number;
}

/** The positions of the passages that hold a quotation, in order. */
interface Occurrence {
  passages: number[];
  first: number;
  last: number;
}

/** Where an item's quotation lies in one transcript. */
interface Hit extends Occurrence {
  item: number;
  weight: number;
  /** It is in a person's transcript, whose times can be trusted. */
  human: boolean;
  times?: Times;
}

/** The times of a hit's passages, and of its own words within them, as far as their letters tell. */
type Times = Record<'start' | 'end' | 'from' | 'to', number>;
type TimedHit = Required<Hit>;

/** Finds each item in a recording from what the scorers quoted. Items are counted from 0. */
export class Placer {
  private readonly hits: Hit[][];
  private readonly aligned: Map<number, Hit>[];

  /** `ordered`: the items are given one after another, which tells the "I don't know" of one from another's. */
  constructor(
    transcripts: { view: View; human: boolean }[],
    private readonly quotations: Quotation[][],
    private readonly ordered: boolean,
  ) {
    this.hits = transcripts.map(({ view, human }, position) => findHits(view, human, position, quotations));
    this.aligned = this.hits.map((hits) => this.align(hits));
  }

  /** For each transcript, the passages that hold the item's quotation. */
  quoted(item: number): number[][] {
    return this.located(item).map((hits) => hits.get(item)?.passages ?? []);
  }

  place(item: number): Place {
    const times = timesOf(this.located(item), item);
    if (!times) return this.guess(item, this.aligned);
    const start = Math.max(0, times.start - LEAD_SECONDS);
    return { by: 'quotation', start: round(start, 2), end: round(times.end + LEAD_SECONDS, 2) };
  }

  around(item: number): Stretch | undefined {
    const { by, ...stretch } = this.guess(item, this.aligned);
    if (!timesOf(this.located(item), item) || by === 'whole') return undefined;
    const times = timesOf(this.aligned, item);
    // An answer that came out of turn: this is where the item itself was given.
    if (!times) return stretch;
    const end = stretch.end === null ? null : Math.max(stretch.end, times.end);
    return { start: Math.min(stretch.start, times.start), end };
  }

  /** A place from the other items alone, so that every item of a blind review is placed in the same way. */
  placeBlindly(item: number): Place {
    const others = this.hits.map((hits) => this.align(hits.filter((hit) => hit.item !== item)));
    return this.guess(item, others);
  }

  /** A participant may come back to an item later. Such a quotation is placed where it occurs just once. */
  private located(item: number): Map<number, Hit>[] {
    if (this.aligned.some((hits) => hits.has(item))) return this.aligned;
    const own = this.hits.map((hits) => hits.filter((hit) => hit.item === item));
    return own.map((hits) => new Map(hits.length === 1 ? hits.map((hit) => [item, hit]) : []));
  }

  private guess(item: number, aligned: Map<number, Hit>[]): Place {
    if (!this.ordered) return { by: 'whole', start: 0, end: null };
    let [before, after] = [item - 1, item + 1];
    while (before >= 0 && !timesOf(aligned, before)) before--;
    while (after < this.quotations.length && !timesOf(aligned, after)) after++;
    const [previous, next] = [timesOf(aligned, before), timesOf(aligned, after)];
    const isNarrow = previous && next && next.from - previous.to < 2;
    const start = (isNarrow ? Math.min(previous.start, next.start) : previous?.to) ?? 0;
    const end = isNarrow ? Math.max(previous.end, next.end) : next?.from;
    const [unplaced, rank] = [after - before - 1, item - before - 1];
    return {
      by: 'guess',
      start: round(Math.max(0, start - LEAD_SECONDS / 2), 2),
      end: end === undefined ? null : round(end + LEAD_SECONDS / 2, 2),
      share: unplaced > 2 ? [Math.max(0, (rank - 1) / unplaced), Math.min(1, (rank + 2) / unplaced)] : undefined,
    };
  }

  /** One hit for each item: the heaviest chain that runs forward through both the items and the transcript. */
  private align(hits: Hit[]): Map<number, Hit> {
    const chosen = new Map<number, Hit>();
    if (!this.ordered) {
      for (const hit of hits) if (hit.weight > (chosen.get(hit.item)?.weight ?? 0)) chosen.set(hit.item, hit);
      return chosen;
    }
    interface Link {
      hit: Hit;
      weight: number;
      from?: Link;
    }
    const links: Link[] = [];
    let best: Link | undefined;
    for (const hit of hits) {
      const link: Link = { hit, weight: hit.weight };
      for (const from of links) {
        const gap = hit.first - from.hit.last;
        // Two items may share a passage, but a passage of its own is likelier.
        const weight = from.weight + hit.weight * (gap === 0 ? 0.5 : 1);
        if (from.hit.item < hit.item && gap >= 0 && weight > link.weight) Object.assign(link, { weight, from });
      }
      links.push(link);
      if (link.weight > (best?.weight ?? 0)) best = link;
    }
    // The examiner and the participant may say the same words, so an item takes in its other hits between its neighbours.
    for (let link = best, next = Infinity; link; link = link.from) {
      const { hit, from } = link;
      const previous = from?.hit.last ?? -1;
      const isBetween = ({ first, last }: Hit): boolean => first > previous && last < next;
      const own = hits.filter((it) => it === hit || (it.item === hit.item && isBetween(it) && areNear(it, hit)));
      const passages = uniq(own.flatMap((it) => it.passages)).sort((a, b) => a - b);
      const occurrence = occurrenceOf(passages);
      chosen.set(hit.item, { ...hit, ...occurrence, times: hit.times && spanning(own.filter(isTimed)) });
      next = occurrence.first;
    }
    return chosen;
  }
}

/** A person's times where there are any. Otherwise the best-attested recogniser's, widened to others that lie near. */
function timesOf(aligned: Map<number, Hit>[], item: number): Times | undefined {
  const length = ({ times }: TimedHit): number => times.end - times.start;
  const timed = aligned.flatMap((hits) => hits.get(item) ?? []).filter(isTimed);
  const [best] = timed.sort(
    (a, b) => Number(b.human) - Number(a.human) || b.weight - a.weight || length(a) - length(b),
  );
  if (!best || best.human) return best?.times;
  const near = timed.filter((hit) => hit === best || (areNear(hit, best) && length(hit) <= NEAR_SECONDS));
  return { ...spanning(near), from: best.times.from, to: best.times.to };
}

function isTimed(hit: Hit): hit is TimedHit {
  return hit.times !== undefined;
}

function areNear({ times: a }: Hit, { times: b }: Hit): boolean {
  return a !== undefined && b !== undefined && Math.max(a.start - b.end, b.start - a.end) <= NEAR_SECONDS;
}

function spanning(hits: TimedHit[]): Times {
  const all = (key: keyof Times): number[] => hits.map(({ times }) => times[key]);
  return {
    start: Math.min(...all('start')),
    end: Math.max(...all('end')),
    from: Math.min(...all('from')),
    to: Math.max(...all('to')),
  };
}

function findHits(view: View, human: boolean, transcript: number, quotations: Quotation[][]): Hit[] {
  const occurrences = occurrenceFinder(view);
  return quotations.flatMap((quoted, item) => {
    const hits = new Map<number, Hit>();
    for (const quotation of quoted) {
      for (const found of occurrences(quotation.text)) {
        const hit = hits.get(found.first) ?? {
          ...found,
          item,
          weight: 0,
          human,
          times: timesAt(view, found, quotation.text),
        };
        hit.weight += (quotation.transcript === transcript ? 1 : BORROWED) / quoted.length;
        hits.set(found.first, hit);
      }
    }
    return [...hits.values()].sort((a, b) => a.first - b.first);
  });
}

/** Gives each occurrence of a quotation. Scorers mostly quote the same words, so each is looked for once. */
export function occurrenceFinder(view: View): (quotation: string) => Occurrence[] {
  const viewFrom = memoize((from: number): View => ({ text: '', passages: view.passages.slice(from) }));
  return memoize((quotation: string) => {
    const found: Occurrence[] = [];
    for (let from = 0; from < view.passages.length && found.length < MOST_OCCURRENCES;) {
      const passages = findQuotation(viewFrom(from), quotation)?.map((position) => position + from);
      if (!passages?.length) break;
      const occurrence = occurrenceOf(passages);
      found.push(occurrence);
      from = occurrence.first + 1;
    }
    return found;
  });
}

function occurrenceOf(passages: number[]): Occurrence {
  return { passages, first: Math.min(...passages), last: Math.max(...passages) };
}

function timesAt(view: View, { passages, first, last }: Occurrence, quotation: string): Times | undefined {
  const start = view.passages[first]?.start;
  if (typeof start !== 'number') return undefined;
  const end = Math.max(start, view.passages[last]?.end ?? view.passages[last + 1]?.start ?? start + 5);
  const text = passages.map((position) => view.passages[position]?.text.toLowerCase()).join(' ');
  const offset = text.indexOf(quotation.toLowerCase());
  if (offset < 0) return { start, end, from: start, to: end };
  const timeAt = (letters: number): number => start + ((end - start) * letters) / text.length;
  return { start, end, from: timeAt(offset), to: timeAt(offset + quotation.length) };
}
