import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { readReferences } from '../../src/references/read.js';
import { demo } from '../../src/workflows/demo.js';
import { planOf } from '../support/plan.js';
import { ROOT, studyAt, temporaryFolder } from '../support/study.js';

const shipped = studyAt(join(ROOT, 'demo/study'));
const study = studyAt(temporaryFolder());
let plan;

beforeAll(async () => {
  await demo({ study: study.dir, asr: ['verbatim'], scorer: ['lexical'], limit: 1 });
  plan = await planOf({ study: study.dir });
});

test('the shipped study is under 3 MB', () => {
  expect(shipped.list().reduce((bytes, file) => bytes + statSync(shipped.path(file)).size, 0)).toBeLessThan(3e6);
});

test('every participant has a script, and one recording that is cut into the three tasks', () => {
  const scripts = readdirSync(join(ROOT, 'demo/make/sessions')).map((file) => file.replace('.yaml', ''));
  expect(scripts).toHaveLength(12);
  for (const { recordings } of plan.tasks) {
    expect(recordings.map(({ recording }) => recording.audio)).toEqual(scripts.map((id) => `audio/${id}.opus`));
  }
  expect(plan.tasks.map(({ name }) => name)).toEqual(['naming', 'fluency', 'span']);
});

test("the workbook's totals are what the protocols make of its items, and nobody is left out", async () => {
  const { warnings } = await readReferences(plan);
  expect([...plan.warnings, ...warnings]).toEqual([]);
});

test('the recordings were made from the items that the ready protocols have now', () => {
  const itemsOf = (file) => parse(readFileSync(join(ROOT, 'templates/protocols', file), 'utf8')).items;
  const saidBy = (role, file) =>
    [...study.read(`transcripts/${file}`).matchAll(new RegExp(`<v ${role}>(.*)`, 'g'))].map(([, text]) => text);
  // P01 names every picture, and is read every sequence.
  const targets = itemsOf('naming.yaml').map(({ target }) => target);
  expect(saidBy('PAR', 'P01-naming.vtt').join(' ')).toMatch(new RegExp(targets.join('.*'), 'i'));
  const words = 'zero one two three four five six seven eight nine'.split(' ');
  const read = saidBy('INV', 'P01-span.vtt')
    .slice(1, -1)
    .map((text) =>
      text
        .match(/\w+/g)
        .map((word) => words.indexOf(word.toLowerCase()))
        .join(' '),
    );
  expect(read).toEqual(itemsOf('digit-span-forward.yaml').map(({ stimulus }) => stimulus));
});

test('the study, each transcript and each recording say that they are synthetic', () => {
  const files = ['study.yaml', 'references.yaml', ...shipped.list('transcripts'), ...shipped.list('audio')];
  expect(files.filter((file) => !/synthetic/i.test(shipped.read(file)))).toEqual([]);
  expect(plan.notice).toMatch(/synthetic/i);
});
