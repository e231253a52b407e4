import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { findFfmpeg } from '../../src/formats/audio/find-ffmpeg.js';
import { freeze } from '../../src/workflows/freeze.js';
import { mark } from '../../src/workflows/mark.js';
import { launchBrowser, noBrowser } from '../support/browser.js';
import { makeStudy } from '../support/study.js';
import { openIn } from './pages.js';
import { template } from './reviewed-study.js';

const HEADER = 'participant,task,audio,start,end\n';
const UNCUT = `${HEADER}P1,naming,a.wav,,\n`;
const CAPTIONS = `WEBVTT

00:02.000 --> 00:04.000
How are you today?

00:20.000 --> 00:23.000
Tell me the name of each picture.

00:25.000 --> 00:26.000
A chair.

01:40.000 --> 01:44.000
Name as many animals as you can.

01:46.000 --> 01:50.000
A dog on a chair.
`;

// The tests share one five-minute session, and each starts from its uncut row.
describe.skipIf(noBrowser)('in Chromium', () => {
  let browser, study, app;
  beforeAll(async () => {
    [browser, study] = await Promise.all([launchBrowser(), frozenSession()]);
    app = await mark({ study: study.dir, port: 0 });
  });
  beforeEach(() => study.write('cohort.csv', UNCUT));
  afterAll(() => Promise.all([browser?.close(), app?.close()]));

  async function openSession() {
    const tab = await openIn(browser, app.url);
    await tab.sees('a.wav');
    await tab.press('Enter');
    await tab.page.locator('.wave[data-ready=true]').waitFor();
    await tab.sees('Transcript by zoom');
    const state = (task, text) =>
      tab.page.locator('tr', { hasText: task }).locator('[role=status]', { hasText: text }).waitFor();
    return { ...tab, state };
  }
  const cohort = () => expect.poll(() => study.read('cohort.csv').replace(HEADER, ''), { timeout: 30_000 });

  test('a proposed cut is written only once a person confirms it, and a task marked by mistake is removed', async () => {
    const { press, state, accessible } = await openSession();
    await state('naming', 'Proposed, not saved');
    await accessible();
    await press('Shift+ArrowRight', 'b');
    await state('naming', 'Proposed, not saved');
    await cohort().toBe('P1,naming,a.wav,,\n');
    await press('y', 'y');
    await cohort().toBe('P1,naming,a.wav,15,31\nP1,fluency,a.wav,99.5,115\n');
    await press('Delete');
    await cohort().toBe('P1,naming,a.wav,15,31\n');
    await press('u');
    await cohort().toContain('P1,fluency,a.wav,99.5,115');
  });

  test('the transcript is searched and clicked, and the waveform zooms in steps', async () => {
    const { page, press, sees, audio } = await openSession();
    await press('g', ...'CHAIR', 'Enter');
    await sees('1 of 2 found');
    expect(await audio('currentTime')).toBe(25);
    await press('n');
    expect(await audio('currentTime')).toBe(106);
    await page.getByText('How are you today?').click();
    await press('.');
    expect(await audio('currentTime')).toBeCloseTo(2.1);

    const screens = () =>
      page.locator('.wave .scroll').evaluate(({ scrollWidth, clientWidth }) => Math.round(scrollWidth / clientWidth));
    expect(await screens()).toBe(1);
    await press(...'+++++');
    await sees('0:04 across');
    await expect.poll(screens).toBe(75);
    await press('-');
    await expect.poll(screens).toBe(30);
    await page.locator('.whole').click();
    expect(await audio('currentTime')).toBeCloseTo(150, -1);
  });

  test('a failed save says so until it is saved, and Enter stays with an unsaved cut', async () => {
    const { page, press, sees, state } = await openSession();
    await page.route('**/cut', (route) => route.abort());
    await press('y');
    await sees('no longer running');
    await page.unroute('**/cut');
    await press('2', 'y');
    await state('fluency', /^Saved$/);
    await state('naming', /^Not saved$/);
    await press('Enter');
    await sees('Not saved yet: naming');
    await page.goBack();
    await sees('Not saved: naming');
    await page.goForward();
    await page.getByRole('button', { name: 'Save', exact: true }).click();
    await cohort().toContain('P1,naming,a.wav,19.5,31');
    await press('Enter');
    await sees('Sessions to mark');
  });

  test('a stale tab puts back no old edge', async () => {
    study.write('cohort.csv', `${HEADER}P1,naming,a.wav,1,40\n`);
    const { press, sees } = await openSession();
    study.write('cohort.csv', `${HEADER}P1,naming,a.wav,7,40\n`);
    await press('1', 'Shift+ArrowRight', 'Shift+ArrowRight', 'e');
    await sees('changed elsewhere');
    await cohort().toBe('P1,naming,a.wav,7,40\n');
    await press('y');
    await cohort().toBe('P1,naming,a.wav,7,30\n');
  });
});

async function frozenSession() {
  const study = makeStudy({
    transcripts: {},
    study: {
      tasks: { naming: 'protocols/naming.yaml', fluency: 'protocols/fluency.yaml' },
      asr: { zoom: { provider: 'import', format: 'vtt', files: '{participant}.vtt', covers: 'session' } },
    },
    files: {
      'cohort.csv': UNCUT,
      'P1.vtt': CAPTIONS,
      'protocols/naming.yaml': template('naming.yaml'),
      'protocols/fluency.yaml': template('category-fluency.yaml'),
      'protocols/animals.txt': 'dog\n',
    },
  });
  const { path } = await findFfmpeg();
  execFileSync(path, ['-v', 'error', '-f', 'lavfi', '-i', 'sine=r=16000:d=300', study.path('a.wav')]);
  await freeze({ study: study.dir, yes: true });
  return study;
}
