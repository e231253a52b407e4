import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judgeInput } from '../../src/evaluation/cases/valid-input.js';
import { check, run } from '../../src/index.js';
import { levelKey } from '../../src/study/cohort/levels.js';
import { contextOf } from '../../src/study/context.js';
import { problemsOf } from '../support/files.js';
import { planOf } from '../support/plan.js';
import { makeStudy } from '../support/study.js';

/** A study with a participant for each row, from P1. */
function studyOf(header: string, rows: string[], study = {}) {
  const ids = rows.map((_, index) => `P${index + 1}`);
  return makeStudy({
    study,
    transcripts: Object.fromEntries(ids.map((id) => [id, `A kettle, said ${id}.`])),
    files: {
      'cohort.csv': `participant,task,${header}\n${rows.map((row, index) => `${ids[index]},naming,${row}\n`).join('')}`,
      'references.yaml': { sources: [{ file: 'scores.csv', participant: 'id', items: 'q{n}' }] },
      'scores.csv': `id,q1,q2,q3\n${ids.map((id) => `${id},1,0,0\n`).join('')}`,
    },
  });
}

async function sizesOf(study) {
  await run({ study: study.dir });
  const sizes = study.table('figures').filter(({ subgroup, figure }) => subgroup && figure === 'n');
  return sizes.map(({ subgroup, value }) => `${subgroup}: ${value}`);
}

const rowsOf = async ({ dir }, ...where: string[]) =>
  (await planOf({ study: dir, where })).tasks[0].recordings.map(({ recording }) => recording);
const idsOf = async (study, ...where: string[]) => (await rowsOf(study, ...where)).map((row) => row.participant).join();
const problemsIn = async ({ dir }) => (await check({ study: dir })).problems;

describe('spellings of one value', () => {
  const sites = [
    'leeds',
    'Leeds',
    'Leeds',
    'St  Malo',
    'st malo',
    'St  Malo',
    'Besanc\u0327on',
    'BESANÇON',
    'Besançon',
  ];

  test('are one subgroup under the commonest of them, with a warning', async () => {
    const study = studyOf('site', sites);
    expect(await sizesOf(study)).toEqual(['site=Besançon: 3', 'site=Leeds: 3', 'site=St  Malo: 3']);
    expect(await problemsIn(study)).toMatchObject([
      { code: 'cohort-level-spelling', message: expect.stringContaining('"leeds" as "Leeds"') },
    ]);
  });

  test('are all selected by --where and validInput, and stay as written for a prompt', async () => {
    const study = studyOf('site', sites);
    expect(await idsOf(study, 'site=LEEDS')).toBe('P1,P2,P3');
    expect(await idsOf(study, 'Site=St Malo, besançon')).toBe('P4,P5,P6,P7,P8,P9');
    const rows = await rowsOf(study, 'site=St Malo');
    const declared = { where: { site: ['ST MALO'] }, adversarial: {} };
    expect(rows.map((row) => judgeInput(declared, row, {}).tag)).toEqual(['valid', 'valid', 'valid']);
    expect(rows.map((row) => contextOf(row, ['site']).site)).toEqual(['St  Malo', 'st malo', 'St  Malo']);
  });

  test('share a key in any case, spacing and form, which other values do not', () => {
    const word = fc.string({ unit: fc.constantFrom(...'abçéñßσяZ-'), minLength: 1 });
    const respelling = fc.property(fc.array(word), fc.constantFrom('', '  ', '\u00A0', '\t'), (words, space) => {
      expect(levelKey(words.join(space).toUpperCase().normalize('NFD'))).toBe(levelKey(words.join(' ')));
    });
    fc.assert(respelling, { seed: 15 });
    expect(new Set(['1 2', '12', '1.2', 'Leon', 'León', 'A+', 'A-'].map(levelKey)).size).toBe(7);
  });
});

describe('declared subgroups and bands', () => {
  const ages = ['100', '9', '60', '"69,5"', '70', 'NA', '', '90+'];
  const rows = ages.map((age, index) => `${age},${index % 2 ? 'York' : 'Leeds'},${8 + index}`);
  const declared = (study) => studyOf('Age,site,education', rows, study);

  test('only those columns are reported, with bands in their own order and each edge in the band above', async () => {
    const bands = { age: [60, 70, 80], education: { school: 9, college: 13 } };
    const study = declared({ subgroups: ['education', 'age'], bands });
    expect(await sizesOf(study)).toEqual([
      ...['education=under 9: 1', 'education=school: 4', 'education=college: 3'],
      ...['Age=under 60: 1', 'Age=60 to under 70: 2', 'Age=70 to under 80: 1', 'Age=80 and over: 1'],
      ...['Age=not a number: 1', 'Age=: 2'],
    ]);
    expect(await problemsIn(study)).toMatchObject([
      { code: 'cohort-band-value', message: expect.stringContaining('row 9') },
    ]);
  });

  test('--where takes a band, a value or an undeclared column, and a prompt gets the number', async () => {
    const study = declared({ subgroups: [], bands: { age: [60, 70] } });
    expect(await idsOf(study, 'age=60 to under 70')).toBe('P3,P4');
    expect(await idsOf(study, 'age=Under 60,70 and over', 'site=Leeds')).toBe('P1,P5');
    expect((await rowsOf(study, 'age=60')).map((row) => contextOf(row, ['age']))).toEqual([{ age: '60' }]);
    const { warnings } = await planOf({ study: study.dir, where: ['age=sixties'] });
    expect(warnings.at(-1)).toMatchObject({
      code: 'nothing-selected',
      cure: expect.stringContaining('60 to under 70'),
    });
    expect(await sizesOf(study)).toEqual([]);
  });

  test.each([
    [{ subgroups: ['sites'] }, /no column "sites"/],
    [{ bands: { years: [60] } }, /no column "years"/],
    [{ bands: { age: [70, 60] } }, /higher number/],
    [{ bands: { age: [] } }, /each band starts/],
    [{ bands: { age: { 1: 0, 2: 60 } } }, /cannot be a number/],
    [{ bands: { age: { old: 60, Old: 80 } } }, /label of its own/],
  ])('%j is refused at its line', async (keys, message) => {
    expect(await problemsOf(() => planOf({ study: declared(keys).dir }))).toMatchObject([
      { file: 'study.yaml', place: expect.stringMatching(/^line/), message: expect.stringMatching(message) },
    ]);
  });

  test('check warns of columns with very many values, and the lines that it shows mend it', async () => {
    const people = Array.from({ length: 20 }, (_, index) => `York,${60 + index},note ${index}`);
    const study = studyOf('site,"age, years",notes', people);
    const [warning] = await problemsIn(study);
    const lines = warning.cure.split('\n').slice(1);
    expect(lines).toEqual(['subgroups: [site, "age, years"]', 'bands: {"age, years": [65, 70, 75]}']);
    study.write('study.yaml', study.read('study.yaml') + lines.join('\n'));
    expect(await problemsIn(study)).toEqual([]);
    expect(await sizesOf(study)).toHaveLength(5);
  });
});
