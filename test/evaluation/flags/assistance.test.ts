import { beforeAll, describe, expect, test } from 'vitest';
import { markReader } from '../../support/mark-reader.js';
import { makeStudy, NAMING } from '../../support/study.js';
import { evaluateStudy, runGrid } from '../run-grid.js';

const FIVE = ['kettle', 'ladder', 'violin', 'anchor', 'candle'].map((target) => ({ target }));
const HEADER = 'ID,Rater,Item 1,Item 2,Item 3,Item 4,Item 5';
const imported = (folder) => ({ provider: 'import', format: 'text', files: `${folder}/{participant}-{task}.txt` });
const source = (task) => ({ file: `${task}.csv`, task, participant: 'ID', rater: 'Rater', items: 'Item {n}' });
const filesOf = (folder, task, marks) =>
  Object.fromEntries(Object.entries(marks).map(([id, text]) => [`${folder}/${id}-${task}.txt`, text]));

// The used system flags what it leaves undecided, what is under 0.8, and what the other transcript does not confirm.
//        main transcript                    other        A           B           flagged     wrong, unflagged
//  P1    1 1 1@0.6 ? 1                      1 1 1 1 1    1 1 0 1 1   1 1 1 1 1   3, 4        none
//  P2    1 0 1 1 0@0.8                      1 1 1 1 0    1 1 1 0 0   -           2           4
//  P3    0 0 1@0.7 0 0                      0 0 1 0 ?    0 0 1 0 0   -           3, 5        none
const MAIN = { P1: '1@1 1@1 1@0.6 ? 1@0.9', P2: '1@1 0@0.9 1@1 1@0.95 0@0.8', P3: '0@1 0@1 1@0.7 0@1 0@1' };
const OTHER = { P1: '1 1 1 1 1', P2: '1 1 1 1 0', P3: '0 0 1 0 ?' };
// The span stops after two errors running. P1's doubtful second item decides whether the last three count.
const SPAN = { P1: '0@1 1@0.5 1@1 1@1 1@1', P2: '1@1 1@1 1@1 1@1 1@1', P3: '0@1 0@1 ? ? ?' };

let grid, study;
beforeAll(async () => {
  const model = await markReader();
  const rows = ['P1', 'P2', 'P3'].flatMap((id, place) => [`${id},naming,,0,${(place + 1) * 100}`, `${id},span,,,`]);
  study = makeStudy({
    transcripts: {},
    study: {
      tasks: { naming: 'protocols/naming.yaml', span: 'protocols/span.yaml' },
      asr: { main: imported('main'), other: imported('other') },
      scorers: { model: model.scorer() },
      batteries: { both: { scores: { sum: { linear: { of: { 'naming.total': 1, 'span.total': 1 } } } } } },
      use: {
        asr: 'main',
        scorer: 'model',
        reviewBelow: 0.8,
        checkWith: 'other',
        tasks: { span: { checkWith: false } },
      },
    },
    files: {
      'cohort.csv': ['participant,task,audio,start,end', ...rows].join('\n'),
      'protocols/naming.yaml': { ...NAMING, items: FIVE },
      'protocols/span.yaml': { ...NAMING, items: FIVE, stop: { after: 2, labels: ['incorrect'] } },
      ...filesOf('main', 'naming', MAIN),
      ...filesOf('other', 'naming', OTHER),
      ...filesOf('main', 'span', SPAN),
      ...filesOf('other', 'span', SPAN),
      'references.yaml': {
        primary: 'A',
        sources: [source('naming'), source('span')],
        tasks: { naming: { cutoff: 3 } },
      },
      'naming.csv': [HEADER, 'P1,A,1,1,0,1,1', 'P1,B,1,1,1,1,1', 'P2,A,1,1,1,0,0', 'P3,A,0,0,1,0,0'].join('\n'),
      'span.csv': [HEADER, 'P1,A,0,0,,,', 'P2,A,1,1,1,1,1', 'P3,A,0,0,,,'].join('\n'),
    },
  });
  grid = await runGrid(study);
});

const USED = { task: 'naming', asr: 'main' };

