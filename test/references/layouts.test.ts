import { expect, test } from 'vitest';
import { sha256 } from '../../src/artifacts/hash.js';
import { readReferences } from '../../src/references/read.js';
import { folderWith, problemsOf, workbookOf } from '../support/files.js';
import { CUED, FLUENCY, NAMING, planIn, pointsIn, readOne } from './plans.js';

const EXPECTED = { P01: '1 0 1', P02: '0 - 1' };
const LONG = 'participant: ID, item: Item, score: Score';
const firstRating = (references: Awaited<ReturnType<typeof readOne>>, task = 'naming') =>
  [...references.tasks.get(task)!.sessions.values()][0]!.primary!;

test('a wide workbook gives each value with its cell, the settings and the hash', async () => {
  const bytes = await workbookOf({
    Naming: [
      ['ID', 'Item 1', 'Item 2', 'Item 3'],
      ['P01', 1, { formula: '1-1', result: 0 }, 1],
      ['P02', 0, 98, 1],
    ],
  });
  const mapping = `primary: A
sources:
  - file: references/naming.xlsx
    task: naming
    rater: A
    layout: wide
    participant: ID
    items: "Item {n}"
    values: { "1": 1, "0": 0 }
    missing: [NA, 98]
tasks:
  naming: { cutoff: 11, margin: 0.05 }
`;
  const references = await readReferences(
    planIn(folderWith({ 'references.yaml': mapping, 'references/naming.xlsx': bytes })),
  );
  expect(pointsIn(references)).toEqual(EXPECTED);
  expect(firstRating(references).items[1]).toEqual({
    points: 0,
    label: 'incorrect',
    source: { file: 'references/naming.xlsx', place: 'sheet "Naming", cell C2' },
  });
  expect(references.tasks.get('naming')!.settings).toEqual({
    cutoffs: new Map([['total', 11]]),
    margin: 0.05,
    tolerance: 0,
  });
  expect(references.workbooks).toEqual([
    { file: 'references.yaml', sha256: sha256(mapping) },
    { file: 'references/naming.xlsx', sha256: sha256(bytes) },
  ]);
  expect(references.warnings).toEqual([]);
});

test.each([
  [
    'titles, a total row and a footnote',
    'Naming,,\n\nid ,item_1,ITEM 02,Item3\nP01,1,0,1\nP02,0,,1\nTotal,1,0,2\nScored in March',
    'participant: ID, items: "Item {n}"',
  ],
  [
    'targets in another order',
    'ID,Cafe\u0301,Age,Kettle,ladder\nP01,1,71,1,0\nP02,1,64,0,',
    'participant: ID, items: "{target}"',
  ],
  ['listed headers', 'ID,c,a,b\nP01,1,1,0\nP02,1,0,', 'participant: ID, items: [a, b, c]'],
  ['headers mapped to items', 'ID,c,a,b\nP01,1,1,0\nP02,1,0,', 'participant: ID, items: { c: café, a: 1, b: 2 }'],
  ['columns by their place', 'ID,x,x,x\nP01,1,0,1\nP02,0,,1', 'participant: ID, items: "$B:$D"'],
  ['a two-row header', 'ID,Naming,,,Span\n,1,2,3,1\nP01,1,0,1,7\nP02,0,,1,7', 'participant: ID, items: "Naming {n}"'],
  [
    'a row of targets under the header',
    'ID,Q1,Q2,Q3\n,kettle,ladder,café\nP01,1,0,1\nP02,0,,1',
    'participant: ID, items: "Q{n}"',
  ],
  ['long, by number', 'ID;Item;Score\nP01;1;1,0\nP01;2;0\nP01;3;1\nP01;Total;2\nP02;3;1\nP02;1;0', LONG],
  [
    'long, by target',
    'ID,Item,Score\nP01,kettle,1\nP01,Ladder,0\nP01,café,1\nP02,kettle,0\nP02,ladder,\nP02,café,1',
    LONG,
  ],
  [
    'long, with each id typed once',
    'ID,Item,Score\nP01,n1,1\n,n2,0\n,n3,1\nP02,n1,0\n,n3,1',
    `${LONG}, items: "n{n}", fillDown: true`,
  ],
  [
    'transposed',
    'Naming\nItem,P01,P02,Mean\n1,1,0,0.5\n2,0,,0\n3,1,1,1',
    'layout: transposed, participant: Item, items: "{n}"',
  ],
  [
    'REDCap checkboxes with labels',
    'Record ID,Said (choice=kettle),Said (choice=ladder),Said (choice=café)\nP01,Checked,Unchecked,Checked\nP02,Unchecked,95 = Physical problem,Checked',
    'participant: Record ID, items: "Said (choice={target})", values: { Checked: 1, Unchecked: 0 }, missing: [95]',
  ],
])('%s gives the same points', async (_, csv, source) => {
  const references = await readOne(csv, source);
  expect(pointsIn(references)).toEqual(EXPECTED);
  expect(references.warnings).toEqual([]);
});

