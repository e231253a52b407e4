import type { Inventory } from '../../metadata/inventory.js';
import { lockPath } from '../../metadata/lock.js';
import { describeEdit, type LockStanding } from '../../metadata/lock-edits.js';
import type { RecordFiles } from '../../metadata/record-files.js';
import { canJoinTestSet, findTestSet } from '../../metadata/test-set.js';
import type { Validation } from '../../metadata/validation.js';

export interface LockSummary {
  digest: string;
  lockedAt: string;
  /** From 1: how many times the study has been locked. */
  number: number;
  /** Where the record is kept, from the study folder. */
  file: string;
  /** How the study differs from it. */
  edits: string[];
  /** How many participants were first scored under it, and how many have been scored and are not among those. */
  testSet: number;
  outsideTestSet: number;
  /** Present where the system was validated in another study. */
  validation?: Validation;
}

export function summariseLock(files: RecordFiles, inventory: Inventory, { lock, edits }: LockStanding): LockSummary {
  const { digest, lockedAt, number, validation } = lock;
  const { members } = findTestSet(files, inventory, lock);
  const outside = [...inventory.folders].filter(
    (folder) => !members.has(folder) && !canJoinTestSet(inventory, lock, folder),
  );
  return {
    ...{ digest, lockedAt, number, file: lockPath(lock.id), edits: edits.map(describeEdit) },
    ...{ testSet: members.size, outsideTestSet: outside.length, validation },
  };
}
