import ExcelJS from 'exceljs';
import { beforeAll, describe, expect, test } from 'vitest';
import { runGrid } from '../evaluation/run-grid.js';
import { pageOf, twoSystemStudy } from '../report/outputs.js';

// In the noisy cell, agreement is 26/36 and coverage 34/36. No other figure of the study has either value.
const [AGREEMENT, COVERAGE] = [/72(\.2)?%/, /94(\.4)?%/];

describe('Rule 11: agreement never appears without coverage', () => {
  let study, grid, page;
  beforeAll(async () => {
    const rows = Array.from({ length: 12 }, (_, place) => `P${place + 1},naming,,north\n`);
    study = await twoSystemStudy({ files: { 'cohort.csv': `participant,task,audio,site\n${rows.join('')}` } });
    grid = await runGrid(study);
    page = pageOf(study.read('reports/report.html'));
  });

  test('in any row, plot or sentence of the page', () => {
    for (const selector of ['tr', 'svg', 'p']) {
      const showing = page
        .all(selector)
        .map(page.tidy)
        .filter((text) => AGREEMENT.test(text));
      expect(showing.length, selector).toBeGreaterThan(0);
      for (const text of showing) expect(text).toMatch(COVERAGE);
    }
  });

  test('in any table or plot that speaks of agreement, of kappa or of totals', () => {
    const parts = page.all(':is(#findings, #task-1, #task-1-supplement) :is(table, figure)').map(page.tidy);
    const showing = parts.filter((text) => /agreement|agreed|kappa|ICC|Bland|against the reference/i.test(text));
    expect(showing.length).toBeGreaterThan(8);
    for (const text of showing) expect(text).toMatch(/coverage/i);
  });

  test('on any row of the tables, so that a filter cannot part them', () => {
    const figures = grid.figures.filter(
      ({ asr, figure }) => asr === 'noisy' && /^(agreement|kappa|ac1|icc)/.test(figure),
    );
    expect(figures.length).toBeGreaterThan(10);
    for (const row of figures) expect(Number(row.coverage)).toBe(34 / 36);
    const contrast = grid.contrasts.find(({ outcome, family }) => outcome === 'agreementAll' && family === 'asr');
    expect(Number(contrast.coverageDelta)).toBeCloseTo(-2 / 36, 12);
  });

  test('on any row of the workbook', async () => {
    const workbook = await new ExcelJS.Workbook().xlsx.readFile(study.path('reports/report.xlsx'));
    const rows = workbook.worksheets.flatMap((sheet) => sheet.getSheetValues());
    const showing = rows.filter((row) => row?.includes(26 / 36));
    expect(showing.length).toBeGreaterThan(1);
    for (const row of showing) expect(row).toContain(34 / 36);
  });

  test('on any line of the terminal, or in any cell of its JSON', async () => {
    const lines = (await study.cli(['evaluate'])).stdout.split('\n').filter((line) => AGREEMENT.test(line));
    expect(lines).toHaveLength(2);
    for (const line of lines) expect(line).toMatch(COVERAGE);
    expect(grid.summary.tasks[0].cells[0]).toMatchObject({ agreementAll: 26 / 36, coverage: 34 / 36 });
  });
});
