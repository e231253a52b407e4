// Makes the picture of the report that the README shows: npx tsx scripts/report-picture.ts [the demo's folder]
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { launchBrowser } from '../test/support/browser.js';

const report = resolve(process.argv[2] ?? 'earwitness-demo', 'reports/report.html');
const picture = fileURLToPath(new URL('../docs/images/report.png', import.meta.url));
if (!existsSync(report)) throw new Error(`There is no ${report}. Run \`npm run demo\` first.`);

/** The first task's findings, and each participant's items. */
const EXCERPT = `.finding ~ .finding, #findings > .note, nav, figcaption, #task-1 > :not(figure:last-of-type) { display: none }
  h3 { margin-top: 1rem }`;

const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: { width: 928, height: 1600 } });
  await page.goto(pathToFileURL(report).href);
  await page.addStyleTag({ content: EXCERPT });
  const last = (await page.locator('#task-1 > figure:last-of-type svg').boundingBox())!;
  mkdirSync(dirname(picture), { recursive: true });
  const input = await page.screenshot({ clip: { x: 0, y: 0, width: 928, height: last.y + last.height + 12 } });
  const palette = 'split[a][b];[a]palettegen=max_colors=128[p];[b][p]paletteuse=dither=none';
  execFileSync('ffmpeg', ['-v', 'error', '-y', '-i', '-', '-vf', palette, picture], { input });
} finally {
  await browser.close();
}
