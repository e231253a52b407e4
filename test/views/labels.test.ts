import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { inspectTranscript } from '../../src/views/inspect.js';
import { labelsIn } from '../../src/views/labels/list.js';
import { renderView } from '../../src/views/render.js';
import { wordDocument } from '../support/word-document.js';

const render = (format, source, view = 'native', omit = []) =>
  renderView(format, Buffer.from(source), { view, omit, speakers: 'labelled' });
const said = (view) => view.passages.map(({ speaker, text }) => [speaker, text]);
const codes = (format, source) =>
  inspectTranscript(format, Buffer.from(source), 'f', 'labelled').map(({ code }) => code);
const clock = (seconds) => new Date(seconds * 1000).toISOString().slice(11, 19);
const srt = (...cues) => cues.map((cue, n) => `${clock(n)},000 --> ${clock(n + 1)},000\n${cue}`).join('\n\n');

const NAMES = [
  'Margaret Hale',
  'Zelda',
  'ABE YARROW',
  "Dr. Jean-Luc O'Neil",
  'Anke van der Berg',
  'Quill, Tom (Leeds)',
  'So Young Park',
  'Irving',
  'Ольга',
  'Νίκος Παππάς',
  '山田 太郎',
  '김민수',
  'محمد',
  'प्रिया शर्मा',
];
const SPEECH = [
  'What is this?',
  'Okay',
  'Next one',
  'A kettle',
  'Kettle',
  'Item 3: what is it?',
  'Okay: a ladder',
  'Okay\nand this one?',
  'Next one\nwhat is it called?',
  'A kettle\nI think',
  'It is 10:30',
  '7',
  '[Laughs] a violin',
  'Ladder - no, steps',
  'やかんです。',
];
const LAYOUTS = {
  'Name:': (name, speech) => `${name}: ${speech}`,
  'Name：': (name, speech) => `${name}：${speech}`,
  'Name: above': (name, speech) => `${name}:\n${speech}`,
  '>> Name:': (name, speech) => `>> ${name}: ${speech}`,
  '- Name:': (name, speech) => `- ${name}: ${speech}`,
  '[Name]': (name, speech) => `[${name}] ${speech}`,
  '[Name] above': (name, speech) => `[${name}]\n${speech}`,
  '[Name]:': (name, speech) => `[${name}]: ${speech}`,
  '(Name)': (name, speech) => `(${name}) ${speech}`,
  'Name (00:02):': (name, speech, n) => `${name} (${clock(n).slice(3)}): ${speech}`,
  '[00:00:02] Name:': (name, speech, n) => `[${clock(n)}] ${name}: ${speech}`,
  '00:00:02 Name': (name, speech, n) => `${clock(n)} ${name}\n${speech}`,
  'Name   0:02': (name, speech, n) => `${name}   ${clock(n).slice(4)}\n${speech}`,
  'Name -': (name, speech) => `${name} - ${speech}`,
  'a name line': (name, speech) => `${name}\n${speech}`,
};

/** Two or three people, each of whom speaks at least twice, and the first of whom opens with a question. */
const conversations = fc
  .tuple(
    fc.shuffledSubarray(NAMES, { minLength: 2, maxLength: 3 }),
    fc.array(fc.constantFrom(...SPEECH), { minLength: 6, maxLength: 14 }),
  )
  .map(([names, speech]) =>
    ['Shall we begin?', ...speech].map((text, n) => ({
      name: names[n % names.length],
      number: (n % names.length) + 1,
      text,
    })),
  );
const forAll = (check) => fc.assert(fc.property(conversations, check), { seed: 15, numRuns: 40 });

describe.each(Object.entries(LAYOUTS))('labels written as %s', (_, write) => {
  const written = (turns) => turns.map(({ name, text }, n) => write(name, text, n));
  const numbered = (turns) => turns.map(({ number, text }) => [number, text]);

  test.each([
    ['captions', 'srt', (turns) => srt(...written(turns))],
    [
      'captions, under voice tags',
      'vtt',
      (turns) => `WEBVTT\n\n${srt(...written(turns).map((cue, n) => `<v S0${turns[n].number}>${cue}`))}`,
    ],
    ['labelled text', 'text', (turns) => written(turns).join('\n\n')],
    ['a Word document', 'docx', (turns) => wordDocument(written(turns).flatMap((turn) => [turn, '']))],
  ])('in %s become numbers, and every word of speech stays', (_, format, fileOf) => {
    forAll((turns) => {
      const file = fileOf(turns);
      expect(said(render(format, file))).toEqual(numbered(turns));
      expect(render(format, file, 'native', ['speaker', 'times']).text).toBe(turns.map(({ text }) => text).join('\n'));
    });
  });
});

