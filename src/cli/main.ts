#!/usr/bin/env node
import module from 'node:module';
import { Command, CommanderError, Help } from 'commander';
import { codeOf } from '../errors.js';
import { packagePath, VERSION } from '../workflows/version.js';
import { EXIT } from './command.js';
import { COMMANDS } from './commands.js';
import { printJson } from './print.js';

// Node 22 and later can keep compiled code between runs.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();

// A reader such as `head` may stop listening, which is no reason to stop the work.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE' && codeOf(error) !== 'EIO') throw error;
  });
}

const program = new Command('earwitness')
  .description('Measures how well speech recognisers and language models, together, score spoken clinical tests.')
  .version(VERSION)
  .exitOverride()
  .configureHelp({ subcommandTerm: (command) => new Help().subcommandTerm(command).replace(' [options]', '') })
  .addHelpText(
    'after',
    `\nStart with the tutorial: ${packagePath('docs', 'tutorial.md')}\n\nExit status: 0 done, 1 damaged or conflicting evidence, 2 bad input, 3 calls failed and can be run again,\n4 a replay or a strict audit did not pass.`,
  );
for (const [job, commands] of Object.entries(COMMANDS)) {
  program.commandsGroup(job);
  for (const add of commands) add(program);
}
program.commandsGroup('Get help:').helpCommand('help [command]', "list a command's options");

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) throw error;
  if (error.exitCode !== 0 && process.argv.includes('--json')) {
    printJson({ error: 'bad-option', problems: [{ severity: 'error', code: 'bad-option', message: error.message }] });
  }
  process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
}
