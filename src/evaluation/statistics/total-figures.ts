import { sumBy } from 'es-toolkit/math/sumBy';
import { mapValues } from 'es-toolkit/object/mapValues';
import type { ScoreRange } from '../../protocol/scores.js';
import type { Estimate } from '../evaluation.js';
import { exactly } from '../outcomes/outcomes.js';
import { iccOfMeanSquares } from './coefficients.js';
import { allNotAvailable, bounds, countEstimate, divide, valueOr, withNote, type Estimates } from './estimate.js';
import { estimateOf, quotient, statisticsOf } from './intervals.js';
import type { ParticipantValues, Sample } from './resampling.js';

/** One recording's score on both sides. */
export interface TotalPair {
  participant: number;
  scorer: ScoreRange | null;
  reference: ScoreRange | null;
}

/** Of the complete pairs, with divisor k. */
interface Moments {
  k: number;
  bias: number;
  scorer: number;
  reference: number;
  covariance: number;
}

const NONE_COMPLETE = 'no total is complete on both sides';
const TOO_FEW = 'fewer than 2 totals are complete on both sides';

/** Bounds over every recording, and point figures over those that are complete on both sides. */
export function totalFigures(sample: Sample, pairs: readonly TotalPair[]): Estimates {
  const complete = pairs.flatMap(({ participant, scorer, reference }) => {
    const [x, y] = [exactly(scorer), exactly(reference)];
    return x === null || y === null ? [] : [{ participant, x, y }];
  });
  const subset = `${complete.length} of ${pairs.length}`;
  const ofComplete = mapValues(pointFigures(sample, complete), (estimate) =>
    withNote({ ...estimate, denominator: complete.length }, subset),
  );
  return { completePairs: countEstimate(complete.length, pairs.length), ...boundFigures(pairs), ...ofComplete };
}

function boundFigures(pairs: readonly TotalPair[]): Estimates {
  const names = ['biasBounds', 'maeBounds'];
  if (pairs.length === 0) return allNotAvailable(names, 'no recording is planned');
  const gaps = pairs.flatMap(({ scorer, reference }) =>
    scorer && reference ? { least: scorer.lower - reference.upper, greatest: scorer.upper - reference.lower } : [],
  );
  if (gaps.length < pairs.length) return allNotAvailable(names, 'the score has no value in some recordings');
  const mean = (of: (gap: { least: number; greatest: number }) => number): number => sumBy(gaps, of) / gaps.length;
  const [leastBias, greatestBias] = [mean(({ least }) => least), mean(({ greatest }) => greatest)];
  const leastError = mean(({ least, greatest }) => Math.max(0, least, -greatest));
  const greatestError = mean(({ least, greatest }) => Math.max(greatest, -least));
  return { biasBounds: bounds(leastBias, greatestBias), maeBounds: bounds(leastError, greatestError) };
}

function pointFigures(sample: Sample, complete: { participant: number; x: number; y: number }[]): Estimates {
  const column = (of: (x: number, y: number) => number): ParticipantValues => {
    const values = sample.zeros();
    for (const { participant, x, y } of complete) values[participant]! += of(x, y);
    return sample.column(values);
  };
  const [k, d] = [column(() => 1), column((x, y) => x - y)];
  const absoluteErrors = column((x, y) => Math.abs(x - y));
  // Measured from the first pair, so that a side that never varies has a variance of exactly 0.
  const [origin = { x: 0, y: 0 }] = complete;
  const [dx, dy] = [(x: number) => x - origin.x, (y: number) => y - origin.y];
  const columns = [
    k,
    d,
    column((x) => dx(x)),
    column((_, y) => dy(y)),
    column((x) => dx(x) ** 2),
    column((_, y) => dy(y) ** 2),
    column((x, y) => dx(x) * dy(y)),
  ];
  const statistic = statisticsOf(columns, k, (sums) => {
    const moments = momentsOf(sums);
    return { icc: iccOf(moments), ccc: cccOf(moments), pearson: pearsonOf(moments) };
  });
  const coefficient = (name: 'icc' | 'ccc' | 'pearson', why: string): Estimate => {
    const estimate = estimateOf(sample, statistic(name), 'coefficient', k.total < 2 ? TOO_FEW : why);
    return estimate.lower === null ? estimate : withNote(estimate, 'approximate interval');
  };
  const moments = momentsOf(columns.map(({ total }) => total));
  const sd = Math.sqrt(Math.max(0, differenceVariance(moments)));
  const meanOf = (of: (x: number, y: number) => number): Estimate => valueOr(column(of).total / k.total, NONE_COMPLETE);
  return {
    meanScorer: meanOf((x) => x),
    meanReference: meanOf((_, y) => y),
    bias: estimateOf(sample, quotient(d, k), 'difference', NONE_COMPLETE),
    mae: estimateOf(sample, quotient(absoluteErrors, k), 'positive', NONE_COMPLETE),
    sd: valueOr(sd, TOO_FEW),
    limitsOfAgreement: k.total < 2 ? valueOr(NaN, TOO_FEW) : bounds(moments.bias - 1.96 * sd, moments.bias + 1.96 * sd),
    icc: coefficient('icc', 'the totals do not vary'),
    ccc: coefficient('ccc', 'the totals do not vary'),
    pearson: coefficient('pearson', 'the totals of one side do not vary'),
  };
}

function momentsOf(sums: readonly number[]): Moments {
  const [count, d, x, y, xx, yy, xy] = sums as [number, number, number, number, number, number, number];
  const k = count < 2 ? NaN : count;
  return {
    k,
    bias: d / k,
    scorer: (k * xx - x * x) / k ** 2,
    reference: (k * yy - y * y) / k ** 2,
    covariance: (k * xy - x * y) / k ** 2,
  };
}

/** With divisor k - 1. */
function differenceVariance({ k, scorer, reference, covariance }: Moments): number {
  return ((scorer + reference - 2 * covariance) * k) / (k - 1);
}

function iccOf(moments: Moments): number {
  const { k, bias, covariance } = moments;
  const error = differenceVariance(moments) / 2;
  const rows = error + (2 * covariance * k) / (k - 1);
  return iccOfMeanSquares({ k, j: 2, rows, columns: (k * bias ** 2) / 2, error });
}

function cccOf({ bias, scorer, reference, covariance }: Moments): number {
  return divide(2 * covariance, scorer + reference + bias ** 2);
}

function pearsonOf({ scorer, reference, covariance }: Moments): number {
  return Math.sign(covariance) * Math.sqrt(Math.min(1, divide(covariance, scorer) * divide(covariance, reference)));
}
