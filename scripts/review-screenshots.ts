// Takes the pictures in docs/clinicians.md and docs/review.md: `npx tsx scripts/review-screenshots.ts [a demo study that has been run]`.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../src/runtime/package.js';
import { inspectCohort } from '../src/study/cohort/cohort.js';
import { freeze } from '../src/workflows/freeze.js';
import { mark } from '../src/workflows/mark.js';
import { review } from '../src/workflows/review.js';
import { launchBrowser } from '../test/support/browser.js';

const study = mkdtempSync(join(tmpdir(), 'earwitness-pictures-'));
const images = packagePath('docs', 'images');
cpSync(process.argv[2] ?? 'earwitness-demo', study, { recursive: true });
rmSync(join(study, 'rulings'), { recursive: true, force: true });
mkdirSync(images, { recursive: true });

const app = await review({ study, port: 0, task: ['naming'] });
const marking = await mark({ study: await uncutSession('P01'), port: 0 });
const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
  const shoot = async (name: string, width: number, height: number): Promise<void> => {
    const input = await page.screenshot({ clip: { x: 0, y: 0, width, height } });
    const fewColours = 'split[a][b];[a]palettegen=max_colors=64[p];[b][p]paletteuse=dither=none';
    execFileSync('ffmpeg', ['-v', 'error', '-y', '-i', '-', '-vf', fewColours, join(images, `${name}.png`)], {
      input,
    });
  };
  await page.goto(app.url);
  await page.fill('#name', 'Reviewer');
  await page.keyboard.press('Enter');
  await page.waitForSelector('tbody a');
  await shoot('review-queue', 1280, 390);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Pause' }).waitFor();
  await page.getByRole('button', { name: 'Play', exact: true }).waitFor();
  await page.keyboard.press('1');
  await page.getByText('Saved:').waitFor();
  await shoot('review-item', 1280, 760);
  await page.keyboard.press('p');
  await page.setViewportSize({ width: 960, height: 860 });
  await page.waitForSelector('.grid');
  await shoot('review-participant', 960, 780);
  await page.setViewportSize({ width: 1280, height: 760 });
  await page.goto(marking.url);
  await page.click('tbody a');
  await page.waitForSelector('.wave[data-ready=true]');
  await page.getByRole('button', { name: 'Confirm' }).first().click();
  await page.getByText('Saved', { exact: true }).waitFor();
  await page.fill('#search', 'animals');
  await page.keyboard.press('Enter');
  await page.getByText('1 of').waitFor();
  await shoot('mark-session', 1280, 760);
} finally {
  await browser.close();
  await app.close();
  await marking.close();
  rmSync(study, { recursive: true, force: true });
}

/** A study of one demo recording with no cuts, and its tasks' captions as one frozen transcript. */
async function uncutSession(participant: string): Promise<string> {
  const { recordings } = await inspectCohort(study, 'cohort.csv');
  const rows = recordings.filter((row) => row.participant === participant);
  const cues = rows.map(({ task, start = 0 }) => {
    const captions = readFileSync(join(study, 'transcripts', `${participant}-${task}.vtt`), 'utf8');
    const shift = (_: string, minutes: string, seconds: string): string =>
      new Date((start + Number(minutes) * 60 + Number(seconds)) * 1000).toISOString().slice(14, 23);
    return captions.replace('WEBVTT', '').replace(/(\d\d):(\d\d\.\d{3})/g, shift);
  });
  const dir = join(study, 'uncut');
  const settings = {
    format: 1,
    tasks: { naming: 'naming.yaml', fluency: 'category-fluency.yaml', span: 'digit-span-forward.yaml' },
    asr: { captions: { provider: 'import', format: 'vtt', files: '{participant}.vtt', covers: 'session' } },
    scorers: { lexical: { provider: 'lexical' } },
    conditions: { native: { view: 'native' } },
  };
  cpSync(packagePath('templates', 'protocols'), dir, { recursive: true });
  cpSync(join(study, 'audio', `${participant}.opus`), join(dir, `${participant}.opus`));
  writeFileSync(join(dir, 'study.yaml'), JSON.stringify(settings));
  writeFileSync(join(dir, 'cohort.csv'), `participant,task,audio\n${participant},naming,${participant}.opus\n`);
  writeFileSync(join(dir, `${participant}.vtt`), `WEBVTT${cues.join('')}`);
  await freeze({ study: dir, yes: true });
  return dir;
}
