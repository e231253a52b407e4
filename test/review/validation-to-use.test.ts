import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { evaluate, exportBatch, freeze, importBatch, init, lock } from '../../src/index.js';
import { provideShippedStudy } from '../../src/workflows/steps/shipped-study.js';
import { launchBrowser, noBrowser, seriousViolations } from '../support/browser.js';
import { studyAt, temporaryFolder } from '../support/study.js';
import { sheetOf, wholeQueue } from '../support/used-study.js';
import { openReview } from './reviewed-study.js';

const GRID = { task: ['naming', 'span'], asr: ['whisper-tiny'], scorer: ['claude'], condition: ['native'] };
const FIRST_HALF = ['P01', 'P02', 'P03', 'P04', 'P05', 'P06'];
const SECOND_HALF = ['P07', 'P08', 'P09', 'P10', 'P11', 'P12'];

// The naming total, the span total and the longest span, counted from the script.
const BY_HAND = {
  P07: [4, 1, 3],
  P08: [9, 3, 4],
  P09: [11, 4, 4],
  P10: [14, 7, 6],
  P11: [3, 6, 5],
  P12: [11, 3, 4],
};

test.skipIf(noBrowser)('the example goes from choosing a threshold to the totals of a new cohort', async () => {
  const pilot = studyAt((await provideShippedStudy('example', join(temporaryFolder(), 'pilot'))).dir);
  const runOn = async (study, filters = {}) => {
    const options = { study: study.dir, ...filters };
    await freeze(options);
    await exportBatch({ ...options, file: join(temporaryFolder(), 'requests.jsonl') });
    await importBatch({ study: study.dir, files: [pilot.path('batch/recorded-results.jsonl')] });
  };

  await runOn(pilot, { ...GRID, participant: FIRST_HALF });
  await evaluate({ study: pilot.dir, ...GRID, participant: FIRST_HALF });
  const { figure } = pilot
    .table('figures')
    .filter((row) => row.task === 'naming' && !row.subgroup && row.figure.startsWith('wrongUnflagged.below.'))
    .find(({ value }) => Number(value) < 0.02);
  const threshold = figure.replace('wrongUnflagged.below.', '');
  expect(threshold).toBe('0.8');
  const use = `{ asr: whisper-tiny, scorer: claude, condition: native, reviewBelow: ${threshold}, tasks: [naming, span] }`;
  pilot.write('study.yaml', `${pilot.read('study.yaml')}use: ${use}\n`);
  const { digest } = await lock({ study: pilot.dir });
  await runOn(pilot, { ...GRID, participant: SECOND_HALF });
  await evaluate({ study: pilot.dir, ...GRID, participant: SECOND_HALF });
  const script = pilot.table('items');

  // The example has no other speech, so its second half stands in for the new cohort.
  const cohort = studyAt(join(temporaryFolder(), 'cohort'));
  await init({ dir: cohort.dir, locked: pilot.dir });
  for (const folder of ['audio', 'transcripts/whisper-tiny'])
    cpSync(pilot.path(folder), cohort.path(folder), { recursive: true });
  cohort.write('cohort.csv', pilot.read('cohort.csv').replace(/^(P0[1-6],|P\d\d,fluency,).*\n/gm, ''));
  await runOn(cohort);
  const before = await sheetOf(cohort);
  expect([before.score('P10'), before.score('P11'), before.score('P08', 'span_total')]).toEqual(['9..15', 3, '0..4']);

  const app = await openReview(cohort);
  const queue = await wholeQueue(app.as('Onlooker'));
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1366, height: 720 } });
  await page.goto(app.url);
  await page.locator('#name').fill('Ada');
  await page.getByRole('button', { name: 'Begin' }).click();
  await page.getByText(`0 of ${queue.length} done`).waitFor();
  expect(await seriousViolations(page)).toEqual([]);
  await page.keyboard.press('Enter');
  for (const [done, { id, recording, item, target }] of queue.entries()) {
    await page.waitForURL((url) => url.hash.includes(id));
    await page.locator('main[aria-busy=false] h1', { hasText: `Item ${item}: ${target}` }).waitFor();
    const { reference } = script.find(
      (row) => row.participant === recording.participant && row.task === recording.task && Number(row.item) === item,
    );
    await page.keyboard.press(reference === '1' ? '1' : '2');
    await page.getByText(`${done + 1} of ${queue.length} done`).waitFor();
    await page.keyboard.press('Enter');
  }
  await page.getByText('You have ruled on every item here.').waitFor();

  const { score, items, result, codes } = await sheetOf(cohort);
  const columns = ['naming_total', 'span_total', 'span_longest'];
  const totals = SECOND_HALF.map((id) => [id, columns.map((column) => score(id, column))]);
  expect(Object.fromEntries(totals)).toEqual(BY_HAND);
  // The system's one unflagged error happens to be in the spot check.
  expect(items('P12')[11]).toBe('1 Ada');
  expect(codes).toEqual([]);
  expect(result.tasks[0]).toMatchObject({
    workload: { numerator: 12, denominator: 90 },
    wrongAmongUnflagged: { numerator: 1 },
    validation: { measuredOn: 'test-set', participants: 6, wrongAmongUnflagged: { numerator: 1, denominator: 78 } },
  });
  expect(cohort.read('reports/scores-about.txt')).toContain(digest);
});
