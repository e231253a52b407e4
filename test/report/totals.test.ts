import { cpSync, rmSync } from 'node:fs';
import ExcelJS from 'exceljs';
import { beforeAll, expect, test } from 'vitest';
import { compare, evaluate, run } from '../../src/index.js';
import { makeStudy, NAMING } from '../support/study.js';

const SCORES = {
  total: { sum: {} },
  first: { sum: { where: { item: 1 } } },
  share: { ratio: { of: 'first', to: 'total' } },
};
const RATERS = 'ID,Rater,Item 1,Item 2,Item 3\nMRN-1,A,1,1,0\nMRN-1,B,1,1,1\nMRN-2,A,0,0,0\nMRN-3,A,1,,0';
const ENDS = ['lower', 'upper', 'referenceLower', 'referenceUpper', 'secondRaterLower', 'secondRaterUpper'];
const endsOf = (row) => ENDS.map((end) => row[end]).join();

let study;
beforeAll(async () => {
  const source = { file: 'naming.csv', task: 'naming', participant: 'ID', rater: 'Rater', items: 'Item {n}' };
  study = makeStudy({
    transcripts: { 'MRN-1': 'A kettle. A ladder.', 'MRN-2': 'I do not know.' },
    study: { repeats: 2 },
    files: {
      'cohort.csv': 'participant,task,audio\nMRN-1,naming,\nMRN-2,naming,\nMRN-3,naming,\n',
      'protocols/naming.yaml': { ...NAMING, scores: SCORES },
      'references.yaml': { primary: 'A', sources: [source] },
      'naming.csv': RATERS,
    },
  });
  await run({ study: study.dir });
});

test('totals.csv has each score of each participant, cell and repeat, as a range beside the raters’', () => {
  const rows = study.table('totals');
  expect(rows).toHaveLength(3 * 3 * 2);
  expect(rows[1]).toMatchObject({ task: 'naming', score: 'total', participant: 'MRN-1', asr: 'verbatim', repeat: '2' });
  const firstRepeat = (score) => rows.filter((row) => row.score === score && row.repeat === '1');
  // The third has no transcript, and a blank in the workbook.
  expect(firstRepeat('total').map(endsOf)).toEqual(['2,2,2,2,3,3', '0,0,0,0,,', '0,3,1,2,,']);
  expect(firstRepeat('share')[1]).toMatchObject({
    lower: '',
    referenceUpper: '',
    note: 'the score has no value: its divisor is 0; the reference has no value: its divisor is 0',
  });
});

test('the workbook has the same totals on a sheet', async () => {
  const workbook = await new ExcelJS.Workbook().xlsx.readFile(study.path('reports/report.xlsx'));
  const [, header, ...rows] = workbook.getWorksheet('totals').getSheetValues();
  const uppers = rows.map((row) => String(row[header.indexOf('upper')] ?? ''));
  expect(uppers).toEqual(study.table('totals').map(({ upper }) => upper));
});

test('a shared copy has the same totals, under the names that its items have', async () => {
  await evaluate({ study: study.dir, share: true });
  const shared = study.table('totals', 'reports/share');
  const people = (rows) => [...new Set(rows.map(({ participant }) => participant))];
  expect(people(shared)).toEqual(['anon-AA', 'anon-AB', 'anon-AC']);
  expect(people(shared)).toEqual(people(study.table('items', 'reports/share')));
  expect(shared.map(endsOf).sort()).toEqual(study.table('totals').map(endsOf).sort());
});

test('a report with no totals.csv is compared and overwritten, but a user’s own totals beside it are not', async () => {
  const out = study.path('older');
  cpSync(study.path('reports'), out, { recursive: true });
  rmSync(study.path('older/totals.csv'));
  expect(await compare({ old: out, new: study.path('reports') })).toMatchObject({ figures: [], items: [] });

  study.write('older/totals.csv', 'id,total\nMRN-1,2\n');
  await expect(evaluate({ study: study.dir, out })).rejects.toMatchObject({ code: 'not-a-report' });
  rmSync(study.path('older/totals.csv'));
  await evaluate({ study: study.dir, out });
  await evaluate({ study: study.dir, out });
  expect(study.read('older/totals.csv')).toBe(study.read('reports/totals.csv'));
});
