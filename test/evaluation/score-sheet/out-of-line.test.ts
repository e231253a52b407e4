import { expect, test } from 'vitest';
import { outOfLine } from '../../../src/evaluation/score-sheet/out-of-line.js';
import { proportion } from '../../../src/evaluation/statistics/intervals.js';
import { indexStream, resamplesOf } from '../../../src/evaluation/statistics/resampling.js';

const [PARTICIPANTS, ITEMS, STUDIES] = [30, 15, 200];
const draw = indexStream(1e6);
const sample = resamplesOf(PARTICIPANTS, true);
const items = sample.column(sample.zeros().fill(ITEMS));

/** A cohort in which each participant has a rate of their own, from none to twice the mean. */
function cohortAt(mean: number) {
  const counts = sample.zeros().map(() => {
    const own = 2 * mean * draw();
    return Array.from({ length: ITEMS }).filter(() => draw() < own).length;
  });
  return proportion(sample, sample.column(counts), items, '');
}

function shareOfWarnings(now: number, validated: number, direction?: string): number {
  const verdicts = Array.from({ length: STUDIES }, () => outOfLine(cohortAt(now), cohortAt(validated)));
  return verdicts.filter((verdict) => verdict && verdict === (direction ?? verdict)).length / STUDIES;
}

test('a cohort like the validation is seldom called out of line, and one at twice or half its rate mostly is', () => {
  expect(shareOfWarnings(0.2, 0.2)).toBeLessThan(0.07);
  expect(shareOfWarnings(0.4, 0.2, 'higher')).toBeGreaterThan(0.8);
  expect(shareOfWarnings(0.2, 0.4, 'lower')).toBeGreaterThan(0.8);
});
