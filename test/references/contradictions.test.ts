import { describe, expect, test } from 'vitest';
import { referenceSide } from '../../src/evaluation/outcomes/reference.js';
import { problemsOf, workbookOf } from '../support/files.js';
import { CUED, NAMING, planIn, pointsIn, readOne } from './plans.js';

const HEAD = 'ID,Q1,Q2,Q3';
const WIDE = 'participant: ID, items: "Q{n}"';
const ALONE = { people: ['P01'] };
const codesOf = (problems) => problems.map(({ code }) => code);
const scoresIn = (references, setup) => {
  const [session] = references.tasks.get('naming').sessions.values();
  const { referenceScores } = referenceSide(planIn('', setup).tasks[0].recordings[0].form, 'items', session);
  return [...referenceScores.values()].map(({ lower, upper }) => [lower, upper]);
};

describe('a workbook that contradicts its mapping', () => {
  test.each([
    [
      "columns read by place under other items' targets",
      'ID,café,kettle,ladder\nP01,1,0,1',
      'participant: ID, items: "$B:$D"',
      /item 1 by its number and item 3 by its target/,
    ],
    [
      'a rater named by half of its header',
      'ID,Examiner initials,Q1,Q2,Q3\nP01,AB,1,0,1',
      `${WIDE}, rater: Examiner`,
      /No column is headed "Examiner"/,
    ],
    [
      "a tab that holds another participant's id",
      workbookOf({
        P01: [
          ['ID:', 'P02'],
          ['Item', 'Score'],
          [1, 1],
        ],
      }),
      'layout: sheet-per-participant, item: Item, score: Score',
      /sheet of P01, and this cell says P02/,
    ],
  ])('is refused: %s', async (_, content, source, message) => {
    const bytes = await content;
    expect((await problemsOf(() => readOne(bytes, source)))[0].message).toMatch(message);
  });

  test.each([
    ['reference-repeated-row', `${HEAD}\nP01,1,,\nP01,,0,1`, WIDE, ''],
    ['reference-fraction', 'ID,Total\nP01,0.25', 'participant: ID, totals: Total', ''],
    [
      'reference-sparse-primary',
      'ID,By,Q1,Q2,Q3\nP01,A,1,0,1\nP01,Consensus,,1,',
      `${WIDE}, rater: By`,
      'primary: [Consensus, A]',
    ],
  ])('gets the warning %s', async (code, content, source, rest) => {
    expect(codesOf((await readOne(content, source, ALONE, rest)).warnings)).toEqual([code]);
  });

  test('a title that is the name of the visit, and a tab of examples, contradict nothing', async () => {
    const titled = await readOne(`Baseline\n,${HEAD}\n,P01,1,0,1`, `${WIDE}, visit: Baseline`);
    const tab = [
      ['ID:', 'P01'],
      ['Item', 'Score'],
      [1, 1],
    ];
    const tabs = await readOne(
      await workbookOf({ P01: tab, Example: tab }),
      'layout: sheet-per-participant, item: Item, score: Score',
    );
    expect([pointsIn(titled), pointsIn(tabs)]).toEqual([{ P01: '1 0 1' }, { P01: '1 - -' }]);
  });

  test('columns read by place under their own targets are read', async () => {
    expect(pointsIn(await readOne('ID,kettle,ladder,café\nP01,1,0,1', 'participant: ID, items: "$B:$D"'))).toEqual({
      P01: '1 0 1',
    });
  });
});

test('blanks beside a typed total are given their meaning only where they add up to it', async () => {
  const read = (blank, total) =>
    readOne(`${HEAD},Sum\nP01,,,,${total}`, `${WIDE}, totals: Sum, blank: ${blank}`, ALONE);
  const unticked = await read(0, 2);
  expect([pointsIn(unticked), scoresIn(unticked), codesOf(unticked.warnings)]).toEqual([
    { P01: '- - -' },
    [[2, 2]],
    ['reference-all-blank'],
  ]);
  expect(pointsIn(await read(1, 3))).toEqual({ P01: '1 1 1' });
});

test('a typed score stands where the workbook has columns for other items than its own', async () => {
  const setup = {
    ...ALONE,
    tasks: {
      naming: `${NAMING}\nscores: { early: { sum: { where: { item: [1, 2] } } }, late: { sum: { where: { item: [3] } } } }`,
    },
  };
  const source = `${WIDE}, totals: { late: Late }`;
  expect(scoresIn(await readOne('ID,Q1,Q2,Late\nP01,1,1,1', source, setup), setup)).toEqual([
    [2, 2],
    [1, 1],
  ]);
  expect(scoresIn(await readOne('ID,Q1,Q2,Q3,Late\nP01,1,1,,0', source, setup), setup)[1]).toEqual([0, 1]);
});

test('an answer and its cues, each marked 0 or 1, are read by the attempt that the mapping names', async () => {
  const sheet = 'ID,1 alone,1 cued,2 alone,2 cued,3 alone,3 cued\nP01,1,,0,1,0,0';
  const source = `participant: ID, items: ["{n} alone", "{n} cued"], columns: { "{n} alone": { values: { 1: spontaneous, 0: incorrect } }, "{n} cued": { values: { 1: phonemic, 0: incorrect } } }`;
  const read = (more, content = sheet) => readOne(content, source + more, { ...ALONE, tasks: { naming: CUED } });
  expect(await problemsOf(() => read(''))).toMatchObject([{ cure: expect.stringContaining('"attempts"') }]);
  expect(pointsIn(await read(', attempts: last'))).toEqual({ P01: '1 0.5 0' });
  expect(pointsIn(await read(', attempts: last', `${sheet}\nP01,1,,0,1,0,0`))).toEqual({ P01: '1 0.5 0' });
  expect(codesOf(await problemsOf(() => read(', attempts: last', `${sheet}\nP01,,,,,0,1`)))).toEqual([
    'reference-conflict',
  ]);
  expect(pointsIn(await read(', attempts: first'))).toEqual({ P01: '1 0 0' });
  expect(codesOf(await problemsOf(() => read(', attempts: last', `${sheet}\nP01,0,,,,,`)))).toEqual([
    'reference-conflict',
  ]);
});
