import { expect, test } from 'vitest';
import { sampleSizeOf } from '../../../src/evaluation/sample-size/sample-size.js';
import { plan } from '../../../src/index.js';
import { makeStudy, manyTranscripts, VERBATIM } from '../../support/study.js';
import { runGrid, workbookOf } from '../run-grid.js';
import { evaluateGrid, taskOf, times } from '../statistics/grid.js';
import { planAndRun } from './simulation.js';

const grid = (size) => ({
  reference: times(size, [1, 1, 1, 1]),
  second: times(3, [1, 1, 1, 0]),
  cells: {
    'a|s|c': times(size, (place) => [1, 1, place % 2, place % 3 ? 1 : 0]),
    'b|s|c': times(size, (place) => [1, place % 4 ? 1 : 0, 0, 1]),
  },
});

test('studies of the planned size have the precision and the power that were asked for', () => {
  const { power, halfWidth } = planAndRun({ pilots: 30, pilotSize: 40, studies: 20, precision: 0.03, seed: 1 });
  expect(Math.abs(halfWidth - 0.03)).toBeLessThan(0.003);
  expect(Math.abs(power - 0.8)).toBeLessThan(0.07);
});

test("at the pilot's own size, the expected interval is the report's", () => {
  const { lower, upper } = evaluateGrid(grid(25)).figure('agreementAll');
  const { cells, pilot, nonInferiorityNeeds } = sampleSizeOf(taskOf(grid(25)), {
    precision: (upper - lower) / 2 + 1e-9,
  });
  expect(cells[0].halfWidths[0].agreementAll).toBeCloseTo((upper - lower) / 2, 12);
  expect([pilot, nonInferiorityNeeds]).toEqual([{ participants: 25, ratedTwice: 3 }, 50]);
  // 5 participants agree on 2 items, 12 on 3 and 8 on 4. Their kurtosis is 1.98, which adds 0.98 of a participant.
  expect(cells[0].needed).toBe(26);
});

test('a pilot under 10, a precision out of reach and two sides that never differ get no number', () => {
  expect(sampleSizeOf(taskOf(grid(9)), { precision: 0.05 })).toMatchObject({
    cells: [],
    note: expect.stringMatching(/needs 10/),
  });
  expect(sampleSizeOf(taskOf(grid(12)), { precision: 0.0001 }).cells[0].needed).toBeNull();
  const { reference, cells } = grid(12);
  const alike = taskOf({ reference, cells: { ...cells, 'b|s|c': cells['a|s|c'] } });
  expect(sampleSizeOf(alike, { contrast: 'a-b', difference: 0.05 }).contrast).toMatchObject({
    needed: null,
    powers: [],
  });
});

test('plan takes those who are scored so far as the pilot, and names a bad wish', async () => {
  const transcripts = manyTranscripts(14);
  const ids = Object.keys(transcripts);
  const study = makeStudy({
    transcripts,
    study: { asr: { good: VERBATIM, poor: { ...VERBATIM, files: 'poor/{participant}.txt' }, same: VERBATIM } },
    files: {
      ...Object.fromEntries(
        ids.map((id, place) => [`poor/${id}.txt`, place % 2 ? `A kettle, ${id}.` : `A kettle. A ladder, ${id}.`]),
      ),
      ...workbookOf(...ids.map((id, place) => `${id},1,1,${place % 3 ? 0 : 1}`)),
    },
  });
  await runGrid(study, { limit: 12 });
  const { stdout } = await study.cli(['plan', '--precision', '0.05', '--contrast', 'good-poor']);
  expect(stdout).toMatch(/naming: from a pilot of 12 participants/);
  expect(stdout).toMatch(/good-poor was 16.7 points of agreement in the pilot, and 0.0 of coverage/);
  expect(stdout).toMatch(/80% power, at p ≤ 0.017: \d+ participants/);
  expect(stdout).toMatch(/needs 50 participants who were rated twice. The pilot has 0/);
  const reversed = await study.cli(['plan', '--precision', '0.05', '--contrast', 'poor-good']);
  expect(reversed.stdout).toBe(stdout);
  await expect(plan({ study: study.dir, contrast: 'good-por' })).rejects.toThrow(/Did you mean "good-poor"/);
  await expect(plan({ study: study.dir, precision: 3 })).rejects.toThrow(/such as 0.03/);
});

test('someone with no source has no call to run, and is not in the pilot for that', async () => {
  const transcripts = manyTranscripts(12);
  const ids = [...Object.keys(transcripts), 'UNHEARD'];
  const study = makeStudy({
    transcripts,
    files: {
      'cohort.csv': `participant,task,audio\n${ids.map((id) => `${id},naming,\n`).join('')}`,
      ...workbookOf(...ids.map((id, place) => `${id},1,1,${place % 2}`)),
    },
  });
  await runGrid(study);
  expect((await plan({ study: study.dir, precision: 0.05 })).sampleSize.tasks[0].pilot.participants).toBe(12);
});
