import { describe, expect, test } from 'vitest';
import { run } from '../../src/index.js';
import { Placer } from '../../src/review/service/review-set/placement/placement.js';
import { tokenizeView } from '../../src/stage2-score/baselines/pauses.js';
import { inspectTranscript } from '../../src/views/inspect.js';
import { labelsIn } from '../../src/views/labels/list.js';
import { renderView, viewsOf } from '../../src/views/render.js';
import { makeStudy } from '../support/study.js';
import { REPLIES } from '../support/transcripts.js';
import { sessionIn } from './cut/sessions.js';

const SERVICES = ['revai', 'google', 'azure', 'speechmatics', 'elevenlabs'];
const bytesOf = (file) => Buffer.from(JSON.stringify(file));
const problemsOf = (format, file) => inspectTranscript(format, bytesOf(file), 'p1.json');
/** The view of a file that `check` has nothing against. */
function show(format, file, view = 'native', more = {}) {
  expect(problemsOf(format, file)).toEqual([]);
  return renderView(format, bytesOf(file), { view, omit: [], ...more });
}
const said = ({ passages }) => passages.map(({ speaker, text }) => `${speaker} ${text}`);

test.each([
  ['revai', { monologues: [] }],
  ['google', { totalBilledTime: '3s', requestId: '1' }],
  ['google', { metadata: { totalBilledDuration: '3s' } }],
  ['google', { results: [{ alternatives: [{}], resultEndTime: '3s' }] }],
  ['azure', { combinedRecognizedPhrases: [], recognizedPhrases: [] }],
  ['azure', { durationMilliseconds: 3000, combinedPhrases: [{ text: '' }], phrases: [] }],
  ['speechmatics', { format: '2.9', job: {}, metadata: {}, results: [] }],
  ['elevenlabs', { language_code: 'eng', language_probability: 0, text: '', words: [] }],
])('silence from %s has every view, and no words', (format, file) => {
  for (const view of viewsOf(format)) expect(show(format, file, view).passages.filter(({ text }) => text)).toEqual([]);
});

test("a task is cut from each service's session, and the baseline decides alike in every view", async () => {
  const session = ['violin', 'kettle', 'ladder', 'violin'].map((word, n) => {
    return { start: 10 * n + 1, end: 10 * n + 3, speaker: n % 2, words: ['a', word] };
  });
  const system = (format) => ({ provider: 'import', format, files: `${format}/{participant}.json`, covers: 'session' });
  const study = makeStudy({
    study: {
      asr: Object.fromEntries(SERVICES.map((format) => [format, system(format)])),
      conditions: { native: { view: 'native' }, words: { view: 'words' }, text: { view: 'text' } },
    },
    files: {
      'cohort.csv': 'participant,task,audio,start,end\nP1,naming,,10,30\n',
      'scores.csv': 'ID,Item 1,Item 2,Item 3\nP1,1,1,0\n',
      'references.yaml': { sources: [{ file: 'scores.csv', task: 'naming', participant: 'ID', items: 'Item {n}' }] },
      ...Object.fromEntries(SERVICES.map((format) => [`${format}/P1.json`, sessionIn(format, session)])),
    },
  });
  await run({ study: study.dir });
  const decided = study.table('items').map(({ item, decision }) => `${item} ${decision}`);
  expect(decided.sort()).toEqual(['1 correct', '2 correct', '3 incorrect'].flatMap((one) => Array(15).fill(one)));
});

test.each(SERVICES)('review plays an answer of %s at its time', (format) => {
  const form = { shape: 'items', baseline: {}, items: [{ target: 'kettle', accept: [], reject: [] }] };
  const view = show(format, REPLIES[format]);
  const answer = view.passages.find(({ text }) => text.includes('kettle'));
  const { by, start, end = Infinity } = new Placer(form, [{ view, human: false }]).place(0);
  expect([by, answer.end]).toEqual(['turn', 3]);
  expect(start).toBeLessThanOrEqual(2);
  expect(end).toBeGreaterThanOrEqual(3);
});

