import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { referenceSide } from '../../src/evaluation/outcomes/reference.js';
import { countAgreement } from '../../src/references/disputes.js';
import { CUED, FLUENCY, NAMING, planIn, pointsIn, readOne } from './plans.js';

const AGREED = 'primary: { agreed: [A, B], else: Consensus }';
const ITEMS = 'participant: ID, rater: By, items: "Q{n}"';
const sheet = (rows, header = 'Q1,Q2,Q3') => [`ID,By,${header}`, ...rows].join('\n');
const read = (rows, rule = AGREED, setup = undefined) => readOne(sheet(rows), ITEMS, setup, rule);
const taskIn = ({ tasks }) => tasks.get('naming');
const codesIn = ({ warnings }) => warnings.map(({ code }) => code);
const sidesIn = (references, setup = {}) =>
  [...taskIn(references).sessions.values()].map((session) =>
    referenceSide(planIn('', setup).tasks[0].recordings[0].form, taskIn(references).holds, session),
  );

const RATERS = ['P01,A,1,0,1', 'P01,B,1,1,1', 'P02,A,0,0,1', 'P02,B,0,0,1'];

describe('what the raters agreed on', () => {
  test('is the reference, and the consensus settles the rest, each with its own cell', async () => {
    const references = await read([...RATERS, 'P01,Consensus,,1,']);
    expect(pointsIn(references)).toEqual({ P01: '1 1 1', P02: '0 0 1' });
    expect(references.warnings).toEqual([]);
    expect(countAgreement(taskIn(references))).toMatchObject({ agreed: 5, disputed: 1, unsettled: 0 });
    const [session] = taskIn(references).sessions.values();
    expect(session.primary.items.map(({ source }) => source.place)).toEqual(['cell C2', 'cell D6', 'cell E2']);
    expect(sidesIn(references)[0].items[1]).toMatchObject({ reference: 1, first: 0, second: 1 });
  });

  test('stands where the consensus overrules it, with a warning that names the cell', async () => {
    const references = await read([...RATERS, 'P01,Consensus,0,1,1']);
    expect(pointsIn(references).P01).toBe('1 1 1');
    expect(references.warnings).toMatchObject([
      { code: 'reference-overruled', message: expect.stringContaining('P01 item 1 (scores, cell C6)') },
    ]);
  });

  test.each([
    ['no else', 'primary: { agreed: [A, B] }', ['reference-unsettled']],
    ['an empty consensus', AGREED, ['reference-rater', 'reference-unsettled']],
  ])('leaves a dispute with no reference, given %s', async (_, rule, codes) => {
    const references = await read(RATERS, rule);
    expect(pointsIn(references).P01).toBe('1 - 1');
    expect(codesIn(references)).toEqual(codes);
    expect(countAgreement(taskIn(references))).toMatchObject({ agreed: 5, disputed: 1, unsettled: 1 });
    expect(sidesIn(references)[0].referenceScores.get('total')).toMatchObject({ lower: 2, upper: 3 });
  });

  test('is nothing where one rater alone scored, unless that rater is listed under else', async () => {
    const rows = ['P01,A,1,0,1', 'P01,B,1,1,1', 'P01,Consensus,,1,', 'P02,A,0,0,1'];
    const strict = await read(rows);
    expect(pointsIn(strict).P02).toBe('- - -');
    expect(codesIn(strict)).toEqual(['reference-only-in-cohort', 'reference-incomplete']);
    const lenient = await read(rows, 'primary: { agreed: [A, B], else: [Consensus, A] }');
    expect(pointsIn(lenient)).toEqual({ P01: '1 1 1', P02: '0 0 1' });
    expect(sidesIn(lenient)[1].items.map(({ second }) => second)).toEqual([null, null, null]);
    expect(lenient.warnings).toEqual([]);
  });

  test('takes all of three raters, and compares the first two', async () => {
    const rows = [...RATERS, 'P01,C,1,0,0', 'P02,C,0,0,1', 'P01,Consensus,,0,'];
    const references = await read(rows, 'primary: { agreed: [A, B, C], else: Consensus }');
    expect(pointsIn(references)).toEqual({ P01: '1 0 -', P02: '0 0 1' });
    expect(sidesIn(references)[0].items[2]).toMatchObject({ reference: null, first: 1, second: 1 });
  });

  test('can name its raters by cohort columns, and one person named twice agrees with nobody', async () => {
    const people = [
      { participant: 'P01', columns: { one: 'B', two: 'A' } },
      { participant: 'P02', columns: { one: 'A', two: 'A' } },
    ];
    const references = await read(RATERS, 'primary: { agreed: [one, two] }', { people });
    expect(pointsIn(references)).toEqual({ P01: '1 - 1', P02: '- - -' });
  });

  test("reads REDCap's double entry, and a task whose scores name no rater", async () => {
    const [rule, source] = ['primary: { agreed: [1, 2] }', 'participant: ID, items: "Q{n}"'];
    const entries = 'ID,Q1,Q2,Q3\nP01--1,1,0,1\nP01--2,1,1,1\nP01,1,0,1';
    const merged = await readOne(entries, `${source}, ids: "{participant}--{rater}"`, {}, rule);
    expect(pointsIn(merged)).toEqual({ P01: '1 0 1' });
    const unnamed = await readOne('ID,Q1,Q2,Q3\nP01,1,0,1', source, {}, rule);
    expect([pointsIn(unnamed), taskIn(unnamed).agreedBy]).toEqual([{ P01: '1 0 1' }, undefined]);
  });

  test('is the same whether the consensus holds only the disputes or every item', async () => {
    const marks = fc.array(fc.constantFrom(0, 1), { minLength: 3, maxLength: 3 });
    const property = fc.asyncProperty(marks, marks, marks, async (a, b, ruling) => {
      const whole = a.map((points, item) => (points === b[item] ? points : ruling[item]));
      const disputes = whole.map((points, item) => (a[item] === b[item] ? '' : points));
      const readWith = (consensus) => read([`P01,A,${a}`, `P01,B,${b}`, `P01,Consensus,${consensus}`]);
      const [one, other] = [await readWith(whole), await readWith(disputes)];
      expect(pointsIn(other).P01).toBe(whole.join(' '));
      expect(sidesIn(one)).toEqual(sidesIn(other));
      expect(countAgreement(taskIn(one))).toEqual(countAgreement(taskIn(other)));
    });
    await fc.assert(property, { seed: 3, numRuns: 15 });
  });
});

