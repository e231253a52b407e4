import { type Command, InvalidArgumentError } from 'commander';
import type { CasesOptions } from '../../workflows/cases.js';
import type { IsolateOptions } from '../../workflows/isolate.js';
import type { ReplayOptions } from '../../workflows/replay.js';
import {
  collect,
  EXIT,
  parseAmount,
  parseCount,
  perform,
  studyCommand,
  withCallOptions,
  withFilters,
} from '../command.js';
import { printCases, printIsolation, printReplay } from '../print-cases.js';
import { stageExitCode } from '../print-stage.js';

type Flags = { json?: boolean; all?: boolean };

export function addCasesCommand(program: Command): void {
  const list = (options: CasesOptions & Flags): Promise<void> =>
    perform(options, {
      run: async () => (await import('../../workflows/cases.js')).cases(options),
      print: (result) => printCases(result, options),
      next: () =>
        options.id === undefined ? undefined : { advice: `\`earwitness cases isolate ${options.id}\` takes it apart.` },
    });

  // `cases` reads the options that it shares with its subcommands, wherever they stand.
  const cases = withFilters(
    studyCommand(program, 'cases', 'the log of wrong decisions: keep the new ones and list them')
      .option('--tag <tag>', 'only valid, out-of-domain or adversarial cases')
      .option('--sample <n>', 'draw so many to read, each with its input, raw reply and verdict', parseCount)
      .option('--seed <n>', 'the seed of the sample (default: 1)', parseSeed)
      .option('--all', 'list every case, not just the first 40'),
  ).action(list);

  studyCommand(cases, 'show <id>', 'one case in full').action((id: string, _: unknown, command: Command) =>
    list({ ...command.optsWithGlobals(), id }),
  );

  withCallOptions(
    studyCommand(
      cases,
      'isolate [id]',
      'repeat one case, show its input, place its confidence, and probe nearby inputs',
    ),
  )
    .option('--repeats <n>', 'how often to repeat the identical request (default: 3)', parseCount)
    .option('--threshold <confidence>', "the review threshold (default: the study's, or 0.9)", parseAmount)
    .option('--word <old=new>', 'also probe with one word changed', collect)
    .option('--rephrase <old=new>', 'also probe with a stretch put in your own words', collect)
    .option('--filler <word>', 'the hesitation that probes add (default: um)')
    .action((id: string | undefined, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<IsolateOptions & Flags>();
      return perform(options, {
        run: async (interaction) =>
          (await import('../../workflows/isolate.js')).isolateCase({ ...options, ...interaction, id }),
        print: printIsolation,
        next: () => ({ advice: 'try a cure, and see with `earwitness cases replay --scorer NAME` whether it helps.' }),
        exitCode: ({ calls }) => stageExitCode(calls),
      });
    });

  withCallOptions(
    studyCommand(
      cases,
      'replay [ids...]',
      'run the kept cases on a new model, prompt or runtime; status 4 unless all are fixed',
    ),
  )
    .option('--scorer <name>', 'the scorer to run them on')
    .option('--from <scorer>', 'only the cases that this scorer got wrong', collect)
    .option('--under <condition>', "this condition's prompt and view (default: each case's own)")
    .action((ids: string[], _: unknown, command: Command) => {
      const { scorer: scorers = [], ...options } = command.optsWithGlobals<
        Omit<ReplayOptions, 'scorer'> & Flags & { scorer?: string[] }
      >();
      const [scorer, ...others] = scorers;
      if (scorer === undefined || others.length > 0)
        command.error('error: name the one scorer to run the cases on, with --scorer NAME');
      return perform(options, {
        run: async (interaction) =>
          (await import('../../workflows/replay.js')).replayCases({ ...options, ...interaction, ids, scorer }),
        print: (result) => printReplay(result, options),
        next: () => ({ advice: '`earwitness run` tries that scorer on the grid.' }),
        exitCode: ({ calls, ok }) => stageExitCode(calls) || (ok ? EXIT.done : EXIT.checkFailed),
      });
    });
}

function parseSeed(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number.');
}
