import type { Command } from 'commander';
import { counted } from '../../wording/figures.js';
import type { StatusResult } from '../../workflows/status.js';
import type { GridOptions } from '../../workflows/steps/options.js';
import { perform, studyCommand, withFilters } from '../command.js';
import { afterStatus } from '../next-step.js';
import { print, printProblems, table } from '../print.js';
import { describeBatchProgress } from '../print-batch.js';
import { describeLock } from '../print-lock.js';
import { describeSplits, printOutOfDate } from '../print-stage.js';

const CALL_STATES = ['planned', 'valid', 'invalid', 'failed', 'to do', 'no transcript'];

export function addStatusCommand(program: Command): void {
  withFilters(studyCommand(program, 'status', "the grid's progress")).action(
    (options: GridOptions & { json?: boolean }) =>
      perform(options, {
        run: async () => (await import('../../workflows/status.js')).status(options),
        print: printStatus,
        next: afterStatus,
      }),
  );
}

function printStatus(status: StatusResult): void {
  const { withdrawnParticipants: withdrawn } = status;
  const transcripts = status.transcripts.map(({ task, asr, planned, frozen, failed, pending, noSource }) => {
    return [task, asr, planned, frozen, failed, pending, noSource];
  });
  const calls = status.cells.map(
    ({ task, asr, scorer, condition, planned, valid, invalid, failed, pending, waiting }) => {
      return [task, asr, scorer, condition, planned, valid, invalid, failed, pending, waiting];
    },
  );
  const failures = status.failures.map(
    (row) => `${row.name}: ${row.count} failed (${row.reason}${row.final ? ', not tried again' : ''}). ${row.message}`,
  );
  printProblems(status.warnings);
  print(
    'Transcripts',
    ...table(['task', 'ASR system', 'planned', 'frozen', 'failed', 'to do', 'no source'], transcripts),
  );
  print(
    '',
    'Scoring calls',
    ...table(['task', 'ASR system', 'scorer', 'condition', ...CALL_STATES], calls),
    ...describeSplits(status.parts),
    ...failures,
    ...describeBatchProgress(status.batch),
  );
  if (withdrawn > 0) print(`${counted(withdrawn, 'participant')} withdrawn.`);
  if (status.lock) print(...describeLock(status.lock));
  printOutOfDate(status.outOfDate);
  const jobs = status.jobs.map(({ stage, id, states }) => [stage, id, describeStates(states)]);
  if (jobs.length > 0) print('', 'Slurm jobs', ...table(['stage', 'job', 'state'], jobs));
}

function describeStates(states: Record<string, number>): string {
  const counts = Object.entries(states).map(([state, shards]) => `${shards} ${state.toLowerCase()}`);
  return counts.join(', ') || 'Slurm does not list it';
}
