import { sum } from '../statistics/estimate.js';
import type { ParticipantValues } from '../statistics/resampling.js';
import { MOST_PARTICIPANTS } from './precision.js';

/** Each participant's count, less what the pooled share would give them. */
export function residualsOf(above: ParticipantValues, below: ParticipantValues): Float64Array {
  const share = above.total / below.total;
  return above.values.map((count, participant) => count - share * (below.values[participant] ?? 0));
}

/**
 * A pilot's variance is itself uncertain, and too small a study loses more than too large a one gains. So a size grows
 * by the relative variance of that variance, (kurtosis - 1) / m. Null is a size past the most that are tried.
 */
export function withAllowance(needed: number | null, residuals: Float64Array): number | null {
  if (needed === null) return null;
  const [squares, fourths] = [sum(residuals.map((value) => value ** 2)), sum(residuals.map((value) => value ** 4))];
  const allowance = squares < 1e-12 ? 0 : fourths / squares ** 2 - 1 / residuals.length;
  const allowed = Math.ceil(needed * (1 + allowance) - 1e-9);
  return allowed > MOST_PARTICIPANTS ? null : allowed;
}
