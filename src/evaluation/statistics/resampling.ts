import { once } from 'es-toolkit/function/once';
import { sum } from './estimate.js';

export const RESAMPLES = 2000;

/** One number for each participant, such as their agreeing items. Every figure is a function of a few columns' sums. */
export interface ParticipantValues {
  /** In identifier order. */
  values: Float64Array;
  total: number;
  /** Its sum in each resample, worked out when first asked for. */
  replicates: () => Float64Array;
}

type Term = readonly [weight: number, column: ParticipantValues];

/** Some participants and their resamples, which every cell and figure shares. */
export interface Sample {
  size: number;
  /** False where only the figures themselves are wanted. */
  intervals: boolean;
  zeros(): Float64Array;
  column(values: Float64Array): ParticipantValues;
  /** A weighted sum of columns. Its replicates come from theirs, at no cost for each participant. */
  combine(terms: readonly Term[]): ParticipantValues;
}

export function resamplesOf(size: number, intervals: boolean): Sample {
  const draws = once(() => countDraws(size));
  const build = (values: Float64Array, replicates: () => Float64Array): ParticipantValues => ({
    values,
    total: sum(values),
    replicates: once(replicates),
  });
  return {
    size,
    intervals,
    zeros: () => new Float64Array(size),
    column: (values) => build(values, () => resample(values, draws())),
    combine: (terms) => {
      const values = weigh(size, terms, (column) => column.values);
      return build(values, () => weigh(RESAMPLES, terms, (column) => column.replicates()));
    },
  };
}

/** Participants' indices from the mulberry32 stream with seed 1. */
export function indexStream(size: number): () => number {
  let state = 1;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * size);
  };
}

/** How often each resample draws each participant, a byte for each count and so four to a word. */
interface Draws {
  words: Int32Array[];
  /** How many participants' words can be added before a byte might overflow. */
  batch: number;
}

function countDraws(size: number): Draws {
  const counts = Array.from({ length: size }, () => new Uint8Array(RESAMPLES));
  const next = indexStream(size);
  let most = 0;
  for (let resample = 0; resample < RESAMPLES; resample++) {
    for (let draw = 0; draw < size; draw++) most = Math.max(most, ++counts[next()]![resample]!);
  }
  return { words: counts.map(({ buffer }) => new Int32Array(buffer)), batch: Math.floor(255 / most) };
}

/**
 * Most of a large study's time is spent here. Participants with one value are added as whole words and multiplied
 * once, and those at the median need no pass, since each resample has as many draws as there are participants.
 */
function resample(values: Float64Array, { words, batch }: Draws): Float64Array {
  const median = values.toSorted()[values.length >> 1]!;
  const alike = new Map<number, Int32Array[]>();
  values.forEach((value, participant) => {
    if (value === median) return;
    const rows = alike.get(value) ?? [];
    rows.push(words[participant]!);
    alike.set(value, rows);
  });
  const sums = new Float64Array(RESAMPLES).fill(median * values.length);
  const counts = new Uint8Array(RESAMPLES);
  const packed = new Int32Array(counts.buffer);
  for (const [value, rows] of alike) {
    while (rows.length > 0) {
      packed.fill(0);
      for (const row of rows.splice(-batch)) addWords(packed, row);
      addCounts(sums, counts, value - median);
    }
  }
  return sums;
}

function addWords(packed: Int32Array, row: Int32Array): void {
  for (let word = 0; word < packed.length; word++) packed[word] = (packed[word]! + row[word]!) | 0;
}

function addCounts(sums: Float64Array, counts: Uint8Array, value: number): void {
  for (let resample = 0; resample < sums.length; resample++) sums[resample]! += value * counts[resample]!;
}

function weigh(
  length: number,
  terms: readonly Term[],
  read: (column: ParticipantValues) => Float64Array,
): Float64Array {
  const sums = new Float64Array(length);
  for (const [weight, column] of terms) {
    const values = read(column);
    for (let index = 0; index < length; index++) sums[index]! += weight * values[index]!;
  }
  return sums;
}
