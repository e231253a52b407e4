import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { FEWEST_PARTICIPANTS } from '../statistics/intervals.js';
import { indexStream, RESAMPLES } from '../statistics/resampling.js';
import { MOST_PARTICIPANTS } from './precision.js';

/** For each of a pilot's participants: the residual of their difference, and how many items it is over. */
interface Pilot {
  residuals: Float64Array;
  items: Float64Array;
}

/** With so many degrees of freedom, t is the normal distribution. */
const NORMAL = 1e9;

/**
 * The power of the sign-flip test at each size, by its index: the share of resamples of the pilot that pass it. The
 * resamples grow a participant at a time, and the test is taken in its normal form, with a correction for continuity.
 */
export function powerBySize(pilot: Pilot, delta: number, alpha: number): Float64Array {
  const population = populationOf(pilot, delta);
  const critical = tQuantile(1 - alpha / 2, NORMAL);
  const passed = new Float64Array(MOST_PARTICIPANTS + 1);
  const next = indexStream(population.length);
  for (let resample = 0; resample < RESAMPLES; resample++) {
    let [total, squares] = [0, 0];
    for (let size = 1; size <= MOST_PARTICIPANTS; size++) {
      const difference = population[next()] ?? 0;
      total += difference;
      squares += difference * difference;
      if (total * Math.sign(delta) - 1 > critical * Math.sqrt(squares)) passed[size] = (passed[size] ?? 0) + 1;
    }
  }
  return passed.map((count) => count / RESAMPLES);
}

/** The fewest participants from which on the power stays that high. Null where it takes more than the most. */
export function participantsForPower(power: Float64Array, wanted: number): number | null {
  const enough = power.findLastIndex((reached) => reached < wanted) + 1;
  return enough > MOST_PARTICIPANTS ? null : Math.max(FEWEST_PARTICIPANTS, enough);
}

/** The pilot's differences, moved to a true difference of `delta`, and spread by what a sample lacks of the variance. */
function populationOf({ residuals, items }: Pilot, delta: number): Float64Array {
  const spread = Math.sqrt(residuals.length / (residuals.length - 1));
  return residuals.map((residual, participant) => delta * (items[participant] ?? 0) + spread * residual);
}
