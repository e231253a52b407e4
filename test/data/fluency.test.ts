// Animal fluency lists of 53 people with aphasia and 47 controls, from channinghambric/AphasiaProject (MIT).
// They come with no human totals, so these checks are against the lists themselves.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readOutcomes } from '../../src/evaluation/outcomes/read.js';
import { readReferences } from '../../src/references/read.js';
import { evaluate } from '../../src/workflows/evaluate.js';
import { freeze } from '../../src/workflows/freeze.js';
import { score } from '../../src/workflows/score.js';
import { planOf } from '../support/plan.js';
import { makeStudy, ROOT } from '../support/study.js';

const people = new Map();
for (const group of ['pwa', 'control']) {
  const text = readFileSync(
    join(process.env.EARWITNESS_DATA, 'fluency-aphasia', `${group}_fluency_cleaned_deid.txt`),
    'utf8',
  );
  for (const [id, word] of text
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => line.split('\t'))) {
    if (!people.has(id)) people.set(id, { group, words: [] });
    people.get(id).words.push(word);
  }
}

let study;
let rows;

beforeAll(async () => {
  const all = [...people];
  study = makeStudy({
    transcripts: {},
    study: { tasks: { fluency: 'protocols/category-fluency.yaml' } },
    files: {
      'cohort.csv': `participant,task,audio,group\n${all.map(([id, { group }]) => `${id},fluency,,${group}\n`).join('')}`,
      ...Object.fromEntries(all.map(([id, { words }]) => [`transcripts/${id}-fluency.txt`, `${words.join('\n')}\n`])),
    },
  });
  cpSync(join(ROOT, 'templates/protocols'), study.path('protocols'), { recursive: true });
  await freeze({ study: study.dir });
  await score({ study: study.dir });
  const plan = await planOf({ study: study.dir });
  const { tasks } = await readOutcomes(plan, await readReferences(plan));
  rows = tasks[0].recordings.map(({ recording, results }) => ({
    ...people.get(recording.participant),
    scores: [...results[0].scores.values()],
  }));
});

const sum = (values) => values.reduce((a, b) => a + b, 0);
const totalOf = ({ scores }) => scores[0].lower;

test('each of the 100 lists gets an exact total, no higher than its count of different entries', () => {
  expect(rows).toHaveLength(100);
  for (const { scores, words } of rows) {
    expect(scores[0]).toMatchObject({ exact: true });
    expect(scores[0].upper).toBeLessThanOrEqual(new Set(words).size);
  }
});

test('nearly every entry is a known animal, and controls name more than people with aphasia', () => {
  const entries = sum(rows.map(({ words }) => words.length));
  const [correct, repetitions, intrusions] = [0, 1, 2].map((index) =>
    sum(rows.map(({ scores }) => scores[index].lower)),
  );
  const [aphasia, control] = ['pwa', 'control']
    .map((name) => rows.filter(({ group }) => group === name))
    .map((some) => sum(some.map(totalOf)) / some.length);
  console.log({ entries, correct, repetitions, intrusions, aphasia, control });
  expect((correct + repetitions) / entries).toBeGreaterThan(0.9);
  expect(control).toBeGreaterThan(aphasia);
});

test('the report gives coverage, and no agreement where there is no reference', async () => {
  const { tasks } = await evaluate({ study: study.dir });
  expect(tasks[0].cells).toMatchObject([{ coverage: 1, agreementAll: null }]);
});
