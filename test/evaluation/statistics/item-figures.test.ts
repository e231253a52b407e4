import { describe, expect, test } from 'vitest';
import { CELL, evaluateGrid, evaluateTable, times, totalsTaskOf } from './grid.js';

const one = (reference, outcomes, more = {}) =>
  evaluateGrid({ reference: [reference], cells: { [CELL]: [outcomes] }, ...more });
const share = (numerator, denominator) => ({ value: numerator / denominator, numerator, denominator });

describe('wrong decisions', () => {
  test('a guess shows as worse than an abstention, though both lose the item', () => {
    const { figure, contrast } = evaluateGrid({
      reference: [[1, 1, 0, 0, 0, null]],
      cells: {
        'a|guesses|c': [[1, 0, 1, 1, 0, 1]],
        'a|abstains|c': [[1, 'uncertain', 'uncertain', 'uncertain', 0, 1]],
      },
    });
    const [guesses, abstains] = [{ cell: 'a|guesses|c' }, { cell: 'a|abstains|c' }];
    expect([guesses, abstains].map((cell) => figure('agreementAll', cell).value)).toEqual([0.4, 0.4]);
    expect(figure('wrong', guesses)).toMatchObject(share(3, 5));
    expect(figure('wrong.lenient', guesses)).toMatchObject(share(2, 5));
    expect(figure('wrong.harsh', guesses)).toMatchObject(share(1, 5));
    expect(figure('wrong', abstains)).toMatchObject(share(0, 5));
    expect(figure('attribution.scorer', guesses).denominator).toBe(3);
    expect(contrast('wrong', 'guesses-abstains').delta).toBe(0.6);
  });

  test('decisions on an empty transcript are counted, and abstentions on it are not', () => {
    const empty = { items: [0, 1, 'uncertain'], emptyTranscript: true };
    const { figure } = evaluateGrid({ reference: times(2, [0, 0, 0]), cells: { [CELL]: [empty, [0, 0, 0]] } });
    expect(figure('decidedOnEmpty')).toMatchObject({ value: 2, numerator: 2, denominator: 5 });
  });

  test('a quotation that is not in the transcript is counted and changes no score', () => {
    const [found, absent] = [{ heard: 'kettle' }, { heard: 'ladder', quotationAbsent: true }];
    const reference = [1, 1, 1, 1, { reference: 1, leftOut: 'practice' }];
    const { figure, value } = one(
      reference,
      [found, found, absent, {}, absent].map((quoted) => ({ points: 1, ...quoted })),
    );
    expect(figure('quotationAbsent')).toMatchObject({ value: 1, denominator: 3 });
    expect(value('agreementAll')).toBe(1);
    const list = one([1], { items: [1], entries: [found, absent, absent, found] });
    expect(list.figure('quotationAbsent')).toMatchObject({ value: 2, denominator: 4 });
  });
});

test('coverage on the first attempt leaves out calls that were tried again', () => {
  const retried = { items: [1, 1], summary: { attempts: 2 } };
  const unrecorded = { items: [1, 1], summary: undefined };
  const { figure } = evaluateGrid({
    reference: times(3, [1, 1]),
    cells: { [CELL]: [[1, 'uncertain'], retried, unrecorded] },
  });
  expect(figure('coverage')).toMatchObject(share(5, 6));
  expect(figure('coverageFirstAttempt')).toMatchObject(share(1, 6));
});

test('half points give the item figures of doubled points, and totals in their own units', () => {
  const [reference, scorer] = [
    [0, 0.5, 1, 1, 0.5, 1],
    [0.5, 0.5, 1, 0, 1, 0.5],
  ];
  const halves = one(reference, scorer, { step: 0.5 });
  const doubled = one(...[reference, scorer].map((row) => row.map((points) => 2 * points)), { max: 2 });
  for (const name of [
    'kappa',
    'kappaLinear',
    'kappaQuadratic',
    'ac1',
    'alphaOrdinal',
    'alphaInterval',
    'sensitivity',
  ]) {
    expect(halves.value(name), name).toBeCloseTo(doubled.value(name), 12);
  }
  // Shares of 2/12, 5/12 and 5/12 give a chance agreement of (90/144)/2.
  expect(halves.value('ac1')).toBeCloseTo((1 / 3 - 45 / 144) / (1 - 45 / 144), 12);
  expect(halves.value('bias')).toBe(-0.5);
});

test('items that a rule filled in, and practice items, stay out of item figures and are counted', () => {
  const left = (leftOut, reference) => ({ reference, leftOut });
  const reference = [left('practice', 1), left('basal', 1), 1, 0, left('stop', 0), left('stop', 0), null];
  const { value, figure, outcomes } = one(reference, [0, 0, 1, 1, 1, 'uncertain', 1]);
  expect(['n', 'N', 'R', 'ruleFilled', 'count.uncertain'].map((name) => value(name))).toEqual([1, 3, 2, 3, 0]);
  expect(figure('agreementAll')).toMatchObject(share(1, 2));
  expect(figure('referenceCoverage')).toMatchObject(share(2, 3));
  const labelled = outcomes.tasks[0].recordings[0].results[0].items.map(({ attribution }) => Boolean(attribution));
  expect(labelled).toEqual([false, false, false, true, false, false, false]);
});

test('forms of different lengths are pooled item by item', () => {
  const { figure } = evaluateGrid({ reference: [[1], [1, 0, 1]], cells: { [CELL]: [[0], [1, 0, 1]] } });
  expect(figure('agreementAll')).toMatchObject(share(3, 4));
});

