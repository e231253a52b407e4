import { execFileSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findFfmpeg } from '../../src/formats/audio/find-ffmpeg.js';
import { inspectCohort } from '../../src/study/cohort/cohort.js';
import { mark } from '../../src/workflows/mark.js';
import { evaluateStudy } from '../evaluation/run-grid.js';
import { launchBrowser, noBrowser } from '../support/browser.js';
import { makeStudy, ROOT, studyAt, temporaryFolder } from '../support/study.js';
import { openIn } from './pages.js';
import { clientOf, openReview, runStages, template } from './reviewed-study.js';

describe.skipIf(noBrowser)('in Chromium', () => {
  let browser;
  let scored;
  beforeAll(async () => {
    [browser, scored] = await Promise.all([launchBrowser(), demoStudy()]);
  });
  afterAll(() => browser?.close());

  const freshStudy = () => {
    const dir = temporaryFolder();
    cpSync(scored.dir, dir, { recursive: true });
    return studyAt(dir);
  };

  const openPage = (url) => openIn(browser, url);

  test('a clinician reviews by keyboard, hears the right second, and loses no ruling when the server is killed', async () => {
    const study = freshStudy();
    const start = async () => {
      const run = study.start(['review', '--port', '0']);
      onTestFinished(() => void run.child.kill('SIGKILL'));
      return { ...run, url: await vi.waitFor(() => /http:\S+/.exec(run.output.stdout)[0], 120_000) };
    };
    const server = await start();
    const { page, press, sees, until, audio, item, accessible, signIn } = await openPage(server.url);
    await sees('Who is reviewing?');
    await accessible();
    await signIn('Dr Ångström');
    await accessible();

    await press('Enter');
    await item('rabbit');
    const [from, to] = cueOf(study, 'rabbit');
    await until(`document.querySelector('audio').paused && document.querySelector('audio').currentTime > ${to}`);
    expect(await page.evaluate('starts[0]')).toSatisfy((start) => start < from && start > from - 4);
    expect(await audio('currentTime')).toBeLessThan(to + 4);
    expect(await page.locator('mark').textContent()).toContain('rabbit');
    await sees('Pointed first');
    await press('s', 'r');
    await until('starts.length === 2');
    expect([await page.evaluate('starts[1]'), await audio('playbackRate')]).toEqual([
      expect.closeTo(from - 1, 1),
      0.75,
    ]);
    await accessible();

    await press('1', 'n');
    await page.keyboard.type('Said <b>2</b> times, quietly');
    await press('Enter', 'c', ...Array(5).fill('ArrowDown'), 'Enter', 'Enter');
    await item('kettle');
    await press('1', 'Enter');
    await item('lantern');
    await press('u');
    await item('kettle');
    await sees('1 of 4 done');
    await press('2');
    await sees('Saved: Incorrect');

    server.child.kill('SIGKILL');
    await server.finished;
    await press('1');
    await sees('no longer running');
    await Promise.all([
      page.waitForEvent('requestfailed', (request) => request.url().endsWith('/rule')),
      press('Enter'),
    ]);
    await item('kettle');

    const again = await start();
    await page.goto(again.url);
    await signIn('dr ångström');
    const { rows } = await clientOf(again.url).as('Dr Ångström').queue();
    expect(rows.map(({ rulings }) => rulings.own)).toMatchObject([
      {
        score: 'correct',
        note: 'Said <b>2</b> times, quietly',
        causes: [{ asr: 'verbatim', cause: 'reference-error' }],
      },
      { score: 'incorrect', note: '' },
      undefined,
      undefined,
    ]);
    await press('Enter');
    await item('lantern');
    await page.getByRole('button', { name: 'Prompt and reply' }).press('Enter');
    await sees('"decision"');
    await accessible();
    await press('Escape', 'p');
    await sees('(+3)');
    await accessible();

    await page.getByRole('link', { name: 'Total' }).press('Enter');
    await item('Total');
    await press('1', '7', 'ArrowUp', 'Enter');
    await sees('Saved: 18');
    await accessible();
    again.child.kill('SIGTERM');
    expect((await again.finished).stderr).not.toMatch(/error/i);
  });

  test('a blind review shows the other scores only after a score, and reads an item whose audio is gone', async () => {
    const study = freshStudy();
    rmSync(study.path('audio/P01.opus'));
    const { page, press, sees, accessible, signIn } = await openPage(
      (await openReview(study, { blind: true, task: ['naming'] })).url,
    );
    await signIn('A');
    await page.reload();
    await sees('0 of 15 done');
    await press('Enter');
    await sees('no longer where the study says');
    await sees('A ladder.');
    expect(await page.locator('main').textContent()).not.toMatch(/verbatim|lexical|On the score sheet/);
    await accessible();
    await press('1');
    await sees('Transcript by verbatim');
    expect(await page.locator('main').textContent()).not.toContain('Pointed first');
    await press('u');
    await sees('will not count as blind');
  });

  test('a total is saved when asked and not before, so half a count never stands as the blind score', async () => {
    const study = freshStudy();
    const { url } = await openReview(study, { blind: true, task: ['fluency'] });
    const { page, press, sees, audio, item, signIn } = await openPage(url);
    const saved = async () => (await clientOf(url).as('A').queue()).rows[0].rulings.own;
    await signIn('A');
    await press('Enter');
    await item('Total');
    await press('ArrowUp', 'ArrowUp', 'ArrowUp');
    await press('Space', 'Shift+ArrowRight');
    const before = await audio('currentTime');
    await press('ArrowLeft');
    expect(await audio('currentTime')).toBeLessThan(before - 0.5);
    await page.getByRole('button', { name: 'Replay' }).click();
    await press('n', 'Escape', 'b');
    await sees('0 of 1 done');
    await press('Enter');
    await item('Total');
    await sees('Not saved yet.');
    expect([await page.inputValue('#total'), await saved()]).toEqual(['3', undefined]);

    await press('u');
    await expect.poll(() => page.inputValue('#total')).toBe('');
    await press(...'1111111', 'Enter');
    await sees('Type the total as a number.');
    await press('1', '6', 'ArrowUp', 'Enter', 'l');
    await sees('1 of 1 done');
    expect(await saved()).toMatchObject({ score: 17, blind: true });
  });

  test('an undo keeps the note, a cause picked by mouse frees the keys, and a new tab asks who is there', async () => {
    const { url } = await openReview(freshStudy());
    const { page, press, sees, item, signIn } = await openPage(url);
    await signIn('A');
    await press('Enter');
    await item('rabbit');
    await press('n', ...'faint', 'Enter', '1', 'u', '2');
    await sees('Saved: Incorrect');
    await page.locator('select').click();
    await press('m', 'Enter');
    await page.locator('h1:focus').waitFor();
    await press('r', 'Enter');
    await item('kettle');
    expect((await clientOf(url).as('A').queue()).rows[0].rulings.own).toMatchObject({
      score: 'incorrect',
      note: 'faint',
      causes: [{ cause: 'misheard' }],
    });

    const other = await page.context().newPage();
    await other.goto(url);
    expect(await other.inputValue('#name')).toBe('A');
  });

  test('a blind packet opens from a file, plays, keeps rulings over a reload, and comes back into the report', async () => {
    const study = freshStudy();
    const [file, returned] = ['packet.html', 'returned.json'].map((name) => join(temporaryFolder(), name));
    const sample = ['--blind', '--task', 'naming', '--disagreements', '1', '--agreements', '1'];
    expect((await study.cli(['review', 'export', file, ...sample])).output).toContain('2 blind items');
    const { page, press, sees, until, audio, item, accessible, signIn } = await openPage(pathToFileURL(file).href);
    await signIn('Dr B');
    await press('Enter');
    await item();
    const target = await page.locator('h1 bdi').textContent();
    const [from, to] = cueOf(study, target);
    await until(`document.querySelector('audio').currentTime > ${from}`);
    expect(await page.evaluate('starts[0]')).toSatisfy((start) => start < from && start > from - 8);
    await until("document.querySelector('audio').paused");
    expect(await audio('currentTime')).toBeGreaterThan(to);
    await press('2', 'u', '1');
    await sees('Saved: Correct');
    await accessible();
    await page.reload();
    await sees('Saved: Correct');
    await press('Enter');
    await page.locator('h1 bdi', { hasNotText: target }).waitFor();
    await press('1', 'Enter');
    await sees('Now save your rulings');
    const [download] = await Promise.all([page.waitForEvent('download'), press('d')]);
    await download.saveAs(returned);

    const merge = async () => (await study.cli(['review', 'import', returned, '--json'])).json;
    expect(await merge()).toMatchObject({ added: 4, reviewers: ['Dr B'] });
    expect(await merge()).toMatchObject({ added: 0, known: 4 });
    const { value } = await evaluateStudy(study);
    expect([value('adjudicated.agreementAll'), value('agreementAll', { task: 'naming' })]).toEqual([1, 12 / 15]);
  });

  test('a session that is not yet cut is marked by keyboard, with no target in sight', async () => {
    const study = freshStudy();
    study.write('cohort.csv', 'participant,task,audio\nP01,naming,audio/P01.opus\nP01,fluency,audio/P01.opus\n');
    const app = await mark({ study: study.dir, port: 0 });
    onTestFinished(app.close);
    const { page, press, sees, accessible } = await openPage(app.url);
    await sees('audio/P01.opus');
    await accessible();
    await press('Enter');
    await page.locator('.wave[data-ready=true]').waitFor();
    const saved = (count) =>
      page
        .locator('[role=status]', { hasText: /^Saved/ })
        .nth(count - 1)
        .waitFor();
    await press('ArrowRight', 'b', 'Shift+ArrowRight', 'Shift+ArrowRight', 'e');
    await saved(1);
    await press('2', 'ArrowRight', 'b', 'Shift+ArrowRight', 'e');
    await saved(2);
    await press('ArrowRight', 'e', 'u');
    await saved(2);
    await accessible();
    expect(await page.locator('#app').textContent()).not.toMatch(/rabbit|kettle/);
    const { recordings } = await inspectCohort(study.dir, 'cohort.csv');
    expect(recordings.map(({ task, start, end }) => [task, start, end])).toEqual([
      ['naming', 2, 32],
      ['fluency', 34, 49],
    ]);
  });

  test('audio that no browser reads arrives with its sound at the right second', async () => {
    const study = makeStudy({ files: { 'cohort.csv': 'participant,task,audio\nP1,naming,a.wma\nP2,naming,a.aiff\n' } });
    const { path } = await findFfmpeg();
    const tone = ['-v', 'error', '-f', 'lavfi', '-i', "aevalsrc='if(gte(t,3),0.5*sin(2000*t),0)':d=5"];
    execFileSync(path, [...tone, study.path('a.wma'), study.path('a.aiff')]);
    const app = await mark({ study: study.dir, port: 0 });
    onTestFinished(app.close);
    const { page } = await openPage(app.url);
    const { headers, post } = clientOf(app.url);
    const keys = (await post('sessions')).map(({ key }) => key);
    const onsets = await page.evaluate(`Promise.all(${JSON.stringify(keys)}.map(async (key) => {
      const bytes = await (await fetch('/api/sound/' + key, { headers: ${JSON.stringify(headers)} })).arrayBuffer();
      const sound = await new OfflineAudioContext(1, 1, 16000).decodeAudioData(bytes);
      return sound.getChannelData(0).findIndex((sample) => sample > 0.2) / 16000;
    }))`);
    expect(onsets.map((onset) => Math.abs(onset - 3) < 0.1)).toEqual([true, true]);
  });
});