describe('Google', () => {
  const word = (text, second, more = {}) => ({
    startTime: `${second}s`,
    endTime: `${second}.500s`,
    word: text,
    ...more,
  });
  const result = (transcript, words, more = {}) => ({ alternatives: [{ transcript, words }], ...more });
  const [yes, kettle] = [word('yes', 1), word('kettle', 3)];
  const by = (speakerTag, ...words) => words.map((one) => ({ ...one, speakerTag }));
  const diarized = [...by(1, yes), ...by(2, kettle)];

  test.each([
    ['with no transcript', [result('yes', [yes]), result(' kettle', [kettle]), result(undefined, diarized)]],
    ['with its own transcript', [result('Yes.', by(2, yes)), result(' Kettle.', diarized)]],
    ['after results with no words', [result('yes kettle', [], { channelTag: 1 }), result(undefined, diarized)]],
    [
      'of two channels',
      [result('yes', [yes], { channelTag: 1 }), result('kettle', [kettle], { channelTag: 2 }), result('', diarized)],
    ],
    [
      'for each of two channels',
      [
        result('yes', [yes], { channelTag: 1 }),
        result('kettle', [kettle], { channelTag: 2 }),
        result('', by(1, yes), { channelTag: 1 }),
        result('', by(2, kettle), { channelTag: 2 }),
      ],
    ],
  ])('a last result %s that lists every word again is not a repetition', (_, results) => {
    for (const view of ['native', 'words'])
      expect(said(show('google', { results }, view))).toEqual(['1 yes', '2 kettle']);
    expect(show('google', { results }, 'text').text.toLowerCase().match(/\w+/g)).toEqual(['yes', 'kettle']);
  });

  test('what was said twice, or on another channel, stays', () => {
    const again = result('yes', [{ word: 'yes', speakerLabel: '1' }]);
    expect(said(show('google', { results: [again, again] }))).toEqual(['1 yes', '1 yes']);
    const results = [result('yes', [yes], { channelTag: 1 }), result('kettle', [kettle], { channelTag: 2 })];
    const partly = { results: [...results, result(undefined, by(1, yes))] };
    expect(said(show('google', partly))).toEqual(['undefined kettle', '1 yes']);
  });

  const v2 = {
    results: [
      result('a kettle', [
        { endOffset: '0.400s', word: 'a', speakerLabel: '1' },
        { startOffset: '61.200s', endOffset: '62s', word: 'kettle', speakerLabel: '1' },
      ]),
    ],
  };
  const type = 'type.googleapis.com/google.cloud.speech.v2.BatchRecognizeResponse';
  const batch = (results) => ({ name: 'operations/SECRET', done: true, response: { '@type': type, results } });

  test.each([
    ['an operation', { name: '1', done: true, response: v2 }],
    ['a batch', batch({ 'gs://SECRET/a.wav': { inlineResult: { transcript: v2 }, transcript: v2 } })],
    ['an older batch', { results: { 'gs://SECRET/a.wav': { transcript: v2 } } }],
    [
      "the Python client's names",
      JSON.parse(JSON.stringify(v2).replace(/Offset|Label/g, (end) => `_${end.toLowerCase()}`)),
    ],
  ])('v2 reads the same in %s', (_, file) => {
    expect(show('google', file).text).toBe(show('google', v2).text);
    expect(show('google', file).passages[1]).toEqual({ text: 'kettle', start: 61.2, end: 62, speaker: '1' });
  });

  test("the Node client's times and defaults read as the API's", () => {
    const times = { startTime: { seconds: '3', nanos: 0 }, endTime: { seconds: '3', nanos: 500_000_000 } };
    const saved = result('kettle', [{ ...times, word: 'kettle', speakerTag: 0, speakerLabel: '' }], { channelTag: 0 });
    expect(show('google', { results: [saved] }).text).toBe(
      show('google', { results: [result('kettle', [kettle])] }).text,
    );
  });

  test('without word times it shows its results, and a cut takes each from the end of the one before', () => {
    const results = ['yes', 'kettle'].map((text, n) => result(text, undefined, { resultEndTime: `${n + 1}0s` }));
    expect(show('google', { results }, 'native', { cut: { start: 12 } }).text).toBe(
      '{"results":[\n{"resultEndTime":"20s","transcript":"kettle"}\n]}',
    );
    expect(() => show('google', { results }, 'words')).toThrow(/no word timings/);
  });

  test.each([
    [{ name: '1', metadata: { '@type': type, progressPercent: 40 } }, /had not completed/],
    [{ name: '1', metadata: { '@type': type }, done: true, error: { code: 3 } }, /had not completed/],
    [batch({ 'gs://a/1.wav': { error: { code: 3 }, transcript: {} } }), /had not completed/],
    [batch({ 'gs://a/1.wav': { cloudStorageResult: { uri: 'gs://a/1.json' } } }), /does not hold it/],
    [batch({ 'gs://a/1.wav': { transcript: v2 }, 'gs://a/2.wav': { transcript: v2 } }), /exactly one recording/],
  ])('%j is refused, and not taken for silence', (file, message) => {
    expect(problemsOf('google', file)).toMatchObject([{ severity: 'error', message: expect.stringMatching(message) }]);
  });
});

