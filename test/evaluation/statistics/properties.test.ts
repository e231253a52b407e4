import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RESAMPLES, indexStream, resamplesOf } from '../../../src/evaluation/statistics/resampling.js';
import { holm, signFlip } from '../../../src/evaluation/statistics/significance.js';
import { CELL, evaluateGrid, evaluateTable, times, totalsTaskOf } from './grid.js';

const SEEDED = { seed: 7, numRuns: 15, endOnFailure: true };
const total = (values) => values.reduce((a, b) => a + b, 0);

const points = fc.integer({ min: 0, max: 2 });
const outcome = fc.oneof(points, points, fc.constantFrom('uncertain', 'invalid', 'failed', 'missing'));
const grids = fc.tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 4 })).chain(([n, items]) => {
  const table = (value) =>
    fc.array(fc.array(value, { minLength: items, maxLength: items }), { minLength: n, maxLength: n });
  return fc.record({
    max: fc.constant(2),
    reference: table(fc.option(points)),
    second: table(fc.option(points)),
    cells: fc.record({
      [CELL]: table(outcome),
      'a|t|c': table(outcome),
      'b|s|c': table(outcome),
      'b|t|c': table(outcome),
    }),
  });
});

function expectReasons({ figures, contrasts }) {
  const unexplained = figures.filter(
    ({ value, lower, note }) => value === null && lower === null && !/^[a-z]/.test(note),
  );
  expect(unexplained).toEqual([]);
  expect(contrasts.filter(({ delta, note }) => delta === null && !/^no item/.test(note))).toEqual([]);
  const numbers = [...figures, ...contrasts].flatMap(Object.values).filter((value) => typeof value === 'number');
  expect(numbers.filter((value) => !Number.isFinite(value))).toEqual([]);
}

test('the sign-flip test gives the share of all sign patterns that are at least as extreme', () => {
  const property = fc.property(fc.array(fc.integer({ min: -9, max: 9 }), { maxLength: 9 }), (differences) => {
    const sums = differences.reduce((so, d) => so.flatMap((sum) => [sum + d, sum - d]), [0]);
    const extreme = sums.filter((sum) => Math.abs(sum) >= Math.abs(total(differences)));
    expect(signFlip(differences)).toBeCloseTo(extreme.length / sums.length, 12);
  });
  fc.assert(property, { ...SEEDED, numRuns: 200 });
});

