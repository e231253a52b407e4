import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { folderNameOf, tombstonePath } from '../../src/metadata/layout.js';
import { readReferences } from '../../src/references/read.js';
import { folderWith, problemsOf, workbookOf } from '../support/files.js';
import { FLUENCY, NAMING, planIn, pointsIn, readOne, type Setup } from './plans.js';

const HEAD = 'ID,Q1,Q2,Q3';
const WIDE = 'participant: ID, items: "Q{n}"';
const errorsOf = async (...args: Parameters<typeof readOne>) =>
  (await problemsOf(() => readOne(...args))).map(({ code, place }) => `${code} ${place}`);

describe('codings', () => {
  test('unknown values, formulas with no result and conflicting rows are all listed at once, each with its cell', async () => {
    const bytes = await workbookOf({
      S: [HEAD.split(','), ['P01', 2, 'DK', { formula: 'A1' }], ['P02', 1, 0, new Date(0)], ['P02', 1, 1]],
    });
    expect(await errorsOf(bytes, WIDE)).toEqual([
      'reference-value sheet "S", cell B2',
      'reference-value sheet "S", cell C2',
      'cell-uncalculated sheet "S", cell D2',
      'reference-value sheet "S", cell D3',
      'reference-conflict sheet "S", cell C4',
    ]);
  });

  test('a code that fills a workbook is listed for fifty cells, and counted for the rest', async () => {
    const people = Array.from({ length: 20 }, (_, n) => `P${n}`);
    const errors = await errorsOf(`${HEAD}\n${people.map((id) => `${id},+,+,+`).join('\n')}`, WIDE, { people });
    expect([errors.length, errors.at(-1)]).toEqual([51, 'reference-value 10 more places']);
  });

  test('a declared coding is followed, and a number outside it is not taken for points', async () => {
    expect(pointsIn(await readOne(`${HEAD}\nP01,0,1,y`, `${WIDE}, values: { 0: correct, 1: 0, Y: 1 }`))).toEqual({
      P01: '1 0 1',
    });
    expect(await errorsOf(`${HEAD}\nP01,2,1,0`, `${WIDE}, values: { 2: 1, 1: 0 }`)).toEqual([
      'reference-value cell D2',
    ]);
  });

  test('a declared blank applies within a scored row, and to an empty row only when asked', async () => {
    const csv = `${HEAD}\nP01,,x,\nP02,,,`;
    const cautious = await readOne(csv, `${WIDE}, values: { x: 0 }, blank: 1`);
    expect(pointsIn(cautious)).toEqual({ P01: '1 0 1', P02: '- - -' });
    expect(cautious.warnings.map(({ code }) => code)).toContain('reference-all-blank');
    expect(pointsIn(await readOne(csv, `${WIDE}, values: { x: 0 }, blank: 1, emptyRows: scored`)).P02).toBe('1 1 1');
  });

  test('mistakes in the mapping are listed with their lines', async () => {
    const mapping = `sources:
  - { file: a.csv, ${WIDE}, values: { y: corect } }
  - { file: a.csv, participant: ID, totals: { totl: Sum } }
  - { file: a.csv, ${WIDE}, columns: { Q9: { missing: [] } } }
  - { file: a.csv, ${WIDE}, rater: Rater }
  - { file: a.csv, ${WIDE}, task: namng }
tasks: { nameing: { cutoff: 2 } }`;
    const problems = await problemsOf(() =>
      readReferences(planIn(folderWith({ 'a.csv': `${HEAD}\nP01,1,1,1`, 'references.yaml': mapping }))),
    );
    expect(problems.map(({ place, cure }) => `${place} ${cure!.slice(0, 23)}`)).toEqual([
      'line 2 Did you mean "correct"?',
      'line 3 Did you mean "total"?',
      'line 7 Did you mean "naming"?',
      'line 4 Write its header, or it',
      'row 1 The headers are ID, Q1,',
      'line 6 Did you mean "naming"?',
    ]);
  });

  test('whatever the cells hold, each is read as typed or refused', async () => {
    const cells = fc.array(
      fc.constantFrom('1', '0', '', ' 1 ', '1.0', '2', '-1', 'NA', '1*', 'TRUE', '0x0', '1e0', 'constructor'),
      { minLength: 3, maxLength: 3 },
    );
    await fc.assert(
      fc.asyncProperty(cells, async (row) => {
        const expected = row.map((cell) => ({ '1': 1, '0': 0, '': '-', '1.0': 1, '1e0': 1 })[cell.trim()]);
        const unknown = expected.filter((it) => it === undefined || typeof it === 'function');
        const read = () => readOne(`${HEAD}\nP01,${row.join(',')}`, WIDE);
        if (unknown.length > 0) expect(await problemsOf(read)).toHaveLength(unknown.length);
        else expect(pointsIn(await read())).toEqual({ P01: expected.join(' ') });
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

describe('totals', () => {
  test('a typed total that differs from its items is reported and not fixed', async () => {
    const references = await readOne(`${HEAD},Sum\nP01,1,0,1,3\nP02,1,,1,2`, `${WIDE}, totals: Sum`);
    const { totalMismatches, sessions } = references.tasks.get('naming')!;
    expect(totalMismatches).toMatchObject([
      { participant: 'P01', typed: 3, lower: 2, upper: 2, source: { place: 'cell E2' } },
    ]);
    expect([...sessions.values()][0]!.primary!.totals.get('total')!.points).toBe(3);
  });

  test('a total that a long table does not have is an error', async () => {
    const source = 'participant: ID, item: Item, score: Score, totals: Totl';
    expect(await errorsOf('ID,Item,Score\nP01,1,1\nP01,Total,1', source)).toEqual(['reference-column line 1']);
  });

  test('the 0 that a formula gives for a row that nobody scored is missing', async () => {
    const { sessions, onlyInCohort } = (
      await readOne(`${HEAD},Sum\nP01,,,,0\nP02,0,0,0,0`, `${WIDE}, totals: Sum`)
    ).tasks.get('naming')!;
    expect([...sessions.values()].map(({ primary }) => primary!.totals.get('total')!.points)).toEqual([null, 0]);
    expect(onlyInCohort).toEqual([{ participant: 'P01', visit: '' }]);
  });

  test('alone, a total outside its range is an error, and a usual missing code a warning', async () => {
    expect(await errorsOf('ID,Sum\nP01,98\nP02,0', 'participant: ID, totals: Sum')).toEqual([
      'reference-value cell B2',
    ]);
    const { warnings } = await readOne('ID,Sum\nP01,98\nP02,0', 'participant: ID, totals: Sum', {
      tasks: { fluency: FLUENCY },
    });
    expect(warnings).toMatchObject([{ code: 'reference-code', place: 'cell B2' }]);
  });
});

describe('raters', () => {
  const csv = `${HEAD},By\nP01,1,1,1,A\nP01,0,0,0,B\nP02,0,1,0,B\nP02,,,,A`;
  const both = async (primary: string, setup?: Setup) => {
    const references = await readOne(csv, `${WIDE}, rater: By`, setup, `primary: ${primary}`);
    return [pointsIn(references), pointsIn(references, 'naming', 'second')];
  };

  test("a second rater never fills the primary rater's gap, unless they are listed in order", async () => {
    expect(await both('A')).toEqual([
      { P01: '1 1 1', P02: '- - -' },
      { P01: '0 0 0', P02: '0 1 0' },
    ]);
    expect(await both('[A, B]')).toEqual([{ P01: '1 1 1', P02: '0 1 0' }, { P01: '0 0 0' }]);
  });

  test('a cohort column can name the primary rater of each participant', async () => {
    const people = ['P01', 'P02'].map((participant) => ({ participant, columns: { Clinician: 'b' } }));
    expect(await both('clinician', { people })).toEqual([{ P01: '0 0 0', P02: '0 1 0' }, { P01: '1 1 1' }]);
  });

  test('two raters with no primary one, and a primary who is nobody, are errors', async () => {
    expect(await errorsOf(csv, `${WIDE}, rater: By`)).toEqual(['reference-rater undefined']);
    expect(await errorsOf(csv, `${WIDE}, rater: By`, {}, 'primary: C')).toEqual(['reference-rater line 2']);
  });

  test("REDCap's double entry gives the rater in the id", async () => {
    const references = await readOne(
      `${HEAD}\nP01--1,1,1,1\nP01--2,1,1,0`,
      `${WIDE}, ids: "{participant}--{rater}"`,
      {},
      'primary: 2',
    );
    expect(pointsIn(references)).toEqual({ P01: '1 1 0' });
  });
});

describe('matching', () => {
  test('ids that lost their zeros are matched and said to be; people on one side only are listed', async () => {
    const references = await readOne(`${HEAD}\n7,1,1,1\n9,1,1,1`, WIDE, { people: ['007', '008'] });
    expect(pointsIn(references)).toEqual({ '007': '1 1 1' });
    expect(references.tasks.get('naming')).toMatchObject({
      onlyInCohort: [{ participant: '008' }],
      onlyInReferences: [{ participant: '9' }],
    });
    expect(references.warnings[0]!.message).toContain('7 as 007');
  });

  test('a withdrawn participant is named nowhere, even where the id lost its zeros or names a file', async () => {
    const dir = folderWith({
      [tombstonePath(folderNameOf('04711'))]: '{}',
      'references.yaml': `sources: [{ file: a.csv, ${WIDE} }, { file: "s/{participant}.csv", layout: file-per-participant, items: "Q{n}" }]`,
      'a.csv': `${HEAD}\n4711,1,1,?\nP01,1,1,1`,
      's/04711.csv': 'Q1,Q2,Q3\n1,1,1',
      's/P02.csv': 'Q1,Q2,Q3\n0,0,0',
    });
    const references = await readReferences(planIn(dir));
    expect(pointsIn(references)).toEqual({ P01: '1 1 1', P02: '0 0 0' });
    expect(
      JSON.stringify([references.warnings, references.workbooks.map(({ file }) => file), [...references.tasks]]),
    ).not.toContain('4711');
  });

  test('people who are excluded or filtered out are no strangers', async () => {
    const files = {
      'study.yaml': 'tasks: { naming: a.yaml, span: b.yaml }',
      'cohort.csv': 'participant,task\nP01,naming\nP02,naming',
      'references.yaml': `sources: [{ file: a.csv, task: naming, ${WIDE} }, { file: absent.csv, task: span, ${WIDE} }]`,
      'a.csv': `${HEAD}\nP01,1,1,1\nP02,1,1,1\nP03,1,1,1`,
    };
    const filtered = await readReferences(
      planIn(folderWith(files), { people: ['P01'], change: (plan) => (plan.filters = { task: ['naming'], limit: 1 }) }),
    );
    expect(filtered.tasks.get('naming')!.onlyInReferences).toMatchObject([{ participant: 'P03' }]);
    const excluded = [{ recording: { participant: 'P03', task: 'naming', visit: '', take: 1 }, reason: 'noise' }];
    expect(
      (await readOne(files['a.csv'], WIDE, { change: (plan) => (plan.leftOut.excluded = excluded) })).warnings,
    ).toEqual([]);
  });

  test('a row is not given to a visit that it does not name', async () => {
    const people = ['1', '2'].map((visit) => ({ participant: 'P01', visit }));
    expect(await errorsOf(`${HEAD}\nP01,1,1,1`, WIDE, { people })).toEqual(['reference-visit row 2']);
    const csv = `${HEAD},V\nP01,1,1,1,pre\nP02,0,0,0,post`;
    expect(await errorsOf(csv, `${WIDE}, visit: V`)).toEqual(['reference-visit line 1']);
    expect(pointsIn(await readOne(csv, `${WIDE}, where: { V: pre }`))).toEqual({ P01: '1 1 1' });
  });

  test('numbers that may leave out the practice items must be declared', async () => {
    const tasks = { naming: NAMING.replace('[{', '[{ target: cup, practice: true }, {') };
    expect(await errorsOf(`${HEAD}\nP01,1,0,1`, WIDE, { tasks })).toEqual(['reference-numbering line 1']);
    expect(pointsIn(await readOne(`${HEAD}\nP01,1,0,1`, `${WIDE}, numbering: scored`, { tasks }))).toEqual({
      P01: '- 1 0 1',
    });
  });

  test('an item too many is an error; an item too few, a hidden row and a struck value are warnings', async () => {
    expect(await errorsOf(`${HEAD},Q4\nP01,1,1,1,1\nP02,1,1,1,1`, WIDE)).toEqual(['reference-item cell E2']);
    const bytes = await workbookOf(
      {
        S: [
          ['ID', 'Q1', 'Q2', 'Q 3!'],
          ['P01', 1, 1, 1],
          ['P02', 1, 1, 1],
        ],
      },
      (sheet) => {
        sheet.getRow(2).hidden = true;
        sheet.getCell('B3').font = { strike: true };
      },
    );
    expect((await readOne(bytes, WIDE)).warnings.map(({ code }) => code)).toEqual([
      'reference-hidden',
      'reference-struck',
      'reference-items-absent',
    ]);
  });

  test('two sheets that both fit must be chosen between', async () => {
    const bytes = await workbookOf({
      Old: [HEAD.split(','), ['P01', 0, 0, 0]],
      New: [HEAD.split(','), ['P01', 1, 1, 1]],
    });
    expect(await errorsOf(bytes, WIDE)).toEqual(['reference-sheet undefined']);
    expect(pointsIn(await readOne(bytes, `${WIDE}, sheet: new`))).toEqual({ P01: '1 1 1' });
  });

  test('a study with no references.yaml has no reference, and says so', async () => {
    const references = await readReferences(planIn(folderWith({})));
    expect([references.tasks.get('naming')!.holds, references.warnings[0]!.code]).toEqual(['none', 'reference-none']);
  });
});
