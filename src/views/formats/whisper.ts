import { listAt, textAt, type JsonRecord } from '../json.js';
import type { Reader, RowChoice } from '../reader.js';
import { Selection, textView, type Fields } from '../selection.js';
import { unavailable } from '../unreadable.js';
import type { View } from '../view.js';

const SEGMENT: Fields = { start: 'start', end: 'end', speaker: 'speaker', text: 'text' };
/** whisper-timestamped calls a word `text`. */
const WORD: Fields = { start: 'start', end: 'end', speaker: 'speaker', word: 'text', text: 'text' };

/** openai-whisper and whisper-timestamped. */
export const whisper: Reader<JsonRecord> = {
  title: 'openai-whisper JSON',
  views: ['native', 'words', 'text'],
  fits: (file) =>
    typeof file.text === 'string' && Array.isArray(file.segments) && !isFromApi(file) && !('word_segments' in file),
  render: renderSegments,
  segmentOfEachWord,
};

/** Whether it has keys that OpenAI's API writes and the Python package does not. */
export function isFromApi(file: JsonRecord): boolean {
  return ['task', 'duration', 'usage', 'words'].some((key) => key in file);
}

/** The views of Whisper's shape, which its descendants share: `text`, `segments`, and words within or beside them. */
export function renderSegments(file: JsonRecord, choice: RowChoice): View {
  const segments = listAt(file, 'segments');
  if (choice.view === 'text') {
    return textView((typeof file.text === 'string' ? [file] : segments).map((each) => textAt(each, 'text')));
  }
  const selection = new Selection(choice);
  if (choice.view === 'native' && segments.length > 0) {
    return selection.view({ segments: selection.rows(segments, SEGMENT) });
  }
  const words = listAt(file, 'words');
  if (words.length > 0) return selection.view({ words: selection.rows(words, WORD) });
  if (choice.view === 'native') {
    if (Array.isArray(file.segments) && !textAt(file, 'text')) return selection.view({ segments: [] });
    return selection.view(selection.row(file, { text: 'text' }));
  }
  const spoken = [file, ...segments].some((each) => textAt(each, 'text').trim() !== '');
  const listsWords = [file, ...segments].some((each) => Array.isArray(each.words));
  if (spoken && !listsWords) throw unavailable('words', 'it has no word timings');
  if (spoken && segments.length === 0) return selection.view(selection.row(file, { text: 'text' }));
  // A segment that could not be aligned has no words. It is shown whole, so that its speech is not lost.
  const rows = segments.flatMap((segment) => {
    const within = listAt(segment, 'words');
    return within.length > 0 ? selection.rows(within, WORD) : selection.rows([segment], SEGMENT);
  });
  return selection.view({ words: rows });
}

export function segmentOfEachWord(file: JsonRecord): number[] | undefined {
  if (listAt(file, 'words').length > 0) return undefined;
  return listAt(file, 'segments').flatMap((segment, position) => {
    const words = listAt(segment, 'words');
    return words.length > 0 ? words.map(() => position) : position;
  });
}
