import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { check, init, run } from '../../src/index.js';
import { readyBatteries } from '../../src/workflows/steps/ready-batteries.js';
import { problemsOf } from '../support/files.js';
import { ROOT, studyAt, temporaryFolder, VERBATIM } from '../support/study.js';
import { rangesIn } from '../workflows/battery-study.js';
import { WORKED_CASES } from './worked-cases.js';

/** One invented visit for each ready battery, as the lexical baseline scores it. `cells` stand on the first row. */
const WORKED_BATTERIES = {
  screen: {
    cells: { drawing: 2, education: 12 },
    said: {
      naming: 'Chair, window, bottle, bunny, ladder, umbrella, kettle, penguin, trumpet, lighthouse.',
      recall: 'Marble, meadow, thunder, lemon.',
      fluency: 'Dog, cat, horse, owl, zebra, lion, tiger, sheep, cow.',
    },
    // 10 pictures, 4 words, 1 for nine animals, 2 for the drawing, and 1 for twelve years of school.
    scores: { total: '18', animals: '1', drawing: '2', bonus: '1' },
  },
  memory: {
    cells: {},
    said: {
      trial1: 'Marble, pocket, meadow.',
      trial2: 'Marble, pocket, meadow, button, lemon, lemon, orange.',
      trial3: 'Meadow, button, lemon, captain, tunnel, feather, pocket, marble.',
      delay: 'Meadow, button, lemon, captain, pocket, marble.',
    },
    // 3 + 5 + 8; 8 - 3; 6 of 8.
    scores: { learning: '16', gain: '5', retention: '75' },
  },
  discourse: {
    cells: { start: 20, end: 50 },
    said: { picture: WORKED_CASES['picture-description'].transcript },
    // Matching finds 9 units in half a minute.
    scores: { rate: '18' },
  },
};

test('every ready battery has a worked case', () => {
  expect(readyBatteries().map(({ name }) => name)).toEqual(Object.keys(WORKED_BATTERIES).sort());
});

test.each(Object.entries(WORKED_BATTERIES))('init lays out %s, which gives its worked case', async (name, worked) => {
  const study = studyAt(temporaryFolder());
  await init({ dir: study.dir, battery: [name] });
  study.write('study.yaml', { ...parse(study.read('study.yaml')), asr: { verbatim: VERBATIM } });
  expect((await check({ study: study.dir })).ok).toBe(true);

  const cellsOf = (place) => Object.values(worked.cells).map((value) => (place === 0 ? value : ''));
  const rows = Object.keys(worked.said).map((task, place) => ['P1', task, ...cellsOf(place)]);
  study.write('cohort.csv', [['participant', 'task', ...Object.keys(worked.cells)], ...rows].join('\n'));
  for (const [task, text] of Object.entries(worked.said)) study.write(`transcripts/P1-${task}.txt`, text);
  await run({ study: study.dir });
  for (const [score, value] of Object.entries(worked.scores)) {
    expect(rangesIn(study, score, { task: name }), score).toEqual([value]);
  }
});

test('init joins batteries, protocols and a drafted cohort, and names the battery that a slip stands for', async () => {
  const study = studyAt(temporaryFolder());
  study.write('audio/P1_recall.wav', '');
  await init({ dir: study.dir, battery: ['screen,memory'], protocol: ['naming=naming-cued'], from: study.path('audio') });
  expect(study.read('cohort.csv')).toBe('participant,task,audio,drawing,education\nP1,recall,audio/P1_recall.wav,,\n');
  expect(Object.keys(parse(study.read('study.yaml')).batteries)).toEqual(['screen', 'memory']);
  expect(study.read('protocols/naming.yaml')).toContain('semantic_cued');
  expect(await problemsOf(() => init({ dir: temporaryFolder(), battery: ['scren'] }))).toMatchObject([
    { cure: 'Did you mean "screen"?' },
  ]);
});

test('the manual’s batteries are sound', async () => {
  const page = readFileSync(join(ROOT, 'docs/batteries.md'), 'utf8');
  const examples = [...page.matchAll(/```yaml\n([^`]*)```/g)].flatMap(([, text]) => parse(text).batteries ?? []);
  expect(examples.length).toBeGreaterThan(1);
  const study = studyAt(temporaryFolder());
  await init({ dir: study.dir, battery: readyBatteries().map(({ name }) => name) });
  const batteries = Object.assign({}, ...examples);
  study.write('study.yaml', { ...parse(study.read('study.yaml')), asr: { verbatim: VERBATIM }, batteries });
  expect((await check({ study: study.dir })).problems.filter(({ severity }) => severity === 'error')).toEqual([]);
});
