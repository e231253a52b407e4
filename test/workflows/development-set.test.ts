import { expect, test } from 'vitest';
import { check, evaluate, exportBatch, freeze, lock, score, status } from '../../src/index.js';
import { workbookOf } from '../evaluation/run-grid.js';
import { makeStudy, manyTranscripts } from '../support/study.js';

const COHORT = 'participant,task,audio,split\nP001,naming,,dev\nP002,naming,,dev\nP003,naming,,test\n';

function splitStudy(study = {}, files = {}) {
  const made = makeStudy({
    transcripts: manyTranscripts(3),
    study: { developmentSet: 'split=dev', ...study },
    files: { 'cohort.csv': COHORT, ...workbookOf('P001,1,1,0', 'P002,1,1,1', 'P003,1,1,0'), ...files },
  });
  return { ...made, at: { study: made.dir } };
}

test('commands keep to the development set until the study is locked, and then go on to the test set', async () => {
  const study = splitStudy();
  expect((await study.cli(['freeze'])).stdout).toMatch(/Until the study is locked, that is of the development set/);
  expect(await score(study.at)).toMatchObject({ phase: 'developing', done: 2 });
  expect(await evaluate(study.at)).toMatchObject({ callsToRun: 0 });
  expect(new Set(study.table('items').map(({ participant }) => participant))).toEqual(new Set(['P001', 'P002']));

  expect(await lock(study.at)).toMatchObject({ stillUnscored: 1, outsideTestSet: 2 });
  expect(await freeze(study.at)).toMatchObject({ phase: 'locked', done: 1 });
  expect(await score(study.at)).toMatchObject({ done: 1 });
  expect((await status(study.at)).lock).toMatchObject({ testSet: 1 });
});

test('a batch file holds the development set alone, unless --where names its column', async () => {
  const study = splitStudy({ scorers: { offline: { provider: 'openai', model: 'any', batch: true } } });
  expect(await freeze({ ...study.at, where: ['split=dev', 'split=test'] })).toMatchObject({ done: 3 });
  expect((await exportBatch({ ...study.at, file: study.path('first.jsonl') })).files).toMatchObject([{ calls: 2 }]);
  expect(await lock(study.at)).toMatchObject({ stillUnscored: 1, outsideTestSet: 2 });
});

test('a development set whose column the cohort lacks is an error', async () => {
  const { ok, problems } = await check(splitStudy({ developmentSet: 'spilt=dev' }).at);
  expect(ok).toBe(false);
  expect(problems).toContainEqual(
    expect.objectContaining({ file: 'study.yaml', message: 'The cohort has no column "spilt".' }),
  );
});

test('check warns of a development set that holds nobody', async () => {
  const { problems } = await check(splitStudy({ developmentSet: 'split=train' }).at);
  expect(problems).toMatchObject([{ code: 'nothing-selected', cure: 'The values are dev, test.' }]);
});
