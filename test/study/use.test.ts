import { expect, test } from 'vitest';
import { describeProblem } from '../../src/errors.js';
import { inspectStudy } from '../../src/plan/open-study.js';
import { makeStudy, NAMING, VERBATIM } from '../support/study.js';

const MODEL = { provider: 'openai', model: 'm', baseUrl: 'http://127.0.0.1:9/v1' };
const GRID = {
  tasks: { naming: 'protocols/naming.yaml', again: 'protocols/again.yaml' },
  asr: { one: VERBATIM, two: VERBATIM },
  scorers: { model: MODEL, lexical: { provider: 'lexical' } },
  conditions: { text: { view: 'text' }, parts: { view: 'text', asr: ['two'], itemsPerCall: 2 } },
};
const USED = { asr: 'one', scorer: 'model' };
const cell = { ...USED, condition: 'text' };

async function read(use, again = NAMING) {
  const { dir } = makeStudy({ study: { ...GRID, use }, files: { 'protocols/again.yaml': again } });
  try {
    const { study, problems } = await inspectStudy({ study: dir });
    return { use: Object.fromEntries(study.use), said: problems.map(describeProblem) };
  } catch (error) {
    return { said: error.problems.map(describeProblem) };
  }
}

test('every task gets the system, under the only condition that applies', async () => {
  const system = { cell, reviewBelow: 0.8, checkWith: { ...cell, scorer: 'lexical' } };
  expect(await read({ ...USED, reviewBelow: 0.8, checkWith: 'lexical' })).toEqual({
    use: { naming: system, again: system },
    said: [],
  });
});

test('a task may have its own system and switch a rule off, or be left out', async () => {
  const again = { scorer: 'lexical', reviewBelow: false, checkWith: false };
  expect((await read({ ...USED, reviewBelow: 0.8, checkWith: { asr: 'two' }, tasks: { again } })).use).toEqual({
    naming: { cell, reviewBelow: 0.8, checkWith: { ...cell, asr: 'two' } },
    again: { cell: { ...cell, scorer: 'lexical' } },
  });
  expect((await read({ ...USED, reviewBelow: false, checkWith: false, tasks: ['again'] })).use).toEqual({
    again: { cell },
  });
});

test.each([
  [{ scorer: 'modle' }, /no scorer "modle". Did you mean "model"/],
  [{ asr: 'two' }, /under which condition "two" is scored. Set condition to one of text, parts/],
  [{ condition: 'parts' }, /"parts" does not apply to the ASR system "one"/],
  [{ reviewBelow: 80 }, /from 0 to 1/],
  [{ checkWith: 'model' }, /checked with itself/],
  [{ checkWith: 'lexicl' }, /Did you mean "lexical"/],
  [{ checkWith: { scoer: 'lexical' } }, /scorer/],
  [{ tasks: ['namng'] }, /no task "namng". Did you mean "naming"/],
  [{ tasks: { again: { asr: 'three' } } }, /no ASR system "three"/],
  [{ tasks: { again: { reviewBelow: 80 } } }, /from 0 to 1/],
  [{ scorer: 'lexical', reviewBelow: 0.5 }, /gives no confidence, so reviewBelow flags every item/],
])('%j is named once, with its line', async (keys, message) => {
  const { said } = await read({ ...USED, ...keys });
  expect(said).toEqual([expect.stringMatching(message)]);
  expect(said[0]).toMatch(/^study.yaml, line \d+: /);
});

test('a baseline cannot be used for a task that it cannot judge', async () => {
  const unmatchable = { ...NAMING, baseline: { match: 'none' } };
  const { said } = await read({ ...USED, checkWith: 'lexical' }, unmatchable);
  expect(said).toEqual([expect.stringMatching(/"lexical" cannot judge the task "again"/)]);
});