test.each(['Name:', '>> Name:', '[Name]', '[Name]:', 'Name (00:02):'])(
  "labels written as %s in a JSON transcript's text reach no view",
  (layout) => {
    forAll((turns) => {
      const texts = turns.map(({ name, text }, n) => ` ${LAYOUTS[layout](name, text.replace('\n', ' '), n)}`);
      const segments = texts.map((text) => ({
        text,
        words: text
          .trim()
          .split(' ')
          .map((word) => ({ word })),
      }));
      const file = JSON.stringify({ text: texts.join(''), segments });
      const wordsIn = (...choice) =>
        render('whisper', file, ...choice)
          .passages.map(({ text }) => text)
          .join(' ')
          .trim()
          .split(/\s+/);
      const speech = turns.flatMap(({ text }) => text.split(/\s/));
      const labelled = turns.flatMap(({ number, text }) => ['Speaker', `${number}:`, ...text.split(/\s/)]);
      expect([wordsIn('text'), wordsIn('native', ['speaker']), wordsIn('words', ['speaker'])]).toEqual([
        speech,
        speech,
        speech,
      ]);
      expect([wordsIn('native'), wordsIn('words')]).toEqual([labelled, labelled]);
    });
  },
);

test('a file without labels keeps every word, whatever recurs in it', () => {
  const property = fc.property(fc.array(fc.constantFrom(...SPEECH), { minLength: 1, maxLength: 12 }), (cues) => {
    expect(render('srt', srt(...cues), 'text').text).toBe(cues.join('\n'));
    expect(render('text', cues.join('\n\n'), 'text').text).toBe(cues.join('\n'));
    expect(said(render('whisperx', JSON.stringify({ segments: cues.map((text) => ({ text })) })))).toEqual(
      cues.map((cue) => [undefined, cue]),
    );
  });
  fc.assert(property, { seed: 15, numRuns: 300 });
});

describe('captions', () => {
  test.each([
    ['a carrier on every cue', ['Next one: a kettle', 'Next one: a ladder', 'Next one: a violin']],
    ['a series in any language', ['Lámina 1: tetera', 'Lámina 2: escalera', 'Lámina 3: violín']],
    ['a list of two words a cue', ['Dog\nCat', 'Dog\nCow', 'Hen\nPig']],
    ['an answer that recurs', ['What is this?', 'Kettle\nI think', 'And this?', 'Kettle\nagain']],
    ['a word that is explained', ['What is this?', 'a kettle: it boils water', 'Good']],
    ['digits', ['5\n8 2', '5\n9 1', '6\n2 4', '6\n1 3']],
    [
      'wrapped lines that are shown again',
      ['otter badger\nheron', 'otter badger\nheron goat', 'cow hen\npig', 'cow hen\npig'],
    ],
    ['lengthened sounds', ['Ke:ttle', 'and this', 'Ke:ttle']],
  ])('%s is speech', (_, cues) => expect(render('srt', srt(...cues), 'text').text).toBe(cues.join('\n')));

  test('labels are found where they are written only at a change of speaker, or within a line', () => {
    const cues = ['Bo Li\nName some animals', 'Ann Hale\ndog', 'cat', 'cow', 'hen', 'Bo Li\nGood'];
    expect(render('srt', srt(...cues), 'text').text).toBe('Name some animals\ndog\ncat\ncow\nhen\nGood');
    expect(said(render('srt', srt('Bo Li: this? Ann: a kettle', 'Ann: or a pot Bo Li: good')))).toEqual([
      [1, 'this?'],
      [2, 'a kettle'],
      [2, 'or a pot'],
      [1, 'good'],
    ]);
  });

  test('a name that is the whole of a cue under a voice tag is dropped, and speech under a named tag is not', () => {
    const cues = ['<v S00>Examina: ', '<v S00>This?', '<v S01>Patientina: ', '<v S01>A kettle.'];
    expect(render('srt', srt(...cues), 'native', ['times']).text).toBe('<v 1>\n<v 1>This?\n<v 2>\n<v 2>A kettle.');
    const named = srt('<v Bo Li>Bo: this?', '<v Ann Hale>um', '<v Ann Hale>Eiffel Tower: in Paris');
    expect(render('srt', named, 'text').text).toBe('this?\num\nEiffel Tower: in Paris');
  });

  test("a diarizer's inline label stays as written, but not in a view without speakers", () => {
    const file = srt('(speaker 0) This? [SPEAKER_TURN]', '(speaker 1) A kettle.');
    expect(render('srt', file, 'native', ['times']).text).toBe(
      '(speaker 0) This? [SPEAKER_TURN]\n(speaker 1) A kettle.',
    );
    expect(render('srt', file, 'native', ['times', 'speaker']).text).toBe('This?\nA kettle.');
  });

  test.each([
    [['Ann: this?', 'Bo: a kettle', 'Ann: good'], 'Bo', 'number', 'speaker-guessed'],
    [['this?', 'Kettle: it boils', 'good'], 'Kettle', 'number', 'speaker-guessed'],
    [['this?', 'Will: a kettle', 'good'], 'Will', 'number', 'speaker-guessed'],
    [['this?', 'Page: a kettle', 'Page 2: a ladder'], 'Page', 'number', 'speaker-guessed'],
    [['this?', 'Vale Torres: a kettle', 'good'], 'Vale Torres', 'number', 'speaker-guessed'],
    [['this?', 'Ann Hale\na kettle', 'good'], 'Ann Hale', 'shown', 'speaker-names'],
  ])('what is like a label once in %j is listed and warned of', (cues, label, becomes, code) => {
    expect(labelsIn('srt', Buffer.from(srt(...cues))).filter(({ doubtful }) => doubtful)).toMatchObject([
      { label, becomes },
    ]);
    expect(codes('srt', srt(...cues))).toEqual([code]);
  });

  test.each([
    ['0:0:3.70 --> 0:0:4.910', '00:00:03.070 --> 00:00:04.910', 3.07],
    ['0:1:13.5 --> 0:1:14.0', '00:01:13.005 --> 00:01:14.000', 73.005],
    ['0:0:3.5 --> 0:0:4.05', '00:00:03.500 --> 00:00:04.050', 3.5],
    ['0:1:13.500 --> 0:1:14.0', '0:1:13.500 --> 0:1:14.0', 73.5],
    ['0:00:03.70 --> 0:00:04.9', '0:00:03.70 --> 0:00:04.9', 3.7],
  ])('the times %s are shown as %s', (written, shown, start) => {
    expect(render('vtt', `WEBVTT\n\n${written}\num`)).toMatchObject({ text: `${shown}\num`, passages: [{ start }] });
  });

  test.each([
    ['highlighted', ['<u>otter</u> badger', 'otter <u>badger</u>'], ['captions-redisplayed']],
    ['rolling', ['otter badger', 'otter badger\nheron goat', 'heron goat\ncow hen'], ['captions-redisplayed']],
    ['growing', ['otter', 'otter badger', 'otter badger heron'], ['captions-redisplayed']],
    ['said back', ['the dog ran', 'the dog ran', 'no ifs or buts', 'no ifs or buts'], []],
    ['repeated word', ['otter', 'otter', 'otter'], []],
  ])('%s cues are all shown, and give %j', (_, cues, wanted) => {
    expect(codes('srt', srt(...cues))).toEqual(wanted);
    expect(render('srt', srt(...cues)).passages).toHaveLength(cues.length);
  });
});

