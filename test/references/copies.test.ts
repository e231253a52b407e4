import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isCopyOf } from '../../src/formats/copy-names.js';
import { audit, init } from '../../src/index.js';
import { readReferences } from '../../src/references/read.js';
import { namedStudy, sheetOf } from '../evaluation/audit/named-study.js';
import { COPY_NAMES } from '../support/copy-names.js';
import { folderWith } from '../support/files.js';
import { studyAt, temporaryFolder } from '../support/study.js';
import { planIn, pointsIn } from './plans.js';

const rows = (...lines) => ['ID,Q1,Q2,Q3', ...lines].join('\n');
const [ANN, BOB] = [rows('P01,1,1,0'), rows('P01,0,1,0')];

function read(file, files, { rest = '', keys = 'participant: ID', people = undefined } = {}) {
  const mapping = `sources: [{ file: "${file}", ${keys}, items: "Q{n}" }]\n${rest}`;
  return readReferences(planIn(folderWith({ ...files, 'references.yaml': mapping }), { people }));
}
const passedOver = ({ warnings }) => warnings.filter(({ code }) => code === 'reference-copy').map(({ file }) => file);
const secondOf = ({ tasks }) => [...tasks.get('naming').sessions.values()][0].second?.rater;

describe.each(COPY_NAMES.map((copy) => [copy('X'), copy]))('%s', (_, copy) => {
  test('is no rater, as a file or as a folder', async () => {
    for (const path of [(rater) => `${rater}.csv`, (rater) => `${rater}/scores.csv`]) {
      const files = { [path('Ann')]: ANN, [path(copy('Ann'))]: ANN, [path('Zoe')]: BOB, [`~$${path('Ann')}`]: 'x' };
      const found = await read(path('{rater}'), files, { rest: 'primary: Ann' });
      expect([secondOf(found), passedOver(found)]).toEqual(['Zoe', [path(copy('Ann'))]]);
      expect(found.workbooks.map(({ file }) => file)).toEqual(['references.yaml', path('Ann'), path('Zoe')]);
    }
  });

  test("is nobody's sheet, and is not counted again under *", async () => {
    const files = { 'P1.csv': rows('P1,1,1,0'), [`${copy('P1')}.csv`]: rows('P1,0,0,0') };
    for (const [pattern, keys] of [
      ['{participant}.csv', 'layout: file-per-participant'],
      ['*.csv', 'participant: ID'],
    ]) {
      const found = await read(pattern, files, { keys, people: ['P1', 'P12'] });
      expect([pointsIn(found), passedOver(found)]).toEqual([{ P1: '1 1 0' }, [`${copy('P1')}.csv`]]);
    }
  });

  test('is no recording', async () => {
    const copies = [`${copy('P1_naming')}.wav`];
    const from = folderWith({ 'P1_naming.wav': '', 'P2_naming.wav': '', [copies[0]]: '' });
    expect(await init({ dir: temporaryFolder(), from })).toMatchObject({ recordings: 2, copies, tasks: [{}] });
  });
});

test('a copy of a copy is a copy, whatever the name', () => {
  const marks = fc.array(fc.constantFrom(...COPY_NAMES.filter((copy) => !/\).*(\)|Copy)/.test(copy('')))), {
    minLength: 1,
    maxLength: 2,
  });
  const holds = (name, copies) => isCopyOf(`${copies.reduce((it, copy) => copy(it), name)}.csv`, `${name}.csv`);
  fc.assert(fc.property(fc.stringMatching(/^[A-Za-z][a-z0-9_]{0,8}$/), marks, holds), { seed: 1 });
});

