import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run, scores, verify } from '../../src/index.js';
import { ROOT, studyAt, temporaryFolder } from '../support/study.js';

const pinned = studyAt(join(ROOT, 'test/fixtures/study-sessions-locked'));

// A made-up study with whole sessions, parts, a battery, a consensus, batch files, a lock, a ruling on a flagged item, a
// seal and a withdrawal. It is never made again: a release that fails here needs a migration.
test('a locked study of sessions and batch files opens whole, with the same totals, test set and score sheet', async () => {
  const study = studyAt(temporaryFolder());
  cpSync(pinned.dir, study.dir, { recursive: true });
  const options = { study: study.dir };
  const { freeze, score } = await run(options);
  expect(freeze).toMatchObject({ done: 0, failed: 0, alreadyDone: 3 });
  expect(score).toMatchObject({ done: 0, failed: 0, alreadyDone: 8, outOfDate: [] });
  expect(score.warnings.map(({ code }) => code)).not.toContain('edited-after-lock');
  expect(await verify(options)).toMatchObject({ problems: [], seals: [{ ok: true }] });

  await scores(options);
  for (const table of ['items', 'totals', 'scores', 'score-items'])
    expect(study.table(table), table).toMatchObject(pinned.table(table));
  expect(study.table('scores').map(({ screen_total }) => screen_total)).toEqual(['6', '3']);
  const ofTestSet = (folder) =>
    folder.table('figures').filter(({ subgroup, figure }) => subgroup === 'lock=test set' && figure === 'agreementAll');
  expect(ofTestSet(pinned)).not.toEqual([]);
  expect(ofTestSet(study)).toMatchObject(ofTestSet(pinned));
});