test("Holm's adjustment keeps the order of the p-values, between each one and Bonferroni's", () => {
  const property = fc.property(fc.array(fc.double({ min: 0, max: 1, noNaN: true })), (ps) => {
    const adjusted = holm(ps);
    expect(ps.every((p, i) => adjusted[i] >= p && adjusted[i] <= Math.min(1, p * ps.length))).toBe(true);
    expect(ps.every((p, i) => ps.every((q, j) => p >= q || adjusted[i] <= adjusted[j]))).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test("a column's replicates are its sums over the participants that each resample draws", () => {
  // Hundreds share one value, so that their draws would overflow a byte if they were added in one go.
  const values = times(480, (index) => (index < 235 ? -2 : index % 4 === 0 ? index / 8 : 3));
  const next = indexStream(values.length);
  const plainly = times(RESAMPLES, () => values.reduce((sum) => sum + values[next()], 0));
  expect([...resamplesOf(values.length, true).column(Float64Array.from(values)).replicates()]).toEqual(plainly);
});

test('statuses add up to the plan, lost items to those that did not agree, and every N/A has a reason', () => {
  const property = fc.property(grids, (grid) => {
    const evaluation = evaluateGrid(grid);
    for (const { counts, lost, figures } of evaluation.summary.cells) {
      expect(total(Object.values(counts))).toBe(grid.reference.flat().length);
      expect(total(Object.values(lost))).toBe(evaluation.value('R') - figures.get('G').value);
    }
    expectReasons(evaluation);
  });
  fc.assert(property, SEEDED);
});

test('however the unresolved items are filled in, bias and MAE stay inside their bounds', () => {
  const property = fc.property(grids, fc.infiniteStream(points), (grid, fillings) => {
    const fill = (rows) =>
      rows.map((row) => row.map((value) => (typeof value === 'number' ? value : fillings.next().value)));
    const filled = evaluateGrid({ max: 2, reference: fill(grid.reference), cells: { [CELL]: fill(grid.cells[CELL]) } });
    const { figure } = evaluateGrid(grid);
    for (const name of ['bias', 'mae']) {
      expect(filled.value(name)).toBeGreaterThanOrEqual(figure(`${name}Bounds`).lower);
      expect(filled.value(name)).toBeLessThanOrEqual(figure(`${name}Bounds`).upper);
    }
  });
  fc.assert(property, SEEDED);
});

test("the order of the cohort's rows changes no figure and no interval", () => {
  const rows = times(12, (index) => ({
    participant: `${'aB'[index % 2]}${index}`,
    scores: [index % 2, Number(index < 9)],
  }));
  const evaluateRows = (order) =>
    evaluateGrid({
      reference: times(12, [1, 1]),
      cells: { [CELL]: order.map(({ scores }) => scores) },
      recordings: order,
    });
  expect(evaluateRows(rows.toReversed()).figures).toEqual(evaluateRows(rows).figures);
});

const pair = (rows) => ({ [CELL]: rows, 'a|t|c': rows });
const cutoffs = new Map([['total', 0]]);

test.each([
  ['nobody', { reference: [], cells: pair([]), repeats: [pair([])], cutoffs }],
  ['no reference', { reference: [[null]], cells: pair([[1]]), cutoffs }],
  ['no answers', { reference: [[1]], cells: pair([['failed']]), repeats: [pair([['failed']])], cutoffs }],
  ['one score throughout', { reference: [[1], [1]], cells: pair([[1], [1]]), repeats: [pair([[1], [1]])], cutoffs }],
  ['no points to earn', { max: 0, reference: [[0]], cells: pair([[0]]) }],
])('with %s, each N/A has its reason', (_, grid) => {
  expectReasons(evaluateGrid(grid));
});

test('with no totals to compare, each N/A has its reason', () => {
  expectReasons(evaluateTable(totalsTaskOf({ reference: [], scorer: [] })));
});

test('a reason names the cause, and a figure that is there has none', () => {
  const noteOf = (name, reference, scores) => evaluateGrid({ reference, cells: { [CELL]: scores } }).figure(name).note;
  expect(noteOf('kappa', [[1]], [['failed']])).toBe('no item with a reference was decided');
  expect(noteOf('kappa', [[1]], [[1]])).toBe('both sides gave one and the same score throughout');
  expect(noteOf('sensitivityAll', [[1]], [[1]])).toBe('the reference gives less than full points to no item');
  expect(noteOf('specificity', [[0]], [[1]])).toBe('the reference gives full points to no item that both sides scored');
  expect(noteOf('icc', [[1]], [[1]])).toMatch(/^fewer than 2 totals/);
  expect(noteOf('icc', [[1], [1]], [[1], [1]])).toMatch(/^the totals do not vary/);
  expect(noteOf('limitsOfAgreement', [[1], [1]], [[1], [1]])).toBe('2 of 2');
  for (const name of ['stability', 'repeats.alphaNominal', 'withinSd', 'completeParticipants', 'repeats.icc']) {
    expect(noteOf(name, [[1]], [[1]])).toBe('the study has one repeat');
  }
  for (const name of ['aurc', 'brier', 'ece']) expect(noteOf(name, [[1]], [[1]])).toMatch(/confidence/);
  expect(evaluateGrid({ reference: [[1]], cells: { [CELL]: [[1]] } }).figure('A')).toEqual({
    ...{ task: 'naming', score: '', subgroup: '', asr: 'a', scorer: 's', condition: 'c', figure: 'A' },
    ...{ value: 1, lower: null, upper: null, numerator: null, denominator: null, note: '' },
  });
});
