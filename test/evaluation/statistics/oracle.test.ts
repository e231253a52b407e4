import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { coefficientsOf, coincidences, icc } from '../../../src/evaluation/statistics/coefficients.js';
import { proportion } from '../../../src/evaluation/statistics/intervals.js';
import { RESAMPLES, indexStream, resamplesOf } from '../../../src/evaluation/statistics/resampling.js';
import { holm, signFlip } from '../../../src/evaluation/statistics/significance.js';
import { CELL, evaluateGrid, evaluateTable, times, totalsTaskOf } from './grid.js';

const oracle = JSON.parse(readFileSync(new URL('../../fixtures/oracle.json', import.meta.url), 'utf8'));
const CLASSES = ['impaired', 'unimpaired', 'indeterminate'];

const ends = ({ lower, upper }) => (lower === null && upper === null ? null : [lower, upper]);

/** The oracle's key for a figure, as the rows of the product's table give it. */
function read(evaluation, key, where) {
  if (key === 'cutoff.table') {
    return CLASSES.flatMap((a) => CLASSES.map((b) => evaluation.value(`${key}.${a}.${b}`, where)));
  }
  const row = evaluation.figure(key.replace(/\.ci$/, ''), where);
  return /(\.ci|Bounds|limitsOfAgreement)$/.test(key) ? ends(row) : row.value;
}

/** For each kind of case: from its input to a function that gives the value of any of its keys. */
const KINDS = {
  pairs({ q, reference, scorer }) {
    const evaluation = evaluateGrid({ max: q - 1, reference: [reference], cells: { [CELL]: [scorer] } });
    return (key) => read(evaluation, key);
  },
  alpha({ ratings }) {
    const units = ratings[0].map((_, unit) => ratings.map((rater) => rater[unit]).filter((value) => value !== null));
    return (key) => coefficientsOf(coincidences(units))[key];
  },
  icc: (input) => () => icc(input.ratings),
  totals(input) {
    const evaluation = evaluateTable(totalsTaskOf(input));
    return (key) => read(evaluation, key);
  },
  resampling({ n }) {
    const indices = times(RESAMPLES * n, indexStream(n));
    return (key) => (key === 'first' ? indices.slice(0, n) : indices.slice(-n));
  },
  proportion({ numerators, denominators }) {
    const sample = resamplesOf(numerators.length, true);
    const [top, bottom] = [numerators, denominators].map((values) => sample.column(Float64Array.from(values)));
    const estimate = proportion(sample, top, bottom, '');
    return (key) => (key === 'proportion' ? estimate.value : ends(estimate));
  },
  tests({ differences }) {
    const ps = differences.map((row) => signFlip(row));
    return (key) => (key === 'pHolm' ? holm(ps) : ps[key.slice(2)]);
  },
  confidence({ reference, outcomes, confidence }) {
    const items = outcomes.map((points, i) =>
      typeof points === 'number' ? { points, confidence: confidence[i] } : points,
    );
    const evaluation = evaluateGrid({ reference: [reference], cells: { [CELL]: [items] } });
    const curve = evaluation.summary.cells[0].riskCoverage;
    return (key) => (key.startsWith('curve.') ? curve.map((point) => point[key.slice(6)]) : read(evaluation, key));
  },
  repeats({ repeats }) {
    const [cells, ...later] = repeats.map((rows) => ({ [CELL]: rows }));
    const evaluation = evaluateGrid({ reference: repeats[0].map((row) => row.map(() => null)), cells, repeats: later });
    return (key) => read(evaluation, key === 'alphaNominal' ? 'repeats.alphaNominal' : key);
  },
  grid(input) {
    const names = input.cells.map(({ asr, scorer, condition }) => `${asr}|${scorer}|${condition}`);
    const declared = input.asr.flatMap((a) =>
      input.scorers.flatMap((s) => input.conditions.map((c) => `${a}|${s}|${c}`)),
    );
    const evaluation = evaluateGrid({
      max: input.q - 1,
      reference: input.reference,
      second: input.reference2,
      cells: Object.fromEntries(declared.map((name) => [name, input.cells[names.indexOf(name)].outcomes])),
      recordings: input.participants.map((participant) => ({ participant })),
      human: input.verbatim ? [input.verbatim] : [],
      cutoffs: new Map([['total', input.cutoff]]),
      margin: input.margin,
    });
    return (key) => {
      const [table, ...path] = key.split('/');
      if (table === 'contrasts') {
        const row = evaluation.contrast(path[0], path[2]);
        expect(row.family).toBe(path[1]);
        return path[3] === 'delta.ci' ? ends(row) : row[path[3]];
      }
      if (table !== 'cells') return read(evaluation, key.replace('/', '.'));
      return read(evaluation, path[1], { cell: path[0] });
    };
  },
};

function matches(found, wanted, tolerance) {
  if (Array.isArray(wanted)) {
    return found?.length === wanted.length && wanted.every((value, i) => matches(found[i], value, tolerance));
  }
  if (typeof wanted !== 'number') return found === wanted;
  return typeof found === 'number' && Math.abs(found - wanted) <= tolerance(wanted);
}

test.each(oracle.cases)('every value of $id is what R gives', ({ kind, input, expected }) => {
  const valueOf = KINDS[kind](input);
  const misses = Object.entries(expected).flatMap(([key, { value }]) => {
    // A tiny p would pass any absolute tolerance, so p-values are also held to their significant digits.
    const tolerance = (wanted) => oracle.absoluteTolerance * (/\bp(Holm)?\b/.test(key) ? Math.min(1, 10 * wanted) : 1);
    const found = valueOf(key);
    return matches(found, value, tolerance) ? [] : [{ key, found, value }];
  });
  expect(Object.keys(expected).length).toBeGreaterThan(0);
  expect(misses).toEqual([]);
});
