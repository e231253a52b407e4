import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { exportPacket, review } from '../../src/workflows/review.js';
import { launchBrowser, noBrowser } from '../support/browser.js';
import { temporaryFolder, VERBATIM } from '../support/study.js';
import { openIn } from './pages.js';
import { clientOf, nameOf, openReview, scoredStudy, template } from './reviewed-study.js';

// The tests share one study, and each reviews it under a name of its own.
describe.skipIf(noBrowser)('in Chromium', () => {
  let browser, study, app;
  beforeAll(async () => {
    [browser, study] = await Promise.all([launchBrowser(), namingAndFluency()]);
    app = await review({ study: study.dir, port: 0 });
  });
  afterAll(() => Promise.all([browser?.close(), app?.close()]));

  /** Signs in, and opens the item with this name. `saved` is the reviewer's ruling on it, as the server has it. */
  async function openItem(reviewer, name, url = app.url) {
    const tab = await openIn(browser, url);
    const me = clientOf(url).as(reviewer);
    const id = await me.idOf(name);
    const shows = (heading) => tab.page.locator('main[aria-busy=false] h1', { hasText: heading }).waitFor();
    await tab.signIn(reviewer);
    await tab.page.locator(`a[href*="${id}"]`).click();
    await shows('');
    const saved = async () => (await me.queue()).rows.find((row) => nameOf(row) === name).rulings.own;
    return { ...tab, me, id, shows, saved };
  }

  test('a note typed before a score outlasts Enter, P and a reload, and the page says that it is not saved', async () => {
    const { page, press, sees, shows, saved } = await openItem('Before', 'P1/1');
    await press('n', ...'faint', 'Enter', 'Enter');
    await shows('ladder');
    await press('p');
    await sees('Participant P1');
    const asked = new Promise((resolve) => page.once('dialog', (dialog) => resolve(dialog.accept())));
    await Promise.all([asked, page.reload()]);
    await page.locator('.unsaved a', { hasText: 'kettle' }).click();
    await sees('Give a score to save this.');
    await press('0');
    await sees('Saved: Incorrect');
    expect(await saved()).toMatchObject({ score: 'incorrect', note: 'faint' });
  });

  test('a note typed after a score is not called saved until it is, and Back, a reload and closing save it', async () => {
    const { page, press, sees, shows, saved } = await openItem('After', 'P1/1');
    const note = () => expect.poll(async () => (await saved()).note, { timeout: 30_000 });
    await press('1');
    await sees('Saved: Correct');
    await press('n', 'a');
    await sees('Not saved yet');
    await page.goBack();
    await note().toBe('a');
    await page.goForward();
    await shows('kettle');
    await press('n', 'End', 'b');
    await page.reload();
    await sees('Saved: Correct');
    await note().toBe('ab');
    await press('n', 'End', 'c');
    await page.close();
    await note().toBe('abc');
  });

  test("a second tab keeps the first one's note, and its own", async () => {
    const [first, second] = [await openItem('Two', 'P1/1'), await openItem('Two', 'P1/1')];
    await first.press('n', ...'one', 'Enter', '1');
    await first.sees('Saved: Correct');
    await second.press('2');
    await second.sees('Saved: Incorrect');
    expect(await second.page.inputValue('#note')).toBe('one');
    await second.press('n', 'End', '!', 'Enter');
    await second.sees('Saved: Incorrect');
    await first.press('n', 'End', '?', 'Enter');
    await first.sees('Saved: Incorrect');
    expect(await first.saved()).toMatchObject({ score: 'incorrect', note: 'one? / one!' });
  });

  test('neither Q nor a link leaves a failed save behind', async () => {
    const { page, press, sees, saved } = await openItem('Failing', 'P1/1');
    await page.route('**/rule', (route) => route.abort());
    await press('1');
    await sees('Not saved: Correct');
    for (const leave of [() => press('q'), () => page.getByRole('link', { name: 'Queue' }).click()]) {
      await Promise.all([page.waitForEvent('requestfailed'), leave()]);
      await sees('Not saved: Correct');
    }
    await page.unroute('**/rule');
    await press('q');
    await sees('Items to review');
    expect(await saved()).toMatchObject({ score: 'correct' });
  });

  test('a letter picks no cause, and one Undo takes back one slip and keeps what was typed', async () => {
    const { page, press, sees, saved } = await openItem('Slips', 'P1/1');
    await press('1', 'c', 'r');
    await sees('Saved: Correct');
    expect([await page.inputValue('#cause-0'), (await saved()).causes]).toEqual(['', []]);
    await press('w', 'a', 'Enter', 'n', 'b', 'Enter', 'c', ...Array(7).fill('ArrowDown'), 'Enter');
    await sees('Saved: Correct');
    expect((await saved()).causes).toMatchObject([{ cause: 'inaudible' }]);
    await press('u');
    await sees('undone. Saved: Correct');
    expect(await saved()).toMatchObject({ said: 'a', note: 'b', causes: [] });
    await press('u');
    await sees('Give a score to save this.');
    expect(await saved()).toBeUndefined();
    await press('x');
    await sees('Saved: Cannot tell');
    expect(await saved()).toMatchObject({ said: 'a', note: 'b' });
  });

  test("from a participant's page, Enter stays with that participant and leads back to the page", async () => {
    const { page, press, shows } = await openItem('Sheets', 'P2/1');
    await press('p');
    await page.getByRole('link', { name: 'violin' }).click();
    await shows('violin');
    await press('1', 'Enter');
    await shows('kettle');
    expect(await page.title()).toContain('P2');
    await press('1', 'Enter');
    await page.locator('h1', { hasText: 'Participant P2' }).waitFor();
  });

  test('a total that the protocol cannot give is refused, by the page and by the server', async () => {
    const { page, press, sees, saved, me, id } = await openItem('Totals', 'P1/total');
    for (const typed of ['-3', '2.5', '1,900', '1900']) {
      await page.fill('#total', typed);
      await press('Enter');
      await sees('a whole number from 0 to 300');
      await press('u');
      await page.locator('.trouble').waitFor({ state: 'detached' });
    }
    for (const total of [-3, 2.5, 1900]) await expect(me.rule(id, total)).rejects.toThrow('a whole number');
    expect(await saved()).toBeUndefined();
  });

  test('ticked words make the total, and those that a system missed are marked', async () => {
    const { page, press, sees, saved, accessible } = await openItem('Ticks', 'P1/total');
    const words = page.locator('.ticks button');
    expect(await words.allTextContents()).toEqual(['dog', 'horse', 'catmissed by eagleear', 'cap', 'blorp']);
    for (const word of ['dog', 'cap', 'cat', 'blorp', 'cap']) await words.filter({ hasText: word }).click();
    await accessible();
    expect([await page.inputValue('#total'), await saved()]).toEqual(['3', undefined]);
    await press('Enter');
    await sees('Saved: 3');
    await page.reload();
    await sees('3 ticked');
    expect(await saved()).toMatchObject({ score: 3, said: 'dog, cat, blorp' });
  });

  test("a blind review offers the transcripts' words to tick, all alike", async () => {
    const { url } = await openReview(study, { blind: true, task: ['fluency'] });
    const { page } = await openItem('Blind', 'P1/total', url);
    const words = page.locator('.ticks button');
    expect((await words.allTextContents()).sort()).toEqual(['blorp', 'cap', 'cat', 'dog', 'horse']);
    expect(await page.locator('.ticks .quiet, .ticks .tag').count()).toBe(0);
  });

  test('a packet names its latest file, and clears its own data or every packet from the browser', async () => {
    const folder = temporaryFolder();
    const urlOf = async (name) =>
      pathToFileURL((await exportPacket({ study: study.dir, file: join(folder, name), task: ['naming'] })).file).href;
    const [one, other] = [await urlOf('one.html'), await urlOf('other.html')];
    const { page, press, sees, signIn, accessible } = await openIn(browser, other);
    const rule = async (key, words) => {
      await page.locator('.ruling').waitFor();
      await press(key);
      await sees(`Saved: ${words}`);
    };
    const save = async () => (await Promise.all([page.waitForEvent('download'), press('d')]))[0];
    const clear = async (button) => {
      await page.getByRole('button', { name: button }).click();
      await sees('cleared from the browser');
      return page.evaluate('[...Object.entries(localStorage), ...Object.entries(sessionStorage)].join()');
    };
    await signIn('Zed');
    await press('Enter');
    await rule('x', 'Cannot tell');

    await page.goto(one);
    await page.locator('tbody a').first().click();
    await rule('1', 'Correct');
    const first = await save();
    await rule('2', 'Incorrect');
    const second = await save();
    expect(second.suggestedFilename()).not.toBe(first.suggestedFilename());
    expect(readFileSync(await second.path(), 'utf8')).toContain('"incorrect"');
    await page.reload();
    await sees(`Send back ${second.suggestedFilename()}`);

    await page.getByRole('button', { name: 'Clear this browser' }).click();
    await sees('1 other review, with 1 change not yet in a file');
    await accessible();
    const left = await clear('Clear this review');
    expect([left.includes('uncertain'), left.includes('correct')]).toEqual([true, false]);
    await signIn('Zed');
    await page.getByRole('button', { name: 'Clear this browser' }).click();
    expect(await clear('Clear every review')).toBe('');
  });
});

