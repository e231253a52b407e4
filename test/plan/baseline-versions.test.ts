import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, run, score, status } from '../../src/index.js';
import { makeStudy, NAMING, ROOT, studyAt, temporaryFolder } from '../support/study.js';

const lexical = (algorithm = undefined) => ({ scorers: { lexical: { provider: 'lexical', algorithm } } });
const algorithmsIn = (study) => study.records('call').map(({ identity }) => identity.settings.algorithm);
const mended = ({ warnings }) => warnings.filter(({ code }) => code === 'baseline-mended');

/** A study as the first algorithm left it, with no word of that in study.yaml. */
async function scoredByFirst(files) {
  const study = makeStudy({ study: lexical(1), files });
  await run({ study: study.dir });
  study.set(lexical());
  return study;
}

test('a new study gets the latest algorithm, and keeps it', async () => {
  const study = makeStudy();
  await run({ study: study.dir });
  expect(algorithmsIn(study)).toEqual([2]);
  expect(await status({ study: study.dir })).toMatchObject({ warnings: [], outOfDate: [] });
});

test("a released study's results stand until its user takes the mended algorithm", async () => {
  const study = studyAt(temporaryFolder());
  cpSync(join(ROOT, 'test/fixtures/study-format-1'), study.dir, { recursive: true });
  const options = { study: study.dir };
  const written = study.read('study.yaml');
  expect(mended(await status(options))).toMatchObject([{ cure: expect.stringContaining('`algorithm: 2`') }]);

  study.write('study.yaml', written.replace('provider: lexical', 'provider: lexical\n    algorithm: 2'));
  const taken = await score(options);
  expect(taken).toMatchObject({ done: 2, alreadyDone: 2, warnings: [] });
  expect(taken.outOfDate.map(({ detail }) => detail)).toEqual(Array(2).fill('algorithm was 1 and is now 2'));
  expect(mended(await status(options))).toEqual([]);

  study.write('study.yaml', written);
  expect(await score(options)).toMatchObject({ done: 0, alreadyDone: 4 });
  expect(mended(await status(options))).toHaveLength(1);
});

test('a new participant is scored as the others were, with a warning, and a new scorer by the latest', async () => {
  const items = [{ target: 'león' }];
  const study = await scoredByFirst({ 'protocols/naming.yaml': { ...NAMING, items, baseline: { endings: ['es'] } } });
  study.write('cohort.csv', 'participant,task\nP1,naming\nP2,naming\n');
  study.write('transcripts/P2-naming.txt', 'leones');
  study.set({ scorers: { lexical: { provider: 'lexical' }, added: { provider: 'lexical' } } });
  const result = await run({ study: study.dir });
  expect(result.score).toMatchObject({ done: 3, alreadyDone: 1, outOfDate: [] });
  expect(mended(result.score)).toHaveLength(1);
  expect(study.table('items').filter(({ participant }) => participant === 'P2')).toMatchObject([
    { scorer: 'lexical', decision: 'incorrect' },
    { scorer: 'added', decision: 'correct' },
  ]);
});

test('results stand for a task that the mended algorithm cannot judge, until it is taken', async () => {
  const labels = {
    whole: { points: 2, meaning: 'All.' },
    part: { points: 1, meaning: 'Some.' },
    none: { points: 0, meaning: 'None.' },
  };
  const study = await scoredByFirst({ 'protocols/naming.yaml': { ...NAMING, labels } });
  const options = { study: study.dir };
  const items = study.read('reports/items.csv');
  expect((await run(options)).score).toMatchObject({ done: 0, alreadyDone: 1, outOfDate: [] });
  expect(study.read('reports/items.csv')).toBe(items);

  study.set(lexical(2));
  expect((await check(options)).problems).toMatchObject([{ code: 'cannot-judge' }]);
  expect((await status(options)).outOfDate).toMatchObject([{ detail: 'the baseline now cannot judge this task' }]);
});
