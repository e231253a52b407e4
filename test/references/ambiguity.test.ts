import { describe, expect, test } from 'vitest';
import { referenceSide } from '../../src/evaluation/outcomes/reference.js';
import { readReferences } from '../../src/references/read.js';
import { folderWith, problemsOf, workbookOf } from '../support/files.js';
import { CUED, NAMING, planIn, pointsIn, readOne, type Setup } from './plans.js';

const HEAD = 'ID,Q1,Q2,Q3';
const WIDE = 'participant: ID, items: "Q{n}"';
const LONG = 'participant: ID, item: Item, score: Score';
const placesOf = async (read: () => Promise<unknown>) =>
  (await problemsOf(read)).map(({ code, place }) => `${code} ${place}`);
const errorsOf = (...args: Parameters<typeof readOne>) => placesOf(() => readOne(...args));
const readAll = (files: Record<string, string>, sources: string[], rest = '', setup?: Setup) =>
  readReferences(
    planIn(folderWith({ ...files, 'references.yaml': `sources: [{ ${sources.join(' }, { ')} }]\n${rest}` }), setup),
  );
const sessionsIn = ({ tasks }) => [...tasks.get('naming').sessions.values()];
const totalsIn = (references) => sessionsIn(references).map(({ primary }) => primary.totals.get('total').points);

describe('totals', () => {
  const source = `${WIDE}, totals: Sum, missing: [98, -1]`;

  test('a sum of missing codes is no score, even where it is in range', async () => {
    const references = await readOne(`${HEAD},Sum\nP01,98,98,98,294\nP02,-1,,,2`, `${source}, blank: 1`);
    const { form } = planIn('').tasks[0]!.recordings[0]!;
    expect(sessionsIn(references).map((it) => referenceSide(form, 'totals', it).total!.reference)).toEqual([
      null,
      null,
    ]);
    expect(references.tasks.get('naming')!.onlyInCohort).toHaveLength(2);
    expect(references.warnings[0]).toMatchObject({ code: 'reference-code', place: 'cell E3' });
  });

  test('beside blank items a total stands alone, and must be in range', async () => {
    expect(await errorsOf(`${HEAD},Sum\nP01,,,,999\nP02,1,1,1,999`, source)).toEqual(['reference-value cell E2']);
    expect(totalsIn(await readOne(`${HEAD},Sum\nP01,,,,2`, source))).toEqual([2]);
  });

  test('in a long table, a lone total of 0 is a score wherever its row stands', async () => {
    expect(
      totalsIn(await readOne('ID,Item,Score\nP01,1,1\nP01,Total,1\nP02,Total,0', `${LONG}, totals: Total`)),
    ).toEqual([1, 0]);
  });

  test('"blank" applies to a source of totals alone, and "values" is refused there', async () => {
    const [csv, totals] = ['ID,Sum\nP01,2\nP02,', 'participant: ID, totals: Sum, emptyRows: scored'];
    expect(totalsIn(await readOne(csv, `${totals}, blank: 3`))).toEqual([2, 3]);
    expect(await errorsOf(csv, `${totals}, blank: 4`)).toEqual(['reference-value cell B3']);
    expect(await errorsOf(csv, `${totals}, blank: incorrect`)).toEqual(['reference-mapping cell B3']);
    expect(await errorsOf(csv, `${totals}, values: { 2: 1 }`)).toEqual(['reference-mapping line 1']);
  });

  test("the primary rater's totals are the reference, though another rater has items", async () => {
    const files = { a: 'ID,Sum\nP01,2', b: `${HEAD}\nP01,1,1,1` };
    const sources = ['file: a, rater: A, participant: ID, totals: Sum', `file: b, rater: B, ${WIDE}`];
    const holds = async (primary: string) =>
      (await readAll(files, sources, `primary: ${primary}`)).tasks.get('naming')!.holds;
    expect([await holds('A'), await holds('B')]).toEqual(['totals', 'items']);
  });
});

