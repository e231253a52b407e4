import { expect, test } from 'vitest';
import { GRID, marksOf, ONE_CELL, plantedStudy, splitCoverage } from './planted-study.js';

test.each([
  ['a grid, with a human transcript', { ...GRID, hasHuman: true, participants: 80 }, 0.95],
  ['one cell, with a human transcript', { ...ONE_CELL, hasHuman: true, participants: 250 }, 0.95],
  ['a grid, with written responses', { ...GRID, hasWritten: true, participants: 80 }, 0.93],
])('the planted causes are named in %s', async (_, design, least) => {
  const marks = marksOf(await plantedStudy({ ...design, seed: 1 }));
  expect(marks.disagreements).toBeGreaterThan(500);
  expect(marks.right).toBeGreaterThanOrEqual(least);
});

test('with no human transcript and nothing written down, few causes are misnamed', async () => {
  const marks = marksOf(await plantedStudy({ ...ONE_CELL, participants: 200, seed: 2 }));
  expect(marks.right).toBeGreaterThan(0.85);
  expect(marks.wrong).toBeLessThan(0.05);
});

test('the intervals of the split hold the population’s in about 95% of studies', async () => {
  const population = await plantedStudy({ ...ONE_CELL, hasHuman: true, participants: 500, seed: 3 });
  const covered = splitCoverage(population, { participants: 20, studies: 300, seed: 4 });
  for (const share of Object.values(covered)) expect(Math.abs(share - 0.95)).toBeLessThan(0.04);
});
