/** One made-up exchange in every transcript format. All that must stay out of a prompt holds `SECRET`. */

const word = (text, start, end, more = {}) => ({ word: text, start, end, ...more });

const deepgramWords = [
  word('this', 0.5, 1, { confidence: 0.98, speaker: 0, speaker_confidence: 0.7, punctuated_word: 'This?' }),
  word('um', 2, 2.25, { confidence: 0.5, speaker: null, punctuated_word: 'Um,' }),
  word('kettle', 2.5, 3, { confidence: 0.9, punctuated_word: 'kettle.' }),
];

const whisperSegments = [
  { id: 0, seek: 0, start: 0.5, end: 1, text: ' This?', tokens: [639], words: [word(' This?', 0.5, 1)] },
  { id: 1, seek: 0, start: 1, end: 2, text: '', tokens: [], words: [] },
  { id: 2, seek: 0, start: 2, end: 3, text: ' Um, kettle.', words: [word(' Um,', 2, 2.25), word(' kettle.', 2.5, 3)] },
];

const awsItem = (content, start_time, end_time) => ({
  type: start_time ? 'pronunciation' : 'punctuation',
  start_time,
  end_time,
  alternatives: [{ confidence: '0.9', content }, { content: 'SECRET' }],
});

const cppSegment = (from, to, text) => ({
  timestamps: { from: `00:00:0${from},000`, to: `00:00:0${to},500` },
  offsets: { from: from * 1000, to: to * 1000 + 500 },
  text,
  tokens: [{ text: '[_BEG_]', id: 50364 }],
});

const assemblyWords = [
  { text: 'This?', start: 500, end: 1000, confidence: 0.9, speaker: 'A' },
  { text: 'Um,', start: 2000, end: 2250, confidence: 0.9, speaker: 'B' },
  { text: 'kettle.', start: 2500, end: 3000, confidence: 0.9, speaker: 'B' },
];

