import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { inspectTranscript } from '../../src/views/inspect.js';
import { renderView } from '../../src/views/render.js';
import { TEAMS_DOCUMENT, textRun, wordDocument } from '../support/word-document.js';

const shown = (bytes) => renderView('docx', bytes, { view: 'native', omit: [] }).text;
const cells = (...texts) => `<w:tr>${texts.map((text) => `<w:tc><w:p>${textRun(text)}</w:p></w:tc>`).join('')}</w:tr>`;
const WORD_HEADER = ['Audio file', 'Ann Hale naming.m4a', 'Transcript'];

test("Teams' title, notices, comments and tracked deletions reach no view", () => {
  expect(shown(TEAMS_DOCUMENT)).toBe('[0:01] Speaker 1: This?\n[0:02] Speaker 2: Um, kettle.');
  expect(inspectTranscript('docx', TEAMS_DOCUMENT, 'f')).toEqual([]);
});

test.each([
  [
    'Teams in German',
    [
      'Ann Hale-Besprechung',
      '2. Januar 2025, 10:00',
      'Bo Li hat die Transkription gestartet',
      'Bo Li   0:01\nDas?',
      'Ann Hale   1:00:02\nKessel',
      'Bo Li hat die Transkription beendet',
    ],
    '[0:01] Speaker 1: Das?\n[1:00:02] Speaker 2: Kessel',
  ],
  [
    'older Teams',
    ['0:0:0.0 --> 0:0:2.640\nBo Li\nThis?', '0:0:3.70 --> 0:0:4.910\nAnn Hale\n7', '0:0:5.0 --> 0:0:6.0\nBo Li\nGood.'],
    '00:00:00.000 --> 00:00:02.640\nSpeaker 1: This?\n\n00:00:03.070 --> 00:00:04.910\nSpeaker 2: 7\n\n00:00:05.000 --> 00:00:06.000\nSpeaker 1: Good.',
  ],
  [
    'Word with speakers and times',
    [...WORD_HEADER, '00:00:02\u00A0Bo Li', 'This?', '00:00:05 Speaker\u00A02', 'Salt & pepper', '00:00:07', 'um'],
    '[00:00:02] Speaker 1: This?\n[00:00:05] Speaker 2: Salt & pepper\n[00:00:07] um',
  ],
  [
    'Word with speakers',
    [...WORD_HEADER, 'Bo Li', 'This?', 'Ann', 'Kettle', 'Bo Li', 'Good.', 'Ann', 'Yes'],
    'Speaker 1: This?\nSpeaker 2: Kettle\nSpeaker 1: Good.\nSpeaker 2: Yes',
  ],
  [
    'Word with times',
    [...WORD_HEADER, '00:00:02', 'This?', '00:00:05', 'Kettle'],
    '[00:00:02] This?\n[00:00:05] Kettle',
  ],
  ['Word with text alone', [...WORD_HEADER, 'This? Kettle'], 'This? Kettle'],
  [
    'a typist',
    ['Interview with Ann Hale', 'Bo: This?', 'Ann: Kettle', 'Bo: Good'],
    'Speaker 1: This?\nSpeaker 2: Kettle\nSpeaker 1: Good',
  ],
  [
    'a typist, in a table',
    [`<w:tbl>${cells('Bo Li', 'This?')}${cells('Ann Hale', 'Kettle')}${cells('Bo Li', 'Good')}</w:tbl>`],
    'Speaker 1: This?\nSpeaker 2: Kettle\nSpeaker 1: Good',
  ],
])('a document by %s shows its speech and no name', (_, paragraphs, wanted) => {
  expect(shown(wordDocument(paragraphs))).toBe(wanted);
});

test.each([
  ['cut short', 'docx', TEAMS_DOCUMENT.subarray(0, 400), /damaged or cut short/],
  ['another zip file', 'docx', zipSync({ 'xl/workbook.xml': Buffer.from('<a/>') }), /holds no Word document/],
  ['with broken XML', 'docx', wordDocument(['<w:r><w:t>SECRET</w:r>']), /^The Word document is damaged\. /],
  ['too long', 'docx', wordDocument(['um '.repeat(700_000)]), /2 million characters/],
  ['plain text', 'docx', Buffer.from('A kettle.'), /"format: text"/],
  ['declared as text', 'text', TEAMS_DOCUMENT, /"format: docx"/],
])('a document that is %s is refused', (_, format, bytes, wanted) => {
  const problems = inspectTranscript(format, bytes, 'f');
  expect(problems.map(({ severity, message, cure }) => [severity, `${message} ${cure}`])).toEqual([
    ['error', expect.stringMatching(wanted)],
  ]);
});
