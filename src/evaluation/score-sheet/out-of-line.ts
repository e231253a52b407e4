import type { Estimate } from '../evaluation.js';
import { clopperPearson } from '../statistics/intervals.js';

/**
 * Which way a share differs from the validation's, where the 95% interval of the difference leaves out zero. That
 * interval is put together from the two shares' own, as Newcombe does.
 */
export function outOfLine(now: Estimate, validated: Estimate): 'higher' | 'lower' | undefined {
  const [own, earlier] = [withMargins(now), withMargins(validated)];
  if (!own || !earlier) return undefined;
  const difference = own.value - earlier.value;
  if (difference > Math.hypot(own.below, earlier.above)) return 'higher';
  return -difference > Math.hypot(own.above, earlier.below) ? 'lower' : undefined;
}

/** With too few participants for an interval, items are taken as independent: a needless warning does less harm than none. */
export function withMargins(share: Estimate): { value: number; below: number; above: number } | undefined {
  const { value, denominator } = share;
  if (value === null || !denominator) return undefined;
  const byItems = clopperPearson(value, denominator);
  return { value, below: value - (share.lower ?? byItems.lower), above: (share.upper ?? byItems.upper) - value };
}
