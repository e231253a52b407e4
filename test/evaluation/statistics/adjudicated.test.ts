import { expect, test } from 'vitest';
import { CELL, evaluateGrid, times } from './grid.js';

// Twenty items and a practice item. The cell differs from the reference on items 1 to 3, and abstains on item 4.
const grid = {
  reference: [[...times(20, 1), { reference: 1, leftOut: 'practice' }]],
  cells: { [CELL]: [[0, 0, 0, 'uncertain', ...times(17, 1)]] },
};
const ruling = (item, points, more = {}) => ({
  participant: 'P001',
  visit: '',
  item,
  points,
  stratum: item <= 4 ? 'disagreed' : 'agreed',
  ...more,
});
const disagreed = [ruling(1, 0), ruling(2, 0), ruling(3, 1), ruling(4, 0)];
const agreed = [ruling(5, 1), ruling(6, 1), ruling(7, 1), ruling(8, 0)];

function adjudicate(rulings, strata = {}, task = 'naming') {
  const blind = [{ task, rulings, strata: { disagreed: { size: 4 }, agreed: { size: 16 }, ...strata } }];
  return evaluateGrid(grid, { blind });
}

test("each blind ruling weighs the inverse of its stratum's rate, and the original figure stays", () => {
  const { figure, value } = adjudicate([...disagreed, ...agreed]);
  // 2 of the 4 disagreements go the cell's way, and 3 of the 4 sampled agreements, which stand for 4 items each.
  expect(figure('adjudicated.agreementAll')).toMatchObject({ value: 14 / 20, note: 'weighted from blind rulings (8)' });
  expect(value('adjudicated.agreementAnswered')).toBe(14 / 19);
  expect(value('adjudicated.coverage')).toBe(19 / 20);
  expect(figure('adjudicated.count.agreed')).toMatchObject({ asr: '', value: 4, denominator: 16 });
  expect([value('adjudicated.rate.disagreed'), value('adjudicated.rate.agreed')]).toEqual([1, 0.25]);
  expect(value('agreementAll')).toBe(16 / 20);
});

test('a declared rate is used in place of the share that was ruled on', () => {
  const { value } = adjudicate([...disagreed, ...agreed], { agreed: { size: 16, rate: 0.5 } });
  expect([value('adjudicated.agreementAll'), value('adjudicated.rate.agreed')]).toEqual([8 / 12, 0.5]);
});

test('rulings on disagreements alone give no figure, since they could only raise it', () => {
  const { figure } = adjudicate(disagreed);
  for (const name of ['coverage', 'agreementAll', 'agreementAnswered']) {
    expect(figure(`adjudicated.${name}`)).toMatchObject({
      value: null,
      note: 'no blind ruling yet among the agreed items',
    });
  }
});

test('an empty stratum needs no ruling', () => {
  const { figure, value } = adjudicate(agreed, { disagreed: { size: 0 } });
  expect(value('adjudicated.agreementAll')).toBe(0.75);
  expect(figure('adjudicated.rate.disagreed')).toMatchObject({ value: null, note: 'the stratum is empty' });
  expect(adjudicate([ruling(4, 0)], { agreed: { size: 0 } }).figure('adjudicated.agreementAnswered')).toMatchObject({
    value: null,
    note: 'no item with a blind ruling was decided; weighted from blind rulings (1)',
  });
});

test('rulings on what the plan does not count are not used', () => {
  const strays = [ruling(9, 0, { participant: 'P002' }), ruling(9, 0, { visit: '2' }), ruling(21, 0), ruling(22, 0)];
  expect(adjudicate([...disagreed, ...agreed, ...strays]).value('adjudicated.agreementAll')).toBe(14 / 20);
  expect(adjudicate(agreed, {}, 'fluency').figure('adjudicated.agreementAll')).toBeUndefined();
});

test('a sample that was drawn under a filter gives no figure for a wider set', () => {
  const strata = { disagreed: { size: 4 }, agreed: { size: 16 } };
  const { figure } = evaluateGrid(grid, {
    blind: [{ task: 'naming', rulings: [...disagreed, ...agreed], strata, isPartial: true }],
  });
  expect(figure('adjudicated.agreementAll')).toMatchObject({
    value: null,
    note: expect.stringContaining('under a filter'),
  });
});
