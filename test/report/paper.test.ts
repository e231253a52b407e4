import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { XMLValidator } from 'fast-xml-parser';
import { beforeAll, describe, expect, test } from 'vitest';
import { evaluate } from '../../src/workflows/evaluate.js';
import { withdraw } from '../../src/workflows/withdraw.js';
import { runGrid, workbookOf } from '../evaluation/run-grid.js';
import { temporaryFolder, VERBATIM } from '../support/study.js';
import { pageOf, savedFrom, twoSystemStudy } from './outputs.js';

const LABEL = String.raw`50% <b>_R&D_ {#1} \x ~^`;
const hasTex = !spawnSync('kpsewhich', ['tikz.sty']).error;
const ids = (from, to) => Array.from({ length: to - from + 1 }, (_, place) => `P${from + place}`);

describe('the parts for a paper', () => {
  let study, markup, word, latex, methods;
  beforeAll(async () => {
    const asr = { noisy: { ...VERBATIM, files: 'noisy/{participant}.txt', label: LABEL }, clear: VERBATIM };
    const rows = ids(1, 12).map((id) => `${id},naming,,${id === 'P11' ? 'fire alarm' : ''}`);
    const cohort = ['participant,task,audio,exclude', ...rows].join('\n');
    const references = workbookOf(...ids(2, 12).map((id) => `${id},1,1,1`));
    study = await twoSystemStudy({ study: { asr }, files: { 'cohort.csv': cohort, ...references } });
    await runGrid(study);
    await withdraw({ study: study.dir, participant: 'P12', yes: true });
    ({ methods } = await evaluate({ study: study.dir }));
    markup = study.read('reports/report.html');
    word = strFromU8(unzipSync(savedFrom(markup, 'docx'))['word/document.xml']);
    latex = savedFrom(markup, 'tex').toString();
  });

  test('the flow accounts for everyone, alike on the page, in Word and in LaTeX', () => {
    const lines = [
      'In the study: 12 participants',
      'Withdrew: 1 participant',
      'Excluded: 1 recording, leaving 1 participant with none',
      'Analysed: 10 participants',
      'No reference score: 1 recording',
      'Compared with a clinician: 9 participants',
    ];
    for (const text of [pageOf(markup).text('#methods svg'), word, latex]) {
      for (const line of lines) expect(text).toContain(line);
    }
  });

  test('a filter takes people out of the flow once, and is a notice in the files', async () => {
    await evaluate({ study: study.dir, limit: 4, out: study.path('few') });
    const filtered = savedFrom(study.read('few/report.html'), 'tex').toString();
    expect(filtered).toMatch(/Left out: 8 participants.*Outside this analysis: 6 recordings, leaving 6 participants/);
    expect(filtered).toMatch(/\\textbf{This is part of the study/);
  });

  test('the main table has agreement beside coverage in each', () => {
    // Of nine people with a reference, `noisy` loses the violin for seven and is unclear about it for two.
    expect(pageOf(markup).text('#task-1 .main')).toContain('model 93.3% 66.7% 7');
    expect(word.replace(/(<[^>]*>)+/g, ' ')).toContain('model 93.3% 66.7% 7');
    expect(latex).toContain(String.raw`model & 93.3\% & 66.7\% & 7`);
  });

  test('a label stays text', () => {
    expect(XMLValidator.validate(word)).toBe(true);
    expect(word).toContain(String.raw`50% &lt;b&gt;_R&amp;D_ {#1} \x ~^`);
    expect(latex).toContain(String.raw`D\_\allowbreak{} \{\#1\} \textbackslash{}x \textasciitilde{}\textasciicircum{}`);
  });

  test('Methods is prose, and leaves hashes and settings to the supplement', () => {
    expect(methods.join(' ')).not.toMatch(/[\da-f]{12}|provider|SHA-256|enforce/);
    expect(methods[2]).toMatch(/^Transcripts were scored on [\d-]+ by 1 model: model \(model-2026-01\)\./);
    expect(pageOf(markup).text('#systems')).toMatch(/provider openai.*[\da-f]{64}/);
  });

  test.skipIf(!hasTex)('the LaTeX compiles, and stays inside its margins', () => {
    const cwd = temporaryFolder();
    writeFileSync(join(cwd, 'paper.tex'), latex);
    expect(spawnSync('pdflatex', ['-halt-on-error', '-draftmode', 'paper.tex'], { cwd }).status).toBe(0);
    expect(readFileSync(join(cwd, 'paper.log'), 'utf8')).not.toMatch(/Overfull|Float too large/);
  });
});
