import type { Command } from 'commander';
import type { StatusResult } from '../../workflows/status.js';
import type { GridOptions } from '../../workflows/steps/options.js';
import { perform, studyCommand, withFilters } from '../command.js';
import { count, print, printProblems, table } from '../print.js';
import { printOutOfDate } from '../print-stage.js';

export function addStatusCommand(program: Command): void {
  withFilters(studyCommand(program, 'status', "the grid's progress")).action(
    (options: GridOptions & { json?: boolean }) =>
      perform(options, {
        run: async () => (await import('../../workflows/status.js')).status(options),
        print: printStatus,
      }),
  );
}

function printStatus({
  transcripts,
  cells,
  failures,
  outOfDate,
  withdrawnParticipants,
  jobs,
  warnings,
}: StatusResult): void {
  printProblems(warnings);
  print(
    'Transcripts',
    ...table(
      ['task', 'ASR system', 'planned', 'frozen', 'failed', 'to do', 'no source'],
      transcripts.map((row) => [row.task, row.asr, row.planned, row.frozen, row.failed, row.pending, row.noSource]),
    ),
    '',
    'Scoring calls',
    ...table(
      ['task', 'ASR system', 'scorer', 'condition', 'planned', 'valid', 'invalid', 'failed', 'to do', 'no transcript'],
      cells.map((row) => [
        row.task,
        row.asr,
        row.scorer,
        row.condition,
        row.planned,
        row.valid,
        row.invalid,
        row.failed,
        row.pending,
        row.waiting,
      ]),
    ),
    ...failures.map(
      (row) =>
        `${row.name}: ${row.count} failed (${row.reason}${row.final ? ', not tried again' : ''}). ${row.message}`,
    ),
    ...(withdrawnParticipants > 0 ? [`${count(withdrawnParticipants, 'participant')} withdrawn.`] : []),
  );
  printOutOfDate(outOfDate);
  const summary = (states: Record<string, number>): string =>
    Object.entries(states)
      .map(([state, shards]) => `${shards} ${state.toLowerCase()}`)
      .join(', ') || 'Slurm does not list it';
  if (jobs.length > 0)
    print(
      '',
      'Slurm jobs',
      ...table(
        ['stage', 'job', 'state'],
        jobs.map(({ stage, id, states }) => [stage, id, summary(states)]),
      ),
    );
}
