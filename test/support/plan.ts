import { openStudy } from '../../src/plan/open-study.js';
import { planStudy } from '../../src/plan/whole-plan.js';

/** The plan that `evaluate` would work from. */
export async function planOf(options) {
  return planStudy(await openStudy(options), options, 'all-recordings');
}
