import { readFileSync } from 'node:fs';
import ExcelJS from 'exceljs';
import { describe, expect, test } from 'vitest';
import { readReferences } from '../../src/references/read.js';
import { checkReferences, draftReferences, writeReferenceTemplate } from '../../src/workflows/references.js';
import { problemsOf, workbookOf } from '../support/files.js';
import { planOf } from '../support/plan.js';
import { makeStudy, NAMING, ROOT } from '../support/study.js';
import { pointsIn } from './plans.js';

const STARTER = readFileSync(`${ROOT}/templates/references.yaml`, 'utf8');
const studyWith = (files = {}) =>
  makeStudy({ transcripts: { P1: '', P2: '', '=1+1': '' }, files: { 'references.yaml': STARTER, ...files } });
const pointsOf = async ({ dir }: { dir: string }) => pointsIn(await readReferences(await planOf({ study: dir })));

describe('draft', () => {
  const personal = (scores: number[]) => [
    ['Naming'],
    ['Item', 'Response', 'Score'],
    ...scores.map((score, n) => [n + 1, 'a', score]),
  ];

  test.each([
    [
      'wide, under a title',
      'Naming 2025\n\nSubject ID,Age,Q1,Q2,Q3,Total\nP1,70,1,0,1,2\nP2,81,0,NA,1,1\nMean,75,0.5,0,1,1.5',
    ],
    ['by target', 'who;violin;kettle;ladder\nP1;1;1;0\nP2;1;0;\nP9;1;1;1'],
    ['by number and target', 'ID,1. Kettle,2. Ladder,3. Violin,TOTAL\nP1,1,0,1,2\nP2,0,,1,1'],
    ['under a two-row header', 'ID,Naming,,\n,1,2,3\nP1,1,0,1\nP2,0,,1'],
    ['long', 'participant,rater,item,response,correct\nP1,A,1,a,1\nP1,A,2,b,0\nP1,A,3,c,1\nP2,A,1,d,0\nP2,A,3,e,1'],
    ['transposed', 'Item,P1,P2\n1,1,0\n2,0,\n3,1,1'],
    [
      'from REDCap',
      'study_no,redcap_event_name,bnt_1,bnt_2,bnt_3,bnt_complete\nP1,base_arm_1,1,0,1,2\nP2,base_arm_1,0,98,1,2',
    ],
    ['a sheet per participant', workbookOf({ P1: personal([1, 0, 1]), P2: personal([0, 99, 1]) })],
  ])('a table that is %s is mapped, and is evaluated only once confirmed', async (_, content) => {
    const study = studyWith({ 'references/a': await content });
    await draftReferences({ study: study.dir, file: 'references/a' });
    expect((await checkReferences({ study: study.dir })).tasks[0]).toMatchObject({ scored: 2, items: { read: 5 } });
    expect(await problemsOf(() => pointsOf(study))).toMatchObject([{ code: 'reference-draft' }]);
    study.write('references.yaml', study.read('references.yaml').replace(/^.*draft: true.*\n/m, ''));
    expect(await pointsOf(study)).toEqual({ P1: '1 0 1', P2: '0 - 1' });
  });

  test("sheets that bear raters' names are those raters'", async () => {
    const sheet = (...scores) => [
      ['ID', 'Q1', 'Q2', 'Q3'],
      ['P1', ...scores],
    ];
    const sheets = { 'Rater A': sheet(1, 0, 1), 'Rater B': sheet(1, 1, 1), Consensus: sheet(1, 0, 1) };
    const study = studyWith({ 'a.xlsx': await workbookOf(sheets) });
    const { mapping } = await draftReferences({ study: study.dir, file: 'a.xlsx' });
    expect(mapping.match(/(?<=rater: ).*/g)).toEqual(['A', 'B', 'Consensus']);
  });

  test('a blank that no stop rule explains is named by its cell', async () => {
    const study = studyWith({
      'a.csv': 'ID,Q1,Q2,Q3\nP1,1,,1\nP2,0,0,',
      'protocols/naming.yaml': { ...NAMING, stop: { after: 2 } },
    });
    await draftReferences({ study: study.dir, file: 'a.csv' });
    const { stdout } = await study.cli(['references', 'check']);
    expect(stdout).toMatch(/1 blank that no basal or stop rule explains will count as missing:\n {2}a\.csv, .*C2\n/);
  });

  test('a coding of 1 and 2, or of signs, is left for a person to fill in', async () => {
    const study = studyWith({ 'a.csv': 'ID,Q1,Q2,Q3\nP1,1,2,+' });
    const { mapping } = await draftReferences({ study: study.dir, file: 'a.csv' });
    expect(mapping).toContain('values: { "1": FILL IN, "2": FILL IN, +: FILL IN }');
    expect(await problemsOf(() => checkReferences({ study: study.dir }))).toHaveLength(3);
  });

  test.each([
    ['ID,Total repetitions,Total correct\nP1,1,11', 'totals: { total: Total correct, repetitions: Total repetitions }'],
    ['ID,fluency_complete,fluency_total\nP1,2,11', 'totals: fluency_total'],
    ['ID,Item,Self-corrected,Score\nP1,1,0,1\nP1,2,0,1', 'score: Score'],
    ['record_id,r___1,r___2,r___3,r_complete\nP1,1,0,1,2', 'where: { r_complete: [ "1", "2" ] }'],
    [
      'ID,naming_1,naming_2,naming_3,fluency_total\nP1,1,0,1,11',
      /task: naming\n +items: naming_\{n\}\n[^]*task: fluency\n +totals: fluency_total/,
    ],
  ])('among columns with like names, the right one is chosen (%#)', async (content, wanted) => {
    const file = /otal/.test(content) ? 'fluency.csv' : 'naming.csv';
    const study = studyWith({
      [file]: content,
      'fluency.yaml': readFileSync(`${ROOT}/templates/protocols/letter-fluency.yaml`),
    });
    study.set({ tasks: { naming: 'protocols/naming.yaml', fluency: 'fluency.yaml' } });
    expect((await draftReferences({ study: study.dir, file })).mapping).toMatch(wanted);
  });

  test('a task that is named repetition keeps its total', async () => {
    const study = studyWith({
      'a.csv': 'ID,repetition_total\nP1,2',
      'cohort.csv': 'participant,task,audio\nP1,repetition,\n',
    });
    study.set({ tasks: { repetition: 'protocols/naming.yaml' } });
    expect((await draftReferences({ study: study.dir, file: 'a.csv' })).mapping).toContain('totals: repetition_total');
  });

  test('the columns that a draft leaves unread are named', async () => {
    const study = studyWith({ 'a.csv': 'ID,v1_q1,v1_q2,v1_q3,v2_q1,v2_q2,v2_q3\nP1,1,0,1,1,1,1' });
    expect((await study.cli(['references', 'draft', 'a.csv'])).stdout).toContain('3 columns: v2_q1, v2_q2, v2_q3.');
  });

  test("the file's comments stay, and a workbook that is mapped already is not mapped twice", async () => {
    const study = studyWith({ 'a.csv': 'ID,Total\nP1,2' });
    const draft = () => draftReferences({ study: study.dir, file: 'a.csv' });
    expect([(await draft()).added, (await draft()).added]).toEqual([true, false]);
    expect(study.read('references.yaml')).toContain(STARTER.split('\n')[0]);
    expect(study.read('references.yaml').match(/totals: Total/g)).toHaveLength(1);
  });
});

