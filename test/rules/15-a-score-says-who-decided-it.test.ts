import { describe, expect, test } from 'vitest';
import { exportPacket, importRulings } from '../../src/workflows/review.js';
import { workbookOf } from '../evaluation/run-grid.js';
import { captions, openReview, runStages } from '../review/reviewed-study.js';
import { NAMING } from '../support/study.js';
import { queuedIn, ruleOn, sheetOf, usedStudy } from '../support/used-study.js';

describe('rule 15: a score says who decided it', () => {
  test('a number needs each item decided by the system and not flagged, or ruled on', async () => {
    const study = await usedStudy({ SURE: '1@1 0@0.8 1@0.9', LOW: '1@1 1@0.7 1@1', NONE: '1 0@1 ?', BROKEN: '1@1' });
    const before = await sheetOf(study);
    expect(['SURE', 'LOW', 'NONE', 'BROKEN'].map((id) => before.score(id))).toEqual([2, '2..3', '0..2', '0..3']);
    expect(before.items('LOW')).toEqual(['1 system', '', '1 system']);

    await ruleOn(study, 'Ada', { 'LOW/2': 'incorrect', 'NONE/1': 'correct', 'NONE/3': 'uncertain' });
    const after = await sheetOf(study);
    expect([after.score('LOW'), after.score('NONE')]).toEqual([2, '1..2']);
    expect(after.items('LOW')).toEqual(['1 system', '0 Ada', '1 system']);
    expect(after.items('NONE')).toEqual(['1 Ada', '0 system', '']);
    expect(after.codes).toEqual(['items-to-rule', 'cannot-tell']);
  });

  test('reviewers who differ leave an item unsettled, flagged or not, until they agree', async () => {
    const study = await usedStudy({ P1: '1@1 1@0.5 1@1' }, { study: { spotCheck: { share: 1 } } });
    await ruleOn(study, 'Ada', { 'P1/1': 'correct', 'P1/2': 'correct' });
    await ruleOn(study, 'system', { 'P1/1': 'incorrect', 'P1/2': 'incorrect', 'P1/3': 'incorrect' });
    const differing = await sheetOf(study);
    expect([differing.score('P1'), differing.items('P1')]).toEqual(['0..2', ['', '', '0 system (a reviewer)']]);
    expect(differing.codes).toEqual(['reviewers-differ']);

    await ruleOn(study, 'system', { 'P1/1': 'uncertain', 'P1/2': 'correct' });
    const agreed = await sheetOf(study);
    expect(agreed.score('P1')).toBe(2);
    expect(agreed.items('P1').slice(0, 2)).toEqual(['1 Ada', '1 Ada; system (a reviewer)']);
  });

  test('a ruling goes through the stop rule, which can end a test or open it again', async () => {
    const study = await usedStudy(
      { ENDS: '1@1 0@1 1@0.5 1@1 1@1', PAST: '1@1 0@1 0@1 ? 1@1' },
      { protocol: { stop: { after: 2 } } },
    );
    expect(await queuedIn(study)).toEqual(['ENDS/3']);
    const before = await sheetOf(study);
    expect([before.score('ENDS'), before.score('PAST')]).toEqual(['1..4', 1]);
    expect(before.items('PAST')).toEqual(['1 system', '0 system', '0 system', '0 rule', '0 rule']);

    study.set({ spotCheck: { share: 1 } });
    await ruleOn(study, 'Ada', { 'ENDS/3': 'incorrect', 'PAST/3': 'correct' });
    const after = await sheetOf(study);
    expect([after.score('ENDS'), after.score('PAST')]).toEqual([1, '3..4']);
    expect(after.items('ENDS')).toEqual(['1 system', '0 system', '0 Ada', '0 rule', '0 rule']);
    expect(await queuedIn(study)).toContain('PAST/4');
  });

  test('no reference settles an item, and one that cannot be read stops nothing', async () => {
    const study = await usedStudy({ P1: '1@1 ? 1@1' }, { files: workbookOf('P1,0,1,0') });
    expect((await sheetOf(study)).score('P1')).toBe('2..3');
    study.write('references.yaml', '{{{ not yaml');
    await ruleOn(study, 'Ada', { 'P1/2': 'correct' });
    expect((await sheetOf(study)).score('P1')).toBe(3);
  });
});

