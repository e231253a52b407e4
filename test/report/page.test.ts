import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { renderPage } from '../../src/report/page/page.js';
import { launchBrowser, noBrowser, seriousViolations } from '../support/browser.js';
import { temporaryFolder } from '../support/study.js';
import { LARGEST, madeUpReport } from './made-up.js';
import { pageOf } from './outputs.js';

const MAIN_PLOTS = [
  'Where the points went',
  'The grid',
  'Bland-Altman plots',
  'Each participant’s items: whisper + large',
  'Flow of participants',
];
const PLOTS = [
  ...MAIN_PLOTS,
  'Where every planned item went',
  'Agreement against coverage',
  'Paired effects',
  'Each participant’s total against the reference',
  'Bland-Altman plots',
  'Disagreements by item and cell',
  'The direction of errors',
  'Risk against coverage',
  'Each participant’s items: whisper + small',
  'Each system’s latency and cost',
];

let report, markup;
beforeAll(async () => {
  report = await madeUpReport();
  markup = renderPage(report);
});

test('the page has every plot, and each can be downloaded', () => {
  const page = pageOf(markup);
  expect(page.all('figure svg').map((svg) => svg.getAttribute('aria-label'))).toEqual(PLOTS);
  expect(page.all('figure a[download$=".svg"]')).toHaveLength(PLOTS.length);
});

test("each cell's bar accounts for every planned item", () => {
  const page = pageOf(markup);
  const counts = page
    .all('svg[aria-label^="Where every"] title')
    .map(({ textContent }) => Number(/\d+$/.exec(textContent)));
  expect(counts.reduce((sum, count) => sum + count)).toBe(4 * 12 * 15);
});

test('the squares of disagreement add up to the wrong decisions', () => {
  const page = pageOf(markup);
  const counts = page
    .all('svg[aria-label^="Disagreements"] text')
    .filter(({ textContent }) => /^\d+$/.test(textContent));
  const wrong = report.tasks[0].cells.reduce((sum, { wrong }) => sum + wrong.numerator, 0);
  expect(wrong).toBeGreaterThan(0);
  expect(counts.reduce((sum, { textContent }) => sum + Number(textContent), 0)).toBe(wrong);
});

const LONG_NAMES = {
  asr: ['whisper-large-v3-turbo-german-medical', 'nova-3-medical'],
  scorers: [
    'Meta-Llama-3.1-8B-Instruct-GPTQ-INT4-quantised',
    'Meta-Llama-3.1-70B-Instruct-GPTQ-INT4-quantised',
    'Meta-Llama-3.3-70B-Instruct-GPTQ-INT4-quantised',
    'Qwen2.5-72B-Instruct',
    'W'.repeat(64),
    'tiny',
  ],
  conditions: ['native', 'the text alone with no speakers and no times under a new prompt'],
  intervals: false,
};

describe('with long names and a scorer that breaks the contract', () => {
  let textsOf;
  beforeAll(async () => {
    const page = pageOf(renderPage(await madeUpReport(LONG_NAMES)));
    textsOf = (plot) => page.all(`svg[aria-label^="${plot}"] text`).map(({ textContent }) => textContent);
  });

  test.each([
    'The grid',
    'Paired effects',
    'Agreement against',
    'Disagreements',
    'The direction',
    'Where every',
    'Each system',
  ])('every name is whole in "%s"', (plot) => {
    const labels = textsOf(plot).join('|');
    for (const name of [...LONG_NAMES.asr, ...LONG_NAMES.scorers.slice(0, -1)]) expect(labels).toContain(name);
  });

  test('the direction of errors gives coverage, and no counts for what is not scorable', () => {
    const texts = textsOf('The direction');
    expect(texts.filter((text) => text === 'not scorable')).toHaveLength(4);
    expect(texts.filter((text) => text.endsWith('%'))).toHaveLength(24);
  });
});

