import { describe, expect, test } from 'vitest';
import { check, exportBatch, freeze, score, show, status, withdraw } from '../../src/index.js';
import { idsNamedIn } from '../../src/stage2-score/prompt/leaks.js';
import { chatServer } from '../support/chat-server.js';
import { makeStudy, NAMING } from '../support/study.js';

const DECISION = { confidence: 0.9, decision: 'correct', reason: 'Named it.', heard: 'a ladder', item: 2 };
const example = (transcript = 'You climb it, a ladder.', decision = {}) => ({
  transcript,
  reply: { items: [{ ...DECISION, ...decision }] },
});
const SPEECH = ['Oh, my mother kept one just like it', 'on the stove in Whitby, a kettle.'];
const CAPTIONS = `WEBVTT\n\n00:01.000 --> 00:03.000\n${SPEECH[0]}\n\n00:03.000 --> 00:05.000\n${SPEECH[1]}\n`;

function studyWith(protocol, files = {}) {
  return makeStudy({
    study: { asr: { verbatim: { provider: 'import', format: 'vtt', files: 'transcripts/{participant}-{task}.txt' } } },
    transcripts: { P07: CAPTIONS, P08: 'WEBVTT\n\n00:01.000 --> 00:03.000\nA kettle.\n' },
    files: { 'protocols/naming.yaml': { ...NAMING, ...protocol }, ...files },
  });
}
const problemsOf = async (study) => (await check({ study: study.dir })).problems;

describe('worked examples', () => {
  test("are shown with their keys in the contract's order, and an edit of them is named as the protocol's", async () => {
    const study = studyWith({ examples: [{ ...example(), note: 'A description may come first.' }] });
    await freeze({ study: study.dir });
    await score({ study: study.dir });
    const { recordings } = await show({ study: study.dir, participant: ['P08'] });
    expect(recordings[0].prompts[0].messages[0].content).toContain(
      [
        'These show how to score. None of them is the recording that you are to score.\n',
        'Example 1, which shows item 2 alone:\n<example>\nYou climb it, a ladder.\n</example>',
        'The right reply: {"items":[{"item":2,"heard":"a ladder","reason":"Named it.","decision":"correct","confidence":0.9}]}',
        'Why: A description may come first.\n',
      ].join('\n'),
    );
    study.write('protocols/naming.yaml', NAMING);
    expect((await status({ study: study.dir })).outOfDate).toMatchObject([
      { detail: "the protocol's wording changed" },
    ]);
  });

  test.each([
    ['an unknown label', { examples: [example(undefined, { decision: 'right' })] }, /neither a label/],
    ['an unknown item', { examples: [example(undefined, { item: 9 })] }, /not in the protocol/],
    ['a missing key', { examples: [example(undefined, { reason: undefined })] }, /items\[0\].reason/],
    ['the wrong shape', { shape: 'list', examples: [example()] }, /entries/],
    ['no form', { items: undefined, forms: { A: { items: NAMING.items } }, examples: [example()] }, /own items/],
  ])('are refused with %s', async (_, protocol, message) => {
    const expected = { code: 'bad-protocol', file: 'protocols/naming.yaml', message: expect.stringMatching(message) };
    expect(await problemsOf(studyWith(protocol))).toMatchObject([expected]);
  });

  test('get a warning where no prompt shows them', async () => {
    const study = studyWith({ examples: [example()] }, { 'prompts/default.md': '{{contract}} {{evidence}}' });
    expect(await problemsOf(study)).toMatchObject([{ severity: 'warning', code: 'examples-not-shown' }]);
  });
});

describe("a prompt that holds a participant's speech or id", () => {
  const segments = SPEECH.map((text, start) => ({ start, end: start + 0.5, speaker: null, text }));

  test.each([
    ['retyped', SPEECH.join(' ').toUpperCase().replaceAll(',', '')],
    ['as captions', CAPTIONS],
    ['with labels', SPEECH.map((line) => `Participant: ${line}`).join('\n')],
    ['as segments', JSON.stringify(segments)],
  ])('is found before anything is frozen: %s', async (_, transcript) => {
    const problems = await problemsOf(studyWith({ examples: [example(), example(transcript)] }));
    expect(problems).toMatchObject([{ code: 'transcript-in-prompt', place: 'example 2' }]);
    expect(JSON.stringify(problems)).not.toMatch(/whitby/i);
  });

  test.each([
    ['transcript-in-prompt', SPEECH.join(' ')],
    ['id-in-prompt', 'Be lenient with p07.'],
  ])('is neither sent nor exported, whatever the filters: %s', async (code, words) => {
    const chat = await chatServer();
    const study = studyWith({}, { 'prompts/default.md': `${words}\n{{contract}}\n{{evidence}}` });
    study.set({ scorers: { live: chat.scorer(), filed: chat.scorer({ batch: true }) } });
    const options = { study: study.dir, participant: ['P08'] };
    await freeze({ study: study.dir });
    await expect(score(options)).rejects.toMatchObject({ problems: [{ code, file: 'prompts/default.md' }] });
    await expect(exportBatch({ ...options, file: study.path('out.jsonl') })).rejects.toMatchObject({ code });
    expect([chat.requests, study.list().includes('out.jsonl')]).toEqual([[], false]);
  });

  test('may quote someone who is excluded, and their withdrawal then names it', async () => {
    const cohort = 'participant,task,audio,exclude\nP07,naming,,worked example\nP08,naming,,\n';
    const study = studyWith({ examples: [example(SPEECH.join(' '))] }, { 'cohort.csv': cohort });
    expect(await problemsOf(study)).toEqual([]);
    const { unreachable } = await withdraw({ study: study.dir, participant: 'P07', yes: true });
    expect(unreachable.find(({ kind }) => kind === 'prompt').what).toContain('protocols/naming.yaml, example 1');
  });

  test("may hold the test's own wording, which everyone says", async () => {
    const items = [{ target: 'kettle' }, { target: SPEECH.join(' ') }];
    expect(await problemsOf(studyWith({ items, examples: [example(SPEECH.join(' '))] }))).toEqual([]);
  });

  test('is told from one with an ordinary word or number', () => {
    const ids = ['7', '12', '48213', 'A', 'test', 'Rose', 'Mark', 'S-01', 'S-0', 'P1'];
    const text = 'A test: mark 7 of them, as for participant 12, 48213, Rose and s-01, but not P10.';
    expect(idsNamedIn(text, ids, 'Score the test.')).toEqual(['12', '48213', 'Rose', 'S-01']);
  });
});
