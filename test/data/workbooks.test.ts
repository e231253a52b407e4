import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readTable } from '../../src/formats/table.js';
import { draftSources } from '../../src/references/draft/draft.js';
import { FLUENCY, pointsIn, readOne } from '../references/plans.js';
import { problemsOf } from '../support/files.js';

const DATA = process.env.EARWITNESS_DATA!;
const open = async (file: string) => (await readTable(join(DATA, file), file)).sheets;
const textsOf = async (file: string, sheet = 0) =>
  (await open(`workbooks-readxl/${file}`))[sheet]!.rows.map(({ cells }) =>
    Array.from(cells, (cell) => cell?.text ?? ''),
  );

describe('workbooks from many programs', () => {
  const files = ['workbooks-readxl', 'workbooks-merged-headers', 'redcap-exports'].flatMap((folder) =>
    readdirSync(join(DATA, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.(xlsx|csv)$/.test(name))
      .map((name) => `${folder}/${name}`),
  );

  test.each(files)('%s opens, and is drafted or said not to hold scores', async (file) => {
    const sheets = await open(file);
    const problems = await problemsOf(() =>
      draftSources(file, sheets, { protocols: new Map(), participants: [], visits: [] }),
    );
    expect(problems.filter(({ code }) => code !== 'reference-draft')).toEqual([]);
  });

  test('an .xls workbook is told how to save again', async () => {
    expect(await problemsOf(() => open('workbooks-readxl/clippy.xls'))).toMatchObject([
      { cure: expect.stringContaining('Save As') },
    ]);
  });

  test('the same table from Excel and from Google Sheets reads the same', async () => {
    const rows = await textsOf('iris-excel-xlsx.xlsx');
    expect([rows.length, rows[1]]).toEqual([151, ['5.1', '3.5', '1.4', '0.2', 'setosa']]);
    expect(await textsOf('iris-google-doc.xlsx')).toEqual(rows);
  });
});

describe('REDCap exports', () => {
  const exportOf = (name: string) => readFileSync(join(DATA, 'redcap-exports', name, 'data.csv'));
  const totalsIn = ({ tasks }: Awaited<ReturnType<typeof readOne>>) =>
    [...tasks.get('count')!.sessions.values()].map(({ primary }) => primary!.totals.get('total')!.points);
  const itemsOf = (count: number, top: number) =>
    `shape: items\nlabels: { ${Array.from({ length: top + 1 }, (_, n) => `p${n}: { points: ${n} }`)} }\nitems: [${Array.from({ length: count }, (_, n) => `{ target: t${n} }`)}]`;

  test('events map to visits, among sparse rows and cells of several lines', async () => {
    const source =
      'participant: study_id, visit: redcap_event_name, visits: { dose_1_arm_1: 1, dose_2_arm_1: 2 }, items: "pmq{n}"';
    const people = ['1', '2'].map((visit) => ({ participant: '100', visit }));
    const references = await readOne(exportOf('longitudinal'), source, { tasks: { naming: itemsOf(4, 4) }, people });
    expect(pointsIn(references)).toEqual({ '100 1': '2 2 1 1', '100 2': '3 1 0 0' });
  });

  test('checkboxes map to items', async () => {
    const references = await readOne(exportOf('checkboxes-1'), 'participant: record_id, items: "check_one___{n}"', {
      tasks: { naming: itemsOf(4, 1) },
      people: ['1', '3'],
    });
    expect(pointsIn(references)).toEqual({ 1: '1 0 0 0', 3: '1 1 1 1' });
  });

  test('repeat instances map to visits', async () => {
    const people = ['1', '2', '3'].map((visit) => ({ participant: '1', visit }));
    const source =
      'participant: record_id, visit: redcap_repeat_instance, where: { redcap_repeat_instrument: bp }, totals: bp_systolic';
    expect(
      totalsIn(await readOne(exportOf('repeating-instruments-sparse'), source, { tasks: { count: FLUENCY }, people })),
    ).toEqual([110, 111, 112]);
  });

  test('decimal commas are read', async () => {
    const references = await readOne(exportOf('decimal-comma'), 'participant: record_id, totals: weight', {
      tasks: { count: FLUENCY },
      people: ['1', '2', '3'],
    });
    expect(totalsIn(references)).toEqual([52.3, 92.3, 123.4]);
  });
});
