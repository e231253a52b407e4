// Follows docs/tutorial.md as a reader would: it runs each command, makes each edit, and looks for each printed line.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { escapeRegExp } from 'es-toolkit/string/escapeRegExp';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { ROOT, startCli, temporaryFolder } from './support/study.js';

const ELISION = '...';

test('the tutorial can be followed, and its commands print what it shows', { timeout: 300_000 }, async () => {
  const reader = { cwd: temporaryFolder() };
  const printed: string[] = [];
  for (const { language, text } of blocksOf('tutorial')) {
    if (language !== 'console') {
      edit(reader.cwd, language, text);
      continue;
    }
    for (const step of text.split(/^\$ /m).slice(1)) {
      const [command, ...shown] = step.trimEnd().split('\n');
      const output = await type(reader, command);
      expect(output, command).toMatch(patternOf(shown));
      printed.push(...output.split('\n'));
    }
  }

  const [quoted] = blocksOf('results');
  expect(printed).toEqual(expect.arrayContaining(quoted.text.trimEnd().split('\n')));
});

function blocksOf(page: string): { language: string; text: string }[] {
  const blocks = readFileSync(join(ROOT, `docs/${page}.md`), 'utf8').matchAll(/^```(\w*)\n([^]*?)^```/gm);
  return [...blocks].map(([, language, text]) => ({ language, text }));
}

/** A block names its file in its first line. YAML replaces the file's sections, and a diff deletes a line. */
function edit(cwd: string, language: string, block: string): void {
  const [comment, ...lines] = block.split('\n');
  const file = join(cwd, comment.replace('# ', ''));
  const before = readFileSync(file, 'utf8');
  if (language === 'yaml') writeFileSync(file, stringify({ ...parse(before), ...parse(block) }));
  else if (language === 'diff') writeFileSync(file, before.replaceAll(`${lines[0].slice(1)}\n`, ''));
  else throw new Error(`A reader would not know what to do with a block of "${language}".`);
}

async function type(reader: { cwd: string }, command: string): Promise<string> {
  const [program, ...args] = command.split(' ');
  const [first, second] = args.map((name) => join(reader.cwd, name));
  if (program === 'earwitness') return runEarwitness(args, reader.cwd);
  if (program === 'cat') return readFileSync(first, 'utf8').replace('\uFEFF', '').replaceAll('\r\n', '\n');
  if (program === 'cd') reader.cwd = first;
  else if (program === 'cp') copyFileSync(first, second);
  else throw new Error(`The tutorial may not need ${program}.`);
  return '';
}

async function runEarwitness(args: string[], cwd: string): Promise<string> {
  const running = startCli(args, { cwd });
  running.child.stdout.on('data', () => {
    if (running.output.stdout.includes('Press Ctrl-C to stop.') && !running.child.killed) running.child.kill('SIGINT');
  });
  const { status, output } = await running.finished;
  if (!running.child.killed) expect(status, output).toBe(0);
  return output;
}

/** The lines are whole and follow one another, but for what `...` stands for. */
function patternOf(shown: string[]): RegExp {
  const linePattern = (line: string): string => {
    const pieces = line
      .split(ELISION)
      .map((piece) => escapeRegExp(line.startsWith(ELISION) ? piece.trim() : piece.trimEnd()));
    return line === ELISION ? '(?:.*\\n)*?' : `${pieces.join('.*')}(?:\\n|$)`;
  };
  return new RegExp(`^${shown.map(linePattern).join('')}`, 'm');
}
