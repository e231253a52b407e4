import type { Command } from 'commander';
import { counted, listed } from '../../wording/figures.js';
import type { BatchExportOptions, BatchExportResult } from '../../workflows/batch-export.js';
import type { BatchImportOptions, BatchImportResult } from '../../workflows/batch-import.js';
import { ACCEPT_CHANGES, EXIT, parseCount, perform, studyCommand, withFilters } from '../command.js';
import { fixedMoney, print, printProblems } from '../print.js';
import { describeBatchProgress } from '../print-batch.js';

const MOST_LINES_NAMED = 5;

export function addBatchCommands(program: Command): void {
  const batch = program
    .command('batch')
    .description('ask a scorer through files: export its calls, import the results');

  withFilters(studyCommand(batch, 'export <file>', "write the batch scorers' open calls as JSONL"))
    .option('--new', 'leave out the calls that are out in an earlier file')
    .option(...ACCEPT_CHANGES)
    .option('--max-calls <n>', 'the most calls in one file (default: 50,000)', parseCount)
    .action((file: string, options: Omit<BatchExportOptions, 'file'> & { json?: boolean }) =>
      perform(options, {
        run: async () => (await import('../../workflows/batch-export.js')).exportBatch({ ...options, file }),
        print: printExport,
        next: ({ files }) =>
          files.length > 0 ? undefined : { advice: '`earwitness status` shows what is left.', keepsFilters: true },
      }),
    );

  studyCommand(batch, 'import <files...>', 'record the results and errors that came back')
    .option('--accept-model-version', 'record them although another model version answered')
    .action((files: string[], options: Omit<BatchImportOptions, 'files'> & { json?: boolean }) =>
      perform(options, {
        run: async (interaction) =>
          (await import('../../workflows/batch-import.js')).importBatch({ ...options, ...interaction, files }),
        print: printImport,
        exitCode: importExitCode,
      }),
    );
}

function printExport({ files, alreadyDone, alreadyOut, noInput, toFreeze, warnings }: BatchExportResult): void {
  printProblems(warnings);
  print(
    ...files.map(({ file, scorer, calls }) => `Wrote ${file}: ${counted(calls, 'call')} for ${scorer}.`),
    files.length === 0 && `No call to export: ${alreadyDone} done, ${alreadyOut} out. No file was written.`,
    noInput > 0 &&
      `Left out, with no frozen transcript: ${counted(noInput, 'call')}.${toFreeze > 0 ? ' Run `earwitness freeze` first.' : ''}`,
    files.length > 0 &&
      'A batch file holds transcripts: send it only where they may go. `earwitness batch import FILE` records its results.',
  );
}

function printImport({ recorded, invalid, failures, refused, cost, batch, warnings }: BatchImportResult): void {
  printProblems(warnings);
  const open = describeBatchProgress(batch);
  print(
    `import: ${counted(recorded, 'reply', 'replies')} recorded${cost > 0 ? `, cost ${fixedMoney(cost)}` : ''}.`,
    ...invalid.map(
      ({ scorer, calls, reason }) =>
        `  ${scorer}: ${counted(calls, 'invalid reply', 'invalid replies')} (${reason}), kept as results.`,
    ),
    ...failures.map(
      ({ scorer, calls, reason, final, message }) =>
        `  ${scorer}: no reply to ${counted(calls, 'call')} (${reason}${final ? ', not asked again' : ''}). ${message}`,
    ),
    ...refused.map(
      ({ file, lines, reason, message }) => `  ${file}, ${nameLines(lines)}: not recorded (${reason}). ${message}`,
    ),
    ...open,
    open.length === 0 && 'No call is open. `earwitness evaluate` writes the report.',
  );
}

function nameLines(lines: number[]): string {
  const more = lines.length - MOST_LINES_NAMED;
  const named = [...lines.slice(0, MOST_LINES_NAMED).map(String), ...(more > 0 ? [`${more} more`] : [])];
  return `${lines.length === 1 ? 'line' : 'lines'} ${listed(named)}`;
}

/** A result that comes twice, or after a withdrawal, is nobody's mistake. */
function importExitCode({ refused, failures }: BatchImportResult): number {
  const reasons = refused.map(({ reason }) => reason);
  if (reasons.includes('model-version-changed')) return EXIT.damaged;
  if (reasons.some((reason) => !['repeated', 'already-answered', 'withdrawn'].includes(reason))) return EXIT.badInput;
  return failures.some(({ final }) => !final) ? EXIT.callsFailed : EXIT.done;
}
