import { uniq } from 'es-toolkit/array/uniq';
import { sumBy } from 'es-toolkit/math/sumBy';
import { divide, sum, variance } from './estimate.js';

/** Counts of pairs of scores. `counts[a * points.length + b]` is for `points[a]` on one side and `points[b]` on the other. */
export interface CrossTable {
  /** Ascending. A score that nobody gave adds nothing to any sum, so it may be absent. */
  points: readonly number[];
  counts: readonly number[];
}

export const COEFFICIENTS = [
  'kappa',
  'kappaLinear',
  'kappaQuadratic',
  'ac1',
  'alphaNominal',
  'alphaOrdinal',
  'alphaInterval',
] as const;

export type Coefficients = Record<(typeof COEFFICIENTS)[number], number>;

/** Disagreement by one measure of distance: as observed, as two raters' own margins expect, and as pooled ones do. */
interface Disagreement {
  observed: number;
  own: number;
  pooled: number;
}

/**
 * Each is NaN where undefined. `categories` counts the scores that the protocol allows, observed or not. Kappa's
 * weights of 1 - distance / greatest distance need only the distance, since the greatest cancels. Alpha's coincidence
 * matrix is the table plus its transpose, and its ordinal distance is the squared difference of midranks.
 */
export function coefficientsOf({ points, counts }: CrossTable, categories = points.length): Coefficients {
  const { rows, columns, total } = margins({ points, counts });
  const pooled = rows.map((row, a) => row + columns[a]!);
  let below = 0;
  const midranks = pooled.map((ratings) => (below += ratings) - ratings / 2);
  const disagreement = (scale: readonly number[], power: number): Disagreement => {
    const found = { observed: 0, own: 0, pooled: 0 };
    for (let a = 0; a < points.length; a++) {
      for (let b = 0; b < a; b++) {
        const distance = (scale[a]! - scale[b]!) ** power;
        found.observed += distance * (counts[a * points.length + b]! + counts[b * points.length + a]!);
        found.own += distance * (rows[a]! * columns[b]! + rows[b]! * columns[a]!);
        found.pooled += distance * 2 * pooled[a]! * pooled[b]!;
      }
    }
    return found;
  };
  const kappa = ({ observed, own }: Disagreement): number => 1 - divide(total * observed, own);
  const alpha = (found: Disagreement): number => 1 - divide((2 * total - 1) * 2 * found.observed, found.pooled);
  const [nominal, quadratic] = [disagreement(points, 0), disagreement(points, 2)];
  const chance = divide(nominal.pooled, (2 * total) ** 2 * (categories - 1));
  return {
    kappa: kappa(nominal),
    kappaLinear: kappa(disagreement(points, 1)),
    kappaQuadratic: kappa(quadratic),
    ac1: 1 - nominal.observed / total / (1 - chance),
    alphaNominal: alpha(nominal),
    alphaOrdinal: alpha(disagreement(midranks, 2)),
    alphaInterval: alpha(quadratic),
  };
}

/** The table that gives Krippendorff's alpha for any number of raters. Each unit holds the ratings that it has. */
export function coincidences(units: readonly (readonly number[])[]): CrossTable {
  const points = uniq(units.flat()).sort((a, b) => a - b);
  const counts = new Array<number>(points.length ** 2).fill(0);
  for (const unit of units) {
    const places = unit.map((rating) => points.indexOf(rating));
    for (const [rater, a] of places.entries()) {
      for (const b of places.slice(rater + 1)) counts[a * points.length + b]! += 1 / (unit.length - 1);
    }
  }
  return { points, counts };
}

/** ICC(2,1): two-way random effects, absolute agreement, single rater. `ratings[target][rater]`. */
export function icc(ratings: readonly (readonly number[])[]): number {
  const [k, j] = [ratings.length, ratings[0]?.length ?? 0];
  const rows = j * variance(ratings.map((row) => sum(row) / j));
  const columns = k * variance(Array.from({ length: j }, (_, rater) => sumBy(ratings, (row) => row[rater]!) / k));
  const residual = (k * j - 1) * variance(ratings.flat()) - (k - 1) * rows - (j - 1) * columns;
  return iccOfMeanSquares({ k, j, rows, columns, error: residual / ((k - 1) * (j - 1)) });
}

export function iccOfMeanSquares(anova: Record<'k' | 'j' | 'rows' | 'columns' | 'error', number>): number {
  const { k, j, rows, columns, error } = anova;
  return divide(rows - error, rows + (j - 1) * error + (j * (columns - error)) / k);
}

function margins({ points, counts }: CrossTable): { rows: number[]; columns: number[]; total: number } {
  const [rows, columns] = [points.map(() => 0), points.map(() => 0)];
  let total = 0;
  for (let a = 0; a < points.length; a++) {
    for (let b = 0; b < points.length; b++) {
      const pairs = counts[a * points.length + b]!;
      rows[a]! += pairs;
      columns[b]! += pairs;
      total += pairs;
    }
  }
  return { rows, columns, total };
}
