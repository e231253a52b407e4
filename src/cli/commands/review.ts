import { spawn } from 'node:child_process';
import { type Command, InvalidArgumentError } from 'commander';
import type { Problem } from '../../errors.js';
import { counted, whole } from '../../wording/figures.js';
import type { MarkOptions } from '../../workflows/mark.js';
import type { ExportOptions, ReviewOptions, RunningReview } from '../../workflows/review.js';
import { collect, parseCount, perform, studyCommand, withFilters } from '../command.js';
import type { NextStep } from '../next-step.js';
import { print, printProblems } from '../print.js';

interface AppFlags {
  json?: boolean;
  open: boolean;
}

interface App {
  url: string;
  close(): Promise<void>;
  warnings?: Problem[];
}

export function addMarkCommand(program: Command): void {
  withServing(studyCommand(program, 'mark', 'cut long sessions into tasks by ear, and write the cuts to the cohort'))
    .option('--participant <id>', 'only this participant', collect)
    .action((options: MarkOptions & AppFlags) =>
      serve(
        options,
        async () => (await import('../../workflows/mark.js')).mark(options),
        ({ sessions }) => `${counted(sessions, 'session')} to listen to. Each cut is saved to the cohort at once.`,
        () => ({ advice: '`earwitness check` tries the cuts.' }),
      ),
    );
}

export function addReviewCommand(program: Command): void {
  const review = withServing(
    withChoice(
      studyCommand(program, 'review', "the clinicians' app: hear each disagreement or flagged item, and rule on it"),
    ),
  );
  review.action((options: ReviewOptions & AppFlags) =>
    serve(
      options,
      async () => (await import('../../workflows/review.js')).review(options),
      (app) => `${describeQueue(app)}${describeRuled(app)} Each ruling is saved at once.`,
      ({ flagged }) =>
        flagged
          ? { advice: '`earwitness scores` writes the score sheet.' }
          : { advice: '`earwitness evaluate` adds the rulings to the report.', keepsFilters: true },
    ),
  );

  // `review` reads the options that it shares with its subcommands, wherever they stand.
  withChoice(
    studyCommand(review, 'export [file]', 'write a packet: one HTML file that opens with no server or network'),
  ).action((file: string | undefined, _: unknown, command: Command) => {
    const options = command.optsWithGlobals<ExportOptions & AppFlags>();
    return perform(options, {
      run: async (interaction) =>
        (await import('../../workflows/review.js')).exportPacket({ ...options, ...interaction, file }),
      print(packet) {
        printProblems(packet.warnings);
        print(
          `Wrote ${packet.file} (${(packet.bytes / 1e6).toFixed(1)} MB): ${counted(packet.items, packet.blind ? 'blind item' : 'item')} from ${counted(packet.participants, 'participant')}.`,
          "It holds participants' ids and speech, unencrypted. Send it as you would send the recordings.",
          'The reviewer opens it by double-click, and returns a file for `earwitness review import FILE`.',
        );
      },
    });
  });

  studyCommand(review, 'import <files...>', 'merge the rulings that a packet saved').action(
    (files: string[], _: unknown, command: Command) => {
      const options = command.optsWithGlobals<ReviewOptions & AppFlags>();
      return perform(options, {
        run: async () => (await import('../../workflows/review.js')).importRulings({ ...options, files }),
        print({ added, items, known, reviewers, warnings }) {
          printProblems(warnings);
          const nothingNew = known > 0 ? 'The study has these rulings already.' : 'There are no rulings to import.';
          const imported = `Imported rulings on ${counted(items, 'item')}, by ${reviewers.join(', ')}.`;
          print(added === 0 ? nothingNew : imported);
        },
        next: () => ({ advice: '`earwitness evaluate` for the report, or `earwitness scores` for the score sheet.' }),
      });
    },
  );
}

function describeQueue({ blind, flagged, items, disagreements }: RunningReview): string {
  if (flagged) return `${counted(items, 'item')} to score for the score sheet: the flagged ones, and a spot check.`;
  if (blind) return `Blind review of ${counted(items, 'item')}.`;
  return `${counted(items, 'item')} to review, ${whole(disagreements)} with a disagreement.`;
}

function describeRuled({ ruled }: RunningReview): string {
  return ruled > 0 ? ` There is a ruling on ${whole(ruled)} of them already.` : '';
}

function withChoice(command: Command): Command {
  return withFilters(command)
    .option('--with-reference', 'in a study with use: the disagreements, in place of the flagged items')
    .option('--blind', 'hide the answers until each item is scored, and mix in a sample of agreements')
    .option(
      '--disagreements <n>',
      'blind: draw so many from each task (default: all); an open packet: the first so many',
      parseCount,
    )
    .option(
      '--agreements <n>',
      'blind: draw so many from each task (default: as many as disagreements, at least 20)',
      parseCount,
    )
    .option('--seed <n>', 'blind: the seed of the sample (default: 1)', wholeNumberUpTo(2 ** 32));
}

function withServing(command: Command): Command {
  return command
    .option('--port <n>', 'the port on 127.0.0.1 (default: 4816, or any that is free)', wholeNumberUpTo(65_535))
    .option('--no-open', 'print the link, and open no browser');
}

function wholeNumberUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from 0 to ${most}.`);
  };
}

/** Starts an app and prints its link. The open server keeps the process alive until it is interrupted. */
function serve<Running extends App>(
  options: AppFlags,
  start: () => Promise<Running>,
  describe: (app: Running) => string,
  afterwards: (app: Running) => NextStep,
): Promise<void> {
  return perform(options, {
    async run({ signal }) {
      const app = await start();
      if (signal?.aborted) await app.close();
      signal?.throwIfAborted();
      for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => void app.close());
      return app;
    },
    print(app) {
      printProblems(app.warnings ?? []);
      print(describe(app), '', `  ${app.url}`, '', 'The link works on this computer only. Press Ctrl-C to stop.');
      if (options.open && process.stdout.isTTY) openInBrowser(app.url);
    },
    next(app) {
      const step = afterwards(app);
      return { ...step, advice: `once you have finished, ${step.advice}` };
    },
  });
}

/** Where this fails, the printed link is enough. */
function openInBrowser(url: string): void {
  const { platform, env } = process;
  if (platform === 'win32') launch('rundll32', ['url.dll,FileProtocolHandler', url]);
  else if (platform === 'darwin') launch('open', [url]);
  else if (env.DISPLAY || env.WAYLAND_DISPLAY) launch('xdg-open', [url]);
}

function launch(program: string, args: string[]): void {
  spawn(program, args, { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}
