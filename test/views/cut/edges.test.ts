import { describe, expect, test } from 'vitest';
import { renderView, timeSpanOf } from '../../../src/views/render.js';
import { bytesOf } from './sessions.js';

const render = (format, file, cut, view = 'native') =>
  renderView(format, bytesOf(file), { view, omit: [], speakers: 'labelled', cut });
const said = (...given) =>
  render(...given)
    .passages.map(({ text }) => text)
    .join('|');
const segments = (...rows) => ({ segments: rows.map(([text, start, end]) => ({ text, start, end })) });
const CUT = { start: 10, end: 20 };

test.each([
  ['meets an edge', 'b', ['a', 5, 10], ['b', 10, 20], ['c', 20, 25]],
  ['crosses an edge', 'a|b', ['a', 5, 10.01], ['b', 19.99, 25]],
  ['has no length', 'a|b', ['a', 10, 10], ['b', 15, 15], ['c', 20, 20]],
  ['is last and has no end', 'b', ['a', 0, 5], ['b', 5, null]],
  ['has no end before the next', 'b', ['a', 0, null], ['b', 8, 12]],
  ['has no start', 'b', ['a', 0, 5], ['b', null, 12], ['c', 21, 22], ['d', null, 30]],
  ['has no times', 'd', ['a', 0, 1], ['b'], ['c', 2, 3], ['d'], ['e', 30, 31], ['f']],
  ['has no times, between two that meet at the edge', 'a|b', ['a', 15, 20], ['b'], ['c', 20, 25]],
  ['runs backwards', 'a', ['a', 22, 18], ['b', 9, 5]],
  ['is out of order', 'a|c', ['a', 15, 16], ['b', 40, 41], ['c', 11, 12]],
])('a segment that %s', (_, shown, ...rows) => {
  expect(said('whisper', segments(...rows), CUT)).toBe(shown);
});

test('a turn with only a start lasts until the next time', () => {
  const file = '[0:01] INV: One.\n[0:08] PAR: Two.\nINV: Three.\n[0:20] PAR: Four.\nINV: Five.';
  expect(said('text', file, CUT)).toBe('Two.|Three.');
  expect(said('text', file, { start: 500 })).toBe('Four.|Five.');
});

test('punctuation goes with the word before it', () => {
  const item = (content, start, end) => ({ start_time: start, end_time: end, alternatives: [{ content }] });
  const items = [item('No', '1', '2'), item('.'), item('Yes', '19', '20'), item('!'), item('Oh', '30', '31')];
  const job = { results: { transcripts: [{ transcript: 'No. Yes! Oh' }], items } };
  expect(said('aws', job, CUT)).toBe('Yes|!');
  expect(said('aws', job, CUT, 'text')).toBe('Yes!');
});

test('words go with their segment where they are spelt otherwise', () => {
  const words = [
    { word: 'one', start: 7, end: 10.2 },
    { word: 'two', start: 9.5, end: 12 },
    { word: 'three', start: 22, end: 23 },
    { word: 'four', start: 26, end: 27 },
  ];
  const reply = { ...segments(['1', 5, 9.5], ['2 3', 9.5, 25], ['4', 25, 30]), words };
  expect(said('openai', reply, CUT, 'words')).toBe('two|three');
});

describe('names in the text of JSON', () => {
  const lines = ['Ann Secret: What is it?', 'Bo Secret: A pot.', 'Ann Secret: And this?', 'Bo Secret: A pan.'];
  const file = segments(...lines.map((line, n) => [line, n * 10, n * 10 + 5]));

  test('are recognised over the whole file, and numbered within the cut', () => {
    expect(said('whisperx', file, CUT)).toBe('Speaker 1: A pot.');
    expect(said('whisperx', file, CUT, 'text')).toBe('A pot.');
  });

  test('stay hidden where the cut divides one', () => {
    const words = lines.flatMap((line) => line.split(' ')).map((word, start) => ({ word, start, end: start + 1 }));
    const reply = { text: '', words: words.map((one) => ({ ...one, word: one.word.replace(/^(Ann|Bo)$/, '\n$1') })) };
    expect(said('openai', reply, { start: 6, end: 9 })).toBe('Speaker 1:|A|pot.');
  });
});

describe('CHAT', () => {
  const file = [
    '@Begin',
    '*INV:\thello . •0_2000•',
    '@Bg:\tPicture  Naming',
    '*PAR:\tpot . •12000_13000•',
    '*PAR:\tpan .',
    '@Eg:\tpicture naming',
    '*INV:\tgood . •25000_26000•',
    '@G:\tSkipped',
    '@G:\tFluency',
    '*PAR:\tcat . •30000_31000•',
    '@End',
  ].join('\n');

  test.each([
    [CUT, 'pot .|pan .'],
    [{ section: ' picturenaming' }, 'pot .|pan .'],
    [{ ...CUT, section: 'FLUENCY' }, 'cat .'],
    [{ section: 'skipped' }, ''],
    [{}, 'hello .|pot .|pan .|good .|cat .'],
  ])('cut by %j', (cut, shown) => expect(said('chat', file, cut)).toBe(shown));
});

const untimedChannel = [{ words: [{ word: 'SECRET', start: 1, end: 2 }] }, { transcript: 'SECRET' }];

test.each([
  ['text', 'INV: SECRET\nPAR: SECRET', CUT, /no times/],
  ['openai', { text: 'SECRET' }, CUT, /no times/],
  ['deepgram', { results: { channels: untimedChannel.map((one) => ({ alternatives: [one] })) } }, CUT, /no times/],
  ['chat', '*PAR:\tSECRET .', CUT, /no time marks/],
  ['chat', '@G:\tSECRET\n*PAR:\tSECRET . •0_10•', { ...CUT, section: 'recall' }, /no @G or @Bg section "recall"/],
])('a cut of %s that cannot be applied is an error with a cure and no speech', (format, file, cut, cause) => {
  const problem = { code: 'cut-unavailable', message: expect.stringMatching(cause), cure: expect.any(String) };
  for (const view of ['native', 'text']) {
    expect(() => render(format, file, cut, view)).toThrow(
      expect.objectContaining({
        problems: [expect.objectContaining(problem)],
        message: expect.not.stringContaining('SECRET'),
      }),
    );
  }
});

test('plain text has no span and cannot be cut', () => {
  const [bytes, choice] = [bytesOf('[0:01] A pot.'), { view: 'native', omit: [] }];
  expect(timeSpanOf('text', bytes, choice)).toBeUndefined();
  expect(() => renderView('text', bytes, { ...choice, cut: CUT })).toThrow(/plain text has no times/);
});

test('a transcript of silence needs no times', () => {
  expect(render('openai', { text: '' }, CUT, 'text').text).toBe('');
});
