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
  const [items, figures] = [study.table('items'), study.table('figures')];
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

test('a study in format 1 gives its three tables byte for byte as release 0.1.0 wrote them', async () => {
  const study = copyOfFixture();
  rmSync(study.path('reports'), { recursive: true });
  await evaluate({ study: study.dir });
  for (const table of ['reports/figures.csv', 'reports/contrasts.csv', 'reports/items.csv']) {
    expect(study.read(table), table).toBe(studyAt(FIXTURE).read(table));
  }
});

function copyOfFixture() {
  const study = studyAt(temporaryFolder());
  cpSync(FIXTURE, study.dir, { recursive: true });
  return study;
}
