import { describe, expect, test } from 'vitest';
import { pointsIn, readOne } from './plans.js';

const BOXES = 'participant: id, items: "recall___{n}"';
const exportOf = (extra: string, ...rows: string[]) =>
  [`id,recall___1,recall___2,recall___3,${extra}`, ...rows].join('\n');
const ofRedcap = ({ warnings }) => warnings.filter(({ code }) => /form-incomplete|checkbox/.test(code));

describe('a ticked box for missing data', () => {
  test.each([
    ['recall___nask', ''],
    ['recall___UNK', ''],
    ['recall___99', ', missing: [99]'],
    ['recall____1', ', missing: [-1]'],
    ['recall___ref', ', missing: { REF: refused }'],
  ])('makes the items missing: %s', async (box, declared) => {
    const references = await readOne(exportOf(box, 'P01,0,0,0,0', 'P02,0,0,0,1'), BOXES + declared);
    expect(pointsIn(references)).toEqual({ P01: '0 0 0', P02: '- - -' });
    expect(ofRedcap(references)).toEqual([]);
  });

  test('does so where the headers were tidied, and zeros are written otherwise', async () => {
    const csv = 'id,recall_1,recall_2,recall_3,recall_nask\nP01,1,0,0,0.00\nP02,0,0,0,1';
    expect(pointsIn(await readOne(csv, BOXES))).toEqual({ P01: '1 0 0', P02: '- - -' });
  });

  test('does so in an export of labels', async () => {
    const header = ['kettle', 'ladder', 'café', 'Not asked'].map((choice) => `Said (choice=${choice})`).join();
    const csv = `id,${header}\nP01,Checked,Unchecked,Checked,Unchecked\nP02,Unchecked,Unchecked,Unchecked,Checked`;
    const source = 'participant: id, items: "Said (choice={target})", values: { Checked: 1, Unchecked: 0 }';
    expect(pointsIn(await readOne(csv, source))).toEqual({ P01: '1 0 1', P02: '- - -' });
  });

  test('takes a calculated total of 0 with it, and leaves the items of another field alone', async () => {
    const csv = exportOf('recall___nask,cued___nask,sum', 'P01,1,0,0,0,1,1', 'P02,0,0,0,1,0,0');
    const references = await readOne(csv, `${BOXES}, totals: sum`);
    expect(pointsIn(references)).toEqual({ P01: '1 0 0', P02: '- - -' });
    expect(references.tasks.get('naming').onlyInCohort).toMatchObject([{ participant: 'P02' }]);
  });

  test('is warned of beside ticked items, as is an unknown box that is ticked alone', async () => {
    const references = await readOne(exportOf('recall___nask,recall___oth', 'P01,1,0,0,1,0', 'P02,0,0,0,0,1'), BOXES);
    expect(pointsIn(references)).toEqual({ P01: '- - -', P02: '0 0 0' });
    expect(ofRedcap(references).map(({ message }) => message)).toEqual([
      expect.stringMatching(/read as missing: row 2/),
      expect.stringMatching(/read as not ticked: row 3/),
    ]);
  });
});

describe('a form that was never completed', () => {
  const csv = exportOf('memory_complete,later_complete', 'P01,1,0,0,2,0', 'P02,0,0,0,0,2', 'P77,0,0,0,0,0');

  test('is warned of where it is read', async () => {
    const references = await readOne(csv, BOXES);
    expect(ofRedcap(references)).toMatchObject([{ message: expect.stringMatching(/like any other: row 3\.$/) }]);
  });

  test('is warned of where it is left out', async () => {
    const references = await readOne(csv, `${BOXES}, where: { memory_complete: [1, 2] }`);
    expect(pointsIn(references)).toEqual({ P01: '1 0 0' });
    expect(ofRedcap(references)).toMatchObject([{ message: expect.stringMatching(/left out by "where": row 3\.$/) }]);
  });

  test('is not warned of in an event that is not read', async () => {
    const events = exportOf('event,memory_complete', 'P01,1,0,0,base,2', 'P01,0,0,0,year,0');
    expect(ofRedcap(await readOne(events, `${BOXES}, where: { event: base, memory_complete: 2 }`))).toEqual([]);
  });
});
