// Holds what release 0.1.0 had. Its lists, in test/fixtures/release-0.1.0, are never regenerated: see pinned.ts.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as library from '../../src/index.js';
import { ROOT } from '../support/study.js';
import { lostSinceRelease } from './pinned.js';

test('the library exports every released function, error class and type', () => {
  const functions = Object.keys(library).filter((name) => typeof library[name] === 'function');
  const errors = functions.filter((name) => library[name].prototype instanceof Error);
  const found = { functions: functions.filter((name) => !errors.includes(name)), errors, types: exportedTypes() };
  expect(lostSinceRelease('library', found)).toEqual([]);
});

test.each([
  ['EvidenceError', 1],
  ['InputError', 2],
])('an %s is an EarwitnessError with its problems, their code, and exit code %i', (name, exitCode) => {
  const problem = { code: 'no-such-task', message: 'There is no such task.' };
  const error = new library[name](problem);
  expect(error).toBeInstanceOf(library.EarwitnessError);
  expect(error).toMatchObject({ name, exitCode, code: problem.code, problems: [{ severity: 'error', ...problem }] });
});

/** A type leaves nothing to import, so these are read from the entry's text. The type check shows that each exists. */
function exportedTypes() {
  const entry = readFileSync(join(ROOT, 'src/index.ts'), 'utf8');
  const specifiers = [...entry.matchAll(/^export (?:type )?\{([^}]*)\}/gm)].flatMap(([, list]) => list.split(','));
  const names = specifiers.flatMap((specifier) => /\w+(?=\s*$)/.exec(specifier) ?? []);
  return names.filter((name) => !(name in library));
}
