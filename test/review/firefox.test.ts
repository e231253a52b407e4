import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launch } from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { ReviewLog } from '../../src/evaluation/rulings/log.js';
import { exportPacket, importRulings } from '../../src/workflows/review.js';
import { findProgram } from '../support/find-program.js';
import { temporaryFolder } from '../support/study.js';
import { recordedAudio, scoredStudy } from './reviewed-study.js';

const executablePath = process.env.FIREFOX || findProgram(['firefox-esr', 'firefox', 'firefox.exe']);
/** In CI a missing browser fails the test, and does not skip it. */
const noFirefox = !executablePath && !process.env.CI;
if (noFirefox) console.warn('Skipping the Firefox test. Put Firefox on PATH, or set FIREFOX to its path.');

// Playwright drives only its own build of Firefox. Puppeteer drives the one that people have, over WebDriver BiDi.
test.skipIf(noFirefox)(
  'in Firefox, a packet opens, keeps rulings over a reload, comes back and is cleared',
  async () => {
    const { asr, files } = recordedAudio();
    const study = await scoredStudy(['P1,0,1,1'], { study: { asr }, files });
    const { file } = await exportPacket({ study: study.dir, file: join(temporaryFolder(), 'packet.html') });
    const downloads = temporaryFolder();
    const browser = await launch({
      browser: 'firefox',
      executablePath,
      timeout: 120_000,
      extraPrefsFirefox: {
        'browser.download.folderList': 2,
        'browser.download.dir': downloads,
        'media.volume_scale': '0',
      },
    });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(String(error)));
    const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 200 });
    const sees = (text) =>
      eventually(() => page.evaluate("document.getElementById('app').textContent")).toContain(text);
    const click = (text) =>
      page.evaluate(
        (name) => [...document.querySelectorAll('button')].find((it) => it.textContent === name).click(),
        text,
      );

    await page.goto(pathToFileURL(file).href);
    await eventually(() => page.evaluate('document.activeElement.id')).toBe('name');
    await page.keyboard.type('Dr Fox\n');
    await sees('0 of 1 done');
    await page.keyboard.press('Enter');
    await eventually(() => page.evaluate("document.querySelector('audio')?.duration")).toBeCloseTo(2, 0);
    await page.keyboard.type('1crnquiet\n');
    await sees('Saved: Correct');
    await page.reload();
    await sees('Saved: Correct');
    await page.keyboard.press('d');
    await sees('Send back');
    const [name] = /rulings-\S+\.json/.exec(await page.evaluate("document.querySelector('header').textContent"));
    const merge = () => importRulings({ study: study.dir, files: [join(downloads, name)] });
    await eventually(merge).toMatchObject({ reviewers: ['Dr Fox'] });
    expect(readdirSync(downloads)).toEqual([name]);
    expect(new ReviewLog(study.dir).readAll()).toContainEqual(
      expect.objectContaining({ score: 'correct', note: 'quiet', causes: [] }),
    );

    await click('Clear this browser');
    await sees('Clear this review');
    await click('Clear this review');
    await sees('cleared from the browser');
    expect([await page.evaluate('localStorage.length + sessionStorage.length'), faults]).toEqual([0, []]);
  },
);
