import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluate } from '../../src/index.js';
import { makeStudy, VERBATIM } from '../support/study.js';
import { batteryStudy } from '../workflows/battery-study.js';
import { runGrid, workbookOf } from './run-grid.js';

const IDS = Array.from({ length: 26 }, (_, place) => `P${place + 1}`);
const [RIGHT, MISHEARD] = ['A kettle. A ladder. A violin.', 'A spoon. A ladder. A violin.'];

/**
 * Everyone named all three pictures. The typist left out P24 to P26, and mistyped one answer of P1. The recogniser
 * misheard one answer each of P1 to P7, and of P26.
 */
function partlyTyped() {
  const typed = IDS.slice(0, 23).map((id, place) => [`typed/${id}.txt`, place < 1 ? MISHEARD : RIGHT]);
  return makeStudy({
    transcripts: Object.fromEntries(IDS.map((id, place) => [id, place < 7 || place === 25 ? MISHEARD : RIGHT])),
    study: { asr: { machine: VERBATIM, typist: { ...VERBATIM, files: 'typed/{participant}.txt', human: true } } },
    files: { ...Object.fromEntries(typed), ...workbookOf(...IDS.map((id) => `${id},1,1,1`)) },
  });
}

test('with 3 of 26 transcripts never made, the human column is measured and compared on the other 23', async () => {
  const study = partlyTyped();
  const { summary, contrasts, items, figure, fraction } = await runGrid(study);
  const [machine, typist] = [{ asr: 'machine' }, { asr: 'typist' }];
  expect(fraction('agreementAll', machine)).toBe('70/78');
  expect(['agreementAll', 'coverage', 'count.missing', 'transcribed'].map((name) => fraction(name, typist))).toEqual([
    '68/69',
    '69/69',
    '0/69',
    '23/26',
  ]);
  expect(figure('agreementAll', typist).note).toContain('23 of 26');
  // Six participants differ, all by one item and one way: 2 of the 64 patterns of signs are as extreme.
  expect(contrasts.find(({ outcome }) => outcome === 'agreementAll')).toMatchObject({
    family: 'human',
    contrast: 'machine-typist',
    delta: String(-6 / 69),
    p: String(2 / 64),
    coverageDelta: '0',
    note: expect.stringContaining('23 of 26'),
  });
  for (const rows of [items, study.table('totals')]) {
    const unmade = rows.filter(({ note }) => note.includes('in no figure'));
    expect(new Set(unmade.map(({ asr, participant }) => `${asr} ${participant}`))).toEqual(
      new Set(['typist P24', 'typist P25', 'typist P26']),
    );
  }
  expect(summary.tasks[0].conclusion.closest.asr).toBe('machine');
  expect(summary.errorRates.cells[1]).toMatchObject({ items: 69, coverage: 1, wrong: 1 });
  expect(summary.audit.checks.find(({ code }) => code === 'status-mismatch').status).toBe('passed');

  await evaluate({ study: study.dir, share: true, out: study.path('shared') });
  for (const page of ['reports/report.html', 'shared/report.html'].map(study.read)) {
    expect(page).toContain('On the 23 of 26 recordings with a human transcript: the evidence of typist scored closer');
    expect(page).toContain('typist (23 of 26) + lexical');
    expect(page).not.toContain('typist + lexical');
    expect(page).toContain('a cell that is measured on fewer recordings is grey');
  }
  expect((await study.cli(['evaluate'])).stdout).toMatch(/typist \(23 of 26\) +lexical +text +98\.6% .* 100% /);
});

test("a battery's visit is left out where any of its tasks was never transcribed, and not where one was not done", async () => {
  const typist = { ...VERBATIM, files: 'said/{participant}-{visit}-{task}.txt', human: true };
  const study = batteryStudy({ study: { asr: { typist } } });
  rmSync(study.path('said/MRN-1-v2-recall.txt'));
  const { summary, fraction } = await runGrid(study);
  expect(['recall', 'screen'].map((task) => fraction('transcribed', { task }))).toEqual(['2/3', '4/5']);
  expect(fraction('agreementAll', { task: 'screen', score: '' })).toBe('1/1');
  expect(summary.audit.verdict).not.toBe('fail');
});
