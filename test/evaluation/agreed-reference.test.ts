import { expect, test } from 'vitest';
import { compare, evaluate, withdraw } from '../../src/index.js';
import { openReview, scoredStudy } from '../review/reviewed-study.js';
import { evaluateStudy } from './run-grid.js';

const AGREED = { agreed: ['A', 'B'], else: 'Consensus' };
const SHEETS = {
  A: ['P1,1,1,0', 'P2,1,0,0', 'P3,1,1,1', 'P4,1,1,1'],
  B: ['P1,1,0,0', 'P2,1,1,0', 'P3,1,1,1', 'P4,1,1,0'],
  Consensus: ['P1,,1,', 'P2,,0,'],
};
const CELL = { asr: 'eagleear' };

function filesOf(primary, changed = {}) {
  const sheets = Object.entries({ ...SHEETS, ...changed });
  const sources = sheets.map(([rater]) => ({ file: `${rater}.csv`, rater, participant: 'ID', items: 'Q{n}' }));
  const tables = sheets.map(([rater, rows]) => [`${rater}.csv`, ['ID,Q1,Q2,Q3', ...rows].join('\n')]);
  return { 'references.yaml': { primary, sources }, ...Object.fromEntries(tables) };
}

/** The scorer gives every item 1. A and B differ on three items, and nobody settled P4's. */
const studyWith = (primary) => scoredStudy(SHEETS.A, { files: filesOf(primary) });
const rewrite = (study, ...given) => Object.entries(filesOf(...given)).forEach((file) => study.write(...file));

test('the yardstick is A against B, however the consensus is filled in', async () => {
  const study = await studyWith(AGREED);
  const { summary, figures, items, fraction, value } = await evaluateStudy(study);
  expect([fraction('agreementAll', CELL), fraction('baseline')]).toEqual(['8/11', '8/11']);
  expect(fraction('clinicians.agreementAnswered')).toBe('9/12');
  // A gives 9 ones and B 8, so chance agreement is (9 × 8 + 3 × 4) / 144.
  expect(value('clinicians.kappa')).toBeCloseTo((9 / 12 - 84 / 144) / (1 - 84 / 144), 12);
  expect([value('clinicians.bias'), value('clinicians.mae')]).toEqual([-1 / 4, 3 / 4]);
  expect(value('nonInferiority.delta', CELL)).toBeCloseTo((9 + 8) / 2 / 12 - 9 / 12, 12);
  expect(fraction('attribution.referenceSuspect.raters', CELL)).toBe('1/3');
  expect(items.find((row) => row.participant === 'P4' && row.item === '3')).toMatchObject({
    reference: '',
    firstRater: '1',
    secondRater: '0',
  });
  expect(summary.tasks[0].conclusion.sentences.join(' ')).toContain('Nobody settled 1 of the raters’ 3 disputes.');
  expect(summary.referenceGaps).toMatchObject([{ code: 'unsettled', details: ['P4 item 3 (A.csv, cell D5)'] }]);
  expect(summary.methods[3]).toMatch(/two raters both gave.*agreed on 9 scores and differed on 3, of which 1 stayed/);
  expect(study.read('reports/report.html')).toContain('Compared: B against A.');
  expect((await study.cli(['references', 'check'])).stdout).toContain(
    'Reference of naming: what A and B agree on, else Consensus. They agree on 9 scores, and differ on 3 (1 unsettled).',
  );

  rewrite(study, AGREED, { Consensus: ['P1,1,1,0', 'P2,1,0,0', 'P3,1,1,1', 'P4,1,1,'] });
  expect((await evaluateStudy(study)).figures).toEqual(figures);
});

test('raters who differ are not called identical, though the reference holds only what they share', async () => {
  const ids = Array.from({ length: 12 }, (_, place) => `P${place + 1}`);
  const A = ids.map((id) => `${id},1,1,0`);
  const files = filesOf({ agreed: ['A', 'B'] }, { A, B: ['P1,0,1,0', ...A.slice(1)], Consensus: [] });
  const { audit } = await evaluate({ study: (await scoredStudy(A, { files })).dir });
  expect(audit.checks.find(({ code }) => code === 'identical-raters').status).toBe('passed');
});

test('no system is named from a consensus that holds only the disputes', async () => {
  const { tasks, warnings } = await evaluate({ study: (await studyWith('Consensus')).dir });
  expect(tasks[0].conclusion).toMatchObject({ why: 'sparse-reference' });
  expect(tasks[0].conclusion.sentences[0]).toMatch(/^Only 2 of the 12 planned items.*agreed: \[A, B]/);
  expect(warnings.map(({ code }) => code)).toContain('reference-sparse-primary');
});

test('review, compare and withdraw reach every cell behind the reference', async () => {
  const study = await studyWith(AGREED);
  const me = (await openReview(study)).as('R');
  const { answers } = (await me.item(await me.idOf('P2/2'))).item;
  expect(answers.reference.points).toBe(0);
  expect(answers.behind).toMatchObject([
    { rater: 'A', points: 0, source: 'A.csv, cell C3' },
    { rater: 'B', points: 1, source: 'B.csv, cell C3' },
    { rater: 'Consensus', points: 0, source: 'Consensus.csv, cell C3' },
  ]);

  const [old, now] = [study.path('old'), study.path('new')];
  await evaluate({ study: study.dir, out: old });
  rewrite(study, AGREED, { A: [...SHEETS.A.slice(0, 3), 'P4,1,1,'] });
  await evaluate({ study: study.dir, out: now });
  const moved = await compare({ study: study.dir, old, new: now });
  expect(moved.changes).toMatchObject([{ cause: 'reference', touches: ['naming'] }]);
  expect(moved.items[0]).toMatchObject({ participant: 'P4', item: 3, old: { firstRater: 1 }, why: ['reference'] });

  const { unreachable } = await withdraw({ study: study.dir, participant: 'P2', yes: true });
  expect(unreachable.map(({ what }) => what)).toEqual(
    expect.arrayContaining(['A', 'B', 'Consensus'].map((rater) => `${rater}.csv, from cell B3`)),
  );
});
