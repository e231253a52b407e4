import { listAt, textAt, type JsonRecord } from '../json.js';
import { type Reader, type RowChoice, warnOfLines } from '../reader.js';
import { type Fields, Selection, textView } from '../selection.js';
import { unavailable } from '../unreadable.js';
import type { View } from '../view.js';

/** A file may give each time in several ways, and a view shows the first of these. A bare `offset` is in milliseconds. */
const CLOCKS = [
  { start: 'offset', duration: 'duration', unitsPerSecond: 1000 },
  { start: 'offsetMilliseconds', duration: 'durationMilliseconds', unitsPerSecond: 1000 },
  { start: 'offsetInTicks', duration: 'durationInTicks', unitsPerSecond: 10_000_000 },
] as const;

const SPOKEN: Fields = {
  channel: 'channel',
  speaker: 'speaker',
  lexical: 'text',
  display: 'text',
  word: 'text',
  displayText: 'text',
  text: 'text',
};

/** The result file of batch transcription, and the reply of fast transcription. */
export const azure: Reader<JsonRecord> = {
  title: 'Azure Speech JSON',
  views: ['native', 'words', 'text'],
  fits: (file) => ['recognizedPhrases', 'combinedRecognizedPhrases', 'combinedPhrases'].some((key) => key in file),
  render(file, choice) {
    const keys = keysOf(file);
    const phrases = phrasesIn(file);
    const combined = listAt(file, keys.combined).map(inOneSpelling);
    if (choice.view === 'text') return textView((combined.length > 0 ? combined : phrases).map(textOf));
    const isSpoken = [...combined, ...phrases].some((each) => textOf(each).trim() !== '');
    if (choice.view === 'native') {
      return phrases.length === 0 && isSpoken
        ? show(keys.combined, combined, choice)
        : show(keys.phrases, phrases, choice);
    }
    if (isSpoken && phrases.every((phrase) => wordsIn(phrase).length === 0)) {
      throw unavailable('words', 'it has no word timings');
    }
    return show('words', phrases.flatMap(wordRowsOf), choice);
  },
  segmentOfEachWord: (file) => phrasesIn(file).flatMap((phrase, position) => wordRowsOf(phrase).map(() => position)),
  warn(file) {
    const failed = phrasesIn(file).flatMap(({ recognitionStatus }, position) =>
      recognitionStatus === 'Failure' ? position + 1 : [],
    );
    const message = 'Azure failed on this stretch, so a scorer will see no words there.';
    return warnOfLines(failed, 'phrase-failed', message, 'Transcribe the recording again.', 'phrase');
  },
};

function show(key: string, rows: readonly JsonRecord[], choice: RowChoice): View {
  const timeOf = (name: string): unknown => rows.find((row) => row[name] !== undefined)?.[name];
  const { start, duration, unitsPerSecond } = CLOCKS.find((clock) => timeOf(clock.start) !== undefined) ?? CLOCKS[0];
  const needsUnit = typeof timeOf('offset') === 'number' && !choice.omit.includes('times');
  const selection = new Selection(choice, unitsPerSecond);
  const shown = selection.rows(rows, { [start]: 'start', [duration]: 'duration', ...SPOKEN });
  return selection.view({ time_unit: needsUnit ? 'milliseconds' : undefined, [key]: shown });
}

function keysOf(file: JsonRecord): { phrases: string; combined: string } {
  return 'combinedPhrases' in file
    ? { phrases: 'phrases', combined: 'combinedPhrases' }
    : { phrases: 'recognizedPhrases', combined: 'combinedRecognizedPhrases' };
}

/** Each phrase with its first alternative. */
function phrasesIn(file: JsonRecord): JsonRecord[] {
  return listAt(file, keysOf(file).phrases).map((phrase) =>
    inOneSpelling({ ...listAt(phrase, 'nBest')[0], ...phrase }),
  );
}

/** Two spellings of a whole phrase would read as a repetition. `display` is the one that fast transcription gives too. */
function inOneSpelling(phrase: JsonRecord): JsonRecord {
  return phrase.display ? { ...phrase, lexical: undefined } : phrase;
}

function textOf(phrase: JsonRecord): string {
  return textAt(phrase, 'text') || textAt(phrase, 'display') || textAt(phrase, 'lexical');
}

function wordsIn(phrase: JsonRecord): JsonRecord[] {
  const displayed = listAt(phrase, 'displayWords');
  return displayed.length > 0 ? displayed : listAt(phrase, 'words');
}

/** A phrase with no words is shown whole, so that its speech is not lost. */
function wordRowsOf(phrase: JsonRecord): JsonRecord[] {
  const words = wordsIn(phrase).map((word) => ({ ...word, channel: phrase.channel, speaker: phrase.speaker }));
  return words.length > 0 ? words : [phrase];
}
