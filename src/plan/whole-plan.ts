import { timingOf } from '../metadata/declarations.js';
import { Inventory } from '../metadata/inventory.js';
import type { Filters } from '../study/filters.js';
import { planFreezing } from './freeze-plan.js';
import type { OpenStudy } from './open-study.js';
import type { Plan, ScorePlan } from './plan.js';
import { planScoring, refreshCalls } from './score-plan.js';
import { findSuperseded, type HistoryScope } from './superseded.js';

/** All the work that a study asks for, and how far it has got. It calls no model and opens no reference. */
export function planStudy(
  opened: OpenStudy,
  options: Filters,
  scope: HistoryScope = 'planned-recordings',
  inventory = new Inventory(opened.store.files),
): Plan {
  const plan = planScoring(opened, planFreezing(opened, opened.lock.withoutTestSet(options), inventory), inventory);
  return { ...plan, superseded: findSuperseded(opened, plan, inventory, scope) };
}

/** The plan for a report, from one that calls have been made on since. Only a withdrawal changes what it asks for. */
export function planAfterScoring(opened: OpenStudy, scored: ScorePlan): Plan {
  const inventory = new Inventory(opened.store.files);
  const someoneWithdrew = inventory.withdrawn.size > scored.leftOut.withdrawnParticipants;
  if (someoneWithdrew) return planStudy(opened, scored.filters, 'all-recordings', inventory);
  return {
    ...refreshCalls(scored, inventory),
    validInputTiming: timingOf(opened.store.files, scored.validInput),
    lock: opened.lock.standing(),
    superseded: findSuperseded(opened, scored, inventory, 'all-recordings'),
  };
}
