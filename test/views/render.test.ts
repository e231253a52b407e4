import { describe, expect, test } from 'vitest';
import { renderView, viewsOf } from '../../src/views/render.js';
import { REPLIES, TRANSCRIPTS } from '../support/transcripts.js';

const render = (format, source, view = 'native', omit = []) =>
  renderView(format, Buffer.from(typeof source === 'string' ? source : JSON.stringify(source)), { view, omit });
const said = (view) => view.passages.map(({ speaker, text }) => [speaker, text]);
const OMISSIONS = [[], ['speaker'], ['times'], ['speaker', 'times']];

describe.each(Object.entries(TRANSCRIPTS))('%s', (format, source) => {
  const choices = viewsOf(format).flatMap((view) => OMISSIONS.map((omit) => ({ view, omit })));

  // A change to these files changes every call's identity, and so makes stored results out of date. See RENDERING_VERSION.
  test('renders exactly as it always has', async () => {
    const shown = choices
      .filter(({ view, omit }) => view !== 'text' || omit.length === 0)
      .map(
        ({ view, omit }) => `=== ${[view, ...omit].join(' without ')}\n${render(format, source, view, omit).text}\n`,
      );
    await expect(shown.join('')).toMatchFileSnapshot(`golden/${format}.txt`);
  });

  test('shows the speech and none of the metadata, names or notes', () => {
    for (const { view, omit } of choices) {
      const shown = render(format, source, view, omit);
      expect(shown.text).toContain('kettle');
      expect(JSON.stringify(shown)).not.toContain('SECRET');
    }
  });

  test('leaves out of its passages what it leaves out of its text', () => {
    for (const { view, omit } of choices) {
      const keys = render(format, source, view, omit).passages.flatMap(Object.keys);
      if (view === 'text' || omit.includes('times')) expect(keys).not.toContain('start');
      if (view === 'text' || omit.includes('speaker')) expect(keys).not.toContain('speaker');
    }
  });

  test.skipIf(format === 'text')('gives its passages in seconds', () => {
    const { start } = render(format, source).passages.find(({ text }) => text.includes('kettle'));
    expect([2, 2.5]).toContain(start);
  });

  test.each([
    ['CRLF', (text) => Buffer.from(text.replace(/\r?\n/g, '\r\n'))],
    ['CR', (text) => Buffer.from(text.replace(/\r?\n/g, '\r'))],
    ['a BOM', (text) => Buffer.from(`\uFEFF${text}`)],
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['big-endian UTF-16 and no BOM', (text) => Buffer.from(text, 'utf16le').swap16()],
    ['Windows-1252', (text) => Buffer.from(text.replaceAll('œ', '\x9C').replaceAll('’', '\x92'), 'latin1')],
  ])('reads the same saved with %s', (_, save) => {
    const accented = source.replaceAll('kettle', 'l’œuf brûlé');
    const shown = renderView(format, save(accented), { view: 'native', omit: [] });
    expect({ ...shown, redraw: undefined }).toEqual({ ...render(format, accented), redraw: undefined });
    expect(shown.text).toContain('l’œuf brûlé');
  });
});