test("a transposed table's cells keep their own addresses", async () => {
  const references = await readOne('ID,P01\nQ1,1\nQ2,1\nQ3,1', 'layout: transposed, participant: ID, items: "Q{n}"');
  expect(firstRating(references).items[2]!.source.place).toBe('cell B4');
});

test('merged headings name paired rater columns, and a rater is not read from a heading', async () => {
  const rows = [
    ['ID', 'A', null, null, 'B'],
    [null, 'Q1', 'Q2', 'Q3', 'Q1', 'Q2', 'Q3'],
    ['P01', 1, 0, 1, 1, 1, 1],
    ['P02', 0, null, 1],
  ];
  const bytes = await workbookOf({ S: rows }, (sheet) =>
    ['A1:A2', 'B1:D1', 'E1:G1'].forEach((range) => sheet.mergeCells(range)),
  );
  const both = await readOne(bytes, 'participant: ID, items: "{rater} Q{n}"', {}, 'primary: A');
  expect([pointsIn(both), pointsIn(both, 'naming', 'second')]).toEqual([EXPECTED, { P01: '1 1 1' }]);
  expect(firstRating(await readOne(bytes, 'participant: ID, rater: A, items: "A Q{n}"')).rater).toBe('A');
  expect((await problemsOf(() => readOne(bytes, 'participant: ID, items: "Q{n}"')))[0]!.message).toBe(
    '"Q1" fits both column B and E.',
  );
});

test('a sheet per participant takes the id from its tab or from a labelled cell', async () => {
  const sheet = (id: string, scores: unknown[]) => [
    ['Subject:', id],
    [],
    ['Item', 'Said', 'Score'],
    ...scores.map((score, n) => [n + 1, 'a pot', score]),
    [null, 'Total', 2],
  ];
  const bytes = await workbookOf({
    Instructions: [['Read me']],
    P01: sheet('P01', [1, 0, 1]),
    P02: sheet('P02', [0, null, 1]),
  });
  for (const id of ['', ', participant: Subject', ', participant: $B$1']) {
    const references = await readOne(
      bytes,
      `layout: sheet-per-participant, item: Item, score: Score, response: Said, totals: Total${id}`,
    );
    expect(pointsIn(references)).toEqual(EXPECTED);
    expect(firstRating(references)).toMatchObject({
      items: [{ response: 'a pot' }, {}, {}],
      totals: new Map([['total', expect.objectContaining({ points: 2 })]]),
    });
    expect(references.warnings.map(({ code }) => code)).toEqual(['reference-sheet-skipped']);
  }
});

test("a file per participant takes the id and the visit from the file's name, and passes over Excel's lock files", async () => {
  const dir = folderWith({
    'references.yaml':
      'sources: [{ file: "s/{participant}_v{visit}.csv", layout: file-per-participant, item: target, score: key, values: { 1: 0, 2: 1 }, missing: [NA] }]',
    's/P01_v1.csv': '\uFEFFtarget,key,,\nkettle,2,,\nladder,1,,\ncafé,NA,,',
    's/P01_v2.csv': 'target,key\nkettle,2\nladder,2\ncafé,2',
    's/~$P01_v2.csv': '\0',
  });
  const people = ['1', '2'].map((visit) => ({ participant: 'P01', visit }));
  expect(pointsIn(await readReferences(planIn(dir, { people })))).toEqual({ 'P01 1': '1 0 -', 'P01 2': '1 1 1' });
});