export const REPLIES = {
  deepgram: {
    metadata: {
      request_id: 'SECRET-request',
      sha256: 'SECRET-hash',
      created: '2025-01-02T03:04:05.000Z',
      duration: 3,
      channels: 1,
      models: ['SECRET'],
      model_info: { SECRET: { name: 'SECRET-model', version: '2025-01-01.0', arch: 'nova-3' } },
    },
    results: {
      channels: [
        {
          alternatives: [{ transcript: 'This? Um, kettle.', words: deepgramWords, summaries: [{ summary: 'SECRET' }] }],
        },
      ],
      utterances: [
        { id: 'SECRET', start: 0.5, end: 1, channel: 0, speaker: 0, transcript: 'This?' },
        { id: 'SECRET', start: 2, end: 2.25, channel: 0, speaker: null, transcript: 'Um,' },
        { id: 'SECRET', start: 2.25, end: null, channel: 0, speaker: 1, transcript: ' ' },
        { id: 'SECRET', start: 2.5, end: 3, channel: 0, transcript: 'kettle.' },
      ],
    },
  },
  openai: {
    task: 'transcribe',
    language: 'SECRET',
    duration: 3,
    text: 'This? Um, kettle.',
    segments: [
      { id: 'SECRET', start: 0.5, end: 1, speaker: 'Dr SECRET', text: ' This?' },
      { id: 'SECRET', start: 2, end: 3, speaker: 'A', text: ' Um, kettle.' },
    ],
    words: [word('This', 0.5, 1), word('Um', 2, 2.25), word('kettle', 2.5, 3)],
  },
  whisper: { text: ' This? Um, kettle.', segments: whisperSegments, language: 'SECRET' },
  'whisper-cpp': {
    systeminfo: 'SECRET',
    params: { model: '/SECRET/ggml.bin' },
    transcription: [cppSegment(0, 1, ' This?'), cppSegment(2, 3, ' Um, kettle.')],
  },
  whisperx: {
    segments: [
      { start: 0.5, end: 1, text: ' This?', speaker: 'SPEAKER_01', words: [] },
      {
        start: 2,
        end: 3,
        text: 'Um, kettle.',
        speaker: 'SPEAKER_00',
        words: [{ word: 'Um,' }, word('kettle.', 2.5, 3, { score: 0.8, speaker: 'SPEAKER_00' })],
      },
    ],
    word_segments: [],
    file: 'SECRET.wav',
  },
  assemblyai: {
    id: 'SECRET',
    status: 'completed',
    audio_url: 'https://example.invalid/SECRET.wav',
    word_boost: ['SECRET'],
    text: 'This? Um, kettle.',
    words: assemblyWords,
    utterances: [
      { text: 'This?', start: 500, end: 1000, speaker: 'A' },
      { text: 'Um, kettle.', start: 2000, end: 3000, speaker: 'B' },
    ],
  },
  aws: {
    jobName: 'SECRET',
    accountId: 'SECRET',
    status: 'COMPLETED',
    results: {
      transcripts: [{ transcript: 'This? Um kettle' }],
      speaker_labels: {
        segments: [
          { items: [{ start_time: '0.50', end_time: '1.0', speaker_label: 'spk_0' }] },
          { items: [{ start_time: '2.5', end_time: '3.0', speaker_label: 'spk_1' }] },
        ],
      },
      items: [
        awsItem('This', '0.50', '1.0'),
        awsItem('?'),
        awsItem('Um', '2.0', '2.25'),
        awsItem('kettle', '2.5', '3.0'),
      ],
    },
  },
  'whisper-windows': {
    text: ' This? Um, kettle.',
    segments: [
      { start: 0.5, end: 1, text: ' This?', speaker: null },
      { start: 2, end: null, text: ' Um, kettle.', speaker: null },
    ],
    windows: [{ start: 0, end: 3, output: { text: 'SECRET' } }],
  },
  'ctc-windows': {
    text: 'this um kettle',
    words: [word('this', 0.5, 1), word('um', 2, 2.25), word('kettle', 2.5, 3)],
    windows: [{ start: 0, end: 3, output: { text: 'SECRET' } }],
  },
};

/** JSON in a layout that parsing and printing again would not give back. */
export const asWritten = (value) =>
  `${JSON.stringify(value, null, '\t').replace(/"end": (\d+),/g, '"end": $1.0,')}\r\n`;

export const TRANSCRIPTS = {
  text: 'This?\n\nUm, kettle.\n',
  vtt: [
    'WEBVTT - SECRET\nKind: SECRET',
    'NOTE the answer is\nSECRET',
    'STYLE\n::cue(.SECRET) { color: red }',
    'SECRET-id\n00:00.500 --> 00:01.000 region:SECRET\n<v.SECRET Dr SECRET>This?</v>',
    '00:01.000 --> 00:02.000',
    '00:02.000 --> 00:03.000\n<v Ann SECRET>Um,\n<c.SECRET>kettle.</c>\n',
  ].join('\n\n'),
  srt: '1\n00:00:00,500 --> 00:00:01,000\nDr SECRET: This?\n\n2\n00:00:02,000 --> 00:00:03,000\nAnn SECRET: <i>Um,</i> kettle.\n',
  chat: [
    '@UTF8',
    '@Begin',
    '@Participants:\tSECRET Ann Participant, INV Investigator',
    '@Comment:\tthe answer is',
    '\t*PAR: SECRET',
    '@G:\tSECRET',
    '*INV:\tthis ? [+ SECRET] \x15500_1000\x15',
    '%com:\tSECRET',
    '\tSECRET',
    '*SECRET:\t&-um &=points:SECRET <a pot> [: SECRET] [* s:SECRET] [//]',
    '\t(.) kettle [% SECRET] . \x15%snd:"SECRET"_2000_3000\x15',
    '@End\n',
  ].join('\n'),
  ...Object.fromEntries(Object.entries(REPLIES).map(([format, reply]) => [format, asWritten(reply)])),
};
