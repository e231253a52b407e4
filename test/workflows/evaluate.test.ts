import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import JSZip from 'jszip';
import { describe, expect, test } from 'vitest';
import { sha256 } from '../../src/artifacts/hash.js';
import { manifestSchema } from '../../src/evaluation/compare/manifest.js';
import { Store } from '../../src/metadata/store.js';
import { readReportFolders } from '../../src/report/folders.js';
import { evaluate } from '../../src/workflows/evaluate.js';
import { seal } from '../../src/workflows/seal.js';
import { runGrid, workbookOf } from '../evaluation/run-grid.js';
import { pageOf, rule, twoSystemStudy } from '../report/outputs.js';
import { chatServer } from '../support/chat-server.js';
import { makeStudy, NAMING, studyAt, temporaryFolder, VERBATIM } from '../support/study.js';

const FILES = [
  'contrasts.csv',
  'evaluation.json',
  'figures.csv',
  'items.csv',
  'report.html',
  'report.xlsx',
  'rulings.csv',
  'totals.csv',
  'words.csv',
];
const pageIn = (study) => pageOf(study.read('reports/report.html'));
/** The workbook counts by its sheets and strings, since it also holds the time at which it was written. */
const cellsOf = async (bytes) =>
  (await Promise.all((await JSZip.loadAsync(bytes)).file(/^xl\//).map((part) => part.async('string')))).sort().join();
const hashes = (folder) =>
  Promise.all(
    FILES.map(async (name) =>
      sha256(
        name.endsWith('.xlsx') ? await cellsOf(readFileSync(join(folder, name))) : readFileSync(join(folder, name)),
      ),
    ),
  );

describe('the findings', () => {
  test('say which system came closest, at what coverage, whether its lead is shown, and where its items went', async () => {
    const study = await twoSystemStudy({ files: { 'transcripts/P1-naming.txt': 'kettle ladder violet' } });
    const { summary } = await runGrid(study);
    const { sentences } = summary.tasks[0].conclusion;
    expect(sentences).toEqual([
      'clear + model came closest to the clinician.',
      expect.stringMatching(
        /^It agreed on 97.2% of items \(35 of 36; 95% CI .*\) at 100% coverage, with 1 wrong decision.$/,
      ),
      'That is no better than always giving the commonest score, which agrees on 100% at 100% coverage.',
      expect.stringMatching(/^It lost 1 item: recogniser 1.$/),
      'These labels say where to look first. There is no measured split, since there is no human transcript.',
      'No item was scored twice, so how well two clinicians agree here is unknown.',
      expect.stringMatching(/^On average its totals were 0.08 points too low/),
      // Nine people differ, all one way: p = 2 / 2^9.
      expect.stringMatching(
        /^The next, noisy \+ model, agreed on 72.2% at 94.4% coverage, with 8 wrong. The difference is shown: 25.0 .* p = 0.004\).$/,
      ),
    ]);
    for (const sentence of sentences) expect(pageIn(study).text('#findings')).toContain(sentence);
  });

  test('name no winner of a tie', async () => {
    const study = await twoSystemStudy({ study: { asr: { one: VERBATIM, two: VERBATIM } } });
    const [answer, ...rest] = (await runGrid(study)).summary.tasks[0].conclusion.sentences;
    expect(answer).toBe('one + model and two + model came equally close to the clinician.');
    expect(rest.join(' ')).toContain('no difference shown');
  });

  test('name no system, and outline none, while calls are still to run', async () => {
    const study = await twoSystemStudy();
    const { summary } = await runGrid(study, { limit: 10 });
    expect(summary).toMatchObject({ callsToRun: 4, tasks: [{ conclusion: { why: 'calls-to-run' } }] });
    expect(pageIn(study).text('header')).toContain('4 calls are still to run');
    expect(pageIn(study).text()).not.toMatch(/came closest|is outlined|The evidence of/);
  });

  test('show a scorer that breaks the contract as not scorable, with its reason and coverage', async () => {
    const scorers = { chatty: (await chatServer(() => 'Sure!')).scorer(), lexical: { provider: 'lexical' } };
    const study = await twoSystemStudy({ study: { scorers } });
    await runGrid(study);
    expect(pageIn(study).text('#findings')).toContain('Not scorable and not ranked');
    expect(pageIn(study).text('#task-1-supplement')).toContain(
      'noisy + chatty, at 0% coverage: 12 of 12 replies break the contract',
    );
    expect(pageIn(study).text('svg[aria-label="Paired effects"]')).not.toContain('chatty');
  });
});

describe('a study with little in it', () => {
  test('gets a report of coverage where there are no references', async () => {
    const study = makeStudy();
    const { summary, items } = await runGrid(study);
    expect(summary.tasks[0].cells[0]).toMatchObject({ coverage: 1, agreementAll: null, wrongDecisions: null });
    expect(items.map(({ status, reference }) => status + reference)).toEqual(['decided', 'decided', 'decided']);
    expect(pageIn(study).text('#findings')).toContain('Coverage is 100% of planned items');
    expect(pageIn(study).text()).toContain('Agreement is N/A, because nothing has a reference');
    expect(pageIn(study).text()).not.toMatch(/NaN|undefined|null|Infinity/);
  });

  test('gets one before anything has run', async () => {
    const study = makeStudy({ files: workbookOf('P1,1,1,0') });
    expect((await evaluate({ study: study.dir })).tasks[0].cells[0].counts.missing).toBe(3);
    expect(study.read('reports/report.html')).not.toMatch(/NaN|undefined|Infinity/);
  });
});

describe('the files', () => {
  test('are the same, byte for byte, in another folder, time zone and locale', async () => {
    const study = await twoSystemStudy();
    await runGrid(study);
    const [copy, before] = [temporaryFolder(), await hashes(study.path('reports'))];
    cpSync(study.dir, copy, { recursive: true });
    rmSync(join(copy, 'reports'), { recursive: true });
    const { status } = await studyAt(copy).cli(['evaluate'], { env: { TZ: 'Asia/Tokyo', LC_ALL: 'de_DE.UTF-8' } });
    expect(status).toBe(0);
    expect(readdirSync(join(copy, 'reports')).sort()).toEqual(FILES);
    expect(await hashes(join(copy, 'reports'))).toEqual(before);
  });

  test('are on record by a relative path when they are written outside reports/', async () => {
    const [study, out] = [makeStudy(), join(temporaryFolder(), 'paper')];
    await evaluate({ study: study.dir, out });
    expect(existsSync(study.path('reports'))).toBe(false);
    await evaluate({ study: study.dir, out });
    await evaluate({ study: study.dir, out: study.path('reports/pilot') });
    const folder = relative(study.dir, out).replaceAll('\\', '/');
    expect(readReportFolders(new Store(study.dir))).toMatchObject([{ folder, shared: false }]);
  });

  test('need a folder, and say so where a file is in the way', async () => {
    const study = makeStudy();
    const refusal = evaluate({ study: study.dir, out: study.path('cohort.csv') });
    await expect(refusal).rejects.toMatchObject({ code: 'not-a-folder', exitCode: 2 });
    expect(readReportFolders(new Store(study.dir))).toEqual([]);
  });

  test("never replace a researcher's own file of the same name", async () => {
    const study = makeStudy({ files: { 'protocols/items.csv': 'target\nkettle\n' } });
    const refusal = evaluate({ study: study.dir, out: study.path('protocols') });
    await expect(refusal).rejects.toMatchObject({
      code: 'not-a-report',
      message: expect.stringContaining('items.csv'),
    });
    expect(study.list('protocols')).toEqual(['protocols/items.csv', 'protocols/naming.yaml']);
  });

  test('come with a manifest that tells points from rules and workbooks', async () => {
    const study = await twoSystemStudy();
    const manifest = async () => {
      await runGrid(study);
      return manifestSchema.parse(JSON.parse(study.read('reports/evaluation.json')));
    };
    const first = await manifest();
    expect(first.workbooks).toContainEqual({ file: 'naming.csv', sha256: sha256(study.read('naming.csv')) });
    expect(first.tasks[0].conclusion).toMatchObject({ closest: 'clear|model|text', leadShown: true });
    const labels = { ...NAMING.labels, incorrect: { ...NAMING.labels.incorrect, points: 0.5 } };
    study.write('protocols/naming.yaml', { ...NAMING, labels });
    const [second] = (await manifest()).tasks;
    expect(second).toMatchObject({ points: [{ points: 1 }, { points: 0.5 }], rules: first.tasks[0].rules });
    study.write('protocols/naming.yaml', {
      ...NAMING,
      scores: { total: { count: { where: { label: ['correct'] } } } },
    });
    expect((await manifest()).tasks[0].rules).not.toBe(second.rules);
  });
});

describe('the page', () => {
  test('says what left the plan, on whom a prompt was tried, what crossed the firewall, and who is on one side only', async () => {
    const cohort = (...rows) => ['participant,task,audio,take,exclude,today', ...rows, ''].join('\n');
    const study = makeStudy({
      study: { title: 'Pilot', notice: 'Synthetic data.', scorers: { model: (await chatServer()).scorer() } },
      transcripts: { P1: 'kettle', P2: 'ladder', P3: 'violin', P4: 'a kettle', P5: 'a ladder' },
      files: {
        'cohort.csv': cohort(...['P1', 'P2', 'P3', 'P4', 'P5'].map((id) => `${id},naming,,1,,Monday`)),
        'protocols/naming.yaml': { ...NAMING, context: ['today'] },
        ...workbookOf('P1,1,0,0', 'P2,0,1,0', 'P77,1,1,1'),
      },
    });
    await runGrid(study);
    const { digest } = await seal({ study: study.dir });
    study.write(
      'cohort.csv',
      cohort('P1,naming,,1,,Monday', 'P2,naming,,2,,Monday', 'P3,naming,,1,fire alarm,Monday', 'P5,naming,,1,,Monday'),
    );
    study.write('prompts/default.md', `Take care.\n${study.read('prompts/default.md')}`);
    await runGrid(study);

    const page = pageIn(study);
    expect(page.text('header')).toMatch(/Pilot.*Synthetic data\./);
    for (const words of [
      'Excluded in the cohort: 1 recording of 1 participant. P3 naming: fire alarm',
      'a later take replaced: 1 recording of 1 participant. P2 naming take 1',
      'no longer in the cohort: 1 recording of 1 participant. P4 naming',
      'naming is given today',
      sha256(study.read('naming.csv')),
      '1 recording with no reference score, counted in coverage and not in agreement. P5',
      '1 session in a workbook and not in the cohort. P77',
    ]) {
      expect(page.text('#scope')).toContain(words);
    }
    expect(page.table(/Prompt versions/)).toMatchObject([
      { Use: 'in this report', 'Tried on': '3 participants' },
      { Use: 'tried earlier', 'Tried on': expect.stringMatching(/P1.*P5/) },
    ]);
    // The seal has the transcripts of P1 and P5, but not P2's second take or any call with the new prompt.
    expect(page.text('#methods')).toContain('lists 2 of the 6 records');
    expect(page.text('#systems')).toContain(digest);
    expect(page.text('#checklist')).toMatch(/Ethics and consent author needed/);
    expect(page.text()).not.toMatch(/complian/i);
  });

  test("opens with the audit's verdict, and gives the rate of errors on valid input", async () => {
    const validInput = { adversarial: { participant: ['P1', 'P12'] }, reviewThreshold: 0.9 };
    const study = await twoSystemStudy({ study: { validInput } });
    await runGrid(study);
    study.set({ repeats: 2 });
    const { audit } = await evaluate({ study: study.dir });
    const page = pageIn(study);
    expect(page.text('header')).toContain(audit.summary);
    expect(page.text('#audit')).toContain(audit.findings.find(({ code }) => code === 'incomplete').message);
    expect(page.table(/valid input/)[0]).toMatchObject({
      Wrong: '23.3% 7 of 30',
      'Wrong and confident': '0% 0 of 30',
      'Wrong, adversarial': '1',
    });
  });

  test('says what a filter left out', async () => {
    const study = await twoSystemStudy();
    await evaluate({ study: study.dir, limit: 5, asr: ['clear'] });
    expect(pageIn(study).text('header')).toMatch(/--asr clear.*left out 7 participants, 7 recordings and 1 cell/);
  });

  test("gives each participant's total beside the reference, as a range where an item is undecided", async () => {
    const study = await twoSystemStudy();
    await runGrid(study);
    const rows = pageIn(study)
      .table(/Each participant/)
      .map((row) => Object.values(row).join(' | '));
    expect([rows[0], rows[8], rows[11]]).toEqual(['P1 | 3 | 3 | 2', 'P9 | 3 | 3 | 2 to 3', 'P12 | 3 | 3 | 3']);
  });

  test('adds what reviewers found, and keeps its figures', async () => {
    const study = await twoSystemStudy();
    const { summary } = await runGrid(study);
    const blind = (stratum) => ({
      mode: 'blind',
      draw: { stratum, sizes: { disagreed: 10, agreed: 26 }, filters: '' },
    });
    await rule(study, [
      {
        participant: 'P1',
        item: 3,
        score: 'correct',
        causes: [{ asr: 'noisy', cause: 'misheard' }],
        ...blind('disagreed'),
      },
      { participant: 'P1', item: 1, score: 'correct', ...blind('agreed') },
      { participant: 'P2', item: 3, score: 'correct' },
      { participant: 'P2', item: 3, score: 'incorrect', reviewer: 'B' },
    ]);
    expect((await evaluate({ study: study.dir })).tasks).toEqual(summary.tasks);
    const page = pageIn(study);
    expect(page.text('#review')).toMatch(
      /2 reviewers ruled on 3 items.*P2 naming, item 3: A says correct; B says incorrect/,
    );
    expect(page.table(/reviewed causes/)).toEqual([{ 'Cause given by the reviewer': 'Misheard', noisy: '1' }]);
    expect(page.table(/Adjudicated/)[1]).toMatchObject({ 'Adjudicated agreement over all': '72.2%' });
    expect((await study.cli(['evaluate'])).stdout).toMatch(/Rulings on 3 items of naming: .*reviewers differ 1\./);
    expect(JSON.parse(study.read('reports/evaluation.json')).rulings).toMatch(/^[0-9a-f]{64}$/);
  });
});
