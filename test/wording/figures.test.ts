import { expect, test } from 'vitest';
import { decimal, percent, probability, total, whole } from '../../src/wording/figures.js';

test('a share is rounded to 0% or 100% only where it is none or all', () => {
  expect([0, 0.0004, 0.5, 0.9996, 1, null].map((share) => percent(share))).toEqual([
    '0%',
    '<0.1%',
    '50.0%',
    '>99.9%',
    '100%',
    'N/A',
  ]);
  expect([0.004, 0.994, 0.996].map((share) => percent(share, 0))).toEqual(['<1%', '99%', '>99%']);
});

test('numbers read the same in every locale, and none is minus zero', () => {
  expect([decimal(-0.001), decimal(-1.5), whole(1234567), probability(0.0004)]).toEqual([
    '0.00',
    '−1.50',
    '1,234,567',
    '< 0.001',
  ]);
});

test('a total that is not one number is written as what is known of it', () => {
  const ranges = [
    { lower: 3.5, upper: 3.5 },
    { lower: 2, upper: 4 },
    { lower: 2, upper: Infinity },
    { lower: 0, upper: 0, exact: false },
    null,
  ];
  expect(ranges.map(total)).toEqual(['3.5', '2 to 4', '2 or more', '0 or N/A', 'N/A']);
});