describe('headers', () => {
  test('columns that share the header of a key must agree', async () => {
    const head = 'A,,,,B,,,\nID,Q1,Q2,Q3,ID,Q1,Q2,Q3\nP01,1,1,1,';
    const paired = ['participant: ID, items: "{rater} Q{n}"', {}, 'primary: B'] as const;
    expect(await errorsOf(`${head}P02,0,0,0`, ...paired)).toEqual(['reference-twin-columns cell E3']);
    expect(pointsIn(await readOne(`${head}P01,0,0,0`, ...paired))).toEqual({ P01: '0 0 0' });
    expect(pointsIn(await readOne(`${head}P02,0,0,0`, 'participant: $E, items: "B Q{n}"'))).toEqual({ P02: '0 0 0' });
    expect(
      await errorsOf('ID,Item,A ok,Item,B ok\nP01,1,1,2,0', 'participant: ID, item: Item, score: "{rater} ok"'),
    ).toEqual(['reference-twin-columns cell D2']);
    expect(await errorsOf(`${HEAD},Done,Done\nP01,1,1,1,no,yes`, `${WIDE}, where: { Done: yes }`)).toEqual([
      'reference-twin-columns cell F2',
    ]);
  });

  test.each([
    ['items in another order', `${HEAD}\nP01,1,0,0\nID,Q3,Q1,Q2\nP02,1,0,0`, WIDE, 3],
    ['other items', `${HEAD}\nP01,1,0,0\nID,Q4,Q5,Q6\nP02,1,0,0`, WIDE, 3],
    ['an item more', 'ID,Q1,Q2,\nP01,1,0,\nID,Q1,Q2,Q3\nP02,1,0,0', WIDE, 3],
    ['the id elsewhere', `${HEAD}\nP01,1,0,0\nQ1,Q2,Q3,ID\n1,0,0,P02`, WIDE, 3],
    ['numbers in another order', 'ID,1,2,3\nP01,1,0,0\nID,3,2,1\nP02,1,0,0', 'participant: ID, items: "{n}"', 3],
    ['another lower row', 'ID,N,,\n,1,2,3\nP01,1,0,0\nID,N,,\n,3,2,1\nP02,1,0,0', 'participant: ID, items: "N {n}"', 4],
    ['other headings', ',A,B\nID,Q1,Q1\nP01,1,0\n,B,A\nID,Q1,Q1\nP02,1,0', 'participant: ID, items: "A Q{n}"', 5],
    ['a row that "where" passes over', 'ID,V,Q1,Q2\nP01,1,1,0\nID,V,Q2,Q1\nP02,1,1,0', `${WIDE}, where: { V: 1 }`, 3],
  ])('a second header with %s is an error', async (_, csv, source, row) => {
    expect(await errorsOf(csv, source)).toEqual([`header-changed row ${row}`]);
  });

  test('a header of two rows may be repeated, and a legend may explain the id', async () => {
    const csv = 'ID,N,,\n,1,2,3\nP01,1,0,0\nID,N,,\n,1,2,3\nP02,0,0,1';
    const expected = { P01: '1 0 0', P02: '0 0 1' };
    expect(pointsIn(await readOne(csv, 'participant: ID, items: "N {n}"'))).toEqual(expected);
    expect(pointsIn(await readOne(`${HEAD}\nP01,1,0,0\nP02,0,0,1\nID,the study's code`, WIDE))).toEqual(expected);
  });

  test.each([
    ['upper', 'ID,Q1,,Q2,\n,First,Final,First,Final'],
    ['lower', ',Q1,,Q2,\nID,First,Final,First,Final'],
  ])('a heading over two columns is ambiguous, merged or not, with the id in the %s row', async (_, head) => {
    const csv = `${head}\nP01,0,1,0,1`;
    const rows = csv.split('\n').map((line) => line.split(',').map((text) => text || null));
    const merged = await workbookOf({ S: rows }, (sheet) => ['B1:C1', 'D1:E1'].forEach((it) => sheet.mergeCells(it)));
    for (const file of [csv, merged]) {
      expect((await problemsOf(() => readOne(file, WIDE))).map(({ message }) => message)).toEqual([
        '"Q1" fits both column B and C.',
        '"Q2" fits both column D and E.',
      ]);
      expect(pointsIn(await readOne(file, 'participant: ID, items: "Q{n} Final"'))).toEqual({ P01: '1 1 -' });
    }
  });

  test("so is a total's heading, but not the last of a row of single headings", async () => {
    expect(await errorsOf('ID,Sum,\n,First,Final\nP01,1,2', 'participant: ID, totals: Sum')).toEqual([
      'reference-column cell C2',
    ]);
    expect(pointsIn(await readOne(',Q1,Q2,Q3,\nID,kettle,ladder,café,Notes\nP01,1,0,1,x', WIDE))).toEqual({
      P01: '1 0 1',
    });
  });

  test('a column of scores is never the rater, the visit or the id', async () => {
    const csv = 'ID,1,2,3\nP01,0,1,1';
    const references = await readOne(
      csv,
      'participant: ID, rater: 1, visit: 2, items: "{n}"',
      { people: [{ participant: 'P01', visit: '2' }] },
      'primary: 1',
    );
    expect(pointsIn(references)).toEqual({ 'P01 2': '0 1 1' });
    expect(await errorsOf(csv, 'participant: ID, items: "$A:$C"')).toEqual(['reference-column row 1']);
  });

  test('a shifted row is refused though it ends in a blank', async () => {
    expect(await errorsOf('ID,Sum,Notes\nP01,2,5,\nP02,1,', 'participant: ID, totals: Sum')).toEqual([
      'row-too-long row 2',
    ]);
  });

  test('a hidden column is reported where it is mapped, in a transposed table too', async () => {
    const hiddenIn = async (rows: unknown[][], source: string) => {
      const bytes = await workbookOf({ S: rows }, (sheet) => [2, 5].forEach((n) => (sheet.getColumn(n).hidden = true)));
      return (await readOne(bytes, source, { people: ['P01'] })).warnings.map(({ message }) => message.split(': ')[1]);
    };
    const rows = [
      ['ID', 'Q1', 'Q2', 'Q3', 'Age'],
      ['P01', 1, 1, 1, 70],
    ];
    expect(await hiddenIn(rows, WIDE)).toEqual(['sheet "S", column B.']);
    expect(
      await hiddenIn(
        rows[0]!.map((name, n) => [name, rows[1]![n]]),
        `${WIDE}, layout: transposed`,
      ),
    ).toEqual(['sheet "S", column B.']);
  });
});

