import { describe, expect, test } from 'vitest';
import { CELL, evaluateGrid, times } from './grid.js';

/** Eight participants with one item each, of whom a cell gets the first `right` right. */
const reference = times(8, [1]);
const cellOf = (right, otherwise = 0) => times(8, (index) => [index < right ? 1 : otherwise]);
const evaluateCells = (cells, more = {}) => evaluateGrid({ reference, cells, ...more });
const perfect = (...names) => Object.fromEntries(names.map((name) => [name, cellOf(8)]));
const namesOf = ({ contrasts }) =>
  contrasts.filter(({ outcome }) => outcome === 'wrong').map(({ contrast }) => contrast);
const faulty = (status, fault) => ({
  items: [status],
  fault: { stage: 'scorer', reason: 'why', toRun: false, ...fault },
});

describe('contrasts', () => {
  test('a difference is shown or "not shown", and never called equivalent', () => {
    const { contrast } = evaluateCells({ 'a|s|c': cellOf(8), 'a|t|c': cellOf(2) });
    const note = 'no interval: fewer than 10 participants; small sample';
    expect(contrast('agreementAll', 's-t')).toMatchObject({
      task: 'naming',
      delta: 0.75,
      p: 1 / 32,
      shown: true,
      note,
    });
    expect(contrast('wrong', 's-t')).toMatchObject({ delta: -0.75, pHolm: 1 / 32 });
    expect(contrast('coverage', 's-t')).toMatchObject({
      delta: 0,
      p: 1,
      shown: false,
      note: `${note}; no difference shown`,
    });
  });

  test('with no reference, agreement is not tested and coverage still is', () => {
    const { contrast } = evaluateGrid({ reference: times(8, [null]), cells: perfect('a|s|c', 'a|t|c') });
    const untested = { delta: null, p: null, pHolm: null, shown: false, note: 'no item has a reference' };
    expect(contrast('agreementAll', 's-t')).toMatchObject(untested);
    expect(contrast('coverage', 's-t').p).toBe(1);
  });

  test('a condition that not every ASR system has is left out, and each row says so', () => {
    const evaluation = evaluateCells({ 'a|s|nobody': cellOf(0), 'a|s|other': cellOf(0), ...perfect('a|s|c', 'b|s|c') });
    const note = 'only fully crossed levels are used, which leaves out condition nobody, condition other';
    expect(namesOf(evaluation)).toEqual(['a-b', 'a|s|c-b|s|c']);
    expect(evaluation.contrast('agreementAll', 'a-b').delta).toBe(0);
    expect(evaluation.contrast('agreementAll', 'a-b').note).toContain(`no difference shown; ${note}`);
    expect(evaluation.summary.contrastNotes).toEqual([note]);
  });

  test('a scorer or an ASR system that misses part of the grid is left out too', () => {
    const evaluation = evaluateCells(perfect('a|s|c', 'a|t|c', 'b|s|c', 'x|s|d', 'x|t|d'));
    expect(namesOf(evaluation)).toEqual(['a-b', 'a|s|c-b|s|c']);
    expect(evaluation.summary.contrastNotes[0]).toMatch(/leaves out asr x, scorer t, condition d$/);
    expect(evaluateCells(perfect('a|s|c', 'a|s|d', 'b|s|c', 'b|s|d')).summary.contrastNotes).toEqual([]);
  });
});

