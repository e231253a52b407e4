import { sum } from './estimate.js';

export const SIGNIFICANT = 0.05;

/** The exact test takes time in proportion to the sizes that it is given. */
const MOST_STEPS = 50;

/** The exact two-sided sign-flip test of participants' whole-number differences. */
export function signFlip(differences: ArrayLike<number>): number {
  const sizes = Float64Array.from(differences, Math.abs).filter(Boolean).sort();
  // A sum is at least as extreme, on one side, when the flipped sizes add up to no more than this.
  const limit = (sum(sizes) - Math.abs(sum(Array.from(differences)))) / 2;
  const mass = new Float64Array(limit + 1);
  mass[0] = 1;
  let highest = 0;
  for (const size of sizes) {
    highest = Math.min(limit, highest + size);
    split(mass, highest | 0, size | 0);
  }
  return Math.min(1, 2 * sum(mass));
}

/** The same test of any amounts. Their sizes are rounded to fiftieths of the greatest where they must be, which keeps it exact. */
export function signFlipOfAmounts(amounts: Float64Array): number {
  const greatest = amounts.reduce((most, amount) => Math.max(most, Math.abs(amount)), 0);
  const isWhole = greatest <= MOST_STEPS && amounts.every(Number.isInteger);
  const step = isWhole ? 1 : greatest / MOST_STEPS;
  return signFlip(amounts.map((amount) => Math.sign(amount) * Math.round(Math.abs(amount) / step)));
}

/** Holm's adjustment of one family, in the order given. A test with no p counts as 1, and stays null. */
export function holm(ps: readonly (number | null)[]): (number | null)[] {
  const adjusted = [...ps];
  const ascending = ps.map((p, place) => ({ p: p ?? 1, place })).sort((a, b) => a.p - b.p);
  let greatest = 0;
  for (const [rank, { p, place }] of ascending.entries()) {
    greatest = Math.max(greatest, Math.min(1, (ps.length - rank) * p));
    if (ps[place] !== null) adjusted[place] = greatest;
  }
  return adjusted;
}

/** Half of each mass stays, and half moves up by `size`. */
function split(mass: Float64Array, highest: number, size: number): void {
  let at = highest;
  for (; at >= size; at--) mass[at] = (mass[at]! + mass[at - size]!) / 2;
  for (; at >= 0; at--) mass[at]! /= 2;
}
