import { describe, expect, test } from 'vitest';
import { workbookOf } from '../evaluation/run-grid.js';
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
