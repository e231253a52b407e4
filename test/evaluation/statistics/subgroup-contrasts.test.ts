import { expect, test } from 'vitest';
import { signFlipOfAmounts } from '../../../src/evaluation/statistics/significance.js';
import { CELL, evaluateTable, times, totalsTaskOf } from './grid.js';
import { nullSubgroups } from './null-subgroups.js';

/** `errors` holds each level's totals less the reference's. `idOf` names the participant at a place in a level. */
function evaluateLevels(errors, { isDeclared = true, idOf = (level, place) => `${level}${place}` } = {}) {
  const rows = Object.entries(errors).flatMap(([level, own]) => own.map((error, place) => ({ level, error, place })));
  const task = totalsTaskOf({
    reference: rows.map(() => 20),
    scorer: rows.map(({ error }) => 20 + error),
    recordings: rows.map(({ level, place }, row) => ({
      participant: idOf(level, place),
      visit: `${row}`,
      columns: { severity: level },
    })),
  });
  const found = evaluateTable(task, { subgroups: ['severity'], isDeclared });
  const between = (outcome, first = 'mild', second = 'severe') =>
    found.contrast(outcome, `${CELL}:severity=${first}-severity=${second}`);
  return { ...found, between };
}

test('a system that is right on average and far off in one subgroup is shown to be', () => {
  const { between, summary, value } = evaluateLevels({
    mild: times(42, (i) => (i % 7) - 5),
    severe: times(12, (i) => 13 + (i % 3)),
  });
  expect(between('bias')).toMatchObject({ family: 'subgroup', delta: -16, p: 1 / 2001, shown: true });
  expect(between('bias').lower).toBeGreaterThan(-17.5);
  expect(between('bias').upper).toBeLessThan(-14.5);
  expect([between('agreementAll').delta, between('coverage').delta, between('coverage').p]).toEqual([1 / 7, 0, 1]);
  const levels = summary.cells[0].subgroups.map(({ level, bias, isBiased }) => [level, bias.value, isBiased]);
  expect(levels).toEqual([
    ['mild', -2, true],
    ['severe', 14, true],
  ]);
  expect(value('bias.p', { subgroup: 'severity=severe' })).toBe(2 / 2 ** 12);
});

test('p is near the exact one: 2 of the 20 ways to deal six participants are as extreme', () => {
  const { between } = evaluateLevels({ mild: [0, 1, 2], severe: [7, 8, 9] });
  expect(Math.abs(between('bias').p - 0.1)).toBeLessThan(0.02);
  expect(between('bias')).toMatchObject({
    lower: null,
    shown: false,
    note: expect.stringContaining('no difference shown'),
  });
});

test('a participant’s visits move together, so that many visits of two people show nothing', () => {
  const { between } = evaluateLevels({ mild: times(15, 0), severe: times(15, 9) }, { idOf: (level) => level });
  expect(between('bias')).toMatchObject({ delta: -9, p: 1 });
});

test('participants who are in both levels are compared with themselves', () => {
  const mild = [-40, -20, 0, 20, 40].map((error) => error / 4);
  const { between } = evaluateLevels(
    { mild, severe: mild.map((error) => error + 1) },
    { idOf: (_, place) => `P${place}` },
  );
  expect(Math.abs(between('bias').p - 2 / 32)).toBeLessThan(0.02);
});

test('Holm’s adjustment is over the pairs of levels, and a blank is no level', () => {
  const { contrasts, between } = evaluateLevels({
    '': [5],
    mild: times(12, (i) => i % 2),
    moderate: times(12, (i) => i % 2),
    severe: times(12, (i) => 9 + (i % 2)),
  });
  expect(contrasts.filter(({ outcome }) => outcome === 'bias')).toHaveLength(3);
  expect([between('bias').pHolm, between('bias', 'mild', 'moderate').pHolm]).toEqual([3 / 2001, 1]);
});

test('a column that the study does not name is described and not compared, and nor is one with 13 levels', () => {
  const undeclared = evaluateLevels({ mild: [0], severe: [1] }, { isDeclared: false });
  expect([undeclared.contrasts, undeclared.summary.cells[0].subgroups.length]).toEqual([[], 2]);
  const fine = evaluateLevels(Object.fromEntries(times(13, (level) => [`level ${level}`, [0]])));
  expect([fine.contrasts, fine.summary.contrastNotes]).toEqual([
    [],
    ['the levels of severity are not compared, since it has over 12'],
  ]);
});

test('the test of bias takes scores that are not whole numbers', () => {
  expect(signFlipOfAmounts(Float64Array.of(0.31, 0.2, 0.113, 0.5, 0.07))).toBe(2 / 32);
});

test('levels with the same bias are seldom shown to differ', () => {
  expect(nullSubgroups({ severe: 10, studies: 60, seed: 1 }).shown).toBeLessThan(0.12);
});
