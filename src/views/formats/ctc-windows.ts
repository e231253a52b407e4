import { type JsonRecord, listAt, textAt } from '../json.js';
import type { Reader } from '../reader.js';
import { type Fields, Selection, textView } from '../selection.js';

const WORD: Fields = { start: 'start', end: 'end', word: 'text' };

/** The artifact of our own CTC recogniser. It has no segments, so its native view is its words. */
export const ctcWindows: Reader<JsonRecord> = {
  title: "Earwitness's own CTC artifact",
  views: ['native', 'words', 'text'],
  fits: (file) => Array.isArray(file.words) && Array.isArray(file.windows),
  render(file, choice) {
    if (choice.view === 'text') return textView([textAt(file, 'text')]);
    const selection = new Selection(choice);
    return selection.view({ words: selection.rows(listAt(file, 'words'), WORD) });
  },
};