describe('a name that only looks like a copy is read', () => {
  test.each([
    ['Rater 1', 'Rater 2'],
    ['Rater (1)', 'Rater (2)'],
    ['Ann', 'Ann-Marie'],
    ['AB', 'AB-CD'],
    ['Ann', 'Ann 2026'],
  ])('%s beside %s', async (first, second) => {
    const files = { [`${first}.csv`]: ANN, [`${second}.csv`]: BOB };
    const found = await read('{rater}.csv', files, { rest: `primary: ${first}` });
    expect([secondOf(found), passedOver(found)]).toEqual([second, []]);
  });

  test('in a series, where the mapping chooses it, or where the pattern has the mark', async () => {
    const series = { 'Rater.csv': rows(), 'Rater 1.csv': ANN, 'Rater 2.csv': BOB, 'Rater 1 2.csv': ANN };
    const found = await read('{rater}.csv', series, { rest: 'primary: Rater 1' });
    expect([secondOf(found), passedOver(found)]).toEqual(['Rater 2', ['Rater 1 2.csv']]);
    const chosen = { rest: 'primary: Ann\nsecond: Ann 2' };
    expect(secondOf(await read('{rater}.csv', { 'Ann.csv': ANN, 'Ann 2.csv': BOB }, chosen))).toBe('Ann 2');
    expect(pointsIn(await read('{rater} copy.csv', { 'Ann.csv': BOB, 'Ann copy.csv': ANN }))).toEqual({ P01: '1 1 0' });
  });

  test('as a second batch of participants', async () => {
    const found = await read('*.csv', { 'scores.csv': ANN, 'scores 2.csv': rows('P02,0,0,1') });
    expect([pointsIn(found), passedOver(found)]).toEqual([{ P01: '1 1 0', P02: '0 0 1' }, []]);
  });
});

test("a copy whose original is gone is not another participant's sheet, and an error names it", async () => {
  const options = { keys: 'layout: file-per-participant', people: ['P1', 'P12'] };
  const found = await read('{participant}.csv', { 'P1 2.csv': ANN }, options);
  expect([pointsIn(found), passedOver(found)]).toEqual([{}, ['P1 2.csv']]);
  const files = { 'Ann (conflicted copy 2026-12-28).csv': ANN, 'Bob.csv': BOB };
  await expect(read('{rater}.csv', files, { rest: 'primary: Ann' })).rejects.toMatchObject({
    problems: [{ code: 'reference-rater' }, { code: 'reference-copy' }],
  });
});

test('init leaves out a copied folder of recordings', async () => {
  const from = folderWith({ 'leeds/P1_naming.wav': '', 'leeds 2/P1_naming.wav': '', 'leeds 2/P2_naming.wav': '' });
  const study = studyAt(temporaryFolder());
  const { stdout } = await study.cli(['init', '--from', from]);
  expect(stdout).toMatch(/Left out 1 file.*\n {2}leeds 2\/P1_naming.wav\n[^]*2 recordings/);
});

test('the audit flags two raters who never differ, where they share enough varied scores', async () => {
  const source = { file: 'raters/{rater}.csv', task: 'naming', participant: 'ID', items: 'Item {n}' };
  const study = await namedStudy({ files: { 'references.yaml': { primary: 'Ann', sources: [source] } } });
  const statusWith = async (first, second) => {
    study.write('raters/Ann.csv', sheetOf(first));
    study.write('raters/Bob.csv', sheetOf(second));
    return (await audit(study.at)).checks.find(({ code }) => code === 'identical-raters').status;
  };
  const { truth } = study;
  const ceiling = truth.map((row) => row.map(() => 1));
  expect(await statusWith(truth, truth)).toBe('tripped');
  expect(await statusWith(truth, truth.with(0, truth[0].with(0, 1 - truth[0][0])))).toBe('passed');
  expect(await statusWith(truth, truth.slice(0, 2))).toBe('skipped');
  expect(await statusWith(ceiling, ceiling)).toBe('skipped');
  // What both agreed on never differs from either, and is no rater.
  study.write('references.yaml', { primary: { agreed: ['Ann', 'Bob'] }, sources: [source] });
  expect([await statusWith(truth, ceiling), await statusWith(truth, truth)]).toEqual(['passed', 'tripped']);
});
