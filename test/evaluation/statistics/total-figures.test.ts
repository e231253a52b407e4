import { expect, test } from 'vitest';
import { CELL, evaluateGrid, evaluateTable, rangeOf, times, totalsTaskOf } from './grid.js';

const evaluateTotals = (totals) => evaluateTable(totalsTaskOf(totals));

test('point figures say how many totals they rest on, and bounds cover them all', () => {
  const { figure, value } = evaluateTotals({ reference: [1, 2, 6, 4], scorer: [2, 4, 3, [0, 12]] });
  expect(figure('completePairs')).toMatchObject({ score: 'total', value: 3, denominator: 4 });
  expect(figure('sd')).toMatchObject({ value: expect.closeTo(Math.sqrt(7), 12), denominator: 3, note: '3 of 4' });
  expect([value('meanScorer'), value('meanReference')]).toEqual([3, 3]);
  // Deviations (-1, 1, 0) and (-2, -1, 3): r = 1 / sqrt(2 × 14).
  expect(value('pearson')).toBeCloseTo(1 / Math.sqrt(28), 12);
  expect(figure('biasBounds')).toMatchObject({ value: null, lower: -1, upper: 2, note: '' });
  expect(figure('maeBounds')).toMatchObject({ lower: 1.5, upper: 3.5 });
});

test("Pearson's r keeps its sign, and is N/A where one side never varies", () => {
  expect(evaluateTotals({ reference: [1, 2, 3], scorer: [9, 6, 3] }).value('pearson')).toBe(-1);
  expect(evaluateTotals({ reference: [1, 2, 3], scorer: [0.1, 0.1, 0.1] }).value('pearson')).toBeNull();
  expect(evaluateTotals({ reference: [0.1, 0.1, 0.1], scorer: [1, 2, 3] }).value('pearson')).toBeNull();
});

test('large totals that never vary have no ICC, whatever rounding does', () => {
  const same = times(7, 1234567.1);
  const { value } = evaluateTotals({ reference: same, scorer: same });
  expect([value('icc'), value('ccc'), value('sd')]).toEqual([null, null, 0]);
});

test('a count that could be anything leaves one end of each bound open', () => {
  const { figure } = evaluateTotals({ reference: [10, 20], scorer: [12, [0, Infinity]] });
  expect(figure('biasBounds')).toMatchObject({ lower: -9, upper: null, note: expect.stringMatching(/^unbounded/) });
  expect(figure('maeBounds')).toMatchObject({ lower: 1, upper: null });
});

test.each(['reference', 'scorer'])('a score with no value for the %s gives no bounds, and is indeterminate', (side) => {
  const totals = { reference: [1, 2], scorer: [1, 2], [side]: [1, null], cutoffs: new Map([['total', 1]]) };
  const { figure, value } = evaluateTotals(totals);
  expect(figure('biasBounds')).toMatchObject({ lower: null, upper: null, note: expect.stringMatching(/no value/) });
  expect(value('completePairs')).toBe(1);
  const pair = side === 'scorer' ? 'unimpaired.indeterminate' : 'indeterminate.unimpaired';
  expect(value(`cutoff.table.${pair}`)).toBe(1);
  expect(value('cutoff.coverage')).toBe(side === 'scorer' ? 0.5 : 1);
});

test('a longest span is compared by its own range, beside the sum', () => {
  const task = totalsTaskOf({ reference: [5, 6], scorer: [5, 6], scores: ['trials', 'longest'] });
  task.cutoffs = new Map([['longest', 4]]);
  for (const [index, recording] of task.recordings.entries()) {
    recording.referenceScores.set('longest', rangeOf(4));
    recording.results[0].scores.set('longest', rangeOf([5, [5, 7][index]]));
  }
  const { figure, value, summary } = evaluateTable(task);
  expect([value('bias', { score: 'trials' }), value('bias', { score: 'longest' })]).toEqual([0, 1]);
  expect(figure('biasBounds', { score: 'longest' })).toMatchObject({ lower: 1, upper: 2 });
  expect(value('cutoff.sensitivity', { score: 'longest' })).toBe(0);
  for (const name of ['coverage', 'agreementAll', 'agreementAnswered', 'sensitivity', 'specificity'])
    expect(figure(`cutoff.${name}`, { score: 'trials' })).toMatchObject({
      value: null,
      note: 'no cut-off is declared',
    });
  expect(summary.cells[0].scores[1].figures.get('bias').value).toBe(1);
  expect(summary.cells[0].scores[1].totals[1]).toEqual({
    participant: 'P002',
    visit: '',
    scorer: { lower: 5, upper: 7, exact: false },
    reference: { lower: 4, upper: 4, exact: true },
  });
});

test('repeats give an ICC of the totals that are complete in every one', () => {
  const rows = (totals) => ({ [CELL]: totals.map((total) => [total]) });
  const { figure } = evaluateGrid({
    max: 9,
    reference: times(4, [null]),
    cells: rows([1, 3, 5, 2]),
    repeats: [rows([2, 4, 6, 'failed'])],
  });
  // Mean squares of 8 between participants, 1.5 between repeats and 0 left over: 8 / (8 + 2 × 1.5 / 3).
  expect(figure('repeats.icc')).toMatchObject({ value: expect.closeTo(8 / 9, 12), denominator: 3 });
  expect(figure('withinSd')).toMatchObject({ value: Math.sqrt(0.5), denominator: 3 });
});
