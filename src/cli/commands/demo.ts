import type { Command } from 'commander';
import { InputError } from '../../errors.js';
import type { DemoOptions } from '../../workflows/demo.js';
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
          if (dir !== undefined && options.study !== undefined) {
            throw new InputError({ code: 'bad-option', message: 'Name the folder once: as DIR, or with --study.' });
          }
          const { demo } = await import('../../workflows/demo.js');
          return demo({ ...options, ...interaction, study: dir ?? options.study });
        },
        print(result) {
          printRun(result);
          if (result.evaluate && options.llm === undefined) printHowToAddModel(dir ?? options.study);
        },
        exitCode: runExitCode,
      }),
    );
}

function printHowToAddModel(dir: string | undefined): void {
  // In a checkout, `earwitness` is not on the PATH.
  const start = process.env.npm_lifecycle_event === 'demo' ? 'npm run demo --' : 'earwitness demo';
  const command = dir === undefined ? start : `${start} ${/^[\w./:\\-]+$/.test(dir) ? dir : `"${dir}"`}`;
  print(
    '',
    'To add a language model to the grid, give --llm MODEL with --llm-url URL, or with --llm-gguf FILE for llama.cpp.',
    "Ollama's default context can cut a prompt short without a word, so start it with a longer one:",
    '  OLLAMA_CONTEXT_LENGTH=8192 ollama serve',
    '  ollama pull qwen2.5:7b',
    `  ${command} --llm qwen2.5:7b --llm-url http://127.0.0.1:11434/v1`,
  );
}
