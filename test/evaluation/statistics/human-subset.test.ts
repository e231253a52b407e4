import { mapValues, omit } from 'es-toolkit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluateGrid, times } from './grid.js';

const HUMAN = 'h|s|c';
const lacking = (items, reason = 'no-source', status = 'missing') => ({
  items: times(items, status),
  fault: { stage: 'asr', reason, toRun: reason === 'not-run' },
});
const gridOf = (cells, more = {}) => ({ reference: times(4, [1]), cells, human: ['h', 'g'], ...more });
const familiesOf = ({ contrasts }) =>
  contrasts.filter(({ outcome }) => outcome === 'wrong').map(({ family, contrast }) => `${family} ${contrast}`);

test.each([
  ['failed', 'unreadable'],
  ['missing', 'not-run'],
])('a human transcript that is there and %s stays in the denominators', (status, reason) => {
  const own = [[1], [1], lacking(1, reason, status)];
  const some = evaluateGrid(gridOf({ 'a|s|c': times(4, [1]), [HUMAN]: [...own, lacking(1)] }));
  expect(some.figure('agreementAll', { cell: HUMAN })).toMatchObject({ numerator: 2, denominator: 3 });
  expect(some.value(`count.${status}`, { cell: HUMAN })).toBe(1);
  expect(some.contrast('coverage', 'a-h')).toMatchObject({ family: 'human', delta: 1 / 3 });
  const all = evaluateGrid(gridOf({ 'a|s|c': times(4, [1]), [HUMAN]: [...own, [1]] }));
  expect(all.contrast('coverage', 'a-h')).toMatchObject({ family: 'asr', delta: 1 / 4 });
});

test('a recogniser that lacks a recording loses its items', () => {
  const { figure } = evaluateGrid(gridOf({ 'a|s|c': [[1], [1], [1], lacking(1)] }));
  expect([figure('agreementAll').value, figure('transcribed')]).toEqual([3 / 4, undefined]);
});

test('two human transcripts are compared on the recordings that both have', () => {
  const none = lacking(1);
  const found = evaluateGrid(gridOf({ [HUMAN]: [[1], [1], [0], none], 'g|s|c': [none, [0], [0], [1]] }));
  expect(familiesOf(found)).toEqual(['human h-g']);
  expect(found.contrast('agreementAll', 'h-g')).toMatchObject({
    delta: 1 / 2,
    note: expect.stringContaining('2 of 4'),
  });
});

test('a task that nobody transcribed has N/A, and no contrast', () => {
  const found = evaluateGrid(gridOf({ 'a|s|c': times(4, [1]), [HUMAN]: times(4, lacking(1)) }));
  expect(found.figure('coverage', { cell: HUMAN })).toMatchObject({
    value: null,
    note: expect.stringContaining('0 of 4'),
  });
  expect([found.contrasts, found.summary.cells[1].unranked.why]).toEqual([[], 'human']);
});

test('attribution goes by the human transcript where there is one, and by the other systems elsewhere', () => {
  const cells = { 'a|s|c': times(2, [0]), 'a|t|c': times(2, [0]), 'b|s|c': times(2, [1]), [HUMAN]: [[0], lacking(1)] };
  const { outcomes } = evaluateGrid(gridOf(cells, { reference: times(2, [1]) }));
  expect(outcomes.tasks[0].recordings.map(({ results }) => results[0].items[0].attribution)).toEqual([
    'scorer',
    'undetermined.insufficient',
  ]);
});

test('the subset has the figures of the study filtered to it, and the other systems those of the study without it', () => {
  const points = fc.integer({ min: 0, max: 1 });
  const outcome = fc.oneof(points, points, fc.constantFrom('uncertain', 'invalid'));
  const table = (value) => fc.array(fc.tuple(value, value, value), { minLength: 14, maxLength: 14 });
  const names = ['a|s|c', 'a|t|c', 'b|s|c', 'b|t|c', HUMAN, 'h|t|c'];
  const grids = fc.record({
    reference: table(fc.option(points)),
    second: table(fc.option(points)),
    cells: fc.record(Object.fromEntries(names.map((name) => [name, table(outcome)]))),
  });
  const gaps = fc.uniqueArray(fc.integer({ min: 0, max: 13 }), { minLength: 1, maxLength: 5 });
  const property = fc.property(grids, gaps, ({ reference, second, cells }, unmade) => {
    const settings = { human: ['h'], cutoffs: new Map([['total', 1]]) };
    const keep = (rows) => rows.filter((_, row) => !unmade.includes(row));
    const withGaps = (rows, name) =>
      rows.map((own, row) => (name[0] === 'h' && unmade.includes(row) ? lacking(3) : own));
    const partial = evaluateGrid({ ...settings, reference, second, cells: mapValues(cells, withGaps) });
    const filtered = evaluateGrid({
      ...settings,
      reference: keep(reference),
      second: keep(second),
      cells: mapValues(cells, keep),
    });
    const without = evaluateGrid({ ...settings, reference, second, cells: omit(cells, [HUMAN, 'h|t|c']) });

    const own = ({ figures }) => figures.filter(({ asr, figure }) => asr === 'h' && figure !== 'transcribed');
    const bare = (rows, ...keys) => rows.map((row) => omit(row, ['note', ...keys]));
    expect(bare(own(partial))).toEqual(bare(own(filtered)));
    expect(own(partial).filter(({ note }) => !note.includes(`${14 - unmade.length} of 14 recordings`))).toEqual([]);
    const paired = ({ contrasts }) => contrasts.filter(({ contrast }) => /^[ab]-h$/.test(contrast));
    const adjustment = ['family', 'pHolm', 'shown'];
    expect(paired(partial)).toHaveLength(6);
    expect(bare(paired(partial), ...adjustment)).toEqual(bare(paired(filtered), ...adjustment));
    expect(bare(partial.contrasts.filter(({ family }) => family !== 'human'))).toEqual(bare(without.contrasts));
    expect(partial.summary.ranking.map(({ cell }) => cell)).toEqual(without.summary.ranking.map(({ cell }) => cell));
  });
  fc.assert(property, { seed: 11, numRuns: 5, endOnFailure: true });
});