test('a REDCap export maps events to visits and holds several tasks, one of them as totals only', async () => {
  const csv =
    'record_id,redcap_event_name,bnt_1,bnt_2,bnt_3,animals,errs\n1,enrol_arm_1,,,,,\n1,base_arm_1,1,0,1,17,88\n1,year_arm_1,1,1,,96,\n';
  const common =
    'file: a.csv, participant: record_id, visit: redcap_event_name, visits: { base_arm_1: 1, year_arm_1: 2 }';
  const mapping = `sources:
  - { ${common}, task: naming, items: "bnt_{n}" }
  - { ${common}, task: fluency, totals: { total: animals, errors: errs }, missing: { 88: not given, 96: cognitive }, columns: { errs: { missing: [] } } }`;
  const people = ['1', '2'].map((visit) => ({ participant: '001', visit }));
  const references = await readReferences(
    planIn(folderWith({ 'a.csv': csv, 'references.yaml': mapping }), {
      tasks: { naming: NAMING, fluency: FLUENCY },
      people,
    }),
  );
  expect(pointsIn(references)).toEqual({ '001 1': '1 0 1', '001 2': '1 1 -' });
  const { holds, sessions } = references.tasks.get('fluency')!;
  const totals = [...sessions.values()].map(({ primary }) =>
    [...primary!.totals.values()].map((it) => it.points ?? it.missing),
  );
  expect([holds, totals]).toEqual([
    'totals',
    [
      [17, 88],
      ['cognitive', 'blank'],
    ],
  ]);
});

test('one long table holds several tasks and raters', async () => {
  const csv = 'ID,Test,By,Item,Score\nP01,BNT,A,1,1\nP01,BNT,b,1,0\nP01,Fluency,A,total,12\n';
  const references = await readOne(
    csv,
    `${LONG}, task: Test, tasks: { BNT: naming }, rater: By, totals: total`,
    { tasks: { naming: NAMING, fluency: FLUENCY } },
    'primary: B',
  );
  expect(pointsIn(references)).toEqual({ P01: '0 - -' });
  expect(references.tasks.get('fluency')).toMatchObject({
    holds: 'totals',
    onlyInCohort: [{ participant: 'P01' }, { participant: 'P02' }],
  });
});

test('a tick in one of several cue columns gives a label, with its facet and note', async () => {
  const csv = 'ID,Item,Alone,Cued,Error,Note\nP01,1,✔️,,,\nP01,2,,✓,S,slow\nP01,3,,,,';
  const columns =
    'columns: { Alone: { values: { ✓: spontaneous } }, Cued: { values: { ✓: phonemic } }, Error: { values: { S: sound } } }';
  const references = await readOne(
    csv,
    `participant: ID, item: Item, score: [Alone, Cued], facets: { error: Error }, note: Note, blank: incorrect, ${columns}`,
    { tasks: { naming: CUED } },
  );
  expect(firstRating(references).items).toMatchObject([
    { points: 1, label: 'spontaneous' },
    { points: 0.5, label: 'phonemic', facets: { error: 'sound' }, note: 'slow' },
    { points: 0, label: 'incorrect' },
  ]);
});

test('in a wide table, each pattern of cue columns has its own coding, and a note may be of the whole row', async () => {
  const csv = 'ID,1 alone,1 cued,2 alone,2 cued,3 alone,3 cued,Notes\nP01,x,,,x,,,tired\nP02,x,x,,,,,';
  const columns = 'columns: { "{n} alone": { values: { x: spontaneous } }, "{n} cued": { values: { x: phonemic } } }';
  const read = (people: string[]) =>
    readOne(csv, `participant: ID, items: ["{n} alone", "{n} cued"], note: Notes, blank: incorrect, ${columns}`, {
      tasks: { naming: CUED },
      people,
    });
  expect(firstRating(await read(['P01']))).toMatchObject({
    note: 'tired',
    items: [{ points: 1 }, { points: 0.5 }, { points: 0 }],
  });
  expect(await problemsOf(() => read(['P02']))).toMatchObject([{ code: 'reference-conflict', place: 'cell C3' }]);
});

test("each participant's row is read against their own form", async () => {
  const forms = NAMING.replace(
    /items: \[.*/,
    'forms: { A: { items: [{ target: cat }, { target: dog }] }, B: { items: [{ target: dog }, { target: hen }] } }',
  );
  const people = [
    { participant: 'P01', form: 'A' },
    { participant: 'P02', form: 'B' },
  ];
  const references = await readOne(
    'ID,cat,dog,hen\nP01,1,0,NA\nP02,,0,1',
    'participant: ID, items: "{target}", missing: [NA]',
    { tasks: { naming: forms }, people },
  );
  expect(pointsIn(references)).toEqual({ P01: '1 0', P02: '0 1' });
});
