import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluate, exportPacket, importRulings, review } from '../../src/index.js';
import { workbookOf } from '../evaluation/run-grid.js';
import { queuedIn, ruleOn, sheetOf, usedStudy, wholeQueue } from '../support/used-study.js';
import { nameOf, openReview } from './reviewed-study.js';

const ALL = { study: { spotCheck: { share: 1 } } };

test('the spot check is a seeded share of the unflagged items, whatever the filters', async () => {
  const marks = `? ${Array(99).fill('1@1').join(' ')}`;
  const study = await usedStudy({ P1: marks, P2: marks }, { study: { spotCheck: undefined } });
  const queued = await queuedIn(study);
  expect(queued).toEqual(expect.arrayContaining(['P1/1', 'P2/1']));
  expect(queued.length - 2).toBeGreaterThan(10);
  expect(queued.length - 2).toBeLessThan(30);
  expect(await queuedIn(study, { participant: ['P2'] })).toEqual(queued.filter((name) => name.startsWith('P2')));
  expect((await sheetOf(study)).result.tasks[0].spotCheck.drawn).toBe(queued.length - 2);
  study.set({ spotCheck: { seed: 2 } });
  expect(await queuedIn(study)).not.toEqual(queued);
});

test('no page tells a flagged item from a sampled one, before or after a ruling', async () => {
  const study = await usedStudy({ P1: '1@1 0@0.5 ?' }, ALL);
  const ada = (await openReview(study)).as('Ada');
  const rows = await wholeQueue(ada);
  expect(rows.map(nameOf)).toEqual(['P1/1', 'P1/2', 'P1/3']);
  const pages = [];
  for (const { id } of rows) pages.push(await ada.item(id), await ada.rule(id, 'correct'));
  pages.push(await ada.queue(), await ada.participant('P1'));
  expect(JSON.stringify(pages)).not.toMatch(/"(answers|flag|confidence|decisions|draw)"/);
  await expect(ada.exchange(rows[0].id)).rejects.toThrow();
  await expect(review({ study: study.dir, scorer: ['model'] })).rejects.toMatchObject({ code: 'needs-reference' });
});

test('a recording that the system has yet to score is not put to a clinician', async () => {
  const study = await usedStudy({ P1: '1@1 ? 1@1' });
  study.write('cohort.csv', `${study.read('cohort.csv')}P2,naming,\n`);
  study.write('transcripts/P2-naming.txt', '1@1 1@1 1@1');
  expect(await queuedIn(study)).toEqual(['P1/2']);
  const { score, result, codes } = await sheetOf(study);
  expect([score('P2'), result.tasks[0].workload.denominator]).toEqual(['0..3', 3]);
  expect(codes).toContain('calls-to-run');
});

test("a packet holds the same items and no decision, and its rulings count as the review's own", async () => {
  const study = await usedStudy({ P1: '1@1 0@0.5 1@1' }, ALL);
  const { file, id: packet, items } = await exportPacket({ study: study.dir, file: study.path('packet.html') });
  const data = readFileSync(file, 'utf8')
    .match(/<script type="application\/json".*/g)
    .join();
  expect([items, /"(answers|confidence|reply)"/.test(data), data.includes('"mode":"flagged"')]).toEqual([
    3,
    false,
    true,
  ]);

  const recording = { participant: 'P1', task: 'naming', visit: '', take: 1 };
  const entries = [1, 2].map((item) => ({
    ...{ type: 'ruling', id: String(item).repeat(24), reviewer: 'Ada', at: new Date().toISOString(), recording, item },
    ...{ mode: 'open', score: 'incorrect', said: '', note: '', causes: [] },
  }));
  writeFileSync(study.path('back.json'), JSON.stringify({ earwitness: 'rulings', format: 1, packet, entries }));
  await importRulings({ study: study.dir, files: [study.path('back.json')] });
  const { score, result } = await sheetOf(study);
  expect([score('P1'), result.tasks[0].wrongAmongUnflagged]).toMatchObject([1, { numerator: 1, denominator: 1 }]);
});

test('its rulings change no table of the report, and leave a blind review as it was', async () => {
  const study = await usedStudy({ P1: '1@1 0@0.5 0@1' }, { ...ALL, files: workbookOf('P1,1,1,1') });
  const tables = async () => {
    await evaluate({ study: study.dir });
    return ['figures', 'items', 'totals'].map((name) => study.read(`reports/${name}.csv`));
  };
  const before = await tables();
  await ruleOn(study, 'Ada', { 'P1/1': 'incorrect', 'P1/2': 'incorrect', 'P1/3': 'incorrect' });
  expect((await sheetOf(study)).score('P1')).toBe(0);
  expect(await tables()).toEqual(before);
  expect(study.table('scores')).toHaveLength(1);
  expect((await (await openReview(study, { blind: true })).as('Ada').queue()).progress).toEqual({ done: 0, total: 3 });
  expect(await queuedIn(study, { withReference: true })).toEqual(['P1/2', 'P1/3']);
});
