import type { Command } from 'commander';
import { counted, listed } from '../../wording/figures.js';
import type { InitOptions, InitResult } from '../../workflows/init.js';
import { packagePath } from '../../workflows/version.js';
import { collect, perform, studyCommand } from '../command.js';
import { print, printProblems, table } from '../print.js';
import { describeValidation } from '../print-lock.js';

type InitFlags = Omit<InitOptions, 'dir'> & { study?: string; list?: boolean; tutorial?: boolean; json?: boolean };

const STEPS = [
  "  2. Put your test's own items and rules in protocols/; the ready ones hold ours. `init --list` shows the others.",
  '  3. Choose ASR systems and scorers in study.yaml.',
  '  4. In that folder, run `earwitness check`, then `earwitness freeze`.',
];
const STEPS_WHEN_LOCKED = [
  '  2. In that folder, run `earwitness check`, then `earwitness freeze` and `earwitness score`.',
  '  3. Have a clinician settle the flagged items in `earwitness review`, and write the sheet with `earwitness scores`.',
];

export function addInitCommand(program: Command): void {
  studyCommand(program, 'init [dir]', 'lay out a new study')
    .option('--protocol <name>', 'a ready protocol, or TASK=NAME; repeat it for more (default: naming)', collect)
    .option('--battery <name>', 'a ready battery, with its tasks; repeat it for more', collect)
    .option('--list', 'list the ready protocols and batteries, and make nothing')
    .option('--tutorial', "lay out the tutorial's made-up recordings and workbook, and no study")
    .option('--from <folder>', 'draft the cohort from the recordings in this folder')
    .option('--pattern <pattern>', 'how they are named (default: "{participant}_{task}")')
    .option('--locked <study>', 'score a new cohort with the system that this study locked')
    .option('--accept-changes', 'do so although that system was edited after its lock')
    .action(async (dir: string | undefined, options: InitFlags) => {
      if (options.tutorial) return performTutorial(dir ?? options.study ?? '.', options);
      const { init, readyBatteries, readyProtocols } = await import('../../workflows/init.js');
      if (!options.list) {
        return perform(options, {
          run: () => init({ ...options, dir: dir ?? options.study ?? '.' }),
          print: printInit,
        });
      }
      const batteries = readyBatteries().map(({ name, title }) => ({ name, title }));
      return perform(options, {
        run: () => Promise.resolve({ protocols: readyProtocols(), batteries }),
        print({ protocols }) {
          const rowsOf = (ready: typeof protocols): string[][] => ready.map(({ name, title }) => [name, title]);
          print(
            ...table(['protocol', 'test'], rowsOf(protocols)),
            '',
            ...table(['battery', 'scores'], rowsOf(batteries)),
          );
        },
        next: () => ({ advice: '`earwitness init DIR --protocol NAME` starts a study with one.' }),
      });
    });
}

export function addModelsCommand(program: Command): void {
  const group = program.command('models').description("the study's local models");
  studyCommand(group, 'pull', 'get their weights, so that later runs need no network')
    .option('--asr <name...>', 'only these ASR systems')
    .option('--scorer <name...>', 'only these scorers')
    .action((options: { json?: boolean }) =>
      perform(options, {
        run: async (interaction) =>
          (await import('../../workflows/models.js')).pullModels({ ...options, ...interaction }),
        print: ({ models }) =>
          print(models.map(({ name, folder }) => `${name}: ${folder}`).join('\n') || 'The study has no local model.'),
        next: () => ({ advice: '`earwitness check` finds any other problem before a run.' }),
      }),
    );
}

function performTutorial(folder: string, { json }: InitFlags): Promise<void> {
  return perform(
    { json },
    {
      run: async () => (await import('../../workflows/tutorial-files.js')).layOutTutorial(folder),
      print: ({ dir, files }) => print(`Put ${counted(files, 'file')} of synthetic sessions and scores in ${dir}`),
      next: () => ({ advice: `follow ${packagePath('docs', 'tutorial.md')}` }),
    },
  );
}

function printInit({ dir, tasks, recordings, unmatched, copies, uncut, validation, warnings = [] }: InitResult): void {
  const rows = tasks.map(({ task, file, protocol, chosen }) => [
    task,
    file,
    chosen ? protocol : 'naming, as a stand-in: rewrite it',
  ]);
  const header = ['task', 'file', validation ? 'test' : 'from the ready protocol'];
  printProblems(warnings);
  print(`Made a study in ${dir}`, '', ...table(header, rows), '');
  if (validation) print(...describeValidation(validation), '');
  if (unmatched.length > 0)
    print(`${counted(unmatched.length, 'file')} did not fit the pattern:`, ...unmatched.map((file) => `  ${file}`), '');
  if (copies.length > 0) {
    const title = `Left out ${counted(copies.length, 'file')} named like a copy. Add a row for any that is a recording of its own:`;
    print(title, ...copies.map((file) => `  ${file}`), '');
  }
  if (uncut) {
    const names = listed(tasks.map(({ task }) => task));
    print(
      `The file names hold no task, so each recording has a row for ${names}.${validation ? '' : ' --protocol chooses the tasks.'}`,
      'Where a recording holds more than one task, run `earwitness mark` to set where each starts and ends.',
      '',
    );
  }
  print(
    'Next:',
    recordings > 0
      ? `  1. Look over cohort.csv, which has ${counted(recordings, uncut ? 'row' : 'recording')}.`
      : '  1. List your recordings in cohort.csv.',
    ...(validation ? STEPS_WHEN_LOCKED : STEPS),
  );
}
