import type { LockAccount } from '../evaluation/lock/lock-account.js';
import { describeEdit } from '../metadata/lock-edits.js';
import type { Validation } from '../metadata/validation.js';
import { counted, listed, whole } from '../wording/figures.js';

/** What a report says of the study's lock. */
export interface ReportLock {
  digest: string;
  lockedAt: string;
  /** How many times the study has been locked. */
  number: number;
  /** How the study differs from it, a clause for each edit. */
  edits: string[];
  /** How many of the report's participants were first scored after it and under it. */
  testSet: number;
  /** Their ids. Empty in a shared copy. */
  members: string[];
  /** How many of them were also scored otherwise, and how many more were dropped after being scored. */
  retried: number;
  dropped: number;
  /** How many were first scored under an earlier lock. */
  spent: number;
  /** The records show a test set, and nothing that was done to it or to the study since. */
  isUntouched: boolean;
  /** Present where the system was validated in another study. */
  validation?: Validation;
}

export function reportLockOf({ lock, edits, testSet, retried, dropped, spent }: LockAccount): ReportLock {
  const { digest, lockedAt, number, validation } = lock;
  return {
    ...{ digest, lockedAt, number, edits: edits.map(describeEdit), retried, dropped, spent, validation },
    testSet: testSet.size,
    members: [...testSet].sort(),
    isUntouched: testSet.size > 0 && edits.length + retried + dropped === 0,
  };
}

/** What the first screen must say before any figure is read. */
export function lockAlerts({ edits, number, retried, dropped, spent }: ReportLock): string[] {
  const alerts = [
    edits.length > 0 &&
      `Edited after the lock: ${listed(edits)}. The figures are not those of the study that was locked.`,
    spent > 0 &&
      `The study was locked ${number} times. The test set leaves out ${counted(spent, 'participant')} first scored under an earlier lock.`,
    retried > 0 &&
      `Of the test set, ${counted(retried, 'participant was', 'participants were')} also scored in a way that the lock does not hold.`,
    dropped > 0 &&
      `After being scored, ${counted(dropped, 'participant was', 'participants were')} dropped from the test set, in whole or in part.`,
  ];
  return alerts.filter((alert) => alert !== false);
}

/** Who the test set is, among a report's participants. It claims no more than the records show. */
export function describeTestSetOf({ testSet, isUntouched }: ReportLock, participants: number): string {
  if (testSet === 0)
    return 'No participant here was first scored after the lock and under it, so there is no test set.';
  const who =
    testSet === participants
      ? `All ${counted(participants, 'participant')}`
      : `${whole(testSet)} of the ${counted(participants, 'participant')}`;
  const first = `${who} ${testSet === 1 ? 'was' : 'were'} first scored after the lock and under it: the test set.`;
  return isUntouched
    ? `${first} The records show it untouched: it was scored in no other way, and the study is as it was locked.`
    : first;
}

/** All that is said of a lock where there is no room for its section. */
export function lockSentences(lock: ReportLock, participants: number): string[] {
  return [
    `The prompts, protocols, systems and analysis were locked on ${lock.lockedAt.slice(0, 10)} (SHA-256 ${lock.digest}).`,
    describeTestSetOf(lock, participants),
    ...lockAlerts(lock),
  ];
}
