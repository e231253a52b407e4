import { expect, test } from 'vitest';
import { check } from '../../src/index.js';
import { chatServer, transcriptOf } from '../support/chat-server.js';
import { succeed } from '../support/recognisers.js';
import { makeStudy } from '../support/study.js';
import { TEAMS_DOCUMENT } from '../support/word-document.js';

const cues = (header, first, second) =>
  header + [first, second, first].map((cue) => `00:00:01.000 --> 00:00:02.000\n${cue}`).join('\n\n');
const segments = (...speakers) => JSON.stringify({ segments: speakers.map((speaker) => ({ speaker, text: 'um' })) });
const spoken = (...texts) => JSON.stringify({ segments: texts.map((text) => ({ text })) });
const utterances = (...speakers) =>
  JSON.stringify({ results: { utterances: speakers.map((speaker) => ({ speaker, transcript: 'What is this?' })) } });

/** A format, a file in it, what the scorer must see, and any further settings. */
const CASES = [
  ['vtt', cues('WEBVTT\n\n', '<v Zelda Quill>um', '<v Examiner>er'), '<v 1>um\n<v 2>er\n<v 1>um'],
  ['vtt', cues('WEBVTT\n\n', 'Zelda Quill: so', 'Abe Yarrow: er'), 'Speaker 1: so\nSpeaker 2: er\nSpeaker 1: so'],
  ['srt', cues('', 'Abe Yarrow: oh', 'Zelda Quill: er'), 'Speaker 1: oh\nSpeaker 2: er\nSpeaker 1: oh'],
  ['chat', '@Begin\n*INV:\tum .\n*ZEL:\ter .\n*PAR:\tso .\n@End', '*INV:\tum .\n*1:\ter .\n*PAR:\tso .'],
  ['whisperx', segments('Zelda Quill', 'Abe Yarrow', 'Zelda Quill'), segments(1, 2, 1)],
  ['whisperx', segments('SPEAKER_01', 'SPEAKER_00'), segments('SPEAKER_01', 'SPEAKER_00')],
  ['deepgram', utterances(1, 0, null, 7), JSON.stringify(JSON.parse(utterances(1, 0, null, 7)).results)],
  ['text', 'Examiner: What is this?\nZelda: um', 'Examiner: What is this?\nZelda: um'],
  ['text', 'INV: Which?\n00:00:02 Zelda Quill: um', 'INV: Which?\nSpeaker 1: um', { speakers: 'labelled' }],
  ['srt', cues('', 'Zelda Quill\nah', 'Examiner\ner'), 'Speaker 1: ah\nSpeaker 2: er\nSpeaker 1: ah'],
  ['vtt', cues('WEBVTT\n\n', '<v S00>Zelda: eh', '<v S01>Abe: er'), '<v 1>eh\n<v 2>er\n<v 1>eh'],
  ['srt', cues('', '(speaker 1) um', '(speaker 0) er'), '(speaker 1) um\n(speaker 0) er\n(speaker 1) um'],
  [
    'whisperx',
    spoken('[Zelda] um', '[Abe] er', '[Zelda] so'),
    spoken('Speaker 1: um', 'Speaker 2: er', 'Speaker 1: so'),
  ],
  ['docx', TEAMS_DOCUMENT, 'Speaker 1: This?\nSpeaker 2: Um, kettle.'],
];

test('rule 3, clusters are hypotheses: names become numbers, clusters and role codes stay, and no role is assigned', async () => {
  const chat = await chatServer();
  const study = makeStudy({
    study: {
      asr: Object.fromEntries(
        CASES.map(([format, , , settings], n) => [
          `s${n}`,
          { provider: 'import', format, files: `${n}/{participant}`, ...settings },
        ]),
      ),
      scorers: { model: chat.scorer() },
      conditions: { untimed: { view: 'native', omit: ['times'] } },
    },
    files: Object.fromEntries(CASES.map(([, content], n) => [`${n}/P1`, content])),
  });
  const checked = await study.cli(['check', '--json']);
  expect(checked.status, checked.output).toBe(0);
  expect(checked.json.problems.filter(({ code }) => code === 'speaker-names')).toMatchObject([
    { severity: 'warning', file: '7/P1', place: 'line 1 and 1 more' },
  ]);
  expect(JSON.stringify(checked.json.problems) + checked.stderr).not.toContain('Zelda');
  const labelsOf = (system) =>
    checked.json.labels.filter(({ asr }) => asr === system).map(({ label, becomes }) => `${label} ${becomes}`);
  expect(['s3', 's7', 's8'].map(labelsOf)).toEqual([
    ['INV kept', 'ZEL number', 'PAR kept'],
    ['Examiner shown', 'Zelda shown'],
    ['INV kept', 'Zelda Quill number'],
  ]);

  await succeed(study, 'freeze');
  const { problems } = await check({ study: study.dir });
  expect(problems.filter(({ code }) => code === 'speaker-names')).toMatchObject([
    { message: expect.stringContaining('1 frozen transcript of "s7"'), cure: expect.stringContaining('labelled') },
  ]);
  await succeed(study, 'score');
  const shown = chat.requests
    .map(transcriptOf)
    .map((text) => (text.startsWith('{') ? JSON.stringify(JSON.parse(text)) : text));
  expect(shown.sort()).toEqual(CASES.map(([, , expected]) => expected).sort());
});
