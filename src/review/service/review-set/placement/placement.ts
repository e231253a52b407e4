import { partition } from 'es-toolkit/array/partition';
import { uniq } from 'es-toolkit/array/uniq';
import { round } from 'es-toolkit/math/round';
import type { Form, Item } from '../../../../protocol/form.js';
import { findQuotation } from '../../../../views/quotation.js';
import type { Place, Stretch } from '../../recording-review.js';
import type { ExpectedPhrase } from './affinity.js';
import { alignItems } from './alignment.js';
import { type AlignedTranscript, placeIn, stretchOf } from './sightings.js';
import { isTimed, keyReader, type KeysOf, spokenWordsOf } from './speech.js';

/** What a phrase counts for beside the protocol's own words. */
const TRUST = { rejected: 0.5, quoted: 0.2, untimed: 0.5 };

/** Its times are seconds of the cut, and may lie outside it. */
export type PlacedTranscript = Pick<AlignedTranscript, 'view' | 'human'>;

/**
 * Finds each item's turn: its question, cues, answer and corrections. Items are counted from 0. It reads the protocol
 * and the transcripts, and nothing of the scores but the `quotations` that it is given for each item.
 */
export class Placer {
  private readonly aligned: AlignedTranscript[];
  private readonly places: Place[];

  constructor(form: Form, transcripts: PlacedTranscript[], quotations: string[][] = []) {
    const ordered = form.shape === 'items' ? form.items : [];
    const keysOf = keyReader(form.baseline.digits);
    this.aligned = alignAll(ordered, transcripts, quotations, keysOf);
    const [timed, untimed] = partition(
      this.aligned.filter(({ words }) => words.length > 0),
      ({ view }) => isTimed(view),
    );
    this.places = ordered.map(({ target, stimulus }, item) => {
      const keys = { target: keysOf(target), stimulus: stimulus === undefined ? undefined : keysOf(stimulus) };
      return placeIn(timed, item, keys) ?? shareOf(untimed, item, ordered.length);
    });
  }

  /** A list's words come in any order, so each of them gets the whole recording. */
  place(item: number): Place {
    return this.places[item] ?? { by: 'whole', start: 0, end: null };
  }

  /** The item with the one before and the one after. */
  around(item: number): Stretch | undefined {
    const near = this.places.slice(Math.max(0, item - 1), item + 2);
    if (near.length === 0 || near.some(({ share }) => share)) return undefined;
    return stretchOf(Math.min(...near.map(({ start }) => start)), Math.max(...near.map(({ end }) => end ?? Infinity)));
  }

  /** The passages of one transcript that hold a quotation: those in the item's turn, or else the first. */
  quoted(item: number, transcript: number, quotation: string): number[] {
    const aligned = this.aligned[transcript];
    if (!aligned) return [];
    const { view, words, turns } = aligned;
    const [from = 0, to = -1] = [turns[item]?.first, turns[item]?.last].map((word) => words[word ?? -1]?.passage);
    const inTurn = findQuotation({ text: '', passages: view.passages.slice(from, to + 1) }, quotation);
    return inTurn?.map((position) => position + from) ?? findQuotation(view, quotation) ?? [];
  }
}

/** A person's transcript that has no times cannot place an item, but it tells the others which words to look for. */
function alignAll(
  items: Item[],
  transcripts: PlacedTranscript[],
  quotations: string[][],
  keysOf: KeysOf,
): AlignedTranscript[] {
  const phrasesOf = (texts: string[], trust: number): ExpectedPhrase[] =>
    uniq(texts).map((text) => ({ keys: keysOf(text), trust }));
  const expected = items.map(({ target, accept, reject, stimulus = target }, item) => [
    ...phrasesOf([target, stimulus, ...accept], 1),
    ...phrasesOf(reject, TRUST.rejected),
    ...phrasesOf(quotations[item] ?? [], TRUST.quoted),
  ]);
  const align = (transcript: PlacedTranscript, phrases: ExpectedPhrase[][]): AlignedTranscript => {
    const words = items.length > 0 ? spokenWordsOf(transcript.view, keysOf) : [];
    return { ...transcript, words, turns: alignItems(words, phrases) };
  };
  const typed = transcripts.map((it) => (it.human && !isTimed(it.view) ? align(it, expected) : undefined));
  const informed = expected.map((own, item) => [...own, ...typed.flatMap((it) => (it ? saidIn(it, item) : []))]);
  return transcripts.map((transcript, position) => typed[position] ?? align(transcript, informed));
}

function saidIn({ words, turns }: AlignedTranscript, item: number): ExpectedPhrase {
  const keys = turns[item]?.answer.flatMap((position) => words[position]?.key ?? []);
  return { keys: keys ?? [], trust: TRUST.untimed };
}

/** With no times, an item lies as far through the recording as it does through the words, or else through the items. */
function shareOf(untimed: AlignedTranscript[], item: number, items: number): Place {
  const { words = [], turns = [] } = untimed.find(({ human }) => human) ?? untimed[0] ?? {};
  const turn = turns[item];
  const [from, to] = turn
    ? [turn.first / words.length, (turn.last + 1) / words.length]
    : [item / items, (item + 1) / items];
  const spare = Math.max(1 / items, 0.05);
  const share: Stretch['share'] = [round(Math.max(0, from - spare), 3), round(Math.min(1, to + spare), 3)];
  return { by: 'guess', start: 0, end: null, share };
}
