import { expect, test } from 'vitest';
import { agreementFindings } from '../../../src/evaluation/audit/agreement-checks.js';
import { alignmentFindings } from '../../../src/evaluation/audit/alignment.js';
import { chanceOfAtLeast } from '../../../src/evaluation/audit/chance.js';
import { collapseFindings } from '../../../src/evaluation/audit/collapse.js';
import { matrixOf } from '../../../src/evaluation/audit/score-matrix.js';
import { indexStream } from '../../../src/evaluation/statistics/resampling.js';
import { CELL, evaluateTable, taskOf, times } from '../statistics/grid.js';

const draw = indexStream(1000);
const happens = (chance) => draw() < chance * 1000;

function trippedBy(grid) {
  const task = taskOf(grid);
  const form = { ...task.recordings[0].form, name: '' };
  for (const recording of task.recordings) recording.form = form;
  const matrix = matrixOf(evaluateTable(task, { intervals: false }).summary);
  return [...alignmentFindings(matrix), ...agreementFindings(matrix), ...collapseFindings([matrix])].map(
    ({ code }) => code,
  );
}

const referenceOf = (participants, items = 15) =>
  times(participants, () => 0.4 + draw() / 2000).map((ability) => times(items, () => Number(happens(ability))));
const scoredWith = (reference, slips) =>
  reference.map((row) => row.map((points) => (happens(slips) ? 1 - points : points)));

// A sound cell of a small study is now and then perfect, and is then meant to be read.
test.each([1, 3, 10, 30, 300])('at most 1 in 40 sound studies of %i participants trips a check', (participants) => {
  const tripped = times(participants > 100 ? 10 : 40, () => {
    const reference = referenceOf(participants);
    return trippedBy({
      reference,
      cells: { [CELL]: scoredWith(reference, 0.08), 'b|s|c': scoredWith(reference, 0.1) },
    });
  });
  expect(tripped.filter((codes) => codes.some((code) => code !== 'perfect')).length).toBeLessThanOrEqual(
    participants > 100 ? 0 : 1,
  );
});

test('a perfect cell is believed in a pilot, and no longer', () => {
  const perfect = (participants) => {
    const reference = referenceOf(participants, 10);
    return trippedBy({ reference, cells: { [CELL]: reference } });
  };
  expect([perfect(1), perfect(2)]).toEqual([[], ['perfect']]);
});

test('a scorer that is only ever harsh trips, though nearly every answer is right and leaves no room for leniency', () => {
  const reference = times(8, () => times(10, (item) => Number(item > 0)));
  const scored = reference.map((row, place) => row.with(1 + place, 0).with(1 + ((place + 4) % 9), 0));
  expect(trippedBy({ reference, cells: { [CELL]: scored } })).toContain('harsh');
});

test('a cell that calls everything correct trips once it has let three errors by', () => {
  const always = (errors) => {
    const reference = times(6, (row) => times(5, (item) => Number(row >= errors || item !== row)));
    return trippedBy({ reference, cells: { [CELL]: reference.map((row) => row.map(() => 1)) } });
  };
  expect([always(2), always(3)]).toEqual([[], ['constant']]);
});

test('a scorer that gives nearly everyone 0 is not taken for an inverted coding', () => {
  const reference = times(30, () => times(15, () => Number(happens(0.85))));
  const codes = trippedBy({
    reference,
    cells: { [CELL]: reference.map((row) => row.map(() => Number(happens(0.1)))) },
  });
  expect(codes).toContain('no-better-than-baseline');
  expect(codes).not.toContain('inverted');
});

test('binomial tails match values worked by hand, and survive a million trials', () => {
  expect(chanceOfAtLeast(8, 10, 0.5)).toBeCloseTo(56 / 1024, 12);
  expect(chanceOfAtLeast(1, 3, 0.1)).toBeCloseTo(1 - 0.9 ** 3, 12);
  expect(chanceOfAtLeast(500_001, 1_000_001, 0.5)).toBeCloseTo(0.5, 4);
  expect([chanceOfAtLeast(0, 0, 0.5), chanceOfAtLeast(2, 1, 0.5), chanceOfAtLeast(1, 5, 0)]).toEqual([1, 0, 0]);
});
