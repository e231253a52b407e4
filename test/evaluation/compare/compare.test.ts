import { cpSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { compare, evaluate, InputError, score } from '../../../src/index.js';
import { NAMING } from '../../support/study.js';
import { careful, namedStudy, PICTURES, replyOf, sheetOf } from '../audit/named-study.js';

let study;
const save = async (name, options = {}) => (await evaluate({ ...study.at, out: study.path(name), ...options }), name);
const against = (name, options = {}) => compare({ ...study.at, old: 'first', new: name, ...options });
const causesOf = (rows) => [...new Set(rows.flatMap(({ why }) => why))];
/** What `careful` decides, so a workbook of these makes it perfect. */
const carefulSheet = () =>
  sheetOf(
    study.truth.map((heard, row) =>
      JSON.parse(careful({ heard, row })).items.map(({ decision }) => Number(decision === 'correct')),
    ),
  );

function edited(name, file, edit) {
  cpSync(study.path('first'), study.path(name), { recursive: true });
  study.write(`${name}/${file}`, edit(study.read(`${name}/${file}`)));
  return name;
}

beforeAll(async () => {
  study = await namedStudy({ participants: 6, scorers: { careful, right: ({ heard }) => replyOf(heard) } });
  await save('first');
});

test('nothing moves between two evaluations of the same study', async () => {
  expect(await against(await save('same'))).toMatchObject({
    changes: [],
    flipped: false,
    figures: [],
    contrasts: [],
    items: [],
  });
});

test('a cell with calls on one side only is not said to have changed its prompt or model', async () => {
  const { changes } = await against(await save('nobody', { where: ['participant=none'] }));
  const calls = changes.filter(({ cause }) => cause === 'calls');
  expect(calls).toMatchObject([{ message: expect.stringContaining('Only one of the two has calls') }]);
});

test('a corrected workbook moves figures and items, and flips the conclusion, with no new call', async () => {
  const requests = study.server.requests.length;
  study.write('naming.csv', carefulSheet());
  const result = await against(await save('corrected'));
  study.write('naming.csv', sheetOf(study.truth));
  expect(result.figures.filter(({ figure }) => figure === 'agreementAll')).toMatchObject([
    { scorer: 'careful', direction: 'up', old: { value: 0.95, coverage: 1 }, new: { value: 1, coverage: 1 } },
    { scorer: 'right', direction: 'down' },
  ]);
  const moved = result.items.filter(({ scorer }) => scorer === 'careful');
  expect(moved.map(({ participant, item, direction }) => `${participant} ${item} ${direction}`)).toEqual([
    'Pt01 1 now-matches',
    'Pt03 3 now-matches',
    'Pt05 5 now-matches',
  ]);
  expect(causesOf([...result.figures, ...result.contrasts, ...result.items])).toEqual(['reference']);
  expect(result.flips).toMatchObject([
    { kind: 'closest', message: expect.stringMatching(/was verbatim\|right\|text, and is now verbatim\|careful/) },
  ]);
  expect(study.server.requests).toHaveLength(requests);
});

test('the note is dated, replaces nothing, and holds no id and no speech', async () => {
  const { note } = await against('corrected', { note: true, reason: 'Three cells were <b>mistyped</b>.' });
  expect(note).toMatch(/corrections.\d{4}-\d\d-\d\d\.md$/);
  const text = readFileSync(note, 'utf8');
  expect(text).toMatch(/^# Correction, \d{4}-\d\d-\d\d\n\nThree cells were \\<b\\>mistyped[^]*1 conclusion flipped/);
  expect(text).not.toMatch(new RegExp(`Pt0|${PICTURES.join('|')}`));
  expect((await against('corrected', { note: true })).note).toMatch(/-2\.md$/);
  await expect(against('corrected', { note })).rejects.toMatchObject({ code: 'file-exists' });
});

test('a flip between subgroups names neither of them', async () => {
  const withRow = (name, delta) =>
    edited(name, 'contrasts.csv', (text) => {
      const row = { task: 'naming', outcome: 'agreementAll', family: 'subgroup', contrast: 'site=Leeds-site=York' };
      const cells = { ...row, delta, lower: delta - 0.1, upper: delta + 0.1, p: 0.001, pHolm: 0.001 };
      const header = text.trim().split(/\r?\n/)[0].split(',');
      return `${header.join()}\n${header.map((column) => cells[column] ?? '').join()}\n`;
    });
  const { flips } = await compare({ ...study.at, old: withRow('higher', 0.3), new: withRow('lower', -0.3) });
  expect(flips).toMatchObject([{ message: 'A difference between two subgroups in agreementAll has changed sign.' }]);
});

test('the command prints each agreement beside its coverage', async () => {
  const { status, stdout } = await study.cli(['compare', 'first', 'corrected']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/direction +coverage +why\n[^]*agreementAll +95\.0%.* up +100% +reference/);
});

test("changing a label's points needs no call, and is named as the cause", async () => {
  const protocol = study.read('protocols/naming.yaml');
  const labels = { ...NAMING.labels, correct: { ...NAMING.labels.correct, points: 2 } };
  const mapping = {
    file: 'naming.csv',
    task: 'naming',
    participant: 'ID',
    items: 'Item {n}',
    values: { 1: 'correct', 0: 'incorrect' },
  };
  study.write('references.yaml', { sources: [mapping] });
  await save('labelled');
  study.write('protocols/naming.yaml', { ...NAMING, labels, items: PICTURES.map((target) => ({ target })) });
  expect(await score(study.at)).toMatchObject({ done: 0, alreadyDone: 12 });
  const result = await compare({ ...study.at, old: 'labelled', new: await save('doubled') });
  study.write('protocols/naming.yaml', protocol);
  expect(result.changes).toEqual([
    { cause: 'points', task: 'naming', message: 'Points changed: correct from 1 to 2.' },
  ]);
  expect(causesOf([...result.figures, ...result.items])).toEqual(['points']);
});

test('new replies and a narrower plan are told apart, and a shared copy is compared without its items', async () => {
  const narrower = await compare({ ...study.at, old: 'labelled', new: await save('fewer', { limit: 5 }) });
  expect([causesOf(narrower.figures), narrower.items.length]).toEqual([['plan'], 20]);
  expect(await compare({ ...study.at, old: 'labelled', new: await save('shared', { share: true }) })).toMatchObject({
    figures: [],
    items: null,
  });
  study.scorers.right = careful;
  study.write('prompts/default.md', `Be brief.\n${study.read('prompts/default.md')}`);
  await score(study.at);
  const result = await compare({ ...study.at, old: 'labelled', new: await save('reworded') });
  expect([causesOf([...result.figures, ...result.items]), result.items.length]).toEqual([['calls'], 3]);
});

test('a figure that moves with no changed input is put down to the software or the rulings where they differ, and else left unexplained', async () => {
  const nudged = (name, figure, manifest) => {
    edited(name, 'figures.csv', (text) => text.replace(/,kappa,0\.\d+/, `,${figure},0.5`));
    study.write(
      `${name}/evaluation.json`,
      JSON.stringify({ ...JSON.parse(study.read('first/evaluation.json')), ...manifest }),
    );
    return against(name);
  };
  expect((await nudged('odd', 'kappa', {})).figures).toMatchObject([{ direction: 'down', why: ['unexplained'] }]);
  expect((await nudged('later', 'kappa', { software: '9.0.0' })).figures).toMatchObject([{ why: ['software'] }]);
  const both = await nudged('both', 'kappa', { software: '9.0.0', workbooks: [] });
  expect(both.changes.at(-1).message).toBe('2 reference files changed, and no score differs.');
  expect(both.figures).toMatchObject([{ why: ['software'] }]);
  expect((await nudged('ruled', 'adjudicated.agreementAll', { rulings: 'abc' })).figures[0]).toMatchObject({
    direction: 'added',
    why: ['rulings'],
  });
});

test('names both folders that are no evaluations, and a table that a spreadsheet saved again', async () => {
  await expect(compare({ ...study.at, old: 'nowhere', new: 'prompts' })).rejects.toMatchObject({
    exitCode: 2,
    problems: [{ file: 'nowhere' }, {}],
  });
  await expect(against(edited('excel', 'figures.csv', (text) => text.replaceAll(',', ';')))).rejects.toThrow(
    /spreadsheet/,
  );
  expect(
    (await against(edited('windows', 'items.csv', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`))).items,
  ).toEqual([]);
});

test('a mangled file gives a result or an input error, which quotes no speech', async () => {
  const file = fc.constantFrom('items.csv', 'figures.csv', 'contrasts.csv', 'evaluation.json');
  await fc.assert(
    fc.asyncProperty(
      file,
      fc.nat(900),
      fc.constantFrom('"', ',', '\n', '\0', 'x', '-'),
      fc.boolean(),
      async (name, at, junk, cut) => {
        const error = await against(
          edited('mangled', name, (text) => text.slice(0, at) + junk + (cut ? '' : text.slice(at))),
        ).then(
          () => undefined,
          (thrown) => thrown,
        );
        if (error) expect([error instanceof InputError, /kettle|ladder/.test(error.message)]).toEqual([true, false]);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});
