import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { packagePath } from '../src/runtime/package.js';
import { launchBrowser } from '../test/support/browser.js';

const ITEMS = 50;
const CLI = packagePath('dist', 'cli', 'main.js');
/** The reviewer hears the item before the next key. */
const LISTEN_MS = 1500;

/** Medians, in milliseconds, each to the frame that shows the result. */
export interface ReviewBench {
  disagreements: number;
  /** From the command to its link. Measured once. */
  startMs: number;
  /** From asking for the page to its rows. */
  queueMs: number;
  /** From a score's key to "Saved". */
  saveMs: number;
  /** From Enter to the next item with its waveform, in the same recording and in another. */
  nextItemMs: number;
  nextRecordingMs: number;
}

/** Times `earwitness review` in Chromium, on a study in which every item is a disagreement. */
export async function benchReview({ disagreements = 50_000, runs = 9 } = {}): Promise<ReviewBench> {
  const dir = mkdtempSync(join(tmpdir(), 'earwitness-bench-'));
  try {
    writeStudy(dir, Math.ceil(disagreements / ITEMS));
    for (const stage of ['freeze', 'score'])
      execFileSync(process.execPath, [CLI, stage, '--study', dir], { stdio: 'pipe' });
    const began = performance.now();
    const server = spawn(process.execPath, [CLI, 'review', '--study', dir, '--port', '0', '--json']);
    try {
      const app = await new Promise<{ url: string; disagreements: number }>((resolve, reject) => {
        server.stdout.once('data', (json) => resolve(JSON.parse(json)));
        server.once('close', (status) => reject(new Error(`The review server ended with status ${status}.`)));
      });
      const startMs = performance.now() - began;
      return { disagreements: app.disagreements, startMs, ...(await timePages(app.url, runs)) };
    } finally {
      server.kill();
    }
  } finally {
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function timePages(url: string, runs: number): Promise<Omit<ReviewBench, 'disagreements' | 'startMs'>> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.addInitScript(`
      if (location.host) sessionStorage.setItem('earwitness.reviewer', 'Bench');
      addEventListener('keydown', (event) => (window.pressedAt = event.timeStamp), true);
      window.when = (test) => new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          if (!test()) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
        });
        observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
      });
      window.rowsAt = when(() => document.querySelector('tbody a'));`);
    const queue: number[] = [];
    for (let run = 0; run < runs; run++) {
      await page.goto('about:blank');
      await page.goto(`${url}#offset=${run * 1000}`);
      queue.push(await page.evaluate<number>('rowsAt'));
    }
    const saves: number[] = [];
    const walk = async (filter: string): Promise<number> => {
      await page.goto(`${url}#${filter}`);
      await page.reload();
      await page.evaluate('rowsAt');
      await page.keyboard.press('Enter');
      await page.waitForSelector('.wave[data-ready=true]');
      const steps: number[] = [];
      for (let run = 0; run < runs; run++) {
        await page.waitForTimeout(LISTEN_MS);
        saves.push(await timeKey(page, '1', "document.querySelector('.saved').textContent.startsWith('Saved')"));
        const title = JSON.stringify(await page.title());
        steps.push(
          await timeKey(
            page,
            'Enter',
            `document.title !== ${title} && document.querySelector('.wave[data-ready=true]')`,
          ),
        );
      }
      return median(steps);
    };
    const [nextItemMs, nextRecordingMs] = [await walk(''), await walk(`item=${ITEMS}`)];
    return { queueMs: median(queue), saveMs: median(saves), nextItemMs, nextRecordingMs };
  } finally {
    await browser.close();
  }
}

async function timeKey(page: Page, key: string, condition: string): Promise<number> {
  await page.evaluate(`void (window.doneAt = when(() => ${condition}))`);
  await page.keyboard.press(key);
  return page.evaluate<number>('doneAt.then((at) => at - pressedAt)');
}

/** Each recording is its own 100 seconds of one file, so that none is played from another's clip. */
function writeStudy(dir: string, participants: number): void {
  const numbers = Array.from({ length: ITEMS }, (_, index) => index + 1);
  const ids = Array.from({ length: participants }, (_, index) => `P${index + 1}`);
  const targets = numbers.map((item) => `thing${String.fromCharCode(97 + (item % 26), 97 + Math.floor(item / 26))}`);
  const at = (seconds: number): string => new Date(seconds * 1000).toISOString().slice(14, 23);
  const cues = targets.map((target, index) => `${at(index * 2)} --> ${at(index * 2 + 1)}\nA ${target}.\n`);
  const files = {
    'study.yaml': JSON.stringify({
      format: 1,
      cohort: 'cohort.csv',
      tasks: { naming: 'naming.yaml' },
      asr: { captions: { provider: 'import', format: 'vtt', files: 'transcripts/{participant}.vtt' } },
      scorers: { lexical: { provider: 'lexical' } },
      conditions: { native: { view: 'native' } },
    }),
    'naming.yaml': JSON.stringify({
      format: 1,
      name: 'Naming',
      shape: 'items',
      guidance: 'Score each answer.',
      labels: { correct: { points: 1, meaning: 'Named.' }, incorrect: { points: 0, meaning: 'Not named.' } },
      items: targets.map((target) => ({ target })),
    }),
    'cohort.csv': [
      'participant,task,audio,start,end',
      ...ids.map((id, index) => `${id},naming,a.opus,${index / 100},${100 + index / 100}`),
    ].join('\n'),
    'references.yaml': JSON.stringify({
      sources: [{ file: 'scores.csv', task: 'naming', participant: 'ID', items: 'Item {n}' }],
    }),
    'scores.csv': [
      `ID,${numbers.map((item) => `Item ${item}`)}`,
      ...ids.map((id) => `${id},${numbers.map(() => 0)}`),
    ].join('\n'),
    ...Object.fromEntries(ids.map((id) => [`transcripts/${id}.vtt`, `WEBVTT\n\n${cues.join('\n')}`])),
  };
  mkdirSync(join(dir, 'transcripts'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
  cpSync(packagePath('templates', 'prompts'), join(dir, 'prompts'), { recursive: true });
  cpSync(packagePath('demo', 'study', 'audio', 'P01.opus'), join(dir, 'a.opus'));
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}