describe('JSON', () => {
  const channel = (transcript) => ({ alternatives: [{ transcript, words: [{ word: transcript, start: 1, end: 2 }] }] });

  test('Deepgram without utterances shows the words of every channel', () => {
    const reply = { results: { channels: [channel('this'), channel('kettle')] } };
    expect(render('deepgram', reply).passages).toEqual([
      { text: 'this', start: 1, end: 2, channel: 0 },
      { text: 'kettle', start: 1, end: 2, channel: 1 },
    ]);
    expect(render('deepgram', reply, 'text').text).toBe('this\nkettle');
  });

  test('Deepgram without words still shows its transcript', () => {
    const reply = { results: { channels: [{ alternatives: [{ transcript: 'kettle' }] }] } };
    expect(render('deepgram', reply).text).toBe('{"channels":[\n{"transcript":"kettle"}\n]}');
  });

  test.each([
    ['deepgram', { metadata: {}, results: { channels: [] } }],
    ['deepgram', { metadata: {}, results: { channels: [{ alternatives: [] }], utterances: null } }],
    ['openai', { text: '' }],
    ['whisper', { text: '', segments: [] }],
    ['whisperx', { segments: [] }],
    ['assemblyai', { status: 'completed', text: '', words: null, utterances: null }],
    ['aws', { results: { transcripts: [{ transcript: '' }], items: [] } }],
  ])('an empty %s transcript has every view', (format, reply) => {
    for (const view of viewsOf(format))
      expect(
        render(format, reply, view)
          .passages.map((it) => it.text)
          .join(''),
      ).toBe('');
  });

  test('a words view is refused, not faked, where there are no word timings', () => {
    const unavailable = expect.objectContaining({ code: 'view-unavailable' });
    expect(() => render('openai', { text: 'kettle' }, 'words')).toThrow(unavailable);
    expect(() => render('whisperx', { segments: [{ text: 'kettle' }] }, 'words')).toThrow(unavailable);
    expect(() => render('vtt', TRANSCRIPTS.vtt, 'words')).toThrow(unavailable);
  });

  test('segments out of order, and repeated ones, stay as they are', () => {
    const segments = [9, 1, 1].map((start) => ({ start, text: 'again' }));
    expect(render('whisperx', { segments }).passages).toEqual(segments);
  });

  test('one name among clusters numbers them all, so that none collide', () => {
    const segments = [2, 'Ann', null, '__proto__', 2, 'Ann'].map((speaker) => ({ speaker, text: '' }));
    expect(render('whisperx', { segments }).passages.map(({ speaker }) => speaker)).toEqual([1, 2, null, 3, 1, 2]);
  });

  test.each([{ text: { id: 'SECRET' } }, { start: 'SECRET' }, { speaker: ['SECRET'] }])(
    'an allowed key cannot carry something else: %j',
    (segment) => {
      expect(() => render('whisperx', { segments: [segment] })).toThrow(/^A "\w+" field holds [a-z ]+\.$/);
    },
  );

  test("Python's NaN is a missing number, and the word NaN is a word", () => {
    const { passages } = render('whisperx', '{"segments":[{"start":NaN,"p":-Infinity,"text":"\\"NaN\\\\"}]}');
    expect(passages).toEqual([{ start: null, text: '"NaN\\' }]);
  });

  test('a character that whisper.cpp cut between two tokens does not garble the text', () => {
    const [before, after] = '{"systeminfo":"","transcription":[{"text":"café","tokens":[{"text":"|"}]}]}'.split('|');
    const bytes = Buffer.concat([Buffer.from(before), Buffer.of(0xc3), Buffer.from(after)]);
    expect(renderView('whisper-cpp', bytes, { view: 'text', omit: [] }).text).toBe('café');
  });

  test("AWS's segments and channels are shown where it has them", () => {
    const { items, transcripts } = REPLIES.aws.results;
    const audio_segments = [{ id: 0, start_time: '0.5', speaker_label: 'spk_0', transcript: 'This?', items: [0] }];
    expect(render('aws', { results: { transcripts, items, audio_segments } }).text).toBe(
      '{"audio_segments":[\n{"start_time":"0.5","speaker_label":"spk_0","transcript":"This?"}\n]}',
    );
    const channel_labels = { channels: [{ items: items.slice(0, 2) }, { items: items.slice(2) }] };
    const { passages } = render('aws', { results: { transcripts, items, channel_labels } });
    expect(passages.map(({ channel }) => channel)).toEqual([0, 0, 1, 1]);
  });
});

