import { describe, expect, test } from 'vitest';
import { estimateOf, proportion, quotient } from '../../../src/evaluation/statistics/intervals.js';
import { resamplesOf } from '../../../src/evaluation/statistics/resampling.js';
import { CELL, evaluateGrid, times } from './grid.js';

function columnsOf(...columns) {
  const sample = resamplesOf(columns[0].length, true);
  return [sample, ...columns.map((values) => sample.column(Float64Array.from(values)))];
}

const alternating = (n) => times(n, (index) => index % 2);

test.each([
  [9, 'no interval: fewer than 10 participants; small sample'],
  [10, 'small sample'],
  [29, 'small sample'],
  [30, ''],
])('a share over %i participants has the note "%s"', (n, note) => {
  const estimate = proportion(...columnsOf([...alternating(n), 0], [...times(n, 1), 0]), '');
  expect(estimate.note).toBe(note);
  expect(estimate.lower === null).toBe(n < 10);
});

test('at 0% the interval counts participants, as at 100%', () => {
  const { lower, upper } = proportion(...columnsOf(times(20, 0), times(20, 15)), '');
  expect([lower, upper]).toEqual([0, expect.closeTo(1 - 0.025 ** (1 / 20), 12)]);
});

test.each([
  [100, false],
  [101, true],
])('with %i undefined resamples, the interval is withheld: %s', (count, withheld) => {
  const [sample, top, bottom] = columnsOf(alternating(30), times(30, 1));
  const statistic = quotient(top, bottom);
  const replicates = () => statistic.replicates().fill(NaN, 0, count);
  const { note, upper } = estimateOf(sample, { ...statistic, replicates }, 'difference', '');
  expect(upper).toEqual(withheld ? null : expect.closeTo(0.69, 1));
  expect(note).toBe(withheld ? 'no interval: the figure is undefined in over 100 resamples' : '');
});

test.each([1, -1])('a coefficient of %i has no interval, though its resamples vary', (sign) => {
  const [sample, top, bottom] = columnsOf(
    alternating(30).map((value) => 2 * sign * value),
    times(30, 1),
  );
  expect(estimateOf(sample, quotient(top, bottom), 'coefficient', '')).toMatchObject({
    value: sign,
    lower: null,
    note: 'no interval: the coefficient is at the end of its range',
  });
  expect(estimateOf(sample, quotient(top, bottom), 'difference', '').lower).toBeLessThan(sign);
});

const cohort = {
  reference: times(12, (index) => [1, index % 2, Number(index % 3 > 0)]),
  cells: { [CELL]: times(12, (index) => [Number(index % 4 > 0), index % 2, 1]) },
};

test('the intervals of coefficients of totals are labelled approximate, where there are any', () => {
  expect(evaluateGrid(cohort).figure('icc').note).toBe('small sample; approximate interval; 12 of 12');
  expect(evaluateGrid(cohort, { intervals: false }).figure('icc')).toMatchObject({
    lower: null,
    note: 'no interval: resampling was not asked for; small sample; 12 of 12',
  });
});

describe('visits', () => {
  const byVisit = (rows) => rows.flatMap((row) => [row.slice(0, 1), row.slice(1)]);
  const visits = {
    reference: byVisit(cohort.reference),
    cells: { [CELL]: byVisit(cohort.cells[CELL]), 'a|t|c': byVisit(cohort.reference) },
    recordings: times(24, (index) => ({ participant: `P${100 + (index >> 1)}`, visit: `${index % 2}` })),
    cutoffs: new Map([['total', 9]]),
  };

  test("a participant's visits are resampled and sign-flipped together", () => {
    const pooled = evaluateGrid({ ...cohort, cells: { ...cohort.cells, 'a|t|c': cohort.reference } });
    const split = evaluateGrid(visits);
    expect(split.summary).toMatchObject({ participants: 12, recordings: 24 });
    for (const name of ['agreementAll', 'kappa']) expect(split.figure(name)).toEqual(pooled.figure(name));
    expect(split.contrasts).toEqual(pooled.contrasts);
    expect(split.figure('bias').value).toBeCloseTo(pooled.figure('bias').value / 2, 12);
  });

  test('a cut-off counts each visit, and its interval each participant', () => {
    expect(evaluateGrid(visits).figure('cutoff.agreementAll')).toMatchObject({
      denominator: 24,
      lower: expect.closeTo(0.025 ** (1 / 12), 12),
      note: 'the interval counts 12 participants, not their visits',
    });
    expect(evaluateGrid({ ...cohort, cutoffs: visits.cutoffs }).figure('cutoff.agreementAll').note).toBe('');
  });
});

describe('subgroups', () => {
  const sites = (levels) => levels.map((site) => ({ columns: site === undefined ? {} : { site } }));

  test('a level has the figures of its participants alone, with n and no test but of its bias', () => {
    const padded = (rows) => [[0, 0, 0], ...rows, [0, 0, 0]];
    const grid = { reference: padded(cohort.reference), cells: { [CELL]: padded(cohort.cells[CELL]) }, margin: 0.1 };
    const recordings = sites(['York', ...times(12, (index) => (index % 2 ? 'Besançon' : 'Besanc\u0327on')), undefined]);
    const { figures, value } = evaluateGrid({ ...grid, recordings }, { subgroups: ['site'] });
    expect([...new Set(figures.map(({ subgroup }) => subgroup))]).toEqual(['', 'site=', 'site=Besançon', 'site=York']);
    expect(value('n', { subgroup: 'site=York' })).toBe(1);
    const untested = evaluateGrid(cohort).figures.filter(({ figure }) => !/nonInferiority\.[pv]/.test(figure));
    expect(
      figures.filter(({ subgroup, figure }) => subgroup === 'site=Besançon' && !figure.startsWith('bias.p')),
    ).toEqual(untested.map((row) => ({ ...row, subgroup: 'site=Besançon' })));
  });

  test('a column with over 50 values gets one row that says why it has no figures', () => {
    const levels = (n) => {
      const grid = { reference: times(n, [1]), cells: {}, recordings: sites(times(n, String)) };
      const { figures } = evaluateGrid(grid, { subgroups: ['site'], intervals: false });
      return figures.filter(({ subgroup, figure }) => subgroup && figure === 'n');
    };
    expect(levels(50)).toHaveLength(50);
    expect(levels(51)).toMatchObject([
      { task: 'naming', score: '', subgroup: 'site', asr: '', value: null, note: expect.stringMatching(/51 values/) },
    ]);
  });
});

describe('non-inferiority', () => {
  const evaluateRaters = (n, margin, missed = 1) =>
    evaluateGrid({
      reference: times(n, [1]),
      second: times(n, [1]),
      cells: { [CELL]: times(n, (index) => [Number(index >= missed)]) },
      margin,
    });

  test.each([
    [50, 0.1, 1, 'non-inferior', 'margin 0.1'],
    [50, 0.06, 1, 'not shown', 'margin 0.06'],
    [49, 0.1, 1, null, 'fewer than 50 participants were scored by two raters'],
    [50, undefined, 1, null, 'no margin is declared'],
    [50, 0.1, 0, null, 'the figure is the same in every resample'],
  ])('%i participants, margin %s and %i missed give %s', (n, margin, missed, value, note) => {
    const { figure, summary } = evaluateRaters(n, margin, missed);
    expect(figure('nonInferiority.verdict')).toMatchObject({ score: '', value, note });
    expect(summary.cells[0].nonInferiority).toBe(value);
    expect(figure('nonInferiority.delta').value).toBeCloseTo(-missed / n, 12);
  });
});