test('the baseline is what always answering the commonest reference score earns', () => {
  const { figure } = one([0, 1, 1, 2, 1, null], times(6, 2), { max: 2 });
  expect(figure('baseline')).toMatchObject({ ...share(3, 5), asr: '', note: 'always answering 1, at coverage 1' });
});

test('the clinicians are compared on the items that both scored, beside how many those are', () => {
  const { figure } = evaluateGrid({
    reference: [
      [1, 1],
      [0, 1],
      [1, null],
    ],
    second: [[1, 0], undefined, [1, 1]],
    cells: { [CELL]: times(3, [1, 1]) },
  });
  expect(figure('clinicians.agreementAnswered')).toMatchObject(share(2, 3));
  expect(figure('clinicians.coverage')).toMatchObject(share(3, 6));
  expect(figure('clinicians.completePairs')).toMatchObject({ score: 'total', value: 1, denominator: 2 });
  expect(figure('clinicians.bias').value).toBe(-1);
  expect(one([1], [1]).figure('clinicians.bias')).toBeUndefined();
});

describe('facets', () => {
  const reference = (referenceLabel, error) => ({ reference: 0, referenceLabel, referenceFacets: { error } });
  const decided = (decision, error) => ({ points: 0, decision, facets: { error } });

  test('a facet is compared only where both sides gave the same label', () => {
    const items = [
      [reference('incorrect', 'semantic'), decided('incorrect', 'semantic')],
      [reference('incorrect', 'semantic'), decided('incorrect', 'semantic')],
      [reference('incorrect', 'semantic'), decided('incorrect', 'phonemic')],
      [reference('incorrect', 'semantic'), { points: 0, decision: 'incorrect' }],
      [reference('incorrect', 'semantic'), decided('incorrect', null)],
      [reference('incorrect', 'semantic'), decided('silent', 'semantic')],
      [reference('incorrect', null), decided('incorrect', null)],
      [0, decided('incorrect', 'semantic')],
    ];
    const { figure } = one(...[0, 1].map((side) => items.map((pair) => pair[side])), { facets: ['error'] });
    expect(figure('facet.error')).toMatchObject(share(2, 5));
  });

  test('with no such item it is N/A, and never taken over a wider set', () => {
    const { figure } = one([reference('incorrect', 'semantic')], [decided('silent', 'semantic')], {
      facets: ['error'],
    });
    expect(figure('facet.error')).toMatchObject({
      value: null,
      denominator: 0,
      note: expect.stringMatching(/same label/),
    });
  });
});

describe('totals alone', () => {
  const totals = { reference: [10, 12, 20, 7, [0, Infinity], 10], scorer: [10, 13, 17, [7, 8], 5, 15] };

  test('a total is covered when its range is one number, and agrees when it equals the reference', () => {
    const { figure, summary } = evaluateTable(totalsTaskOf(totals));
    for (const score of ['', 'total']) {
      expect(figure('coverage', { score })).toMatchObject(share(5, 6));
      expect(figure('agreementAll', { score })).toMatchObject(share(1, 5));
      expect(figure('agreementAnswered', { score })).toMatchObject(share(1, 4));
      expect(figure('wrong', { score })).toMatchObject(share(3, 5));
    }
    for (const name of ['kappa', 'ac1', 'sensitivity', 'specificityAll']) {
      expect(figure(name)).toMatchObject({ value: null, note: 'only totals are compared' });
    }
    expect(summary.cells[0].confusion).toEqual([]);
  });

  test('a tolerance widens agreement on both sides, and the baseline with it', () => {
    const { figure } = evaluateTable(totalsTaskOf({ ...totals, tolerance: 3 }));
    expect(figure('agreementAll', { score: '' })).toMatchObject(share(3, 5));
    expect(figure('agreementAll', { score: 'total' })).toMatchObject(share(3, 5));
    expect(figure('wrong.lenient')).toMatchObject(share(1, 5));
    expect(figure('wrong.harsh')).toMatchObject(share(0, 5));
    expect(figure('baseline')).toMatchObject(share(4, 5));
  });

  test('an unanswered total never agrees with a reference of zero', () => {
    const { figure } = evaluateTable(totalsTaskOf({ reference: [0, [0, 9]], scorer: [[0, 9], 0] }));
    expect(figure('agreementAll', { score: 'total' })).toMatchObject(share(0, 1));
  });

  test('where items are compared, agreement is an item figure alone', () => {
    expect(one([1], [1]).figure('agreementAll', { score: 'total' })).toBeUndefined();
  });
});

test('a long risk-coverage curve is thinned for drawing, and keeps both its ends', () => {
  const outcomes = times(999, (index) => ({ points: Number(index > 0), confidence: index / 1000 }));
  const { summary, figure } = one(times(999, 1), outcomes);
  const curve = summary.cells[0].riskCoverage;
  expect(curve).toHaveLength(500);
  expect([curve[0], curve[1], curve[499]].map(({ confidence }) => confidence)).toEqual([0.998, 0.996, 0]);
  expect(figure('aurc')).toMatchObject({ value: expect.closeTo(1 / 999 ** 2, 12), note: '999 of 999 answered' });
  const single = one([1, 1], [{ points: 1, confidence: 0.5 }, 'uncertain']);
  expect(single.summary.cells[0].riskCoverage).toEqual([{ confidence: 0.5, coverage: 0.5, risk: 0 }]);
  expect(one([1], [1]).summary.cells[0].riskCoverage).toEqual([]);
});

test('an item that is uncertain in some repeats only is not stable', () => {
  const repeats = [{ [CELL]: [['uncertain', 1, 'failed']] }];
  const { figure } = one([1, 1, 1], times(3, 'uncertain'), { repeats });
  expect(figure('stability')).toMatchObject(share(1, 3));
});
