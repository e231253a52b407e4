import { expect, test } from 'vitest';
import { readOutcomes } from '../../../src/evaluation/outcomes/read.js';
import { covers } from '../../../src/evaluation/rulings/draw.js';
import { summariseRulings } from '../../../src/evaluation/rulings/summary.js';
import { readReferences } from '../../../src/references/read.js';
import { withdraw } from '../../../src/workflows/withdraw.js';
import { nameOf, openReview, runStages, scoredStudy } from '../../review/reviewed-study.js';
import { planOf } from '../../support/plan.js';
import { evaluateStudy, workbookOf } from '../run-grid.js';

async function summaryOf(study, filters = {}) {
  const plan = await planOf({ study: study.dir, ...filters });
  return summariseRulings(await readOutcomes(plan, await readReferences(plan)));
}

test('adjudicated agreement weighs each blind ruling by the rate at which it was drawn, and moves no other figure', async () => {
  // The scorer credits all 12 items, and the clinician 10.
  const study = await scoredStudy(['P1,0,1,1', 'P2,0,1,1', 'P3,1,1,1', 'P4,1,1,1']);
  const before = await evaluateStudy(study);
  const me = (await openReview(study, { blind: true, agreements: 2 })).as('A');
  const { rows } = await me.queue();
  const disagreed = rows.filter(({ recording, item }) => item === 1 && recording.participant < 'P3');
  const agreed = rows.filter((row) => !disagreed.includes(row));
  expect([disagreed.length, agreed.length]).toEqual([2, 2]);
  for (const { id } of [...disagreed, agreed[0]]) await me.rule(id, 'correct');
  await me.rule(agreed[1].id, 'incorrect');

  // Two disagreements stand for one item each, and two agreements for five each: (1 + 1 + 5) / 12.
  const after = await evaluateStudy(study);
  expect(after.value('adjudicated.agreementAll', { asr: 'eagleear' })).toBeCloseTo(7 / 12, 12);
  expect(after.value('adjudicated.rate.agreed')).toBe(0.2);
  expect(after.figures.filter(({ figure }) => !/^(adjudicated|review|ruled)/.test(figure))).toEqual(
    before.figures.filter(({ figure }) => !/^(adjudicated|review|ruled)/.test(figure)),
  );

  // Correcting the workbook empties the disagreed stratum. The rulings were still drawn at the old rates.
  study.write('naming.csv', workbookOf('P1,1,1,1', 'P2,1,1,1', 'P3,1,1,1', 'P4,1,1,1')['naming.csv']);
  expect((await evaluateStudy(study)).value('adjudicated.agreementAll', { asr: 'eagleear' })).toBeCloseTo(7 / 12, 12);
  const narrowed = await summaryOf(study, { participant: ['P1'] });
  expect(narrowed.blind[0].strata).toEqual({ disagreed: { size: 2, rate: 1 }, agreed: { size: 10, rate: 0.2 } });
});

test('a sample drawn under a filter gives adjudicated agreement only for the recordings that it covers', async () => {
  const study = await scoredStudy(['P1,0,1,1', 'P2,0,1,1', 'P3,1,1,1']);
  const me = (await openReview(study, { blind: true, participant: ['P1'] })).as('A');
  for (const { id } of (await me.queue()).rows) await me.rule(id, 'correct');
  expect((await evaluateStudy(study)).figure('adjudicated.agreementAll', { asr: 'eagleear' })).toMatchObject({
    value: '',
    note: expect.stringContaining('drawn under a filter'),
  });
  const isPartial = async (filters) => (await summaryOf(study, filters)).blind[0].isPartial;
  expect([await isPartial({ participant: ['P1'] }), await isPartial({ participant: ['P1', 'P2'] })]).toEqual([
    false,
    true,
  ]);

  const plan = await planOf({ study: study.dir });
  const [task] = (await readOutcomes(plan, await readReferences(plan))).tasks;
  const draw = { filters: '--where site=New York --where site=Leeds', sizes: { agreed: 7, disagreed: 2 } };
  const rulings = [{ recording: task.recordings[0].recording, draw }];
  const wheres = [['site=New York'], ['site=Leeds', 'arm=1'], ['site=Leeds', 'site=York'], ['arm=1'], []];
  expect(wheres.map((where) => covers(rulings, task, { where }))).toEqual([true, true, false, false, false]);
});