describe('labelled text', () => {
  test.each([
    [
      '00:00:02 Bo Li\nThis?\n00:01:05 Ann Hale\n10:30\nI think',
      '[00:00:02] Speaker 1: This?\n[00:01:05] Speaker 2: 10:30\nI think',
      [2, 65],
    ],
    [
      'Bo Li\n0:02\nThis?\nAnn\n1:05\nA kettle\nBo Li\n1:09\nGood',
      '[0:02] Speaker 1: This?\n[1:05] Speaker 2: A kettle\n[1:09] Speaker 1: Good',
      [2, 65, 69],
    ],
    [
      'INV: [00:02] This?\n[75:10 - 75:12] PAR: um\n[75:20] kettle',
      '[00:02] INV: This?\n[75:10 - 75:12] PAR: um\n[75:20] kettle',
      [2, 4510, 4520],
    ],
    ['examiner: This?\nann: Dog\nCat\nDog', 'Speaker 1: This?\nSpeaker 2: Dog\nCat\nDog', [undefined, undefined]],
    [
      'Bo\nThis?\nAnn\nKettle\nBo\nAnd this?\nAnn\nLadder',
      'Speaker 1: This?\nSpeaker 2: Kettle\nSpeaker 1: And this?\nSpeaker 2: Ladder',
      Array(4).fill(undefined),
    ],
    [
      'Bo: This? Ann: A kettle. Bo: Good.',
      'Speaker 1: This?\nSpeaker 2: A kettle.\nSpeaker 1: Good.',
      Array(3).fill(undefined),
    ],
  ])('%j keeps its times as times', (source, shown, starts) => {
    const { text, passages } = render('text', source);
    expect([text, passages.map(({ start }) => start)]).toEqual([shown, starts]);
  });

  test('speech above the first label is shown, and a file with no label is warned of', () => {
    expect(render('text', 'kettle\nBo Li: Good.\nBo Li: Next.', 'text').text).toBe('kettle\nGood.\nNext.');
    expect(codes('text', 'A kettle.')).toEqual(['no-speaker-labels']);
  });

  test('a probe moves its times', () => {
    const view = render('text', 'Bo Li   0:02\nThis?');
    expect(view.redraw([{ ...view.passages[0], start: 2.5, source: 0 }])).toBe('[00:02.500] Speaker 1: This?');
  });
});
