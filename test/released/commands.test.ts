// Holds what release 0.1.0 had. Its lists, in test/fixtures/release-0.1.0, are never regenerated: see pinned.ts.
import { expect, test } from 'vitest';
import { runCli } from '../support/study.js';
import { lostSinceRelease, type Names } from './pinned.js';

test('the command has every released subcommand, argument and flag', async () => {
  expect(lostSinceRelease('commands', await commandsUnder([]))).toEqual([]);
});

/** What `--help` says of a command, and of each command under it. */
async function commandsUnder(words: string[]): Promise<Names> {
  const { stdout: help } = await runCli([...words, '--help']);
  const listing = help.replace(/^Arguments:\n(?: .*\n)+/m, '');
  const subcommands = (listing.match(/(?<=^ {2})\w[\w-]*/gm) ?? []).filter((name) => name !== 'help');
  const under = await Promise.all(subcommands.map((name) => commandsUnder([...words, name])));
  const own = { [['earwitness', ...words].join(' ')]: [...subcommands, ...argumentsIn(help), ...flagsIn(help)] };
  return Object.assign(own, ...under);
}

/** Each with its position, as `1=<old>` or `2=[task]`. */
function argumentsIn(help: string) {
  const [usage] = help.split('\n');
  const named = usage.match(/<.+?>|\[.+?\]/g).filter((word) => word !== '[options]' && word !== '[command]');
  return named.map((word, index) => `${index + 1}=${word}`);
}

/** Each spelling of each flag, with what it takes: `--json`, `--study=VALUE` or `--rater=VALUE...`. */
function flagsIn(help: string) {
  return [...help.matchAll(/^ {2}(-[\w-]+(?:, -[\w-]+)*)( [<[]\S+)?/gm)].flatMap(([, spellings, placeholder = '']) => {
    const value = placeholder.includes('...') ? 'VALUE...' : 'VALUE';
    const takes = placeholder && (placeholder.startsWith(' [') ? `[=${value}]` : `=${value}`);
    return spellings.split(', ').map((flag) => flag + takes);
  });
}
