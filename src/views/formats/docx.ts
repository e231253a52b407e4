import { captionReader } from '../captions/captions.js';
import { isTiming } from '../captions/cues.js';
import { dialogueReader } from '../dialogue/dialogue.js';
import { MOST_TITLE_LINES } from '../dialogue/front-matter.js';
import type { Reader } from '../reader.js';

const dialogue = dialogueReader(true);
const captions = captionReader('srt', (text) => text);

/** The text of a Word document. Older Teams wrote cues in it, and newer Teams a heading for each turn. */
export const docx: Reader<string> = {
  title: 'a Word document',
  views: ['native', 'text'],
  fits: () => false,
  render: (source, choice) => readWith(source, (reader, text) => reader.render(text, choice)),
  labels: (source) => readWith(source, (reader, text) => reader.labels(text)),
  warn: (source) => readWith(source, (reader, text) => reader.warn(text)),
};

function readWith<Result>(source: string, read: (reader: typeof dialogue, text: string) => Result): Result {
  const lines = source.split('\n');
  const firstCue = lines.slice(0, MOST_TITLE_LINES).findIndex(isTiming);
  if (firstCue < 0) return read(dialogue, source);
  return read(captions, lines.fill('', 0, firstCue).join('\n'));
}
