import { beforeAll, describe, expect, test } from 'vitest';
import { evaluateStudy, runGrid, workbookOf } from '../evaluation/run-grid.js';
import { chatServer, decisions, transcriptOf } from '../support/chat-server.js';
import { itemsAsked, replyOn, sevenScores, studyInParts } from '../support/parts.js';
import { makeStudy } from '../support/study.js';

const STATUSES = ['decided', 'uncertain', 'invalid', 'failed', 'missing'];

/** Each participant is named for what becomes of their call. The clinician gave everyone nothing. */
const REPLIES = {
  decided: decisions(['incorrect', 'incorrect', 'incorrect']),
  uncertain: decisions(['uncertain', 'uncertain', 'uncertain']),
  invalid: 'They named none of the pictures.',
  failed: { status: 400, body: { error: { code: 'context_length_exceeded', message: 'maximum context length' } } },
};

describe('rule 10: failures stay visible', () => {
  let study, early, found;

  beforeAll(async () => {
    const chat = await chatServer((request) => REPLIES[transcriptOf(request).trim()]);
    study = makeStudy({
      transcripts: Object.fromEntries(Object.keys(REPLIES).map((id) => [id, id])),
      study: { scorers: { model: chat.scorer() } },
      files: {
        'cohort.csv': `participant,task,audio,exclude\n${STATUSES.map((id) => `${id},naming,,\n`).join('')}gone,naming,,moved away\n`,
        ...workbookOf(...STATUSES.map((id) => `${id},0,0,0`)),
      },
    });
    early = await runGrid(study, { participant: ['decided'] });
    found = await runGrid(study);
  });

  test('denominators come from the plan, and each planned item has one status', () => {
    expect(STATUSES.map((status) => found.value(`count.${status}`))).toEqual([3, 3, 3, 3, 3]);
    expect(found.items.map(({ status }) => status)).toEqual(found.items.map(({ participant }) => participant));
    expect(found.items).toHaveLength(15);
    expect([early.fraction('coverage'), found.fraction('coverage')]).toEqual(['3/15', '3/15']);
  });

  test('a failed call is no abstention and no zero, even where zero is the right score', () => {
    expect([found.fraction('validity'), found.fraction('agreementAll')]).toEqual(['6/15', '3/15']);
    expect(found.fraction('completePairs')).toBe('1/5');
    const failed = found.items.filter(({ status }) => status === 'failed');
    expect(failed).toMatchObject(Array(3).fill({ decision: '', points: '', reference: '0' }));
  });

  test('while calls are still to run, the report says so and names no winner', () => {
    expect(early.value('count.missing')).toBe(12);
    const [before, after] = [early, found].map(({ summary }) => summary.tasks[0]);
    expect(before).toMatchObject({ callsToRun: 3, conclusion: { why: 'calls-to-run' } });
    expect(before.conclusion.closest).toBeUndefined();
    expect(after).toMatchObject({ callsToRun: 0, conclusion: { closest: { scorer: 'model' } } });
  });

  test('the report counts the participants, cells and prompt versions that left the plan', async () => {
    const counted = ({ summary }) => summary.leftOut.map(({ code, count }) => `${code} ${count}`);
    expect(counted(found)).toEqual(['excluded 1']);
    study.write('prompts/default.md', `${study.read('prompts/default.md')}\nBe careful.\n`);
    const edited = await evaluateStudy(study);
    expect(counted(edited)).toEqual(['excluded 1', 'superseded-prompt 4']);
    expect(edited.value('count.missing')).toBe(15);
    study.set({ scorers: { lexical: { provider: 'lexical' } } });
    expect(counted(await evaluateStudy(study))).toEqual(['excluded 1', 'superseded-cell 4']);
  });
});

test('rule 10: a scoring call that was tried and gave nothing is failed, and one never tried is missing', async () => {
  const server = await chatServer(() => ({ status: 401 }));
  const study = makeStudy({
    study: { scorers: { a: server.scorer({ concurrency: 1 }) } },
    transcripts: { P1: 'kettle', P2: 'ladder' },
  });
  await runGrid(study);
  expect(study.table('items').map(({ status, points }) => status + points)).toEqual([
    ...Array(3).fill('failed'),
    ...Array(3).fill('missing'),
  ]);
});

test('rule 10: each part has a status of its own, and only the parts that gave no reply are run again', async () => {
  const byFirstItem = { 1: replyOn([1, 2], () => 'incorrect'), 3: REPLIES.invalid, 5: { status: 401 } };
  const server = await chatServer((request) => byFirstItem[itemsAsked(request)[0]]);
  const study = studyInParts({
    study: {
      scorers: { a: server.scorer({ concurrency: 1 }) },
      conditions: { parts: { view: 'text', itemsPerCall: 2 } },
    },
    files: sevenScores('P1,0,0,0,0,0,0,0'),
  });
  const early = await runGrid(study);
  expect(early.items.map(({ status, points }) => status + points).join(' ')).toBe(
    'decided0 decided0 invalid invalid failed failed missing',
  );
  expect([early.fraction('coverage'), early.fraction('agreementAll')]).toEqual(['2/7', '2/7']);
  expect(early.summary.tasks[0]).toMatchObject({ callsToRun: 2, conclusion: { why: 'calls-to-run' } });

  server.requests.length = 0;
  server.respond = (request) => replyOn(itemsAsked(request));
  expect((await runGrid(study)).fraction('coverage')).toBe('5/7');
  expect(server.requests.map(itemsAsked)).toEqual([[7], [5, 6]]);
});