describe.skipIf(noBrowser)('in a browser', () => {
  let browser;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser?.close());

  const show = async (content) => {
    const file = join(temporaryFolder(), 'report.html');
    writeFileSync(file, content);
    const page = await browser.newPage({ viewport: { width: 1100, height: 800 } });
    const [requests, complaints] = [[], []];
    page.on('request', (request) => requests.push(request.url()));
    page.on('console', (message) => complaints.push(message.text()));
    await page.goto(pathToFileURL(file).href);
    return { page, requests, complaints };
  };

  test('it loads nothing, answers on the first screen, saves a plot that stands alone, and passes axe', async () => {
    const { page, requests, complaints } = await show(markup);
    expect({ requests: requests.length, complaints }).toEqual({ requests: 1, complaints: [] });
    const { y, height } = await page.locator('#findings').boundingBox();
    expect(y + height).toBeLessThan(800);

    const [download] = await Promise.all([page.waitForEvent('download'), page.locator('a.download').first().click()]);
    expect(download.suggestedFilename()).toBe('naming-lost-points.svg');
    const saved = await page.evaluate(
      (svg) => {
        const root = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement;
        return {
          isSvg: root instanceof SVGSVGElement,
          broken: !!root.querySelector('parsererror'),
          text: root.textContent,
        };
      },
      readFileSync(await download.path(), 'utf8'),
    );
    expect(saved).toEqual({ isSvg: true, broken: false, text: expect.stringContaining('recogniser') });

    await page.getByRole('button', { name: 'Open all' }).click();
    await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
    expect(await page.locator('details:not([open])').count()).toBe(0);
    const cutOff = await page.$$eval('.table', (tables) =>
      tables.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.ariaLabel),
    );
    expect(cutOff).toEqual([]);
    expect(await seriousViolations(page)).toEqual([]);
  });

  test('a grid of 28 cells prints in four pages, and its supplement only once it is opened', async () => {
    const grid = {
      scorers: LARGEST.scorers,
      conditions: ['native', 'text'],
      subgroups: [{ column: 'site', levels: ['north', 'south'] }],
    };
    const { page } = await show(renderPage(await madeUpReport({ ...grid, participants: 24, intervals: false })));
    const countPages = async () =>
      (await page.pdf({ format: 'A4' })).toString('latin1').match(/\/Type \/Page\b/g).length;
    const pages = await countPages();
    expect(pages).toBeLessThanOrEqual(4);
    await page.locator('.banner a').click();
    expect(await page.locator('#audit').isVisible()).toBe(true);
    expect(await countPages()).toBeGreaterThan(pages);
  });

  test.each([
    ['at 63 cells', { ...LARGEST, tasks: ['naming'], intervals: false }],
    ['with long names', LONG_NAMES],
  ])('%s, no label of a plot is cut off or lies on another', async (_, grid) => {
    const { page } = await show(renderPage(await madeUpReport(grid)));
    await page.$$eval('details', (parts) => parts.forEach((part) => (part.open = true)));
    const faults = await page.$$eval('figure svg', (plots) =>
      plots.flatMap((svg) => {
        const frame = svg.getBoundingClientRect();
        const labels = [...svg.querySelectorAll('text')].filter((text) => text.textContent);
        const boxes = labels.map((text) => ({ text, box: text.getBoundingClientRect() }));
        const upright = boxes.filter(({ text }) => !text.getAttribute('transform')?.includes('rotate'));
        const cut = boxes.filter(
          ({ box }) =>
            box.left < frame.left - 1 ||
            box.right > frame.right + 1 ||
            box.top < frame.top - 2 ||
            box.bottom > frame.bottom + 2,
        );
        const overlap = (a, b) =>
          Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
          Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;
        const covered = upright.filter((a, place) => upright.slice(0, place).some((b) => overlap(a.box, b.box)));
        return [...cut, ...covered].map(({ text }) => `${svg.getAttribute('aria-label')}: ${text.textContent}`);
      }),
    );
    expect(faults).toEqual([]);
  });
});