describe('cells', () => {
  test('a number with a remark is not that number', async () => {
    const csv = `${HEAD}\nP01,"0, then self-corrected",1 - after a cue,1: late\nP02,1 = right,0,0`;
    expect(await errorsOf(csv, `${WIDE}, values: { 1: 1, 0: 0 }`)).toEqual(
      [...'BCD'].map((it) => `reference-value cell ${it}2`),
    );
  });

  test('an item may start with a word for a summary', async () => {
    const csv = 'ID,Item,Score\nP01,Count back,1\nP01,Sum of two,0\nP01,Max 3,1\nP01,Total,2';
    expect(pointsIn(await readOne(csv, `${LONG}, items: { Count back: 1, Sum of two: 2, Max 3: 3 }`))).toEqual({
      P01: '1 0 1',
    });
    expect(await errorsOf('ID,Item,Score\nP01,Max 1,1\n,Max 2,1', `${LONG}, items: "Max {n}"`)).toEqual([
      'reference-blank cell A3',
    ]);
    expect(pointsIn(await readOne('ID,Item,Score\nP01,n 2,1\nP01,Subtotal 1,1', `${LONG}, items: "n {n}"`))).toEqual({
      P01: '- 1 -',
    });
  });

  test("a facet's blank has its declared value where the item is scored, and two rows may not differ in it", async () => {
    const csv = 'ID,Item,Score,Error\nP01,1,0,\nP01,2,0,sound\nP01,3,,';
    const source = (blank: string) => `${LONG}, facets: { error: Error }, columns: { Error: { blank: ${blank} } }`;
    const setup = { tasks: { naming: CUED } };
    const [{ primary }] = sessionsIn(await readOne(csv, source('word'), setup));
    expect(primary.items.map(({ facets }) => facets?.error)).toEqual(['word', 'sound', undefined]);
    expect(await errorsOf(csv, source('wrod'), setup)).toContain('reference-mapping cell D2');
    expect(await errorsOf(`${csv}\nP01,2,0,word`, source('word'), setup)).toEqual(['reference-conflict cell D5']);
  });

  test('a "blank" that is no label is refused where the task is a column', async () => {
    expect(await errorsOf(`${HEAD},T\nP01,1,,1,naming`, `${WIDE}, task: T, blank: corect`)).toEqual([
      'reference-mapping cell C2',
    ]);
  });
});

