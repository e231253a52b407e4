import { listAt, recordAt, textAt, type JsonRecord } from '../json.js';
import type { Reader } from '../reader.js';
import { Selection, textView, type Fields } from '../selection.js';

const SEGMENT: Fields = { from: 'start', to: 'end', speaker: 'speaker', speaker_turn_next: 'turn', text: 'text' };

/** It has no `words` view: its tokens are parts of words, and joining them would be a rewrite. */
export const whisperCpp: Reader<JsonRecord> = {
  title: 'whisper.cpp JSON',
  views: ['native', 'text'],
  fits: (file) => Array.isArray(file.transcription),
  render(file, choice) {
    const segments = listAt(file, 'transcription');
    if (choice.view === 'text') return textView(segments.map((segment) => textAt(segment, 'text')));
    const selection = new Selection(choice, 1000);
    const timed = segments.map((segment) => ({
      ...segment,
      ...recordAt(segment, 'timestamps' in segment ? 'timestamps' : 'offsets'),
    }));
    const inMilliseconds = !choice.omit.includes('times') && timed.some(({ from }) => typeof from === 'number');
    const time_unit = inMilliseconds ? 'milliseconds' : undefined;
    return selection.view({ time_unit, transcription: selection.rows(timed, SEGMENT) });
  },
};