/** The workbook denies two of P1's names and one of P2's, and miscounts P1's animals, of which `eagleear` loses one. */
function namingAndFluency() {
  const imported = (folder) => ({ ...VERBATIM, files: `${folder}/{participant}-{task}.txt` });
  const names = 'A kettle. A ladder. A violin.';
  return scoredStudy(['P1,0,0,1', 'P2,0,1,1'], {
    study: {
      tasks: { naming: 'protocols/naming.yaml', fluency: 'protocols/fluency.yaml' },
      asr: { eagleear: imported('eagle'), typist: { ...imported('typed'), human: true } },
    },
    files: {
      'cohort.csv': 'participant,task,audio\nP1,naming,\nP2,naming,\nP1,fluency,\n',
      'protocols/fluency.yaml': template('category-fluency.yaml'),
      'protocols/animals.txt': 'dog\ncat\nhorse\n',
      ...Object.fromEntries(['eagle/P1', 'eagle/P2', 'typed/P1', 'typed/P2'].map((it) => [`${it}-naming.txt`, names])),
      'eagle/P1-fluency.txt': 'Dog, cap, horse.',
      'typed/P1-fluency.txt': 'Dog, cat, blorp, horse, dog.',
      'scores.csv': 'ID,Item 1,Item 2,Item 3,Animals\nP1,0,0,1,9\nP2,0,1,1,\n',
      'references.yaml': {
        sources: [
          { file: 'scores.csv', task: 'naming', participant: 'ID', items: 'Item {n}' },
          { file: 'scores.csv', task: 'fluency', participant: 'ID', totals: 'Animals' },
        ],
      },
    },
  });
}
