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

const revaiWord = (value, ts, end_ts) => ({ type: 'text', value, ts, end_ts, confidence: 0.9 });
const revaiMark = (value) => ({ type: 'punct', value });

const googleWords = [
  { startTime: '0.500s', endTime: '1s', word: 'This?' },
  { startTime: '2s', endTime: '2.250s', word: 'Um,' },
  { startTime: '2.500s', endTime: '3s', word: 'kettle.' },
];

const azureTimes = (start, length) => ({
  offset: `PT${start}S`,
  duration: `PT${length}S`,
  offsetInTicks: start * 1e7,
  durationInTicks: length * 1e7,
});
const azurePhrase = (speaker, times, display, displayWords) => ({
  recognitionStatus: 'Success',
  channel: 0,
  speaker,
  ...times,
  locale: 'SECRET',
  nBest: [{ confidence: 0.9, lexical: 'SECRET', itn: 'SECRET', display, displayWords }, { display: 'SECRET' }],
});

const speechmaticsResult = (content, start_time, end_time, speaker) => ({
  ...(start_time === end_time ? { type: 'punctuation', attaches_to: 'previous' } : { type: 'word' }),
  start_time,
  end_time,
  channel: 'Room SECRET',
  alternatives: [{ content, confidence: 1, language: 'SECRET', speaker, tags: ['SECRET'] }, { content: 'SECRET' }],
});

const scribeWord = (text, start, end, speaker_id) => {
  return { text, start, end, type: text === ' ' ? 'spacing' : 'word', speaker_id, logprob: -0.1 };
};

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
  revai: {
    monologues: [
      {
        speaker: 0,
        speaker_info: { id: 'SECRET', display_name: 'Dr SECRET' },
        elements: [revaiWord('This', 0.5, 1), revaiMark('?')],
      },
      {
        speaker: 1,
        elements: [
          revaiWord('Um', 2, 2.25),
          revaiMark(','),
          revaiMark(' '),
          revaiWord('kettle', 2.5, 3),
          revaiMark('.'),
        ],
      },
    ],
  },
  google: {
    results: [
      {
        alternatives: [
          { transcript: 'This?', confidence: 0.9, words: googleWords.slice(0, 1) },
          { transcript: 'SECRET' },
        ],
        resultEndTime: '1.200s',
        languageCode: 'SECRET',
      },
      { alternatives: [{ transcript: ' Um, kettle.', words: googleWords.slice(1) }], resultEndTime: '3s' },
      {
        alternatives: [
          {
            words: googleWords.map((one, n) => ({
              ...one,
              speakerTag: n === 0 ? 2 : 1,
              speakerLabel: n === 0 ? 'provider SECRET' : 'patient SECRET',
            })),
          },
        ],
      },
    ],
    totalBilledTime: '3s',
    requestId: 'SECRET',
  },
  azure: {
    source: 'https://example.invalid/SECRET.wav',
    durationInTicks: 3e7,
    duration: 'PT3S',
    combinedRecognizedPhrases: [{ channel: 0, lexical: 'SECRET', display: 'This? Um, kettle.' }],
    recognizedPhrases: [
      azurePhrase(1, azureTimes(0.5, 0.5), 'This?', [{ displayText: 'This?', ...azureTimes(0.5, 0.5) }]),
      azurePhrase(2, azureTimes(2, 1), 'Um, kettle.', [
        { displayText: 'Um,', ...azureTimes(2, 0.25) },
        { displayText: 'kettle.', ...azureTimes(2.5, 0.5) },
      ]),
    ],
  },
  speechmatics: {
    format: '2.9',
    job: { id: 'SECRET', data_name: 'SECRET.wav', duration: 3 },
    metadata: {
      type: 'transcription',
      transcription_config: { language: 'en', additional_vocab: [{ content: 'SECRET' }] },
      language_pack_info: { word_delimiter: ' ' },
    },
    results: [
      speechmaticsResult('This', 0.5, 1, 'S2'),
      speechmaticsResult('?', 1, 1, 'S2'),
      speechmaticsResult('Um', 2, 2.25, 'UU'),
      speechmaticsResult('kettle', 2.5, 3, 'S1'),
      speechmaticsResult('.', 3, 3, 'S1'),
    ],
    summary: { content: 'SECRET' },
  },
  elevenlabs: {
    language_code: 'SECRET',
    language_probability: 0.9,
    text: 'This? Um, kettle.',
    words: [
      scribeWord('This?', 0.5, 1, 'speaker_0'),
      scribeWord(' ', 1, 2, 'speaker_0'),
      scribeWord('Um,', 2, 2.25, 'speaker_1'),
      scribeWord(' ', 2.25, 2.5, 'speaker_1'),
      scribeWord('kettle.', 2.5, 3, 'speaker_1'),
    ],
    transcription_id: 'SECRET',
    speaker_names: { speaker_0: 'Dr SECRET' },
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