test('a template has drop-downs, keeps ids as text, reads back once filled in, and is never overwritten', async () => {
  const study = studyWith();
  const { file } = await writeReferenceTemplate({ study: study.dir, rater: ['A', 'B'] });
  const workbook = await new ExcelJS.Workbook().xlsx.readFile(study.path(file));
  const sheet = workbook.getWorksheet('naming')!;
  expect(sheet.getCell('C3').dataValidation).toMatchObject({ type: 'list', formulae: ["'Choices'!$A$1:$A$3"] });
  expect(workbook.getWorksheet('Choices')!.getColumn(1).values.slice(1)).toEqual([0, 1, 'NA']);
  expect(sheet.getCell('A7').value).toBe('=1+1');
  sheet.getRow(7).values = ['=1+1', 'A', 1, 'NA', 0];
  await workbook.xlsx.writeFile(study.path(file));
  expect(await pointsOf(study)).toEqual({ P1: '- - -', P2: '- - -', '=1+1': '1 - 0' });
  expect(await problemsOf(() => writeReferenceTemplate({ study: study.dir }))).toMatchObject([
    { code: 'reference-template' },
  ]);
});

test('check prints counts and who is on one side only, and the same whatever the scores are', async () => {
  const mapping = { sources: [{ file: 'a.csv', participant: 'ID', items: 'Q{n}', totals: 'Sum' }] };
  const check = (rows: string) =>
    studyWith({ 'references.yaml': mapping, 'a.csv': `ID,Q1,Q2,Q3,Sum\n${rows}` }).cli(['references', 'check']);
  const [high, low] = await Promise.all([
    check('P1,1,1,,2\nP2,1,1,1,2\nP7,1,1,1,3'),
    check('P1,0,0,,0\nP2,0,0,0,1\nP7,0,0,0,0'),
  ]);
  expect(high.status).toBe(0);
  expect(high.stdout).toMatch(/naming +items +3 +2 +0 +5 +1 +1 +1\n/);
  expect(high.stdout).toContain('not in the cohort: P7.');
  expect(low.output).toBe(high.output);
});
