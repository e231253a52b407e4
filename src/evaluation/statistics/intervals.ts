import betaQuantile from '@stdlib/stats-base-dists-beta-quantile';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { once } from 'es-toolkit/function/once';
import type { Estimate } from '../evaluation.js';
import { divide, ratio, valueOr, variance, withNote } from './estimate.js';
import { RESAMPLES, type ParticipantValues, type Sample } from './resampling.js';

export const FEWEST_PARTICIPANTS = 10;
const SMALL_SAMPLE = 30;
const MOST_UNDEFINED = 100;

/** A figure, and its value in each resample. NaN where undefined. */
export interface Statistic {
  value: number;
  replicates: () => Float64Array;
  /** The participants with a value here are the ones who contribute. */
  denominator: ParticipantValues;
}

/** The bootstrap variance over m contributing participants, or why there is none. */
type Spread = { m: number; variance: number; why?: undefined } | { m: number; why: string };

/** The scale on which an interval is symmetric. */
const SCALES = {
  difference: (value: number, half: number) => value + half,
  positive: (value: number, half: number) => value * Math.exp(half / value),
  coefficient: (value: number, half: number) => Math.tanh(Math.atanh(value) + half / (1 - value ** 2)),
};

/** A share of items, with the interval of Korn and Graubard. */
export function proportion(
  sample: Sample,
  numerator: ParticipantValues,
  denominator: ParticipantValues,
  whyNone: string,
): Estimate {
  const estimate = ratio(numerator.total, denominator.total, whyNone);
  const p = estimate.value;
  if (p === null) return estimate;
  const spread = spreadOf(sample, quotient(numerator, denominator));
  if (spread.why !== undefined) return withoutInterval(estimate, spread.m, spread.why);
  return flagged({ ...estimate, ...kornGraubard(p, denominator.total, spread) }, spread.m);
}

/** The interval of a share of so many items, from its variance over m participants. */
export function kornGraubard(
  p: number,
  items: number,
  { m, variance }: { m: number; variance: number },
): { lower: number; upper: number } {
  // At 0 or 1 the data say nothing of clustering, so participants are counted.
  const effective =
    p === 0 || p === 1 ? m : Math.min(items, (p * (1 - p)) / variance) * (t975(items - 1) / t975(m - 1)) ** 2;
  return clopperPearson(p, effective);
}

/** Any other figure, with a t interval on a scale that keeps to its range. */
export function estimateOf(
  sample: Sample,
  statistic: Statistic,
  scale: keyof typeof SCALES,
  whyNone: string,
): Estimate {
  const point = statistic.value;
  const estimate = { ...valueOr(point, whyNone), denominator: statistic.denominator.total };
  if (estimate.value === null) return estimate;
  const spread = varyingSpreadOf(sample, statistic);
  if (spread.why !== undefined) return withoutInterval(estimate, spread.m, spread.why);
  if (scale === 'coefficient' && Math.abs(point) >= 1) {
    return withoutInterval(estimate, spread.m, 'the coefficient is at the end of its range');
  }
  const half = t975(spread.m - 1) * Math.sqrt(spread.variance);
  return flagged({ ...estimate, lower: SCALES[scale](point, -half), upper: SCALES[scale](point, half) }, spread.m);
}

export function quotient(numerator: ParticipantValues, denominator: ParticipantValues): Statistic {
  const replicates = (): Float64Array => {
    const bottoms = denominator.replicates();
    return numerator.replicates().map((top, resample) => divide(top, bottoms[resample]!));
  };
  return { value: divide(numerator.total, denominator.total), replicates, denominator };
}

/** Figures that are all functions of the same columns' sums, and are worked out together in each resample. */
export function statisticsOf<Name extends string>(
  columns: readonly ParticipantValues[],
  denominator: ParticipantValues,
  of: (sums: number[]) => Record<Name, number>,
): (name: Name) => Statistic {
  const values = of(columns.map(({ total }) => total));
  const resampled = once(() => {
    const replicates = columns.map((column) => column.replicates());
    return Array.from({ length: RESAMPLES }, (_, resample) => of(replicates.map((sums) => sums[resample]!)));
  });
  return (name) => ({
    value: values[name],
    replicates: () => new Float64Array(resampled().map((figures) => figures[name])),
    denominator,
  });
}

export function clopperPearson(p: number, size: number): { lower: number; upper: number } {
  const x = p * size;
  return {
    lower: p === 0 ? 0 : betaQuantile(0.025, x, size - x + 1),
    upper: p === 1 ? 1 : betaQuantile(0.975, x + 1, size - x),
  };
}

/** The spread of a figure whose interval would have no width if the resamples all agreed. */
export function varyingSpreadOf(sample: Sample, statistic: Statistic): Spread {
  const spread = spreadOf(sample, statistic);
  if (spread.why === undefined && spread.variance < 1e-20) {
    return { m: spread.m, why: 'the figure is the same in every resample' };
  }
  return spread;
}

export function spreadOf(sample: Sample, { replicates, denominator }: Statistic): Spread {
  const m = denominator.values.filter(Boolean).length;
  if (!sample.intervals) return { m, why: 'resampling was not asked for' };
  if (m < FEWEST_PARTICIPANTS) return { m, why: `fewer than ${FEWEST_PARTICIPANTS} participants` };
  const all = replicates();
  const defined = all.includes(NaN) ? all.filter(Number.isFinite) : all;
  if (RESAMPLES - defined.length > MOST_UNDEFINED) {
    return { m, why: `the figure is undefined in over ${MOST_UNDEFINED} resamples` };
  }
  return { m, variance: (m / (m - 1)) * variance(defined) };
}

function withoutInterval(estimate: Estimate, m: number, why: string): Estimate {
  return flagged(withNote(estimate, `no interval: ${why}`), m);
}

function flagged(estimate: Estimate, m: number): Estimate {
  return m < SMALL_SAMPLE ? withNote(estimate, 'small sample') : estimate;
}

function t975(degreesOfFreedom: number): number {
  return tQuantile(0.975, degreesOfFreedom);
}