describe('sources', () => {
  const files = { a: `${HEAD}\nP01,1,1,1`, b: `${HEAD}\nP02,0,0,0` };

  test('two visits of one task are not merged where the cohort names none', async () => {
    const sources = (task: string) => [
      `file: a, task: naming, visit: pre, ${WIDE}`,
      `file: b, task: ${task}, visit: post, ${WIDE}`,
    ];
    const setup = { tasks: { naming: NAMING, other: NAMING } };
    expect(await placesOf(() => readAll(files, sources('naming'), '', setup))).toEqual(['reference-visit line 1']);
    expect(pointsIn(await readAll(files, sources('other'), '', setup), 'other')).toEqual({ P02: '0 0 0' });
  });

  test("scores with no rater fill no gap, but for REDCap's merged record", async () => {
    const sources = [`file: a, rater: A, ${WIDE}`, `file: b, ${WIDE}`];
    expect(await placesOf(() => readAll(files, sources, 'primary: A'))).toEqual(['reference-rater undefined']);
    const merged = await readOne(
      `${HEAD}\nP01--1,1,1,1\nP02,0,0,0`,
      `${WIDE}, ids: "{participant}--{rater}"`,
      {},
      'primary: 1',
    );
    expect(pointsIn(merged)).toEqual({ P01: '1 1 1', P02: '0 0 0' });
  });

  test('a primary rater who is nobody is an error under --task too', async () => {
    const study = { ...files, 'study.yaml': 'tasks: { naming: a.yaml }', 'cohort.csv': 'participant,task\nP01,naming' };
    const read = (rest: string) =>
      readAll(study, [`file: a, rater: A, ${WIDE}`], rest, { change: (plan) => (plan.filters = { task: ['naming'] }) });
    expect(await placesOf(() => read('primary: Z'))).toEqual(['reference-rater line 2']);
    expect(pointsIn(await read('primary: A\nsecond: B'))).toEqual({ P01: '1 1 1' });
  });

  test("names are split by the study's ids and tasks, and a file that is not used is named", async () => {
    const names = ['P-01-picture-naming', 'P2-picture-naming', 'X-9-picture-naming', 'X-9-span'];
    const sheets = Object.fromEntries(names.map((name) => [`${name}.csv`, 'Q1,Q2,Q3\n1,0,1']));
    const source = 'file: "{participant}-{task}.csv", layout: file-per-participant, items: "Q{n}"';
    const references = await readAll(sheets, [source], '', {
      people: ['P-01', 'P2'],
      tasks: { 'picture-naming': NAMING },
    });
    expect(pointsIn(references, 'picture-naming')).toEqual({ 'P-01': '1 0 1', P2: '1 0 1' });
    expect(references.tasks.get('picture-naming')!.onlyInReferences).toMatchObject([{ participant: 'X-9' }]);
    expect(references.warnings[0]!.message).toMatch(/: X-9-picture-naming\.csv, X-9-span\.csv\.$/);
    const inCell = await readOne(`${HEAD}\nP_01_2,1,1,1`, `${WIDE}, ids: "{participant}_{visit}"`, {
      people: [{ participant: 'P_01', visit: '2' }],
    });
    expect(pointsIn(inCell)).toEqual({ 'P_01 2': '1 1 1' });
  });
});
