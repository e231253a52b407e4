import { expect, test } from 'vitest';
import { chatServer, transcriptOf } from '../support/chat-server.js';
import { everyProvider, frozenIn, SPEECH, succeed } from '../support/recognisers.js';
import { makeStudy } from '../support/study.js';
import { TRANSCRIPTS } from '../support/transcripts.js';

test("rule 2, native: each provider's reply is kept byte for byte, and reaches the scorer in its own shape", async () => {
  const { asr, files } = await everyProvider();
  const chat = await chatServer();
  const study = makeStudy({
    study: { asr, scorers: { model: chat.scorer() }, conditions: { native: { view: 'native' } } },
    files: {
      ...files,
      'cohort.csv': `participant,task,audio,start,end\nP1,naming,speech.opus,${SPEECH.start},${SPEECH.end}`,
    },
  });
  await succeed(study, 'freeze');
  const frozen = Object.fromEntries(frozenIn(study).map(({ asr, bytes }) => [asr, bytes]));
  expect(frozen.deepgram).toEqual(Buffer.from(TRANSCRIPTS.deepgram));
  expect(frozen.openai).toEqual(Buffer.from(TRANSCRIPTS.openai));
  expect(frozen.command).toEqual(Buffer.from(TRANSCRIPTS.whisperx));
  expect(frozen.import).toEqual(files['imports/P1.vtt']);

  const { text, segments, windows } = JSON.parse(frozen.whisper);
  expect(text).toMatch(/umbrella/i);
  const chunks = windows.flatMap(({ output }) => output.chunks);
  expect(segments.map(({ text, speaker }) => [text, speaker])).toEqual(chunks.map(({ text }) => [text, null]));
  const ctc = JSON.parse(frozen.ctc);
  expect(ctc.words.map(({ word }) => word)).toEqual(ctc.windows[0].output.chunks.map(({ text }) => text));

  await succeed(study, 'score');
  const shown = chat.requests.map(transcriptOf);
  const showing = (part) => shown.filter((each) => each.includes(part));
  expect(shown).toHaveLength(6);
  expect(JSON.parse(showing('"utterances"')[0]).utterances).toEqual([
    { start: 0.5, end: 1, channel: 0, speaker: 0, transcript: 'This?' },
    { start: 2, end: 2.25, channel: 0, speaker: null, transcript: 'Um,' },
    { start: 2.25, end: null, channel: 0, speaker: 1, transcript: ' ' },
    { start: 2.5, end: 3, channel: 0, transcript: 'kettle.' },
  ]);
  expect(JSON.parse(showing('mbrella')[0])).toEqual({ segments });
  expect(JSON.parse(showing('UMBRELLA')[0])).toEqual({ words: ctc.words });
  expect(showing('00:01.000 --> 00:02.000\n\n')).toHaveLength(1);
  expect(shown.join()).not.toContain('SECRET');
});

test('rule 2, native: a loop, no channels and several channels all freeze and reach the scorer', async () => {
  const { asr, files, servers } = await everyProvider();
  const channel = (...words) => ({ alternatives: [{ words: words.map((word) => ({ word, start: null })) }] });
  const chat = await chatServer();
  for (const [channels, words] of [
    [[], []],
    [
      [channel('so', 'so', 'so'), channel(), channel('kettle')],
      [['so', 'so', 'so'], [], ['kettle']],
    ],
  ]) {
    servers.deepgram.reply = JSON.stringify({ metadata: {}, results: { channels } });
    const study = makeStudy({
      study: {
        asr: { nova: asr.deepgram },
        scorers: { model: chat.scorer() },
        conditions: { native: { view: 'native' } },
      },
      files: { ...files, 'cohort.csv': 'participant,task,audio,start,end\nP1,naming,speech.opus,0,2' },
    });
    await succeed(study, 'freeze');
    await succeed(study, 'score');
    expect(frozenIn(study).map(({ bytes }) => String(bytes))).toEqual([servers.deepgram.reply]);
    expect(JSON.parse(transcriptOf(chat.requests.at(-1)))).toEqual({
      channels: words.map((list) => ({ words: list.map((word) => ({ word, start: null })) })),
    });
  }
});
