import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cases, evaluate, run, verify } from '../../src/index.js';
import { ROOT, studyAt, temporaryFolder } from '../support/study.js';

const FIXTURE = join(ROOT, 'test/fixtures/study-format-1');

// The fixture is what format 1 wrote. It is never made again: a release that fails here needs a migration.
test('a study in format 1 opens whole: no call to make, and the same decisions, rulings, cases and seal', async () => {
  const study = copyOfFixture();
  const options = { study: study.dir };
  const items = study.table('items').map(({ attribution, ...row }) => row);
  const figures = study.table('figures').filter(({ figure }) => !figure.startsWith('attribution.'));
  const { freeze, score, evaluate: evaluation } = await run(options);
  expect(freeze).toMatchObject({ done: 0, failed: 0, alreadyDone: 2 });
  expect(score).toMatchObject({ done: 0, failed: 0, alreadyDone: 4, outOfDate: [] });
  expect(evaluation.leftOut).toMatchObject([{ code: 'withdrawn', count: 1 }]);
  expect(study.table('items')).toMatchObject(items);
  expect(figures.some(({ figure, value }) => figure === 'adjudicated.agreementAll' && value !== '')).toBe(true);
  expect(study.table('figures')).toEqual(expect.arrayContaining(figures.map((row) => expect.objectContaining(row))));
  expect(await verify(options)).toMatchObject({ problems: [], seals: [{ ok: true, intact: 8, withdrawn: 8 }] });
  const log = await cases(options);
  expect(log.kept).toBeGreaterThan(0);
  expect(log.added).toBe(0);
});

test('a study in format 1 gives each row of release 0.1.0 as it was and in its order, but for the labels', async () => {
  const study = copyOfFixture();
  rmSync(study.path('reports'), { recursive: true });
  await evaluate({ study: study.dir });
  const released = studyAt(FIXTURE);
  expect(study.read('reports/contrasts.csv')).toBe(released.read('reports/contrasts.csv'));

  const names = new Set(released.table('figures').map(({ figure }) => figure));
  const figuresOf = (folder) =>
    folder
      .table('figures')
      .filter(({ figure }) => names.has(figure))
      .map((row) => (row.figure.startsWith('attribution.') ? { ...row, value: '', numerator: '' } : row));
  expect(JSON.stringify(figuresOf(study))).toBe(JSON.stringify(figuresOf(released)));

  const itemsOf = (folder) =>
    folder.table('items').map(({ ruling, ...row }) => ({ ...row, attribution: row.attribution !== '' }));
  expect(JSON.stringify(itemsOf(study))).toBe(JSON.stringify(itemsOf(released)));
});

function copyOfFixture() {
  const study = studyAt(temporaryFolder());
  cpSync(FIXTURE, study.dir, { recursive: true });
  return study;
}
