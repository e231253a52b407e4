import { readFileSync } from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { readReferences } from '../../src/references/read.js';
import { draftReferences } from '../../src/workflows/references.js';
import { planOf } from '../support/plan.js';
import { makeStudy } from '../support/study.js';
import { pointsIn } from './plans.js';

/** Drafts the first file, and reads the references by that draft. */
async function draftAndRead(files: Record<string, string>, { primary = '', ids = ['P1', 'P2'] } = {}) {
  const study = makeStudy({ transcripts: Object.fromEntries(ids.map((id) => [id, ''])), files });
  const draft = await draftReferences({ study: study.dir, file: Object.keys(files)[0] });
  if (primary) study.write('references.yaml', `${study.read('references.yaml')}primary: ${primary}\n`);
  return { ...draft, references: await readReferences(await planOf({ study: study.dir }), { allowDrafts: true }) };
}

test.each([
  [
    'words under "response"',
    'examinee,item,response,estimateType\nP1,kettle,correct,none\nP1,ladder,incorrect,map\nP1,violin,correct,map',
  ],
  ['points under an odd header', 'ID,item,ok,list\nP1,1,1,a\nP1,2,0,b\nP1,3,1,a'],
  [
    'points beside a scorer and a "result"',
    'ID,item,result,ok,scorer\nP1,1,final,1,AB\nP1,2,draft,0,AB\nP1,3,final,1,AB',
  ],
  ['points beside flags', 'ID,item,cued,accuracy,self-corrected\nP1,1,0,1,0\nP1,2,1,0,0\nP1,3,0,1,0'],
  ['targets beside the order of trials', 'ID,trial,word,score\nP1,1,ladder,0\nP1,2,violin,1\nP1,3,kettle,1'],
  ['targets under an odd header', 'ID,probe,score\nP1,kettle,1\nP1,ladder,0\nP1,violin,1'],
  ['a second family of numbered columns', 'ID,rt1,rt2,rt3,q1,q2,q3\nP1,2.5,9.1,3.2,1,0,1'],
  ['a "code" that is no id', 'code,who,q1,q2,q3\nx,P1,1,0,1\ny,P2,,,'],
  ['a box for the code 99', 'id,r___1,r___2,r___3,r___99,r_complete\nP1,1,0,1,0,2\nP2,0,0,0,1,2'],
  ["REDCap's missing codes", 'id,q1,q2,q3\nP1,1,0,1\nP2,NASK,UNK,NI'],
])('the scores are found with %s', async (_, csv) => {
  const { references } = await draftAndRead({ 'ref.csv': csv });
  expect({ P2: '- - -', ...pointsIn(references) }).toEqual({ P1: '1 0 1', P2: '- - -' });
});

test.each([
  ['Rater 1', 'ID,Item,Rater 1,Rater 1 notes,Rater 2\nP1,1,1,,1\nP1,2,0,late,1\nP1,3,1,,0'],
  ['coder_a', 'ID,coder_a_q1,coder_a_q2,coder_a_q3,coder_b_q1,coder_b_q2,coder_b_q3\nP1,1,0,1,1,1,0'],
  ['Rater 1', 'ID,Rater 1,,,Rater 2,,\n,1,2,3,1,2,3\nP1,1,0,1,1,1,0'],
])('each rater who has columns gets a source (%#)', async (primary, csv) => {
  const { references, unread } = await draftAndRead({ 'ref.csv': csv }, { primary });
  expect([pointsIn(references), pointsIn(references, 'naming', 'second')]).toEqual([{ P1: '1 0 1' }, { P1: '1 1 0' }]);
  expect(unread).toEqual([]);
});

test('two raters with one number each gave totals, and are not two items', async () => {
  const { references } = await draftAndRead(
    { 'ref.csv': 'ID,Rater 1,Rater 2\nP1,2,3\nP2,1,1' },
    { primary: 'Rater 1' },
  );
  const [{ primary, second }] = references.tasks.get('naming').sessions.values();
  expect([primary, second].map(({ totals }) => totals.get('total').points)).toEqual([2, 3]);
});

test.each([
  ['P1', 'P2'],
  ['1', '2'],
])("a sheet of items with no ids is one participant's file (%s)", async (first, second) => {
  const sheet = (keys) => `item_number,target,key\n1,kettle,${keys[0]}\n2,ladder,${keys[1]}\n3,violin,${keys[2]}\n`;
  const files = { [`references/${first}_naming.csv`]: sheet('101'), [`references/${second}_naming.csv`]: sheet('011') };
  const { references, mapping } = await draftAndRead(files, { ids: [first, second] });
  expect(mapping).toContain('references/{participant}_naming.csv');
  expect(pointsIn(references)).toEqual({ [first]: '1 0 1', [second]: '0 1 1' });
});

test('references.yaml keeps its encoding and its line ends', async () => {
  const before = iconv.encode('# Renée’s scores\r\nsources: []\r\n', 'windows-1252');
  const study = makeStudy({ files: { 'references.yaml': before, 'a.csv': 'ID,Total\nP1,2' } });
  await draftReferences({ study: study.dir, file: 'a.csv' });
  const after = iconv.decode(readFileSync(study.path('references.yaml')), 'windows-1252');
  expect(after).toMatch(/^# Renée’s scores\r\n[^]*totals: Total\r\n/);
});
