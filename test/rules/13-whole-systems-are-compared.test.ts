import { beforeAll, describe, expect, test } from 'vitest';
import { runGrid } from '../evaluation/run-grid.js';
import { pageOf, textsIn, twoSystemStudy } from '../report/outputs.js';

describe('Rule 13: whole systems are compared', () => {
  let study, grid, page;
  beforeAll(async () => {
    study = await twoSystemStudy();
    grid = await runGrid(study);
    page = pageOf(study.read('reports/report.html'));
  });

  test("the report says which system's evidence scored closer to the clinician", () => {
    expect(page.text('#task-1')).toContain(
      'The evidence of clear scored closer to the clinician than that of noisy, by 27.8 percentage points',
    );
    expect(page.text('#findings')).toContain('clear + model came closest to the clinician.');
  });

  test('it claims no cause and says why: beside the findings, in the methods, in the workbook and in the JSON', async () => {
    const why = /reads a transcript’s words, segments, times and speakers at once.*claim no cause/;
    const workbook = (await textsIn(study.path('reports')))['report.xlsx'];
    for (const text of [page.text('#findings'), page.text('#methods'), workbook, grid.summary.caveat]) {
      expect(text).toMatch(why);
    }
    expect(page.text('figcaption')).toContain('says where to look first, and proves no cause');
    expect(page.text()).not.toMatch(/caused by|due to|because of|owing to|more accurate|fewer word errors/i);
  });

  test('no figure is a word error rate', () => {
    expect(grid.figures.filter(({ figure }) => /\b[wc]er\b|word/i.test(figure))).toEqual([]);
    expect(page.text().replaceAll('not a word error rate', '')).not.toMatch(/word error rate|\bWER\b/);
  });
});
