import { uniq } from 'es-toolkit/array/uniq';
import { Inventory } from '../../metadata/inventory.js';
import { folderNameOf } from '../../metadata/layout.js';
import { readLocks } from '../../metadata/lock.js';
import type { LockStanding } from '../../metadata/lock-edits.js';
import { RecordFiles } from '../../metadata/record-files.js';
import { findTestSet } from '../../metadata/test-set.js';
import { type FreezePlan, recordingsOf } from '../../plan/plan.js';
import { withAnalysisEdits } from '../../references/analysis.js';
import { keyOf, type RecordingId } from '../../study/recording.js';

/** Where the participants of a plan stand with the study's lock. */
export interface LockAccount extends LockStanding {
  /** The ids of those who were first scored after the lock and under it. */
  testSet: ReadonlySet<string>;
  /** How many of them were also scored in a way that the lock does not hold. */
  retried: number;
  /** How many were first scored under it, and have since had a scored recording excluded or taken off the cohort. */
  dropped: number;
  /** How many were first scored between the study's first lock and this one, and so tested something else. */
  spent: number;
}

/** Undefined where the study was never locked. */
export async function accountOfLock(plan: FreezePlan): Promise<LockAccount | undefined> {
  if (!plan.lock) return undefined;
  const files = new RecordFiles(plan.dir);
  const { members, retried, scored } = findTestSet(files, new Inventory(files), plan.lock.lock);
  const beforeAnyLock = new Set(readLocks(files)[0]?.scoredBefore);
  const isMember = (participant: string): boolean => members.has(folderNameOf(participant));
  const testSet = new Set(
    recordingsOf(plan)
      .map(({ recording }) => recording.participant)
      .filter(isMember),
  );
  const { excluded, unlisted } = plan.leftOut;
  const departed = [...excluded.map(({ recording }) => recording), ...unlisted];
  const isDropped = (recording: RecordingId): boolean =>
    scored.has(keyOf(recording)) || (isMember(recording.participant) && !testSet.has(recording.participant));
  return {
    ...(await withAnalysisEdits(plan.dir, plan.lock)),
    testSet,
    spent: plan.lock.lock.scoredBefore.filter((folderName) => !beforeAnyLock.has(folderName)).length,
    retried: [...testSet].filter((participant) => retried.has(folderNameOf(participant))).length,
    dropped: uniq(departed.filter(isDropped).map(({ participant }) => participant)).length,
  };
}