describe('Azure', () => {
  const batch = (phrase) => ({ recognizedPhrases: [{ channel: 1, speaker: 2, ...phrase }] });
  const fast = (phrase) => ({ combinedPhrases: [], phrases: [{ channel: 1, speaker: 2, text: 'kettle', ...phrase }] });
  const nBest = [{ display: 'kettle' }];

  test.each([
    batch({ offset: 'PT1H1M1.1S', duration: 'PT0.2S', nBest }),
    batch({ offsetInTicks: 36_611_000_000, durationInTicks: 2_000_000, nBest: [{ lexical: 'kettle' }] }),
    fast({ offsetMilliseconds: 3_661_100, durationMilliseconds: 200 }),
    fast({ offset: 3_661_100, duration: 200 }),
  ])('%j is timed in seconds, and a probe keeps its units', (file) => {
    const view = show('azure', file);
    expect(view.passages).toEqual([{ text: 'kettle', start: 3661.1, end: 3661.3, channel: 1, speaker: 2 }]);
    const moved = JSON.parse(view.redraw([{ ...view.passages[0], start: 3720, end: 3721.5, source: 0 }]));
    const row = (moved.phrases ?? moved.recognizedPhrases)[0];
    const again = 'phrases' in file ? fast(row) : batch(row);
    expect(show('azure', again).passages[0]).toMatchObject({ start: 3720, end: 3721.5 });
    expect(show('azure', file, 'native', { omit: ['times'] }).text).not.toMatch(/offset|duration|unit/);
  });

  test("a word has its phrase's speaker and channel, and a file with no words has no such view", () => {
    const file = batch({
      nBest: [{ display: 'Kettle.', words: [{ word: 'kettle', offset: 'PT2S', duration: 'PT1S' }] }],
    });
    expect(show('azure', file, 'words').passages).toEqual([
      { text: 'kettle', start: 2, end: 3, channel: 1, speaker: 2 },
    ]);
    expect(() => show('azure', batch({ nBest }), 'words')).toThrow(/no word timings/);
  });

  test('a phrase on which it failed gets a warning', () => {
    const file = batch({ recognitionStatus: 'Failure', offset: 'PT2S', duration: 'PT9S' });
    expect(problemsOf('azure', file)).toMatchObject([
      { severity: 'warning', code: 'phrase-failed', place: 'phrase 1' },
    ]);
  });
});

