import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sumBy } from 'es-toolkit';
import { beforeAll, expect, test } from 'vitest';
import { ROOT, runCli, studyAt, temporaryFolder } from '../support/study.js';

let study, result;
beforeAll(async () => {
  const cwd = temporaryFolder();
  study = studyAt(join(cwd, 'earwitness-example'));
  const env = { EARWITNESS_CACHE: temporaryFolder(), HF_HUB_OFFLINE: '1' };
  const { status, output, json } = await runCli(['example', '--json'], { cwd, env });
  expect(status, output).toBe(0);
  result = json;
});

// This fails once a ready protocol, the default prompt or a view changes: the replies must then be recorded anew.
test('every recorded reply answers a prompt of the example, and is recorded as having come from a file', () => {
  expect(result.batchImport).toMatchObject({ recorded: 288, refused: [], failures: [], invalid: [] });
  expect(result.score).toMatchObject({ done: 288, alreadyDone: 288, failed: 0 });
  expect(study.read('reports/report.html')).toContain('model-written and recorded');
});

test('the manual gives its grid as it is measured', () => {
  const page = readFileSync(join(ROOT, 'docs/example.md'), 'utf8');
  const rows = [...page.matchAll(/^\| (.*\d \/ .*) \|$/gm)].map(([, row]) => row.trim().split(/ +\| /));
  const figures = study.table('figures').filter(({ subgroup, score }) => subgroup === '' && score === '');
  expect(rows).toHaveLength(12);
  for (const [asr, scorer, condition, ...given] of rows) {
    const inCell = figures.filter((row) => row.asr === asr && row.scorer === scorer && row.condition === condition);
    const measured = ['naming', 'span', 'fluency'].map((task) =>
      ['agreementAll', 'wrong', 'coverage']
        .map((name) => inCell.find((row) => row.task === task && row.figure === name).numerator)
        .join(' / '),
    );
    expect(given, `${asr} ${scorer} ${condition}`).toEqual(measured);
  }
});

test('the few totals that a system completes are not given as its error', () => {
  const { sentences } = result.evaluate.tasks.find(({ task }) => task === 'fluency').conclusion;
  expect(sentences[1]).toMatch(/^Only 3 of 12 totals .* too few to give its error/);
  expect(sentences.join(' ')).not.toMatch(/out by 0\.00/);
  expect(sentences.join(' ')).toMatch(/least error was that of whisper-tiny \+ lexical.*2\.67 words at 100% coverage/);
});

test('what is recorded takes under 3 MB', () => {
  const folder = join(ROOT, 'demo/example');
  const files = readdirSync(folder, { recursive: true });
  expect(sumBy(files, (file) => statSync(join(folder, file)).size)).toBeLessThan(3e6);
});
