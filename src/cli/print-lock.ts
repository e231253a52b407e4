import { counted, percent } from '../wording/figures.js';
import type { LockSummary } from '../workflows/steps/lock-summary.js';

export function describeLock(lock: LockSummary): string[] {
  const { digest, lockedAt, validation } = lock;
  const locked = `Locked on ${lockedAt.slice(0, 10)}: ${digest}`;
  return ['', locked, ...(validation ? describeValidation(validation) : [describeTestSet(lock)])];
}

export function describeTestSet({ testSet, outsideTestSet }: LockSummary): string {
  const outside = `${counted(outsideTestSet, 'participant was', 'participants were')} scored or exported before, or otherwise, and cannot join it.`;
  const inside =
    testSet > 0
      ? `Its test set has ${counted(testSet, 'participant')} so far.`
      : 'Its test set will be those who are first scored from now on.';
  return outsideTestSet > 0 ? `${inside} ${outside}` : inside;
}

export function describeValidation({ digest, notice, edits, tasks }: NonNullable<LockSummary['validation']>): string[] {
  const lines = tasks.map(({ task, basis, measuredOn, participants, ...figures }) => {
    const people = counted(participants, 'participant');
    const who = measuredOn === 'test-set' ? `a test set of ${people}` : `${people} that it may have been chosen on`;
    return (
      `  ${task}, on ${who}: agreement ${percent(figures.agreementAll.value)} at coverage ${percent(figures.coverage.value)}; ` +
      `${percent(figures.workload.value)} of ${basis} flagged, and ${percent(figures.wrongAmongUnflagged.value)} of the rest wrong.`
    );
  });
  return [
    `The system comes from the lock ${digest.slice(0, 12)} of another study${tasks.length > 0 ? ', where it was validated:' : ', with no validation figures.'}`,
    ...lines,
    ...(notice ? [`  ${notice}`] : []),
    ...(edits.length > 0 ? [`  That study was edited after its lock: ${edits.join('; ')}.`] : []),
  ];
}