describe('Speechmatics', () => {
  const result = (content, more = {}, speaker = 'UU') => {
    return { type: 'word', start_time: 1, end_time: 2, alternatives: [{ content, speaker }], ...more };
  };
  const mark = (content, attaches_to, at) =>
    result(content, { type: 'punctuation', attaches_to, start_time: at, end_time: at });
  const file = (results, word_delimiter = ' ') => ({ metadata: { language_pack_info: { word_delimiter } }, results });

  test('its clusters stay, and enrolled names and named channels become numbers, as `check` says', () => {
    expect(said(show('speechmatics', file([result('a'), result('b', {}, 'S2')])))).toEqual(['UU a', 'S2 b']);
    const named = file([result('a', { channel: 'Patient' }, 'Ann'), result('b', { channel: 'Examiner' }, 'S1')]);
    expect(show('speechmatics', named).passages).toMatchObject([1, 2].map((n) => ({ speaker: n, channel: n })));
    expect(labelsIn('speechmatics', bytesOf(named)).map(({ label, becomes }) => `${label} ${becomes}`)).toEqual(
      ['Ann', 'S1', 'Patient', 'Examiner'].map((label) => `${label} number`),
    );
  });

  test('its text is joined as the file says, with a line for each channel', () => {
    const text = (...args) => show('speechmatics', file(...args), 'text').text;
    expect(text([result('y'), mark('¿', 'next', 1), result('esto'), mark('?', 'previous', 2)])).toBe('y ¿esto?');
    expect(text([result('水'), result('壶')], '')).toBe('水壶');
    expect(text(['a', 'b', 'c'].map((word, n) => result(word, { channel: `channel_${(n % 2) + 1}` })))).toBe('a c\nb');
  });

  test("a full stop at a cut's edge stays with its word", () => {
    const textOf = (cut) => show('speechmatics', REPLIES.speechmatics, 'text', { cut }).text;
    expect([{ end: 1 }, { start: 1, end: 3 }, { start: 3 }].map(textOf)).toEqual(['This?', 'Um kettle.', '']);
  });
});

describe('ElevenLabs', () => {
  const reply = REPLIES.elevenlabs;

  test.each([
    ['a webhook', { type: 'speech_to_text_transcription', data: { request_id: 'SECRET', transcription: reply } }],
    ['the JavaScript SDK', JSON.parse(JSON.stringify(reply).replace(/_([a-z])/g, (_, letter) => letter.toUpperCase()))],
    [
      'the Python SDK',
      { ...reply, channel_index: null, words: reply.words.map((one) => ({ ...one, channel_index: null })) },
    ],
  ])('reads the same from %s', (_, file) => {
    expect(show('elevenlabs', file).text).toBe(show('elevenlabs', reply).text);
  });

  test('each channel is shown, and roles become numbers', () => {
    const channel = (speaker_id, channel_index) => {
      return { ...reply, channel_index, text: 'kettle', words: [{ text: 'kettle', type: 'word', speaker_id }] };
    };
    const file = { transcripts: [channel('agent', 0), channel('customer', 1)] };
    expect(show('elevenlabs', file).passages).toEqual(
      [0, 1].map((n) => ({ text: 'kettle', channel: n, speaker: n + 1 })),
    );
    expect(show('elevenlabs', file, 'text').text).toBe('kettle\nkettle');
  });

  test('a sound that recurs is not taken for a speaker', () => {
    const texts = ['(laughs)', 'Kettle.', '(coughs)', 'Ladder.', '(laughs)', 'Violin.', '(coughs)', 'Yes.'];
    const file = { ...reply, text: texts.join(' '), words: texts.map((text) => ({ text, type: 'word' })) };
    expect(show('elevenlabs', file).passages.map(({ text }) => text)).toEqual(texts);
    expect(show('elevenlabs', file, 'text').text).toBe(file.text);
  });
});

test("Rev.ai's words stay apart where it lists no spaces, and the baselines take no tag for a word", () => {
  const elements = ['a', '<inaudible>', 'kettle'].map((value) => ({
    type: value[0] === '<' ? 'unknown' : 'text',
    value,
  }));
  const file = { monologues: [{ speaker: 0, elements }] };
  expect(show('revai', file, 'text').text).toBe('a <inaudible> kettle');
  for (const view of ['native', 'text']) {
    expect(tokenizeView(show('revai', file, view), 2).map(({ key }) => key)).toEqual(['a', 'kettle']);
  }
});
