import { isRecord, listAt, textAt, type JsonRecord } from '../json.js';
import type { Reader } from '../reader.js';
import { type Fields, Selection, textView } from '../selection.js';

const ELEMENT: Fields = { ts: 'start', end_ts: 'end', speaker: 'speaker', value: 'text' };

/** A monologue has no text or times of its own, so both views list its elements, each with the monologue's speaker. */
export const revai: Reader<JsonRecord> = {
  title: 'Rev.ai JSON',
  views: ['native', 'words', 'text'],
  fits: ({ monologues }) =>
    Array.isArray(monologues) && monologues.every((monologue) => isRecord(monologue) && 'elements' in monologue),
  render(transcript, choice) {
    const monologues = listAt(transcript, 'monologues');
    if (choice.view === 'text') return { ...textView([monologues.map(textOf).join(' ')]), notation: 'revai' };
    const elements = monologues.flatMap((monologue) =>
      listAt(monologue, 'elements')
        .filter((element) => !isSpace(element))
        .map((element) => ({ ...element, speaker: monologue.speaker })),
    );
    const selection = new Selection(choice);
    return { ...selection.wordView({ elements: selection.rows(elements, ELEMENT) }), notation: 'revai' };
  },
};

/** With `skip_punctuation`, the spaces between words are not listed either. */
function textOf(monologue: JsonRecord): string {
  const elements = listAt(monologue, 'elements');
  const isWord = (element?: JsonRecord): boolean => element !== undefined && element.type !== 'punct';
  const spaced = elements.map((element, position) => {
    const space = isWord(element) && isWord(elements[position - 1]) ? ' ' : '';
    return space + textAt(element, 'value');
  });
  return spaced.join('').trim();
}

function isSpace(element: JsonRecord): boolean {
  return element.type === 'punct' && textAt(element, 'value').trim() === '';
}