describe('captions', () => {
  const vtt = (...cues) =>
    `WEBVTT\n\n${cues.map((cue, n) => `${n + 1}\n00:0${n}.000 --> 00:09.000\n${cue}`).join('\n\n')}`;

  test.each([
    'Margaret Hale',
    "Dr. Jean-Luc O'Neil, PhD (he/him)",
    'Anke van der Berg',
    "margaret's iPad",
    'iPhone',
    '15551234567',
    '山田 太郎',
    'Ольга',
    'محمد',
    '[SPEAKER_07]',
  ])("Zoom's prefix %s becomes a number", (name) => {
    expect(said(render('vtt', vtt('Tom Lee: This one: what is it?', `${name}: a kettle`, 'Tom Lee: Good.')))).toEqual([
      [1, 'This one: what is it?'],
      [2, 'a kettle'],
      [1, 'Good.'],
    ]);
  });

  test('speech before a colon is speech', () => {
    const cues = ['Next one: what is it?', 'a kettle', 'Next one: and this?', 'It is 10:30', 'a ladder'];
    expect(said(render('vtt', vtt(...cues)))).toEqual(cues.map((cue) => [undefined, cue]));
  });

  test('each voice in a cue is a passage, and role codes stay', () => {
    const cues = ['<v Zoe>This?</v> <v Abe>kettle</v> bell', '<v Abe>Abe: no', '<v PAR>yes'];
    expect(said(render('vtt', vtt(...cues)))).toEqual([
      [1, 'This?'],
      [2, 'kettle'],
      [undefined, 'bell'],
      [2, 'no'],
      ['PAR', 'yes'],
    ]);
    expect(said(render('vtt', vtt('- ZOE: This?\n- ABE: kettle')))).toEqual([
      [1, 'This?'],
      [2, 'kettle'],
    ]);
  });

  test("escapes are undone, and a transcriber's angle brackets stay", () => {
    const cue = 'salt &amp; <00:00:01.000><b>pepper</b> <unclear> &lt;i&gt;';
    expect(render('vtt', vtt(cue), 'text').text).toBe('salt & pepper <unclear> <i>');
  });

  test('a spoken number is not taken for a cue number', () => {
    const timing = '00:00:01,000 --> 00:00:02,000';
    expect(render('srt', `1\n${timing}\n2\n\n2\n${timing}\n7\n3\n${timing}\n4\n`, 'text').text).toBe('2\n7\n4');
  });

  test.each([
    ['text outside a cue', vtt('a\n\nkettle', 'b'), 'line 7: This text belongs to no cue'],
    ['a broken arrow', vtt('a', 'b').replace('01.000 -->', '01.000 ->'), 'line 8: This timing line'],
    ['an impossible time', vtt('a').replace('00:09', '00:99'), 'line 4: This timing line'],
  ])('%s is refused with its line', (_, source, message) => expect(() => render('vtt', source)).toThrow(message));
});

describe('CHAT', () => {
  const spoken = (tier) => render('chat', `@Begin\n*PAR:\t${tier}\n@End\n`, 'text').text;

  test.each([
    ['ket(tle) 0kettle .', 'ket .'],
    ['kɛpəl@u [: kettle] [* p:n] b@l keffle@n$n .', 'kɛpəl@u b@l keffle .'],
    ['pot [:: kettle] [=? kettle] [= kettle] [=! points [at] kettle] [^ kettle] [- spa] .', 'pot .'],
    ['&+k (2.5) <a pot> [/] pot [x 3] [?] xxx +...', '&+k (2.5) <a pot> [/] pot [x 3] [?] xxx +...'],
    ['0 &=ges:kettle &{l=kettle . \x15%pic:"kettle.jpg"\x15', '0 .'],
    ['a &*ANN:mhm pot .', 'a &*mhm pot .'],
  ])('%s shows only what was said', (tier, shown) => expect(spoken(tier)).toBe(shown));

  test.each(['pot [: kettle .', 'pot : kettle] .', 'pot \x15kettle.wav', 'pot\nkettle .'])(
    '%j is refused, since its notes cannot be told from its speech',
    (tier) => expect(() => spoken(tier)).toThrow(/^line [23]: /),
  );
});
