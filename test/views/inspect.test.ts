import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/errors.js';
import { inspectTranscript } from '../../src/views/inspect.js';
import { renderView, viewsOf } from '../../src/views/render.js';
import { IMPORT_FORMATS } from '../../src/views/view.js';
import { REPLIES, TRANSCRIPTS } from '../support/transcripts.js';

const TEXT_FORMATS = IMPORT_FORMATS.filter((format) => format !== 'docx');
const inspect = (format, source) => inspectTranscript(format, Buffer.from(source), 'p1.x');
const codes = (format, source) => inspect(format, source).map(({ severity, code }) => `${severity} ${code}`);

/** Our own artifacts have the shape of these too, and read rightly as them. */
const ALSO_PASSES_AS = { 'whisper-windows': ['whisper', 'openai'], 'ctc-windows': ['openai'] };

test.each(TEXT_FORMATS)('%s passes as itself, and under any other name is refused and named', (format) => {
  expect(inspect(format, TRANSCRIPTS[format])).toEqual([]);
  for (const declared of IMPORT_FORMATS.filter(
    (other) => other !== format && !ALSO_PASSES_AS[format]?.includes(other),
  )) {
    expect(inspect(declared, TRANSCRIPTS[format])).toMatchObject([
      { severity: 'error', code: 'wrong-format', file: 'p1.x', cure: expect.stringContaining(`"format: ${format}"`) },
    ]);
  }
});

test.each([
  ['PK\x03\x04\x14\0', 'Word document'],
  ['{\\rtf1 kettle}', 'RTF'],
  ['<!DOCTYPE html><p>kettle', 'HTML'],
  ['[{"speaker":"SPEAKER_00","start":1}]', 'no transcript'],
  [TRANSCRIPTS.deepgram.slice(0, 200), 'cut short'],
  ['\0\0\0\0\0', 'not text'],
])('%j is not taken for plain text', (source, message) => {
  expect(inspect('text', source)).toMatchObject([{ severity: 'error', message: expect.stringContaining(message) }]);
});

test('an empty file is an empty transcript only where the format writes nothing for silence', () => {
  expect(IMPORT_FORMATS.filter((format) => codes(format, '')[0] === 'warning transcript-empty')).toEqual([
    'text',
    'srt',
  ]);
  expect(inspect('vtt', 'WEBVTT\n')).toEqual([]);
});

test("a service's failed job is not an empty transcript", () => {
  const failed = JSON.stringify({ ...REPLIES.assemblyai, status: 'error', text: null, words: null, utterances: null });
  expect(codes('assemblyai', failed)).toEqual(['error transcript-unreadable']);
});

test.each(['Ann Hale: kettle', '[00:01:02] ann: kettle', 'Ann Hale   0:12', '山田：やかん'])(
  'plain text with %j gets a warning that does not quote it',
  (line) => {
    const problems = inspect('text', `At 10:30 we began.\n${line}\n${line}`);
    expect(problems).toMatchObject([{ severity: 'warning', code: 'speaker-names', place: 'line 2 and 1 more' }]);
    expect(JSON.stringify(problems)).not.toMatch(/ann|kettle|山田/i);
  },
);

test('a prefix that could be a name or speech gets a warning, whichever way it was read', () => {
  const vtt = (cue) => `WEBVTT\n\n${[cue, 'a', 'b'].map((text) => `00:01.000 --> 00:02.000\n${text}`).join('\n\n')}`;
  expect(codes('vtt', vtt('Ann: kettle'))).toEqual(['warning speaker-guessed']);
  expect(codes('vtt', vtt('ann hale: kettle'))).toEqual(['warning speaker-names']);
  expect(codes('vtt', vtt('(Ann Hale)\nkettle'))).toEqual(['warning speaker-names']);
});

test.each([
  ['ANN HALE (00:02): a kettle', []],
  ['[00:01] Ann Hale: a kettle', []],
  ['Ann Hale:a kettle', ['warning speaker-names']],
  ['Bo Li: and this? Ann Hale: a kettle', ['warning speaker-names']],
  ['[Ann] a kettle', ['warning speaker-names']],
  ['Bo Li: a kettle\nKettle: yes', ['warning speaker-guessed']],
  ['[Laughs] a kettle', []],
])('among cues as Zoom writes them, %j gives %j', (cue, wanted) => {
  const cues = ['Bo Li: what is this', cue, 'Bo Li: and this', 'Bo Li: good'];
  expect(codes('vtt', `WEBVTT\n\n${cues.map((text) => `00:01.000 --> 00:02.000\n${text}`).join('\n\n')}`)).toEqual(
    wanted,
  );
});

test('a guessed encoding gets a warning', () => {
  expect(codes('text', Buffer.from('café', 'latin1'))).toEqual(['warning encoding-guessed']);
});

/** Whatever passes inspection must render, and nothing may fail but with a message. */
function holdsUp(format, bytes) {
  const passed = inspectTranscript(format, bytes, 'f').every(({ severity }) => severity === 'warning');
  for (const view of viewsOf(format)) {
    try {
      const { passages } = renderView(format, bytes, { view, omit: [] });
      expect(passages.filter(({ text, start }) => typeof text !== 'string' || Number.isNaN(start))).toEqual([]);
    } catch (error) {
      if (!(error instanceof InputError) || (passed && error.code !== 'view-unavailable')) throw error;
    }
  }
}

test.each(Object.keys(TRANSCRIPTS))('damaged %s gets a message or a view, never a crash', (format) => {
  const source = Buffer.from(TRANSCRIPTS[format]);
  const syntax = fc.constantFrom('\n', '\n\n', '[', ']', '<v ', '>', ': ', '\x15', ' --> ', '\t', '"').map(Buffer.from);
  const damage = fc.tuple(fc.nat(source.length), fc.nat(20), fc.oneof(syntax, fc.uint8Array({ maxLength: 4 })));
  const property = fc.property(damage, ([at, length, insert]) =>
    holdsUp(format, Buffer.concat([source.subarray(0, at), insert, source.subarray(at + length)])),
  );
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test.each(Object.keys(REPLIES))('%s with any value anywhere gets a message or a view', (format) => {
  const property = fc.property(fc.nat(80), fc.jsonValue({ maxDepth: 2 }), (position, value) => {
    let seen = 0;
    holdsUp(format, Buffer.from(JSON.stringify(REPLIES[format], (_, old) => (seen++ === position ? value : old))));
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});
