import type { Command } from 'commander';
import type { LockResult } from '../../workflows/lock.js';
import type { StudyOptions } from '../../workflows/steps/options.js';
import { perform, studyCommand } from '../command.js';
import { afterLock } from '../next-step.js';
import { print, printProblems } from '../print.js';
import { describeTestSet } from '../print-lock.js';

export function addLockCommand(program: Command): void {
  studyCommand(program, 'lock', 'fix the system and the analysis, and print a digest for a preregistration').action(
    (options: StudyOptions & { json?: boolean }) =>
      perform(options, {
        run: async () => (await import('../../workflows/lock.js')).lock(options),
        print: printLock,
        next: afterLock,
      }),
  );
}

function printLock(result: LockResult): void {
  const { digest, lockedAt, file, isNew, replaces } = result;
  printProblems(result.warnings);
  print(
    digest,
    isNew
      ? `Locked the prompts, protocols, systems and analysis. The record is in ${file}.`
      : `Nothing has changed since this lock was made, on ${lockedAt.slice(0, 10)}.`,
    replaces !== undefined && `It replaces ${replaces.digest.slice(0, 12)}: ${replaces.edits.join('; ')}.`,
    describeTestSet(result),
  );
}
