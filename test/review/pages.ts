import { expect, onTestFinished } from 'vitest';
import { seriousViolations } from '../support/browser.js';

/** A page in a new profile. It notes each second that playback starts from, and fails on any error or outside request. */
export async function openIn(browser, url) {
  const context = await browser.newContext({ viewport: { width: 1366, height: 720 } });
  const page = await context.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on(
    'request',
    (request) => /^(http:\/\/127\.0\.0\.1:|blob:|data:|file:)/.test(request.url()) || faults.push(request.url()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.addInitScript(`window.starts = [];
    addEventListener('seeking', ({ target }) => starts.push(target.currentTime), true);`);
  await page.goto(url);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const sees = (text) => page.getByText(text).first().waitFor();
  return {
    page,
    press,
    sees,
    // Playwright's own waitForFunction needs eval, which the page's policy forbids.
    until: (condition) => expect.poll(() => page.evaluate(condition), { timeout: 30_000 }).toBe(true),
    audio: (property) => page.evaluate((name) => document.querySelector('audio')[name], property),
    item: (name = '') =>
      page.locator('main[aria-busy=false]:has(.wave[data-ready=true]) h1', { hasText: name }).waitFor(),
    accessible: async () => expect(await seriousViolations(page)).toEqual([]),
    async signIn(name) {
      await page.locator('#name:focus').waitFor();
      await page.keyboard.type(name);
      await press('Enter');
      await sees(/\d of \d+ done/);
    },
  };
}
