import { mapValues } from 'es-toolkit/object/mapValues';
import type { TaskValidation } from '../../metadata/validation.js';
import { cellsUsedBy, type UsedSystem } from '../../study/use.js';
import { workloadOf } from '../flags/workload.js';
import { hasReference, isFinished } from '../outcomes/lookup.js';
import type { Outcomes, RecordingOutcomes, TaskOutcomes } from '../outcomes/outcomes.js';
import { withNote } from '../statistics/estimate.js';
import { groupOf } from '../statistics/group.js';
import { proportion } from '../statistics/intervals.js';
import { NO_REFERENCE, NOTHING_PLANNED, tallyCell } from '../statistics/item-figures.js';
import type { LockAccount } from './lock-account.js';
import { caveatsOf, useAsLocked } from './test-set.js';

/**
 * The used system's figures on each task that has reference scores: on the test set where there is one, and else on
 * everyone. A recording whose calls are still to run is in neither.
 */
export function validateUse({ plan, tasks }: Outcomes, account: LockAccount): TaskValidation[] {
  const locked = useAsLocked(plan.use, account);
  return tasks.flatMap((task) => {
    const system = plan.use?.get(task.task);
    if (!system) return [];
    const finished = task.recordings.filter((recording) => isFinished(recording, cellsUsedBy(system)));
    const tested = finished.filter(
      ({ recording }) => locked.has(task.task) && account.testSet.has(recording.participant),
    );
    if (tested.some(hasReference)) return validateTask(task, tested, system, 'test-set', caveatsOf(account));
    return finished.some(hasReference) ? validateTask(task, finished, system, 'development') : [];
  });
}

function validateTask(
  task: TaskOutcomes,
  recordings: RecordingOutcomes[],
  system: UsedSystem,
  measuredOn: TaskValidation['measuredOn'],
  caveats = '',
): TaskValidation {
  const group = groupOf(task, recordings, true).transcribedBy(system.cell.asr);
  const { sample, planned, referenced } = group;
  const { pairs, decided } = tallyCell(group, system.cell);
  const { minutesFlagged, ...shares } = workloadOf(group, system, () => undefined, true);
  const figures = {
    ...shares,
    agreementAll: proportion(sample, pairs.agreeing, referenced, NO_REFERENCE),
    coverage: proportion(sample, decided, planned, NOTHING_PLANNED),
  };
  const noted = mapValues(figures, (figure) => withNote(figure, caveats));
  return { task: task.task, basis: task.basis, measuredOn, participants: sample.size, ...noted };
}