test('open rulings give causes and differing reviewers, but no adjudicated agreement and no speech', async () => {
  const study = await scoredStudy(['P1,0,0,0']);
  const { as } = await openReview(study);
  const [a, b] = [as('A'), as('B')];
  const [first, second, third] = (await a.queue()).rows.map(({ id }) => id);
  const cause = (name) => ({ causes: [{ asr: 'eagleear', cause: name }], said: 'SECRET', note: 'SECRET' });
  await a.rule(first, 'correct', cause('reference-error'));
  await a.rule(second, 'incorrect', cause('misheard'));
  await b.rule(second, 'correct', cause('rule-unclear'));
  await a.rule(third, 'uncertain');

  const summary = await summaryOf(study);
  expect(summary).toMatchObject({ reviewed: 3, reviewers: ['A', 'B'], blind: [], stale: 0 });
  expect(summary.tasks[0]).toMatchObject({
    upheld: 0,
    overturned: 1,
    cannotTell: 1,
    differing: [
      {
        item: 2,
        rulings: [
          { reviewer: 'A', score: 'incorrect' },
          { reviewer: 'B', score: 'correct' },
        ],
      },
    ],
    causes: [
      { asr: 'eagleear', cause: 'reference-error', items: 1 },
      { asr: 'eagleear', cause: 'differing', items: 1 },
    ],
  });
  expect(JSON.stringify(summary)).not.toContain('SECRET');
  await b.undo();
  const undone = await summaryOf(study);
  expect(undone.tasks[0]).toMatchObject({ upheld: 1, differing: [] });
  expect(undone.digest).not.toBe(summary.digest);
});

test('a ruling after an open look, or after an undo, is left out of the blind sample and noted', async () => {
  const study = await scoredStudy(['P1,0,1,1']);
  await (await openReview(study)).as('A').queue();
  const me = (await openReview(study, { blind: true })).as('A');
  expect((await me.queue()).seenBefore).toBe(1);
  const [first, second, third] = await Promise.all(['P1/1', 'P1/2', 'P1/3'].map(me.idOf));
  for (const id of [first, second, third]) await me.rule(id, 'correct');
  await me.undo(second);
  expect((await me.rule(second, 'incorrect')).rulings.own.blind).toBe(false);

  const { blind, tasks } = await summaryOf(study);
  expect(blind[0].rulings).toEqual([{ participant: 'P1', visit: '', item: 3, stratum: 'agreed', points: 1 }]);
  expect(tasks[0].notes).toEqual([expect.stringMatching(/undone.*: 1/), expect.stringMatching(/seen before.*: 1/)]);
});

test('a ruling stays with its take', async () => {
  const study = await scoredStudy(['P1,0,1,1']);
  const me = (await openReview(study)).as('A');
  await me.rule(await me.idOf('P1/1'), 'correct');
  study.write('cohort.csv', 'participant,task,audio,take\nP1,naming,,2\n');
  await runStages(study);
  expect(await summaryOf(study)).toMatchObject({ reviewed: 0, stale: 1, digest: null });
  expect((await (await openReview(study)).as('A').queue()).progress).toEqual({ done: 0, total: 1 });
});

test('after a withdrawal, the weights count only the items that remain', async () => {
  const study = await scoredStudy(['P1,0,0,0', 'P2,0,1,1', 'P3,1,1,1', 'P4,1,1,1']);
  const me = (await openReview(study, { blind: true, agreements: 2 })).as('A');
  for (const row of (await me.queue()).rows) {
    const isDisagreed = row.recording.participant === 'P1' || nameOf(row) === 'P2/1';
    await me.rule(row.id, isDisagreed ? 'incorrect' : 'correct');
  }
  const adjudicated = async () => (await evaluateStudy(study)).value('adjudicated.agreementAll', { asr: 'eagleear' });
  expect(await adjudicated()).toBeCloseTo(8 / 12, 12);

  await withdraw({ study: study.dir, participant: 'P1', yes: true });
  expect(await adjudicated()).toBeCloseTo(8 / 9, 12);
  const { blind, tasks } = await summaryOf(study);
  expect(blind[0].strata).toEqual({ disagreed: { size: 1, rate: 1 }, agreed: { size: 8, rate: 0.25 } });
  expect(tasks[0].notes).toEqual([expect.stringMatching(/only those that remain\.$/)]);

  // A ruled item keeps its stratum when the workbook is changed too.
  study.write('naming.csv', workbookOf('P2,1,1,1', 'P3,1,1,1', 'P4,1,1,1')['naming.csv']);
  expect(await adjudicated()).toBeCloseTo(8 / 9, 12);
});
