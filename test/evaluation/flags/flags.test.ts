import { expect, test } from 'vitest';
import { flagOf, flagOutcomes } from '../../../src/evaluation/flags/flags.js';

const decided = (points, confidence) => ({ status: 'decided', points, confidence }) as const;
const undecided = (status) => ({ status, points: null, confidence: 1 });

test.each([
  ['uncertain', undecided('uncertain'), undefined, undefined],
  ['invalid', undecided('invalid'), 0.8, { points: null }],
  ['failed', undecided('failed'), undefined, undefined],
  ['missing', undecided('missing'), undefined, undefined],
  ['low-confidence', decided(1, 0.79), 0.8, { points: 0 }],
  ['no-confidence', decided(1, null), 0, undefined],
  ['disputed', decided(1, 1), 0.8, { points: 0 }],
  ['unchecked', decided(0, 1), undefined, { points: null }],
  [null, decided(1, 0.8), 0.8, undefined],
  [null, decided(0, null), undefined, { points: 0 }],
])('the flag is %s for %j under %s, checked with %j', (flag, outcome, reviewBelow, check) => {
  expect(flagOf(outcome, reviewBelow, check)).toBe(flag);
});

test('a list with no targets is flagged as a whole, by its least sure entry', () => {
  const cell = { asr: 'a', scorer: 's', condition: 'c' };
  const flagsWith = (...confidences) => {
    const entries = confidences.map((confidence) => ({ confidence }));
    const results = [{ cell, repeat: 1, items: [], total: decided(entries.length, null), entries }];
    return flagOutcomes({ results }, { cell, reviewBelow: 0.8 }).map(({ flag }) => flag);
  };
  expect(flagsWith(0.9, 0.8)).toEqual([null]);
  expect(flagsWith(0.9, 0.5)).toEqual(['low-confidence']);
  expect(flagsWith(0.9, null)).toEqual(['no-confidence']);
  expect(flagsWith()).toEqual(['no-confidence']);
});