describe('a clinician on the flagged items, worked by hand', () => {
  test('the used system hands on 5 of 15 items, and lets 1 wrong one through', () => {
    expect(grid.fraction('workload', USED)).toBe('5/15');
    expect(grid.fraction('wrongUnflagged', USED)).toBe('1/15');
    expect(grid.fraction('wrongAmongUnflagged', USED)).toBe('1/10');
    expect(grid.figure('workload', USED).note).toMatch(/confidence under 0.8.*not confirmed by other\|model\|text/);
    expect(grid.figure('workload', USED).note).toMatch(/may have been chosen on these same participants/);
    expect(Number(grid.figure('wrongUnflagged', USED).coverage)).toBe(14 / 15);
  });

  test.each([
    ['undecided', '1/15', '3/15'],
    ['below.0.6', '1/15', '3/15'],
    ['below.0.7', '2/15', '2/15'],
    ['below.0.8', '3/15', '2/15'],
    ['below.0.9', '4/15', '2/15'],
    ['below.0.95', '6/15', '1/15'],
    ['below.0.99', '7/15', '0/15'],
    ['checkWith.other|model|text', '3/15', '2/15'],
    ['below.0.8.checkWith.other|model|text', '5/15', '1/15'],
  ])('the rule %s hands on %s and lets through %s', (rule, workload, wrong) => {
    expect([`workload.${rule}`, `wrongUnflagged.${rule}`].map((name) => grid.fraction(name, USED))).toEqual([
      workload,
      wrong,
    ]);
  });

  test('a cell that is not used hands on what it left undecided, and has no thresholds without confidences', () => {
    const other = { task: 'naming', asr: 'other' };
    expect(grid.fraction('workload', other)).toBe('1/15');
    expect(grid.fraction('wrongUnflagged', other)).toBe('2/15');
    const rules = grid.figures.filter(
      (row) => row.asr === 'other' && row.task === 'naming' && /^workload\./.test(row.figure),
    );
    expect(rules.map(({ figure }) => figure)).toEqual(['workload.undecided', 'workload.checkWith.main|model|text']);
  });

  test('each flagged item takes its share of its recording, and a task of unknown length has no minutes', () => {
    expect(grid.value('minutesByEar', { task: 'naming' })).toBe(10);
    expect(grid.value('minutesFlagged', USED)).toBeCloseTo((100 * (2 / 5) + 200 * (1 / 5) + 300 * (2 / 5)) / 60, 12);
    expect(grid.figure('minutesByEar', { task: 'span' })).toMatchObject({
      value: '',
      note: 'no recording has a known length',
    });
  });

  test('the totals become 5, 4 and 1 against 4, 3 and 1, since the second rater differs from the reference', () => {
    expect(grid.fraction('completePairs', USED)).toBe('2/3');
    expect(grid.fraction('assisted.completePairs', USED)).toBe('3/3');
    expect(grid.value('assisted.bias', USED)).toBeCloseTo(2 / 3, 12);
    // MSR = var(9, 7, 2) / 2 = 13/2, MSE = var(1, 1, 0) / 2 = 1/6, MSC = 3 (2/3)² / 2 = 2/3.
    expect(grid.value('assisted.icc', USED)).toBeCloseTo(
      (13 / 2 - 1 / 6) / (13 / 2 + 1 / 6 + (2 * (2 / 3 - 1 / 6)) / 3),
      12,
    );
    expect(grid.fraction('assisted.cutoff.agreementAll', USED)).toBe('2/3');
    expect(grid.figure('assisted.icc', USED).note).toMatch(/best case: .* settled 3 of 5 flagged/);
  });

  test("a clinician's score on one item goes through the stop rule and the battery", () => {
    const span = { task: 'span', asr: 'main' };
    expect(grid.fraction('workload', span)).toBe('1/9');
    expect(grid.value('bias', span)).toBeCloseTo(4 / 3, 12);
    expect(grid.value('assisted.mae', span)).toBe(0);
    expect(grid.fraction('assisted.completePairs', span)).toBe('3/3');
    const both = { task: 'both', asr: 'main' };
    expect(grid.fraction('assisted.completePairs', both)).toBe('3/3');
    expect(grid.value('assisted.bias', both)).toBeCloseTo(2 / 3, 12);
  });
});

test('a battery whose tasks use different systems has figures for that mix', async () => {
  study.set({ use: { asr: 'other', scorer: 'model', tasks: { span: { asr: 'main', reviewBelow: 0.8 } } } });
  // Naming by the other transcript is 5, 4 and 1, and the span with a clinician is the reference's.
  const { value, figure } = await evaluateStudy(study);
  expect(value('assisted.bias', { task: 'both', asr: 'other/main' })).toBeCloseTo(2 / 3, 12);
  expect(figure('assisted.icc', { task: 'both', asr: 'other/main' }).coverage).toBe('1');
});

test('where the workbook holds only totals, a total is flagged by an item that could change it', async () => {
  const model = await markReader();
  const study = makeStudy({
    transcripts: SPAN,
    study: { scorers: { model: model.scorer() }, use: { asr: 'verbatim', scorer: 'model', reviewBelow: 0.8 } },
    files: {
      'protocols/naming.yaml': { ...NAMING, items: FIVE, stop: { after: 2, labels: ['incorrect'] } },
      'references.yaml': { sources: [{ file: 'totals.csv', task: 'naming', participant: 'ID', totals: 'Total' }] },
      'totals.csv': 'ID,Total\nP1,0\nP2,4\nP3,0\n',
    },
  });
  const { fraction, value } = await runGrid(study);
  expect([fraction('workload'), fraction('wrongUnflagged')]).toEqual(['1/3', '1/3']);
  expect(value('assisted.bias')).toBeCloseTo(1 / 3, 12);
});
