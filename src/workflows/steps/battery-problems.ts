import type { Problem } from '../../errors.js';
import { listSome } from '../../formats/nearest.js';
import type { FreezePlan } from '../../plan/plan.js';
import type { Study } from '../../study/study.js';
import { sessionName } from '../../wording/figures.js';

/** The visits whose battery can be no more than a range, so that a blank is filled in before the run. */
export function batteryProblems(study: Study, { batteries = [] }: FreezePlan): Problem[] {
  return batteries.flatMap(({ name, gaps }) =>
    gaps
      .filter(({ visits }) => visits.length > 0)
      .map(({ message, cure, visits }): Problem => ({
        severity: 'warning',
        code: 'battery-unresolved',
        ...study.locate('batteries', name),
        message: `${message} It is unresolved in ${name}, for ${listSome(visits.map(sessionName))}.`,
        cure,
      })),
  );
}
