import { beforeAll, expect, test } from 'vitest';
import { cases, check, plan, run, status, verify, withdraw } from '../../src/index.js';
import { evaluateStudy } from '../evaluation/run-grid.js';
import { rangesIn } from '../workflows/battery-study.js';
import { clinicStudy } from './study.js';

// Lists are in the order of the visits: C01 twice, C02 twice, C03 and C04. The story has what each of them said.

let study, server, options, checked, planned, grid;
beforeAll(async () => {
  ({ study, server } = await clinicStudy());
  options = { study: study.dir };
  checked = await check(options);
  planned = await plan(options);
  expect((await study.cli(['run'])).status).toBe(0);
  grid = await evaluateStudy(study);
});

const totals = (task, score, asr) => rangesIn(study, score, { task, asr }).join(' ');
const reference = (task, score) =>
  rangesIn(study, score, { task, asr: 'nova', ends: ['referenceLower', 'referenceUpper'] }).join(' ');

test('each transcript is read once, and each call is the one that was planned', () => {
  expect(checked.problems.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(checked.labels.find(({ asr }) => asr === 'zoom')).toMatchObject({ transcripts: 6 });
  expect(planned.asr.map(({ calls }) => calls)).toEqual([6, 6, 3]);
  // Of 15 transcripts, each has three parts of naming and a recall. All but C04's two have a description.
  expect([planned.scorers[0].calls, server.requests.length]).toEqual([73, 73]);
});

test('each task has the totals of its own part of the session', () => {
  // Nova adds a picture at the first visit. The reply on items 61 to 120 of the third is void, and 90 others are right.
  expect(totals('naming', 'total', 'nova')).toBe('171 165 90..150 145 100 174');
  expect(totals('naming', 'total', 'zoom')).toBe('168 163 148 143 98 172');
  expect(totals('naming', 'total', 'typed')).toBe('170 165 0..175 0..175 100 0..175');
  expect(totals('recall', 'total', 'zoom')).toBe('5 4 3 1 1 4');
  expect(totals('picture', 'units', 'nova')).toBe('6 5 4 3 2');
  // Nobody settled one of C03's items.
  expect(reference('naming', 'total')).toBe('170 165 150 145 99..100 174');
});

test('the battery adds the tasks and a point for under 13 years of education', () => {
  // 171 + 5 + 6 + 1, 165 + 4 + 5 + 1, (90 to 150) + 3 + 4, 145 + 2 + 3, 100 + 1 + 2 + 1, and 174 + 4 + (0 to 6).
  expect(totals('screen', 'total', 'nova')).toBe('183 175 97..157 150 104 178..184');
  expect(totals('screen', 'total', 'zoom')).toBe('180 173 155 147 102 176..182');
  expect(reference('screen', 'total')).toBe('182 175 157 150 103..104 178..184');
  // 6 units in 30 s, 5 in 60, 4 in 30, 3 in 45 and 2 in 40.
  expect(totals('screen', 'rate', 'nova')).toBe('12 5 8 4 3 0..');
});

test('agreement is with the consensus, and the yardstick is A against B', () => {
  const naming = (figure, asr) => grid.fraction(figure, { task: 'naming', score: '', asr });
  // 6 × 175 items, less the unsettled one. Nova has 60 void and 1 wrong, and Zoom 2 wrong at each visit.
  expect([naming('agreementAll', 'nova'), naming('coverage', 'nova')]).toEqual(['988/1049', '990/1050']);
  expect([naming('agreementAll', 'zoom'), naming('coverage', 'zoom')]).toEqual(['1037/1049', '1050/1050']);
  expect(naming('clinicians.agreementAnswered', '')).toBe('1047/1050');
});

test('the human transcript is measured and compared on the three visits that have one', () => {
  expect(grid.fraction('agreementAll', { task: 'naming', score: '', asr: 'typed' })).toBe('524/524');
  const wanted = ({ task, family, outcome }) => task === 'naming' && family === 'human' && outcome === 'agreementAll';
  const itemsLost = grid.contrasts.filter(wanted).map(({ contrast, delta }) => [contrast, Math.round(delta * 524)]);
  expect(Object.fromEntries(itemsLost)).toEqual({ 'zoom-typed': -6, 'nova-typed': -1 });
});

test('the subgroups are the declared ones, and a participant moves between bands of age', () => {
  const rows = grid.figures.filter(
    ({ task, figure, asr }) => task === 'naming' && figure === 'coverage' && asr === 'zoom',
  );
  expect(rows.map(({ subgroup, denominator }) => [subgroup, denominator / 175])).toEqual([
    ['', 6],
    ['age=under 60', 1],
    ['age=60 to under 70', 3],
    ['age=70 and over', 2],
    ['visit=1', 4],
    ['visit=2', 2],
  ]);
});

test('each wrong decision is a case', async () => {
  // Zoom's 12 pictures and one word, and Nova's picture.
  expect((await cases(options)).cases).toHaveLength(14);
});

test("a cut that moves costs that task's scoring and nothing else", async () => {
  // C01's first description now ends before the last unit.
  study.write('cohort.csv', study.read('cohort.csv').replace('220,250', '220,227'));
  expect(new Set((await status(options)).outOfDate.map(({ task }) => task))).toEqual(new Set(['picture']));
  expect(await run(options)).toMatchObject({ freeze: { done: 0 }, score: { done: 3 } });
  expect(totals('screen', 'total', 'nova')).toBe('182 175 97..157 150 104 178..184');
  expect((await verify(options)).problems).toEqual([]);
});

test('a participant who withdraws leaves every task and the battery', async () => {
  await withdraw({ ...options, participant: 'C01', yes: true });
  await run(options);
  expect(totals('screen', 'total', 'nova')).toBe('97..157 150 104 178..184');
  expect((await verify(options)).problems).toEqual([]);
});
