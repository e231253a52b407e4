import { FEWEST_PARTICIPANTS, kornGraubard, quotient, spreadOf } from '../statistics/intervals.js';
import type { ParticipantValues, Sample } from '../statistics/resampling.js';

/** No size is sought beyond this. */
export const MOST_PARTICIPANTS = 5000;

/** Half the width of a share's 95% interval, in a study of so many participants. */
export type HalfWidthAt = (participants: number) => number;

/**
 * A share's variance over resamples of n participants is its variance over resamples of the pilot's m, times m / n. So
 * one bootstrap serves every size. Undefined where the pilot itself gives the share no interval.
 */
export function halfWidthsOf(
  sample: Sample,
  above: ParticipantValues,
  below: ParticipantValues,
): HalfWidthAt | undefined {
  const share = quotient(above, below);
  const pilot = spreadOf(sample, share);
  if (pilot.why !== undefined) return undefined;
  return (m) => {
    const growth = m / pilot.m;
    const { lower, upper } = kornGraubard(share.value, below.total * growth, { m, variance: pilot.variance / growth });
    return (upper - lower) / 2;
  };
}

/** The fewest participants whose expected interval is that narrow. Null where it takes more than the most. */
export function participantsForPrecision(halfWidthAt: HalfWidthAt, wanted: number): number | null {
  if (halfWidthAt(MOST_PARTICIPANTS) > wanted) return null;
  let [tooFew, enough] = [FEWEST_PARTICIPANTS - 1, MOST_PARTICIPANTS];
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (halfWidthAt(middle) <= wanted) enough = middle;
    else tooFew = middle;
  }
  return enough;
}
