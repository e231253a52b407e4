import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { audit } from '../../../src/index.js';
import { openStudy } from '../../../src/plan/open-study.js';
import { makeStudy, ROOT } from '../../support/study.js';
import { workbookOf } from '../run-grid.js';

/** A fault to plant between the replies and the statistics, or after them. */
const planted = vi.hoisted(() => ({ item: undefined, cell: undefined }));

vi.mock('../../../src/evaluation/statistics/evaluate-outcomes.js', async (original) => {
  const { evaluateOutcomes } = await original();
  return {
    evaluateOutcomes(outcomes, options) {
      for (const { results } of planted.item ? outcomes.tasks.flatMap(({ recordings }) => recordings) : []) {
        for (const result of results) {
          const { items } = result;
          result.items = items.map((item, place) => ({
            ...item,
            ...planted.item(item, place, items),
            planned: item.planned,
          }));
        }
      }
      const evaluation = evaluateOutcomes(outcomes, options);
      for (const cell of evaluation.tasks.flatMap(({ cells }) => cells)) planted.cell?.(cell);
      return evaluation;
    },
  };
});

afterEach(() => void Object.assign(planted, { item: undefined, cell: undefined }));

describe('a fault planted in evaluation fails the audit', () => {
  const study = makeStudy({ transcripts: { P1: 'A kettle.', P2: '' }, files: workbookOf('P1,1,0,0', 'P2,0,0,1') });
  const zero = { status: 'decided', points: 0 };

  test.each([
    ['nothing', [], {}],
    ['items bound one place off', ['control-copy'], { item: (_, place, items) => items[(place + 1) % 3] }],
    ['a failed call read as a zero', ['control-failing'], { item: ({ status }) => status === 'failed' && zero }],
    [
      'a failed call read as an abstention',
      ['control-failing'],
      { item: ({ status }) => status === 'failed' && { status: 'uncertain' } },
    ],
    ['an abstention read as a zero', ['control-uncertain'], { item: ({ status }) => status === 'uncertain' && zero }],
    [
      'wrong decisions left uncounted',
      ['control-guessing'],
      { cell: (cell) => (cell.wrong = { ...cell.wrong, numerator: 0 }) },
    ],
    [
      'failed calls dropped from the denominator',
      ['control-failing'],
      { cell: (cell) => cell.counts.failed > 0 && (cell.coverage = { ...cell.coverage, value: null }) },
    ],
    ['missing items dropped', ['status-mismatch'], { cell: (cell) => (cell.counts = { ...cell.counts, missing: 0 }) }],
  ])('%s trips %j', async (_, codes, fault) => {
    Object.assign(planted, fault);
    const { verdict, findings } = await audit({ study: study.dir });
    expect(findings.filter(({ severity }) => severity === 'error').map(({ code }) => code)).toEqual(codes);
    expect(verdict === 'fail').toBe(codes.length > 0);
  });
});

describe('the four controls pass on each ready protocol', () => {
  const folder = join(ROOT, 'templates/protocols');
  const files = Object.fromEntries(
    readdirSync(folder).map((name) => [`protocols/${name}`, readFileSync(join(folder, name))]),
  );

  test.each(Object.keys(files).filter((file) => file.endsWith('.yaml')))('%s, by items and by totals', async (file) => {
    const study = makeStudy({
      transcripts: { P1: '', P2: '' },
      files,
      study: { tasks: { naming: file }, scorers: {} },
    });
    study.write('cohort.csv', 'participant,task,audio,exclude\nP1,naming,,later\n');
    const [form] = (await openStudy({ study: study.dir })).study.protocols.get('naming').forms;
    const cohort = [
      ['participant', 'task', 'audio', 'form', ...form.context],
      ...['P1', 'P2'].map((id) => [id, 'naming', '', form.name, ...form.context.map(() => 'today')]),
    ];
    study.write('cohort.csv', cohort.map((row) => `${row.join()}\n`).join(''));
    const passes = async (mapping, rows) => {
      study.write('references.yaml', {
        sources: [{ file: 'scores.csv', task: 'naming', participant: 'ID', ...mapping }],
      });
      study.write('scores.csv', rows.map((row) => `${row.join()}\n`).join(''));
      expect((await audit({ study: study.dir })).controls.map(({ status }) => status)).toEqual(Array(4).fill('passed'));
    };
    await passes({ totals: 'Total' }, [
      ['ID', 'Total'],
      ['P1', 0],
      ['P2', 3],
    ]);
    if (form.items.length === 0) return;
    const marks = (offset) => form.items.map(({ number }) => ((number + offset) % 3 ? form.maxPoints : 0));
    await passes({ items: 'Item {n}' }, [
      ['ID', ...form.items.map(({ number }) => `Item ${number}`)],
      ['P1', ...marks(0)],
      ['P2', ...marks(1)],
    ]);
  });
});

test('with no reference, the controls that need one are skipped and the audit says so', async () => {
  const { controls, findings, checks } = await audit({ study: makeStudy().dir });
  expect(checks.find(({ code }) => code === 'shifted').status).toBe('skipped');
  expect(controls.map(({ status }) => status)).toEqual(['skipped', 'passed', 'passed', 'skipped']);
  expect(findings.map(({ code }) => code)).toContain('no-reference');
});
