import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'csv-parse/sync';
import ExcelJS from 'exceljs';
import { beforeAll, describe, expect, test } from 'vitest';
import { MOST_SHEET_ROWS, writeWorkbook } from '../../src/report/workbook.js';
import { runGrid, WORKBOOK } from '../evaluation/run-grid.js';
import { makeStudy, NAMING, temporaryFolder } from '../support/study.js';
import { madeUpReport } from './made-up.js';
import { literalScorer, pageOf } from './outputs.js';

const hasOffice = (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, 'soffice')));
const MARKUP = '</title></svg><script>alert(1)</script><img src=x onerror="alert(1)">&amp;';
const SAID = ['=1+1', MARKUP, '@SUM(A1) _x0041_ "é" 語 😀', '007'];
const IDS = ['=2+2', '-3', '0042', '@a'];

const open = (path) => new ExcelJS.Workbook().xlsx.readFile(path);

describe('a study whose text looks like formulas and markup', () => {
  let study, grid;
  beforeAll(async () => {
    const rows = IDS.map((id) => `${id},naming,,"${MARKUP.replaceAll('"', '""')}"`);
    study = makeStudy({
      transcripts: Object.fromEntries(IDS.map((id, place) => [id, SAID[place]])),
      study: { title: MARKUP, notice: '=HYPERLINK("x")\u0007', scorers: { model: (await literalScorer()).scorer() } },
      files: {
        'cohort.csv': ['participant,task,audio,<b>site', ...rows, '<script>,naming,,'].join('\n'),
        'protocols/naming.yaml': { ...NAMING, name: MARKUP, items: [{ target: '<script>' }, ...NAMING.items.slice(1)] },
        'references.yaml': WORKBOOK,
        'naming.csv': ['ID,Item 1,Item 2,Item 3', ...IDS.map((id) => `${id},1,0,0`)].join('\n'),
      },
    });
    grid = await runGrid(study);
  });

  test('stays text in the page and its plots', () => {
    const page = pageOf(study.read('reports/report.html'));
    expect(page.all('script, img')).toHaveLength(1);
    expect(page.text('h1')).toBe(MARKUP);
    expect(page.text('svg')).toContain('1: <script>');
    expect(page.text('#task-1-supplement table')).toContain(`<b>site=${MARKUP}`);
  });

  test('stays text in the CSV tables', () => {
    const first = grid.items.filter(({ item }) => item === '1');
    expect(first[0]).toMatchObject({ participant: "'=2+2", heard: "'=1+1" });
    expect(first[1].heard).toBe(MARKUP);
  });

  test('stays text in the workbook, which has the numbers of the tables', async () => {
    const workbook = await open(study.path('reports/report.xlsx'));
    const column = (sheet, title) => {
      const [, header, ...rows] = workbook.getWorksheet(sheet).getSheetValues();
      return rows.map((row) => row[header.indexOf(title)] ?? '');
    };
    expect(column('items', 'heard')).toEqual(expect.arrayContaining(SAID));
    expect(column('items', 'participant')).toEqual(expect.arrayContaining(IDS));
    for (const title of ['value', 'numerator', 'coverage']) {
      expect(column('figures', title)).toEqual(grid.figures.map((row) => row[title] && Number(row[title])));
    }
  });

  test.skipIf(!hasOffice)('opens in LibreOffice with every sheet, and nothing run as a formula', () => {
    const out = temporaryFolder();
    const profile = `-env:UserInstallation=${pathToFileURL(join(out, 'profile'))}`;
    const everySheet = 'csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false,false,false,-1';
    const args = [
      profile,
      '--headless',
      '--convert-to',
      everySheet,
      '--outdir',
      out,
      study.path('reports/report.xlsx'),
    ];
    expect(spawnSync('soffice', args).status).toBe(0);
    const sheet = (name) => parse(readFileSync(join(out, `report-${name}.csv`)), { columns: true });
    expect(sheet('items').map(({ heard }) => heard)).toEqual(expect.arrayContaining(SAID));
    expect(sheet('figures').map(({ figure }) => figure)).toEqual(grid.figures.map(({ figure }) => figure));
    expect(Object.values(sheet('summary')[0])).toEqual(['Notice', '=HYPERLINK("x")\u0007']);
    expect(sheet('grid')).toHaveLength(1);
  });
});

test('a table too long for a sheet is not cut short: the sheet says where all of it is', async () => {
  const path = join(temporaryFolder(), 'report.xlsx');
  const items = { name: 'items', header: ['item'], size: MOST_SHEET_ROWS + 1, rows: () => [[1]] };
  await writeWorkbook(path, await madeUpReport({ participants: 2 }), [items]);
  const rows = (await open(path)).getWorksheet('items').getSheetValues();
  expect(rows.at(-1)[2]).toMatch(/200,001 rows.*items\.csv/);
});