/** The demo's first participant, who names every picture, against a workbook that denies three and miscounts the animals. */
async function demoStudy() {
  const demo = join(ROOT, 'demo/study');
  const numbers = Array.from({ length: 15 }, (_, index) => index + 1);
  const marks = numbers.map((item) => ([4, 7, 13].includes(item) ? 0 : 1));
  const study = makeStudy({
    transcripts: {},
    study: {
      tasks: { naming: 'protocols/naming.yaml', fluency: 'protocols/fluency.yaml' },
      asr: { verbatim: { provider: 'import', format: 'vtt', files: '{participant}-{task}.vtt', human: true } },
    },
    files: {
      'cohort.csv': studyAt(demo)
        .read('cohort.csv')
        .split('\n')
        .filter((line) => /^(participant|P01,(naming|fluency)),/.test(line))
        .join('\n'),
      'protocols/naming.yaml': template('naming.yaml'),
      'protocols/fluency.yaml': template('category-fluency.yaml'),
      'protocols/animals.txt': template('animals.txt'),
      'scores.csv': `ID,${numbers.map((item) => `Item ${item}`)},Notes,Animals\nP01,${marks},Pointed first,5\n`,
      'references.yaml': {
        sources: [
          { file: 'scores.csv', task: 'naming', participant: 'ID', items: 'Item {n}', note: 'Notes' },
          { file: 'scores.csv', task: 'fluency', participant: 'ID', totals: 'Animals' },
        ],
      },
    },
  });
  cpSync(join(demo, 'audio/P01.opus'), study.path('audio/P01.opus'));
  for (const name of ['P01-naming.vtt', 'P01-fluency.vtt']) cpSync(join(demo, 'transcripts', name), study.path(name));
  await runStages(study);
  return study;
}

/** When the script says that the participant said a word. */
function cueOf(study, word) {
  const [, ...times] = new RegExp(`00:([\\d.]+) --> 00:([\\d.]+)\\n<v PAR>.*${word}`, 'i').exec(
    study.read('P01-naming.vtt'),
  );
  return times.map(Number);
}
