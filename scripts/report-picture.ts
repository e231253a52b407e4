// Makes the pictures of the report in the manual and the README: npx tsx scripts/report-picture.ts [DEMO] [EXAMPLE]
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../src/runtime/package.js';
import { launchBrowser } from '../test/support/browser.js';

const [demo = 'earwitness-demo', example = 'earwitness-example'] = process.argv.slice(2);
const WIDTH = 928;
const PALETTE = 'split[a][b];[a]palettegen=max_colors=128[p];[b][p]paletteuse=dither=none';

/** Each shows the first task's findings, and one of its figures: each participant's items, or the grid. */
const PICTURES = [
  { name: 'report.png', study: demo, figure: 'figure:last-of-type' },
  { name: 'example.png', study: example, figure: 'figure:first-of-type' },
];

const browser = await launchBrowser();
try {
  for (const { name, study, figure } of PICTURES) {
    const report = resolve(study, 'reports/report.html');
    if (!existsSync(report)) throw new Error(`There is no ${report}. Run the demo and the example first.`);
    const page = await browser.newPage({ viewport: { width: WIDTH, height: 1600 } });
    await page.goto(pathToFileURL(report).href);
    const hidden = `.finding ~ .finding, #findings > .note, nav, figcaption, #task-1 > :not(${figure})`;
    await page.addStyleTag({ content: `${hidden} { display: none } h3 { margin-top: 1rem }` });
    const last = (await page.locator(`#task-1 > ${figure} svg`).boundingBox())!;
    const input = await page.screenshot({ clip: { x: 0, y: 0, width: WIDTH, height: last.y + last.height + 12 } });
    const picture = packagePath('docs', 'images', name);
    execFileSync('ffmpeg', ['-v', 'error', '-y', '-i', '-', '-vf', PALETTE, picture], { input });
  }
} finally {
  await browser.close();
}
