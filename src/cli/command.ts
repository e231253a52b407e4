import { type Command, InvalidArgumentError, Option } from 'commander';
import { EarwitnessError, InputError, type Problem } from '../errors.js';
import { erasureNotices } from '../workflows/steps/erasures.js';
import type { Interaction } from '../workflows/steps/options.js';
import { confirm } from './confirm.js';
import { type CommandScope, describeNextStep, type NextStep } from './next-step.js';
import { print, printAtOnce, printJson, printProblems } from './print.js';
import { ProgressDisplay } from './progress.js';

export const EXIT = { done: 0, damaged: 1, badInput: 2, callsFailed: 3, checkFailed: 4, interrupted: 130 } as const;

/** A command's result, and what to do with it. */
export interface Action<Result> {
  /** Imports its workflow itself, so that a command loads only what it uses. */
  run(interaction: Interaction): Promise<Result>;
  /** For a person. With `--json`, the result itself is printed in its place. */
  print(result: Result): void | Promise<void>;
  /** Printed last, and not with `--json`. */
  next?(result: Result): NextStep | undefined;
  exitCode?(result: Result): number;
}

/** Adds a command that takes `--study` and `--json`. */
export function studyCommand(parent: Command, usage: string, description: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--study <dir>', 'the study folder (default: here)')
    .option('--json', 'print the result as JSON');
}

export function withFilters(command: Command): Command {
  return command
    .optionsGroup('Filters (repeat one to name more):')
    .option('--task <name>', 'only this task', collect)
    .option('--asr <name>', 'only this ASR system', collect)
    .option('--scorer <name>', 'only this scorer', collect)
    .option('--condition <name>', 'only this condition', collect)
    .option('--participant <id>', 'only this participant', collect)
    .option('--where <column=value>', 'only rows of the cohort with this value', collect)
    .option('--limit <n>', 'only the first n participants', parseCount)
    .optionsGroup('Options:');
}

export const ACCEPT_CHANGES = [
  '--accept-changes',
  'go on although the system differs from the one that was validated',
] as const;

/** The options of a command that makes calls. */
export function withCallOptions(command: Command): Command {
  const reject = new Option('--reject-model-version', 'drop the replies of a changed model version, and ask again');
  return command
    .option('--max-cost <amount>', 'stop before this run spends more, by the prices in the study', parseAmount)
    .option('--accept-model-version', 'go on although another model version now answers')
    .addOption(reject.conflicts('acceptModelVersion'))
    .option(...ACCEPT_CHANGES)
    .option('-y, --yes', 'agree to run the programs that the study names');
}

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function parseCount(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number from 1.');
}

export function parseAmount(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)(e-?\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a number such as 2.50.');
}

/**
 * Runs an action with progress on standard error and its result on standard output. The first Ctrl-C asks it to stop
 * and keep what is finished; a second ends the process.
 */
export async function perform<Result>(
  options: CommandScope & { json?: boolean; yes?: boolean },
  action: Action<Result>,
): Promise<void> {
  const display = new ProgressDisplay();
  const stop = new AbortController();
  const interrupt = (): void => {
    if (stop.signal.aborted) process.exit(EXIT.interrupted);
    display.notice('Stopping. What is finished is kept, and running the command again resumes.');
    stop.abort(new Error('Interrupted.'));
    // Work that does not listen for the signal has nothing unsaved.
    setTimeout(() => process.exit(EXIT.interrupted), 15_000).unref();
  };
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  for (const signal of signals) process.on(signal, interrupt);
  const erasures: Problem[] = [];
  const announce = (erasure: Problem): void => {
    erasures.push(erasure);
    printAtOnce(erasure);
  };
  erasureNotices.on('erased', announce);
  try {
    const result = await action.run({
      yes: options.yes,
      signal: stop.signal,
      confirm: (question) => (display.end(), confirm(question)),
      onProgress: (progress) => display.update(progress),
      onNotice: (message) => display.notice(message),
    });
    display.end();
    if (options.json) printJson(result);
    else {
      await action.print(result);
      const step = action.next?.(result);
      if (step) print('', describeNextStep(step, options));
    }
    process.exitCode = action.exitCode?.(result) ?? EXIT.done;
  } catch (thrown) {
    const error = explainSystemError(thrown);
    display.end();
    if (stop.signal.aborted) process.exitCode = EXIT.interrupted;
    else if (error instanceof EarwitnessError) {
      if (options.json) printJson({ error: error.code, problems: [...new Set([...error.problems, ...erasures])] });
      printProblems(error.problems);
      process.exitCode = error.exitCode;
    } else throw error;
  } finally {
    for (const signal of signals) process.off(signal, interrupt);
    erasureNotices.off('erased', announce);
  }
}

/** A file that the system will not give us is the user's to cure, and is no sign of damaged evidence. */
function explainSystemError(error: unknown): unknown {
  const { syscall, code, path } = (error ?? {}) as NodeJS.ErrnoException;
  if (!syscall || !code) return error;
  const cure = /EACCES|EPERM/.test(code)
    ? 'Check its permissions.'
    : 'Check the path and the disk, and run the command again.';
  return new InputError({
    code: 'system-error',
    file: path,
    message: `The system could not ${syscall} it (${code}).`,
    cure,
  });
}
