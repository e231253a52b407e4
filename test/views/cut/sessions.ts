import { wordDocument } from '../../support/word-document.js';

// Each writer turns segments, `{ start, end, speaker, words }` in whole seconds with speaker 0 or 1, into a file.

const NAMES = ['Ann Secret', 'Bo Secret'];
const clock = (seconds, mark = '.') => new Date(seconds * 1000).toISOString().slice(11, 23).replace('.', mark);
const said = ({ words }) => `${words.join(' ')}.`;
const whole = (segments) => segments.map(said).join(' ');
const wordsOf = ({ start, end, speaker, words }) =>
  words.map((word, n) => {
    const length = (end - start) / words.length;
    return { word, start: start + n * length, end: start + (n + 1) * length, speaker };
  });
const cues = (segments, mark, label) =>
  segments
    .map((one, n) => `${n + 1}\n${clock(one.start, mark)} --> ${clock(one.end, mark)}\n${label(one)}${said(one)}\n`)
    .join('\n');
const turn = (one) => `[${clock(one.start)} - ${clock(one.end)}] ${NAMES[one.speaker]}: ${said(one)}`;
const segment = (one) => ({ start: one.start, end: one.end, text: said(one) });
const nested = (one) => ({ ...segment(one), words: wordsOf(one) });
const inMilliseconds = ({ start, end }) => ({ start: start * 1000, end: end * 1000 });
const awsPlace = ({ start, end, speaker }) => ({
  start_time: start.toFixed(3),
  end_time: end.toFixed(3),
  speaker_label: `spk_${speaker}`,
});

/** For a format with no segments, whose words are cut one by one. Each lasts as long as its segment. */
const unsegmented = (all) => all.flatMap(({ words, ...one }) => words.map((word) => ({ ...one, word })));
const azurePlace = ({ start, end }) => ({
  offset: `PT${start.toFixed(3)}S`,
  duration: `PT${(end - start).toFixed(3)}S`,
});

const WRITERS = {
  vtt: (all) => `WEBVTT\n\n${cues(all, '.', ({ speaker }) => `<v ${NAMES[speaker]}>`)}`,
  srt: (all) => cues(all, ',', ({ speaker }) => `${NAMES[speaker]}: `),
  text: (all) => all.map(turn).join('\n'),
  docx: (all) => wordDocument(all.map(turn)),
  chat: (all) =>
    all
      .map((one) => `*${['PAR', 'ANN'][one.speaker]}:\t${said(one)} \x15${one.start * 1000}_${one.end * 1000}\x15`)
      .join('\n'),
  deepgram: (all) => ({
    results: {
      channels: [0, 1].map((channel) => {
        const own = all.filter(({ speaker }) => speaker === channel);
        return { alternatives: [{ transcript: whole(own), words: own.flatMap(wordsOf) }] };
      }),
      utterances: all.map((one) => ({ ...nested(one), channel: one.speaker, transcript: said(one) })),
    },
  }),
  openai: (all) => ({ text: whole(all), segments: all.map(segment), words: all.flatMap(wordsOf) }),
  whisper: (all) => ({ text: whole(all), segments: all.map(nested) }),
  'whisper-windows': (all) => ({ text: whole(all), segments: all.map(segment), windows: [{ text: whole(all) }] }),
  'ctc-windows': (all) => ({
    text: whole(all),
    words: all.flatMap((one) => one.words.map((word) => ({ start: one.start, end: one.end, word }))),
    windows: [{ text: whole(all) }],
  }),
  'whisper-cpp': (all) => ({
    transcription: all.map((one) => ({ offsets: { from: one.start * 1000, to: one.end * 1000 }, text: said(one) })),
  }),
  whisperx: (all) => ({
    segments: all.map((one) => ({
      ...segment(one),
      speaker: NAMES[one.speaker],
      words: wordsOf(one).map((word, n) => (n === 0 ? { word: word.word } : word)),
    })),
    word_segments: all.flatMap(wordsOf),
  }),
  assemblyai: (all) => ({
    text: whole(all),
    utterances: all.map((one) => ({ ...inMilliseconds(one), speaker: 'AB'[one.speaker], text: said(one) })),
    words: all.flatMap(wordsOf).map((one) => ({ ...inMilliseconds(one), speaker: 'AB'[one.speaker], text: one.word })),
  }),
  aws: (all) => ({
    results: {
      transcripts: [{ transcript: whole(all) }],
      audio_segments: all.map((one) => ({ ...awsPlace(one), transcript: said(one) })),
      items: all.flatMap((one) => [
        ...wordsOf(one).map((word) => ({ ...awsPlace(word), alternatives: [{ content: word.word }] })),
        { alternatives: [{ content: '.' }] },
      ]),
    },
  }),
  revai: (all) => ({
    monologues: all.map((one) => ({
      speaker: one.speaker,
      speaker_info: { display_name: NAMES[one.speaker] },
      elements: one.words.flatMap((value, n) => [
        { type: 'text', value, ts: one.start, end_ts: one.end },
        { type: 'punct', value: n === one.words.length - 1 ? '.' : ' ' },
      ]),
    })),
  }),
  google: (all) => {
    const timed = ({ word, start, end }) => ({ word, startTime: `${start}s`, endTime: `${end}s` });
    const diarized = unsegmented(all).map((one) => ({ ...timed(one), speakerLabel: NAMES[one.speaker] }));
    const results = all.map((one) => ({
      alternatives: [{ transcript: said(one), words: unsegmented([one]).map(timed) }],
    }));
    return { results: [...results, { alternatives: [{ words: diarized }] }] };
  },
  azure: (all) => ({
    combinedRecognizedPhrases: [{ display: whole(all) }],
    recognizedPhrases: all.map((one) => ({
      ...azurePlace(one),
      channel: one.speaker,
      nBest: [{ display: said(one), words: wordsOf(one).map((word) => ({ ...azurePlace(word), word: word.word })) }],
    })),
  }),
  speechmatics: (all) => ({
    results: all.flatMap(({ start, end, speaker, words }) =>
      [...words, '.'].map((content) => ({
        type: content === '.' ? 'punctuation' : 'word',
        start_time: content === '.' ? end : start,
        end_time: end,
        channel: NAMES[speaker],
        alternatives: [{ content, speaker: `S${speaker + 1}` }],
      })),
    ),
  }),
  elevenlabs: (all) => ({
    text: whole(all),
    words: unsegmented(all).flatMap(({ word, start, end, speaker }) => [
      { type: 'word', text: word, start, end, speaker_id: NAMES[speaker] },
      { type: 'spacing', text: ' ', start: end, end },
    ]),
  }),
};

export const bytesOf = (file) =>
  file instanceof Uint8Array ? file : Buffer.from(typeof file === 'string' ? file : JSON.stringify(file));

export const sessionIn = (format, segments) => bytesOf(WRITERS[format](segments));