describe('the conclusion', () => {
  const ranked = ({ summary }) => summary.ranking.map(({ cell }) => `${cell.asr}|${cell.scorer}`);

  test('complete systems are ranked by agreement over all, then by fewer wrong decisions', () => {
    const cells = { 'a|s|c': cellOf(2), 'a|t|c': cellOf(2, 'uncertain'), 'b|s|c': cellOf(1), 'b|t|c': cellOf(7) };
    const evaluation = evaluateCells({ ...cells, ...perfect('human|s|c', 'human|t|c') }, { human: ['human'] });
    expect(ranked(evaluation)).toEqual(['b|t', 'a|t', 'a|s', 'b|s']);
    expect(evaluation.summary.cells[4].unranked).toEqual({ why: 'human', message: expect.stringMatching(/person/) });
    const { kind, best, next } = evaluation.summary.conclusion;
    expect([kind, best.agreementAll.value, best.coverage.value, best.wrong.value]).toEqual([
      'closest',
      7 / 8,
      1,
      1 / 8,
    ]);
    const { pHolm } = evaluation.contrast('agreementAll', 'a|t|c-b|t|c');
    expect(next).toMatchObject({
      delta: 5 / 8,
      p: 1 / 16,
      pAdjusted: pHolm,
      shown: false,
      note: expect.stringMatching(/Holm/),
    });
  });

  test('a lead between cells that differ in two factors is adjusted for every pair of ranked cells', () => {
    const cells = { 'a|s|c': cellOf(8), 'a|t|c': cellOf(0), 'b|s|c': cellOf(0), 'b|t|c': cellOf(0, 'uncertain') };
    const { next } = evaluateCells(cells).summary.conclusion;
    expect(next).toMatchObject({
      p: 1 / 128,
      pAdjusted: 6 / 128,
      shown: true,
      note: expect.stringMatching(/Bonferroni.*6/),
    });
    const first = evaluateCells({ 'a|s|c': cellOf(8), 'a|t|c': cellOf(1) }).summary.conclusion.next;
    expect(first).toMatchObject({ pAdjusted: 1 / 64, note: expect.stringMatching(/Holm/) });
  });

  test('a scorer whose replies mostly break the contract is not ranked, and keeps its denominators', () => {
    const [fenced, cut] = [faulty('invalid', { reason: 'code-fence' }), faulty('invalid', { reason: 'truncated' })];
    const [lost, unheard] = [
      faulty('failed', { reason: 'truncated' }),
      faulty('failed', { reason: 'truncated', stage: 'asr' }),
    ];
    const evaluation = evaluateCells({
      'a|s|c': [cut, fenced, fenced, lost, unheard, ['failed'], [1], [1]],
      'a|half|c': cellOf(4, 'invalid'),
      'a|dead|c': cellOf(0, 'failed'),
    });
    const [broken, , dead] = evaluation.summary.cells;
    expect(broken.unranked).toEqual({
      why: 'not-scorable',
      message: '3 of 5 replies break the contract, most often as code-fence.',
    });
    expect(broken.faults.map((fault) => Object.values(fault).join(' '))).toEqual([
      'invalid scorer code-fence 2',
      'invalid scorer truncated 1',
      'failed scorer truncated 1',
      'failed asr truncated 1',
      'failed scorer failed-reason 1',
    ]);
    expect(broken.agreementAll).toMatchObject({ numerator: 2, denominator: 8 });
    expect(dead.unranked).toEqual({ why: 'no-replies', message: 'No call was answered.' });
    expect(ranked(evaluation)).toEqual(['a|half']);
    const marked = evaluation.contrasts
      .filter(({ family }) => family === 'scorer')
      .map(({ contrast, note }) => [contrast.includes(broken.cell.scorer), note.includes('is not scorable')]);
    expect(new Set(marked.map(String))).toEqual(new Set(['true,true', 'false,false']));
    expect(evaluation.summary.conclusion.next).toBeUndefined();
  });

  test.each([
    ['calls-to-run', /^1 call is still/, { cells: { [CELL]: [[1], faulty('missing', { toRun: true })] } }],
    ['calls-to-run', /^2 calls are still/, { repeats: [{ [CELL]: times(2, faulty('failed', { toRun: true })) }] }],
    ['no-reference', /reference/, { reference: [[null], [null]] }],
    ['nothing-ranked', /No cell/, { human: ['a'] }],
  ])('no system is named: %s', (why, message, grid) => {
    const { summary } = evaluateGrid({ reference: [[1], [1]], cells: { [CELL]: [[1], [1]] }, ...grid });
    expect(summary.conclusion).toEqual({ kind: 'none', why, message: expect.stringMatching(message) });
    expect(summary.ranking).toHaveLength(why === 'calls-to-run' ? 1 : 0);
  });

  test('the items that a cell lost add up, by where they went', () => {
    const { summary } = evaluateGrid({
      reference: [[1, 1, 1, 0, 0, 0, 1, 1, 1]],
      second: [[null, null, null, 1, 1, 1, null, null, null]],
      cells: {
        'a|s|c': [[0, 0, 0, 1, 1, 1, 'uncertain', 1, 0]],
        'a|t|c': [[0, 0, 1, 0, 0, 0, 1, 1, 0]],
        'b|s|c': [[1, 1, 0, 0, 0, 0, 1, 1, 'uncertain']],
      },
      human: ['b'],
    });
    expect(summary.cells[0].lost).toEqual({
      recogniser: 2,
      scorer: 1,
      referenceSuspect: 3,
      undetermined: 1,
      unanswered: 1,
    });
    expect(summary.cells[0].confusion).toEqual([
      { reference: 0, scorer: 1, items: 3 },
      { reference: 1, scorer: 0, items: 4 },
      { reference: 1, scorer: 1, items: 1 },
    ]);
    expect(summary.figures.get('R').value).toBe(9);
  });
});
