import type { Command } from 'commander';
import { InputError } from '../../errors.js';
import { counted } from '../../wording/figures.js';
import type { DemoOptions } from '../../workflows/demo.js';
import type { ExampleResult } from '../../workflows/example.js';
import { packagePath } from '../../workflows/version.js';
import { perform, withCallOptions, withFilters } from '../command.js';
import { print } from '../print.js';
import { printRun, runExitCode } from '../print-run.js';

export function addDemoCommand(program: Command): void {
  const command = program
    .command('demo')
    .description('lay out the shipped study of synthetic recordings, and run it')
    .argument('[dir]', 'a new or empty folder, or one that holds the demo (default: earwitness-demo)')
    .option('--study <dir>', 'the same as dir')
    .option('--json', 'print the result as JSON');
  withFilters(withCallOptions(command))
    .optionsGroup('To add a language model:')
    .option('--llm <model>', "the model's name on its server")
    .option('--llm-url <url>', 'a running server that is compatible with OpenAI, such as http://127.0.0.1:11434/v1')
    .option('--llm-gguf <file>', "a model file, for which llama.cpp's llama-server is started and stopped")
    .option('--llm-key-env <name>', "the environment variable that holds the server's key")
    .action((dir: string | undefined, options: DemoOptions & { json?: boolean }) =>
      perform(options, {
        async run(interaction) {
          const { demo } = await import('../../workflows/demo.js');
          return demo({ ...options, ...interaction, study: folderOf(dir, options) });
        },
        print(result) {
          printRun(result);
          if (!result.evaluate || options.llm !== undefined) return;
          print('', `To see what a language model earns, from recorded replies, run \`${commandFor('example')}\`.`);
          printHowToAddModel(dir ?? options.study);
        },
        exitCode: runExitCode,
      }),
    );
}

export function addExampleCommand(program: Command): void {
  program
    .command('example')
    .description('evaluate a full grid, offline, from recorded transcripts and recorded replies of a language model')
    .argument('[dir]', 'a new or empty folder, or one that holds the example (default: earwitness-example)')
    .option('--study <dir>', 'the same as dir')
    .option('--json', 'print the result as JSON')
    .action((dir: string | undefined, options: { study?: string; json?: boolean }) =>
      perform(options, {
        async run(interaction) {
          const { example } = await import('../../workflows/example.js');
          return example({ ...interaction, study: folderOf(dir, options) });
        },
        print: printExample,
        next: () => ({
          advice: `read the report. For a study of your own, follow ${packagePath('docs', 'tutorial.md')}`,
        }),
        exitCode: runExitCode,
      }),
    );
}

function printExample(result: ExampleResult): void {
  const { recorded = 0, refused = [] } = result.batchImport ?? {};
  print(
    recorded > 0 && `import: ${counted(recorded, 'recorded reply', 'recorded replies')}.`,
    refused.some(({ reason }) => reason !== 'repeated') &&
      'Some recorded replies answer prompts that this study no longer has, so they are not used.',
  );
  printRun(result);
}

function folderOf(dir: string | undefined, { study }: { study?: string }): string | undefined {
  if (dir === undefined || study === undefined) return dir ?? study;
  throw new InputError({ code: 'bad-option', message: 'Name the folder once: as DIR, or with --study.' });
}

/** In a checkout, `earwitness` is not on the PATH. */
function commandFor(name: 'demo' | 'example'): string {
  return process.env.npm_lifecycle_event === 'demo' ? `npm run ${name} --` : `earwitness ${name}`;
}

function printHowToAddModel(dir: string | undefined): void {
  const start = commandFor('demo');
  const command = dir === undefined ? start : `${start} ${/^[\w./:\\-]+$/.test(dir) ? dir : `"${dir}"`}`;
  print(
    'To add a model of your own to this grid, give --llm MODEL with --llm-url URL, or with --llm-gguf FILE for llama.cpp.',
    "Ollama's default context can cut a prompt short without a word, so start it with a longer one:",
    '  OLLAMA_CONTEXT_LENGTH=8192 ollama serve',
    '  ollama pull qwen2.5:7b',
    `  ${command} --llm qwen2.5:7b --llm-url http://127.0.0.1:11434/v1`,
  );
}
