import { expect, test } from 'vitest';
import { GRID, marksOf, ONE_CELL, plantedStudy, splitCoverage } from '../evaluation/attribution/planted-study.js';
import { nullSubgroups } from '../evaluation/statistics/null-subgroups.js';

// These print the figures of docs/statistics.md.

test.each([
  ['a grid, with a human transcript', { ...GRID, hasHuman: true }, 0.95],
  ['one cell, with a human transcript', { ...ONE_CELL, hasHuman: true }, 0.95],
  ['a grid, with written responses', { ...GRID, hasWritten: true }, 0.93],
  ['a grid, with neither', GRID, 0.9],
  ['one cell, with written responses', { ...ONE_CELL, hasWritten: true }, 0.93],
  ['one cell, with neither', ONE_CELL, 0.85],
])('the planted causes are named in %s', async (name, design, least) => {
  const marks = marksOf(await plantedStudy({ ...design, participants: 1000, seed: 20 }));
  console.log(name, marks);
  expect(marks.right).toBeGreaterThanOrEqual(least);
});

test('the intervals of the split cover at about 95%', async () => {
  const population = await plantedStudy({ ...ONE_CELL, hasHuman: true, participants: 2000, seed: 30 });
  for (const participants of [20, 60]) {
    const covered = splitCoverage(population, { participants, studies: 2000, seed: 40 });
    console.log(participants, covered);
    expect(Math.abs(covered.recogniser - 0.95)).toBeLessThan(0.02);
    // The interval of a share never counts more items than there are, so it errs on the wide side.
    expect(covered.scorer).toBeGreaterThan(0.93);
    expect(covered.scorer).toBeLessThan(0.99);
  }
});

test('a small subgroup that errs more widely is seldom shown to differ in bias', () => {
  const found = nullSubgroups({ severe: 15, studies: 500, seed: 50 });
  console.log(found);
  expect(found.shown).toBeLessThan(0.075);
  expect(found.covered).toBeGreaterThan(0.93);
});
