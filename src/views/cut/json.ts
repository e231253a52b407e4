import type { JsonRecord } from '../json.js';
import { hideInlineLabels } from '../labels/within-json.js';
import type { Reader } from '../reader.js';
import { textView } from '../selection.js';
import type { Passage, View, ViewChoice, ViewCut, ViewName } from '../view.js';
import { rowsInCut, wordsInCut } from './rows.js';

/** The view of a JSON transcript's cut. It is made of timed rows alone, so no whole-transcript string is in it. */
export function renderJsonCut(reader: Reader<JsonRecord>, file: JsonRecord, choice: ViewChoice, cut: ViewCut): View {
  const native = reader.render(file, { view: 'native', omit: [] });
  const segments = rowsInCut(native, cut);
  const show = (whole: View, view: ViewName, rows: ReadonlySet<number>): View => {
    const omit = choice.view === 'text' ? [] : choice.omit;
    return hideInlineLabels(reader.render(file, { view, omit, rows }), () => native, choice, { whole, rows });
  };
  if (choice.view === 'native') return show(native, 'native', segments);
  if (choice.view === 'text') {
    const { passages } = show(native, 'native', segments);
    const lines = native.byWord ? joinWords(passages) : passages.map(({ text }) => text);
    return { ...textView(lines), ...(native.notation && { notation: native.notation }) };
  }
  const words = reader.render(file, { view: 'words', omit: [] });
  const owners = reader.segmentOfEachWord?.(file);
  const owned = owners && new Set(owners.flatMap((segment, word) => (segments.has(segment) ? word : [])));
  return show(words, 'words', owned ?? wordsInCut(words, native, cut));
}

/** One line for each channel, as a whole transcript's text has. */
function joinWords(words: readonly Passage[]): string[] {
  const lines = new Map<Passage['channel'], string>();
  let channel: Passage['channel'];
  for (const word of words) {
    channel = word.channel ?? channel;
    const [line, text] = [lines.get(channel), word.text.trim()];
    const space = /^[.,;:?!…。、，？！]+$/u.test(text) ? '' : ' ';
    lines.set(channel, line === undefined ? text : line + space + text);
  }
  return [...lines.values()];
}
