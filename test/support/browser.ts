import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { type Browser, chromium, type Page } from 'playwright-core';
import { findProgram } from './find-program.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];
const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--mute-audio',
];

const executablePath = process.env.CHROMIUM || findProgram(NAMES);

const MISSING = 'No Chromium was found. Put one on PATH, or set CHROMIUM to its path.';

/** For `describe.skipIf`. In CI a missing browser fails the tests, and does not skip them. */
export const noBrowser = !executablePath && !process.env.CI;
if (noBrowser) console.warn(`Skipping the browser tests. ${MISSING}`);

export function launchBrowser(): Promise<Browser> {
  if (!executablePath) throw new Error(MISSING);
  return chromium.launch({ executablePath, args: QUIET });
}

/** The serious and critical accessibility violations that axe finds on the page, each with its elements. */
export async function seriousViolations(page: Page): Promise<string[]> {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8'));
  const { violations } = await page.evaluate<import('axe-core').AxeResults>('axe.run()');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target.join(' ')).join(', ')}`);
}
