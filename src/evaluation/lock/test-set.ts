import { isAsLocked, isUnedited, type LockStanding } from '../../metadata/lock-edits.js';
import type { PlannedBattery } from '../../plan/plan.js';
import { cellsUsedBy, type Use } from '../../study/use.js';
import type { Evaluation } from '../evaluation.js';
import type { TaskOutcomes } from '../outcomes/outcomes.js';
import { withNote } from '../statistics/estimate.js';
import { groupOf } from '../statistics/group.js';
import { groupFigures } from '../statistics/group-figures.js';
import type { LockAccount } from './lock-account.js';

/** The test set's name in the `subgroup` column. */
export const TEST_SET = 'lock=test set';

/** A task's outcomes on the test set, in the cells that are as they were locked. An edited one was put to no test. */
export function onTestSet(task: TaskOutcomes, account: LockAccount, battery?: PlannedBattery): TaskOutcomes {
  const members = battery ? [...battery.battery.members.keys()] : [task.task];
  const isLocked = !battery || isUnedited(account, 'batteries', battery.name);
  return {
    ...task,
    cells: task.cells.filter((cell) => isLocked && members.every((member) => isAsLocked(account, member, cell))),
    recordings: task.recordings.filter(({ recording }) => account.testSet.has(recording.participant)),
  };
}

/** The tasks' systems that are, rule and all, as they were locked. */
export function useAsLocked(use: Use | undefined, standing: LockStanding): Use {
  return new Map(
    [...(use ?? [])].filter(
      ([task, system]) =>
        isUnedited(standing, 'use', task) && cellsUsedBy(system).every((cell) => isAsLocked(standing, task, cell)),
    ),
  );
}

/** Unlike a subgroup, the test set has the tests of non-inferiority. */
export function testSetFigures(tested: TaskOutcomes): Evaluation['figures'] {
  return groupFigures(groupOf(tested, tested.recordings, true), '').rows;
}

export function asTestSetRows(rows: Evaluation['figures'], account: LockAccount): Evaluation['figures'] {
  const caveats = caveatsOf(account);
  return rows.map((row) => withNote({ ...row, subgroup: TEST_SET }, caveats));
}

/** A note of whatever keeps a figure from being read as the test that was declared. Empty where nothing does. */
export function caveatsOf({ edits, retried, dropped }: LockAccount): string {
  const caveats = [
    edits.length > 0 && 'the study was edited after the lock',
    retried > 0 && `${retried} of the test set also scored in a way that the lock does not hold`,
    dropped > 0 && `${dropped} dropped from the test set after being scored`,
  ];
  return caveats.filter(Boolean).join('; ');
}
