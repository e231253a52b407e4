import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judgeInput } from '../../src/evaluation/cases/valid-input.js';
import { check, run } from '../../src/index.js';
import { levelKey } from '../../src/study/cohort/levels.js';
import { contextOf } from '../../src/study/context.js';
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
