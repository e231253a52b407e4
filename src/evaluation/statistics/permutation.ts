import { divide } from './estimate.js';
import { indexStream } from './resampling.js';

/** A participant's numerator and denominator within one level. */
export interface Share {
  numerator: number;
  denominator: number;
}

/** Where each participant's share lies in a list of shares. One whose visits are in both levels has two. */
export interface Membership {
  firstOnly: number[];
  secondOnly: number[];
  both: [first: number, second: number][];
}

/** The shares that make up one of the two levels: as observed, and in each permutation. */
export interface Permutations {
  observed: Int32Array;
  drawn: Int32Array[];
}

/** Over the participants with a denominator: their number, and the sums of x, d, x², xd and d². */
type Sums = Record<'m' | 'x' | 'd' | 'xx' | 'xd' | 'dd', number>;

const NO_SHARE: Share = { numerator: 0, denominator: 0 };

/** Deals whole participants to the levels afresh. One who is in both keeps both shares, which may change places. */
export function permute({ firstOnly, secondOnly, both }: Membership, count: number): Permutations {
  const next = indexStream(2 ** 32);
  // The test is the same from either side, and the smaller one is quicker to add up.
  const isFirst = firstOnly.length <= secondOnly.length;
  const own = isFirst ? firstOnly : secondOnly;
  const sideOf = ([first, second]: [number, number], takesFirst: boolean): number => (takesFirst ? first : second);
  const deck = [...firstOnly, ...secondOnly];
  const deal = (place: number): number => {
    const other = place + (next() % (deck.length - place));
    const [dealt = 0, displaced = 0] = [deck[other], deck[place]];
    deck[other] = displaced;
    return (deck[place] = dealt);
  };
  const draw = (): Int32Array =>
    Int32Array.from([...own.map((_, place) => deal(place)), ...both.map((pair) => sideOf(pair, next() % 2 === 0))]);
  const observed = Int32Array.from([...own, ...both.map((pair) => sideOf(pair, isFirst))]);
  return { observed, drawn: Array.from({ length: count }, draw) };
}

/**
 * The two-sided p of the difference between two levels' ratios. The difference is divided by its standard error, since
 * a small level whose errors vary more, as a severe group's do, would otherwise seem to differ too often.
 */
export function permutationTest(shares: readonly Share[], { observed, drawn }: Permutations): number {
  const all = sumsOf(shares, Int32Array.from(shares.keys()));
  const distanceOf = (side: Int32Array): number => distanceBetween(sumsOf(shares, side), all);
  const least = distanceOf(observed) * (1 - 1e-9);
  const distances = drawn.map(distanceOf).filter((distance) => !Number.isNaN(distance));
  return (1 + distances.filter((distance) => distance >= least).length) / (1 + distances.length);
}

function sumsOf(shares: readonly Share[], places: Int32Array): Sums {
  let [m, x, d, xx, xd, dd] = [0, 0, 0, 0, 0, 0];
  for (const place of places) {
    const { numerator, denominator } = shares[place] ?? NO_SHARE;
    if (denominator > 0) m++;
    x += numerator;
    d += denominator;
    xx += numerator * numerator;
    xd += numerator * denominator;
    dd += denominator * denominator;
  }
  return { m, x, d, xx, xd, dd };
}

/** NaN where a side has nothing in its denominator. */
function distanceBetween(side: Sums, all: Sums): number {
  const { m, x, d, xx, xd, dd } = side;
  const rest = { m: all.m - m, x: all.x - x, d: all.d - d, xx: all.xx - xx, xd: all.xd - xd, dd: all.dd - dd };
  const gap = Math.abs(divide(x, d) - divide(rest.x, rest.d));
  // The floor keeps a gap between two levels that do not vary finite, and rounding from making one.
  return gap < 1e-12 ? 0 : gap / Math.sqrt(Math.max(1e-12, varianceOfRatio(side) + varianceOfRatio(rest)));
}

function varianceOfRatio({ m, x, d, xx, xd, dd }: Sums): number {
  const ratio = x / d;
  const squaredResiduals = xx - 2 * ratio * xd + ratio ** 2 * dd;
  return (squaredResiduals / d ** 2) * (m / Math.max(1, m - 1));
}
