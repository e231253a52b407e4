import { speakerOf, withoutRepeatedResults } from '../google/repeats.js';
import { type GoogleResult, googleResultsIn, isGoogleResponse } from '../google/response.js';
import type { JsonRecord } from '../json.js';
import { fieldLabelUses } from '../labels/fields.js';
import type { Reader } from '../reader.js';
import { type Fields, Selection, textView } from '../selection.js';
import { unavailable } from '../unreadable.js';

/** v1 has times, and v2 offsets. */
const RESULT: Fields = { resultEndTime: 'end', resultEndOffset: 'end', channelTag: 'channel', transcript: 'text' };
const WORD: Fields = {
  startTime: 'start',
  startOffset: 'start',
  endTime: 'end',
  endOffset: 'end',
  channelTag: 'channel',
  speakerTag: 'speaker',
  speakerLabel: 'speaker',
  word: 'text',
};

/** A result has no start and no speaker, and can last minutes, so the native view shows words wherever they have either. */
export const google: Reader<JsonRecord> = {
  title: 'Google Speech-to-Text JSON',
  views: ['native', 'words', 'text'],
  fits: isGoogleResponse,
  render(file, choice) {
    const results = googleResultsIn(file);
    const transcripts = results.map(({ transcript }) => transcript).filter((transcript) => transcript !== '');
    const words = results.flatMap((result) => result.words);
    if (choice.view === 'text') {
      return textView(
        transcripts.length > 0
          ? transcripts
          : [
              words
                .map(({ word }) => word)
                .filter(isText)
                .join(' '),
            ],
      );
    }
    const selection = new Selection(choice);
    const rowsOf = ({ words: own, ...result }: GoogleResult): ReturnType<Selection['rows']> => {
      const inChannel = own.map((word) => ({ ...word, channelTag: result.channelTag }));
      // A result with no words is shown whole, so that its speech is not lost.
      return own.length > 0
        ? selection.rows(inChannel, WORD)
        : selection.rows(result.transcript ? [result] : [], RESULT);
    };
    if (words.some(isPlaced) || (choice.view === 'words' && transcripts.length === 0)) {
      return selection.view({ words: withoutRepeatedResults(results).flatMap(rowsOf) });
    }
    if (choice.view === 'words') throw unavailable('words', 'it has no word timings');
    return selection.view({ results: selection.rows(results, RESULT) });
  },
  labels: (file) => fieldLabelUses(googleResultsIn(file).flatMap(({ words }) => words.map(speakerOf))),
};

function isPlaced(word: JsonRecord): boolean {
  return (word.endTime ?? word.endOffset ?? speakerOf(word)) !== undefined;
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}