describe('labels, facets, totals and rules', () => {
  test('labels and facets are settled as points are', async () => {
    const rows = [
      'P01,A,spontaneous,spontaneous,incorrect,word',
      'P01,B,semantic,semantic,incorrect,sound',
      'P01,Consensus,semantic,,,',
      'P02,A,incorrect,incorrect,incorrect,word',
      'P02,B,incorrect,incorrect,incorrect,sound',
      'P02,Consensus,,,,sound',
      'P03,A,incorrect,incorrect,incorrect,word',
      'P03,B,incorrect,incorrect,incorrect,word',
    ];
    const values = 'values: { spontaneous: spontaneous, semantic: semantic, incorrect: incorrect }';
    const setup = { tasks: { naming: CUED }, people: ['P01', 'P02', 'P03'] };
    const source = `${ITEMS}, ${values}, facets: { error: "E{n}" }`;
    const references = await readOne(sheet(rows, 'Q1,Q2,Q3,E3'), source, setup, AGREED);
    const sides = sidesIn(references, setup);
    expect(sides[0].items.map(({ reference, referenceLabel }) => [reference, referenceLabel])).toEqual([
      [1, 'semantic'],
      [1, undefined],
      [0, 'incorrect'],
    ]);
    expect(sides.map(({ items }) => items[2].referenceFacets?.error)).toEqual([undefined, 'sound', 'word']);
    expect(codesIn(references)).toEqual(['reference-unlabelled']);
  });

  const TOTALS = ['P01,A,12', 'P01,B,12', 'P02,A,9', 'P02,B,11', 'P02,Consensus,10', 'P03,A,5', 'P03,B,5'];
  const fluency = { tasks: { naming: FLUENCY }, people: ['P01', 'P02', 'P03', 'P04'] };
  const readTotals = (rows, rule) =>
    readOne(sheet(rows, 'Sum'), 'participant: ID, rater: By, totals: Sum', fluency, rule);

  test('totals alone are agreed one by one', async () => {
    const references = await readTotals([...TOTALS, 'P04,A,7', 'P04,B,8'], AGREED);
    expect(sidesIn(references, fluency).map(({ total }) => [total.reference, total.first, total.second])).toEqual([
      [12, 12, 12],
      [10, 9, 11],
      [5, 5, 5],
      [null, 7, 8],
    ]);
    expect(countAgreement(taskIn(references))).toMatchObject({ agreed: 2, disputed: 2, unsettled: 1 });
  });

  test('a primary rater with totals only where two others differ is told of the key', async () => {
    const references = await readTotals(TOTALS, 'primary: Consensus');
    expect(taskIn(references).isSparse).toBe(true);
    expect(references.warnings.find(({ code }) => code === 'reference-sparse-primary').cure).toMatch(/agreed: \[A, B]/);
    expect(taskIn(await readTotals(TOTALS, 'primary: [Consensus, A, B]')).isSparse).toBe(false);
  });

  test('the sum of a sheet of disputes is no total, and equal totals settle no item', async () => {
    const rows = ['P01,A,1,0,1,2', 'P01,B,1,1,1,3', 'P01,Consensus,,1,,1', 'P02,A,1,0,1,2', 'P02,B,0,1,1,2'];
    const references = await readOne(sheet(rows, 'Q1,Q2,Q3,Sum'), `${ITEMS}, totals: Sum`, {}, AGREED);
    expect(sidesIn(references).map(({ referenceScores }) => referenceScores.get('total'))).toMatchObject([
      { lower: 3, upper: 3 },
      { lower: 1, upper: 3 },
    ]);
    expect(countAgreement(taskIn(references))).toMatchObject({ agreed: 3, disputed: 3, unsettled: 2 });
  });

  test('a stop rule follows the settled items, and the zeros that one rater filled in are no judgements', async () => {
    const setup = { tasks: { naming: `${NAMING}\nstop: { after: 2, labels: [incorrect] }` } };
    const rows = ['P01,A,0,0,', 'P01,B,0,1,1', 'P01,Consensus,,0,', 'P02,A,0,0,0', 'P02,B,0,1,1', 'P02,Consensus,,1,1'];
    const references = await read(rows, AGREED, setup);
    const [stopped, continued] = sidesIn(references, setup);
    expect([stopped.items[2].leftOut, stopped.referenceScores.get('total').upper]).toEqual(['stop', 0]);
    expect(continued.items[2]).toMatchObject({ reference: 1, first: null, second: 1, leftOut: undefined });
    expect(references.warnings).toEqual([]);
  });
});

test.each([
  ['{ agreed: [A, Bee], else: Consensus }', /"Bee" is neither a rater/],
  ['{ agreed: [A, B], else: Concensus }', /"Concensus" is neither a rater[^]*Consensus/],
  ['{ agreed: [A] }', /needs at least 2 entries/],
  ['{ agreed: [A, a] }', /names one rater twice/],
  ['{ agreed: [A, B], otherwise: Consensus }', /Unknown key "otherwise"/],
])('primary: %s is refused', async (rule, message) => {
  await expect(read([...RATERS, 'P01,Consensus,,1,'], `primary: ${rule}`)).rejects.toThrow(message);
});

test('"second" beside an agreed reference is not used, and says so', async () => {
  const references = await read([...RATERS, 'P01,Consensus,,1,'], `${AGREED}\nsecond: Consensus`);
  expect(pointsIn(references, 'naming', 'second').P01).toBe('1 1 1');
  expect(references.warnings).toMatchObject([{ message: expect.stringMatching(/"second" is not used/) }]);
});
