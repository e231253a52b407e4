import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CELL, evaluateGrid, evaluateTable, times, totalsTaskOf } from './grid.js';

const HUMAN = 'h|s|c';
const fraction = ({ numerator, denominator }) => `${numerator}/${denominator}`;
const faulty = (status, stage, reason, toRun = false) => ({ items: times(3, status), fault: { stage, reason, toRun } });
const gridOf = (own, onHuman, more = {}) => ({
  reference: times(own.length, [1, 1, 0]),
  cells: { [CELL]: own, [HUMAN]: onHuman },
  human: ['h'],
  ...more,
});

test('the split of a case worked by hand holds its unanswered items', () => {
  const own = [[0, 'uncertain', 1], times(3, 'invalid')];
  const { figure, summary } = evaluateGrid(
    gridOf(own, [
      [1, 1, 1],
      [1, 0, 0],
    ]),
  );
  const names = ['loss.scorer', 'loss.recogniser', 'loss.coverage', 'unansweredRightOnHuman'];
  expect(names.map((name) => fraction(figure(name)))).toEqual(['2/6', '4/6', '2/6', '3/4']);
  expect(summary.cells.map(({ split }) => split?.recogniser.numerator)).toEqual([4, undefined]);
  expect(figure('loss.recogniser', { cell: HUMAN })).toMatchObject({
    value: null,
    note: 'this is the human transcript',
  });
});

test('a recogniser that does better than the human transcript has a negative loss', () => {
  expect(evaluateGrid(gridOf([[1, 1, 0]], [[0, 1, 0]])).value('loss.recogniser')).toBe(-1 / 3);
});

test('a transcript that was never made, or failed to import, is not held against the scorer', () => {
  const onHuman = [[1, 1, 0], faulty('missing', 'asr', 'no-source'), faulty('failed', 'asr', 'unreadable')];
  const { split } = evaluateGrid(gridOf(times(3, [0, 1, 0]), onHuman)).summary.cells[0];
  expect([fraction(split.scorer), fraction(split.recogniser)]).toEqual(['0/3', '1/3']);
  expect(split.transcribed).toEqual({ recordings: 1, of: 3 });
  expect(split.scorer.note).toContain('on the 1 of 3 recordings with a human transcript');
});

test("the recogniser's share says how much of it has no transcript at all", () => {
  const own = [[0, 1, 0], faulty('missing', 'asr', 'no-source'), faulty('failed', 'scorer', 'timeout')];
  const { figure } = evaluateGrid(gridOf(own, times(3, [1, 1, 0])));
  expect(['loss.recogniser', 'loss.noTranscript'].map((name) => fraction(figure(name)))).toEqual(['7/9', '3/9']);
});

test('a split says so while calls on the human transcript are still to run', () => {
  const { figure } = evaluateGrid(gridOf([[1, 1, 0]], [faulty('missing', 'scorer', 'not-run', true)]));
  expect(figure('loss.scorer').note).toContain('calls are still to run');
});

test.each([
  [{ [CELL]: [[1]] }, [], 'there is no human transcript'],
  [{ [CELL]: [[1]], 'h|s|other': [[1]] }, ['h'], 'this scorer read no human transcript in this condition'],
])('with %j the split is N/A', (cells, human, note) => {
  const { figure, summary } = evaluateGrid({ reference: [[1]], cells, human });
  expect([figure('loss.scorer'), summary.cells[0].split]).toMatchObject([{ value: null, note }, undefined]);
});

test('the parts add up to the loss, with the intervals of the paired contrast, in the cohort and each subgroup', () => {
  const outcome = fc.constantFrom(0, 1, 1, 'uncertain');
  const table = fc.array(fc.tuple(outcome, outcome, outcome), { minLength: 24, maxLength: 24 });
  const recordings = times(24, (row) => ({
    participant: `P${row >> 1}`,
    visit: `${row % 2}`,
    columns: { site: `s${row % 2}` },
  }));
  const property = fc.property(table, table, (own, onHuman) => {
    const { value, figure, contrast } = evaluateGrid(gridOf(own, onHuman, { recordings }), { subgroups: ['site'] });
    for (const subgroup of ['', 'site=s0', 'site=s1']) {
      const loss = value('loss.scorer', { subgroup }) + value('loss.recogniser', { subgroup });
      expect(loss).toBeCloseTo(1 - value('agreementAll', { subgroup }), 12);
    }
    expect(figure('loss.recogniser').lower).toBeCloseTo(-contrast('agreementAll', 'a-h').upper, 9);
    expect(figure('loss.scorer').lower).toBeCloseTo(1 - figure('agreementAll', { cell: HUMAN }).upper, 9);
  });
  fc.assert(property, { seed: 1, numRuns: 4 });
});

test('a count is also split in its own units', () => {
  const task = totalsTaskOf({ reference: [10, 12, 9], scorer: [7, 13, [3, 9]], human: ['h'] });
  const onHuman = totalsTaskOf({ reference: [10, 12, 9], scorer: [11, 12, 9] });
  const cell = { asr: 'h', scorer: 's', condition: 'c' };
  task.cells.push(cell);
  task.recordings.forEach(({ results, total }, row) => {
    const [result] = onHuman.recordings[row].results;
    results.push({ ...result, cell, total: { ...result.total, planned: total } });
  });
  const { value, figure } = evaluateTable(task);
  expect(['mae.scorer', 'mae.recogniser', 'bias.scorer', 'bias.recogniser'].map((name) => value(name))).toEqual([
    0.5, 1.5, 0.5, -1.5,
  ]);
  expect([fraction(figure('loss.scorer')), fraction(figure('loss.recogniser'))]).toEqual(['1/3', '2/3']);
});
