import { describeEdits } from '../../metadata/lock-edits.js';
import { counted } from '../../wording/figures.js';
import type { LockAccount } from '../lock/lock-account.js';
import { type AuditFinding, finding } from './findings.js';

export function lockFindings({ lock, edits, retried, dropped, spent }: LockAccount): AuditFinding[] {
  const were = (count: number): string =>
    `${counted(count, 'participant')} of the test set ${count === 1 ? 'was' : 'were'}`;
  const findings = [
    edits.length > 0 && finding('edited-after-lock', `The study was edited after its lock: ${describeEdits(edits)}.`),
    spent > 0 &&
      finding(
        'locked-again',
        `The study was locked ${lock.number} times, and ${counted(spent, 'participant')} had been scored under an earlier lock.`,
      ),
    retried > 0 && finding('test-set-touched', `${were(retried)} also scored in a way that the lock does not hold.`),
    dropped > 0 &&
      finding(
        'test-set-touched',
        `${were(dropped)} scored, and then excluded or taken off the cohort, in whole or in part.`,
      ),
  ];
  return findings.filter((found) => found !== false);
}
