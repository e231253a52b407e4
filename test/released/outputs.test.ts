// Holds what release 0.1.0 had. Its lists, in test/fixtures/release-0.1.0, are never regenerated: see pinned.ts.
import { once } from 'es-toolkit';
import { expect, test } from 'vitest';
import { Observer } from './observer.js';
import { lostSinceRelease, reorderedSinceRelease, retypedSinceRelease } from './pinned.js';
import { useAudioStudy, useGridStudy, useNewStudies, useSlurmAndSignals } from './tours.js';

/** One tour of every command and route serves all the tests. */
const tour = once(async () => {
  const seen = new Observer();
  await Promise.all([useGridStudy(seen), useAudioStudy(seen), useNewStudies(seen)]);
  return seen;
});

test('--json prints every released key, with its type', async () => {
  const seen = await tour();
  expect(lostSinceRelease('json', seen.json.found)).toEqual([]);
  expect(retypedSinceRelease('json', seen.json.found)).toEqual([]);
});

test('each command ends with the released exit status', async () => {
  const seen = await tour();
  expect(lostSinceRelease('exit-statuses', seen.statuses.found)).toEqual([]);
});

test('the report has every released file, sheet, figure and key of evaluation.json', async () => {
  const seen = await tour();
  expect(lostSinceRelease('report', seen.report.found)).toEqual([]);
  expect(retypedSinceRelease('report', seen.report.found)).toEqual([]);
});

test('each table and sheet has the released columns, in the released order', async () => {
  const seen = await tour();
  expect(lostSinceRelease('columns', seen.columns)).toEqual([]);
  expect(reorderedSinceRelease('columns', seen.columns)).toEqual([]);
});

test('the review and mark servers answer every released route, with its keys', async () => {
  const seen = await tour();
  expect(lostSinceRelease('routes', seen.routes.found)).toEqual([]);
  expect(retypedSinceRelease('routes', seen.routes.found)).toEqual([]);
});

test.skipIf(process.platform === 'win32')(
  'Slurm jobs and an interrupted run give the released keys and status',
  async () => {
    const seen = new Observer();
    await useSlurmAndSignals(seen);
    const found = { ...seen.json.found, ...seen.statuses.found };
    expect(lostSinceRelease('slurm-and-signals', found)).toEqual([]);
    expect(retypedSinceRelease('slurm-and-signals', found)).toEqual([]);
  },
);