describe('rule 15: a ruling belongs to what was heard', () => {
  const cutAt = (end: number) => `participant,task,audio,start,end\nP1,naming,,0,${end}\n`;
  /** The cut ends before the last answer, so the model's reply lacks an item and all three are flagged. */
  const sessionStudy = () =>
    usedStudy(
      { P1: '1@1 1@1 1@1' },
      {
        study: {
          asr: { verbatim: { provider: 'import', format: 'vtt', files: '{participant}.vtt', covers: 'session' } },
        },
        files: { 'cohort.csv': cutAt(9), 'P1.vtt': captions('1@1', '1@1', '1@1') },
      },
    );

  test('once a cut is mended, its rulings settle nothing and their items are queued again', async () => {
    const study = await sessionStudy();
    await ruleOn(study, 'Ada', { 'P1/1': 'correct', 'P1/2': 'correct', 'P1/3': 'incorrect' });
    expect((await sheetOf(study)).score('P1')).toBe(2);

    study.write('cohort.csv', cutAt(14));
    await runStages(study);
    const mended = await sheetOf(study);
    expect([mended.score('P1'), mended.items('P1')]).toEqual([3, ['1 system', '1 system', '1 system']]);
    expect([mended.codes, mended.result.tasks[0].outdatedRulings]).toEqual([['rulings-outdated'], 3]);
    const ada = (await openReview(study)).as('Ada');
    expect(await ada.names({ state: 'waiting' })).toEqual(['P1/1', 'P1/2', 'P1/3']);

    await ruleOn(study, 'Ben', { 'P1/1': 'correct', 'P1/2': 'correct', 'P1/3': 'correct' });
    const again = await sheetOf(study);
    expect([again.items('P1'), again.codes]).toEqual([['1 Ben', '1 Ben', '1 Ben'], []]);
  });

  test("a packet's rulings belong to the cut that it was exported with", async () => {
    const study = await sessionStudy();
    const { id } = await exportPacket({ study: study.dir, file: study.path('packet.html') });
    const ruling = {
      ...{ type: 'ruling', id: '1'.repeat(24), reviewer: 'Ada', at: new Date(0).toISOString(), mode: 'flagged' },
      recording: { participant: 'P1', task: 'naming', visit: '', take: 1 },
      ...{ item: 3, score: 'incorrect', said: '', note: '', causes: [] },
    };
    study.write('saved.json', JSON.stringify({ earwitness: 'rulings', format: 1, packet: id, entries: [ruling] }));
    study.write('cohort.csv', cutAt(14));
    await runStages(study);
    await importRulings({ study: study.dir, files: [study.path('saved.json')] });
    const mended = await sheetOf(study);
    expect([mended.score('P1'), mended.codes]).toEqual([3, ['rulings-outdated']]);

    study.write('cohort.csv', cutAt(9));
    expect((await sheetOf(study)).items('P1')[2]).toBe('0 Ada');
  });

  test('a ruling on one form leaves the item of another unsettled', async () => {
    const forms = { A: { items: NAMING.items }, B: { items: NAMING.items.toReversed() } };
    const given = (form: string) => `participant,task,audio,form\nP1,naming,,${form}\n`;
    const study = await usedStudy(
      { P1: '1@1 ? 1@1' },
      { protocol: { items: undefined, forms }, files: { 'cohort.csv': given('A') } },
    );
    await ruleOn(study, 'Ada', { 'P1/2': 'correct' });
    study.write('cohort.csv', given('B'));
    await runStages(study);
    const sheet = await sheetOf(study);
    expect([sheet.score('P1'), sheet.codes]).toEqual(['2..3', ['rulings-outdated', 'items-to-rule']]);
  });
});
