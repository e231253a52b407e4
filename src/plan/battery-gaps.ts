import type { Battery, BatteryInput } from '../protocol/battery-input.js';
import { counted } from '../wording/figures.js';
import type { BatteryGap, LeftOut, PlannedVisit } from './plan.js';

/** What leaves a battery's scores unresolved, whatever a scorer decides. */
export function findGaps(battery: Battery, visits: PlannedVisit[], unjudged: LeftOut['unjudged']): BatteryGap[] {
  const gap = (lacks: (visit: PlannedVisit) => boolean, what: string, cure: string): BatteryGap[] => {
    const lacking = visits.filter(lacks).map(({ recording: { participant, visit } }) => ({ participant, visit }));
    const message = `${what} in ${lacking.length} of ${counted(visits.length, 'visit')}.`;
    return lacking.length > 0 ? [{ message, cure, visits: lacking }] : [];
  };
  const ofInput = (input: BatteryInput): BatteryGap[] => {
    const isUnknown = ({ numbers }: PlannedVisit): boolean => !numbers.has(input.name);
    if (input.kind === 'score') return [];
    if (input.kind === 'column') return gap(isUnknown, `${input.name} is blank`, 'Fill it in on any row of the visit.');
    const isUntimed = (visit: PlannedVisit): boolean => visit.forms.has(input.task) && isUnknown(visit);
    return gap(
      isUntimed,
      `${input.name} is not known`,
      'Give the row a start and an end. Audio of this task alone is measured when it is frozen.',
    );
  };
  const tasks = [...battery.members.keys()];
  return [
    ...tasks.flatMap((task) =>
      gap(({ forms }) => !forms.has(task), `${task} was not done or is excluded`, 'If it was done, give it a row.'),
    ),
    ...[...battery.inputs.values()].flatMap(ofInput),
    ...unjudged
      .filter(({ task }) => tasks.includes(task))
      .map(({ task, scorer }) => ({ message: `The baseline ${scorer} cannot judge ${task}.`, visits: [] })),
  ];
}
