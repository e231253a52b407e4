import { uniq } from 'es-toolkit/array/uniq';
import type { Labelling } from '../labels/find.js';
import { likenessOf } from '../labels/likeness.js';
import type { LabelUse } from '../reader.js';
import type { DialogueLine } from './lines.js';
import { splitLeadingStamp } from './stamps.js';

const MEDIA_FILE = /\S\.(?:mp[34]|m4a|wav|wma|flac|ogg|opus|aac|webm|mov)$/i;
const TRANSCRIPTION = /tra(?:n|ns|s)[ck]ri|транскри|文字起こし|トランスクリプト|转录|轉錄|전사|녹취/iu;
const NOTICE = /^(.{1,80}?)\s*(?:(?:started|stopped) transcription|(?:joined|left) the meeting)$/;
const ENDS_AS_SENTENCE = /[.?!…。？！]["”’]?$/;
const TIMED_SHAPES = ['heading', 'timeFirst', 'timeLast'];
export const MOST_TITLE_LINES = 8;

/** Word's Transcribe opens with a heading, the recording's file name and another heading, in the user's language. */
export function wordHeaderOf(lines: readonly DialogueLine[]): DialogueLine[] {
  const fileName = lines.slice(0, 3).findIndex(({ text }) => MEDIA_FILE.test(text));
  if (fileName < 0) return [];
  return lines.slice(0, fileName + (TRANSCRIPTION.test(lines[fileName + 1]?.text ?? '') ? 2 : 1));
}

/**
 * The lines that are about the meeting and were not said in it: the title and date above the first speaker, and notices
 * such as who started the transcription. Text that a person typed may open with speech, so there they are shown.
 */
export function frontMatterOf(
  lines: readonly DialogueLine[],
  { byLine, shape = 'colon' }: Labelling,
  isDocument: boolean,
): Map<DialogueLine, LabelUse> {
  const isTimed = TIMED_SHAPES.includes(shape);
  const opensTurn = (line: DialogueLine): boolean =>
    byLine.has(line) || (line.stamp ?? splitLeadingStamp(line.text).stamp) !== undefined;
  const title = lines.slice(0, Math.max(0, lines.findIndex(opensTurn)));
  const mayLeaveOut = (isTimed || isDocument) && title.length <= MOST_TITLE_LINES;
  const names = uniq([...byLine.values()].flat().map(({ label }) => label));
  const found = new Map<DialogueLine, LabelUse>();
  for (const line of title.slice(0, MOST_TITLE_LINES)) {
    const isSentence = ENDS_AS_SENTENCE.test(line.text) && !/\d{4}/.test(line.text);
    if (mayLeaveOut && !isSentence) found.set(line, lineUse(line, 'left-out', !isTimed));
    else if (isDocument || !isSentence || names.some((name) => line.text.includes(name)))
      found.set(line, lineUse(line, 'shown', true));
  }
  for (const [position, line] of lines.entries()) {
    const above = lines[position - 1];
    const isFirstOfTurn = byLine.has(line) || (above && byLine.get(above)?.at(-1)?.to === above.text.length);
    if (isFirstOfTurn) continue;
    if (isNotice(line.text) || (isTimed && isTranslatedNotice(line.text, names, line === lines.at(-1))))
      found.set(line, lineUse(line, 'left-out', false));
  }
  return found;
}

export function lineUse({ text, number }: DialogueLine, becomes: LabelUse['becomes'], doubtful: boolean): LabelUse {
  return { label: text.slice(0, 80), line: number, becomes, doubtful };
}

function isNotice(text: string): boolean {
  const [, label] = NOTICE.exec(text) ?? [];
  if (label === undefined || /^(?:I|we|you|he|she|they)\b/i.test(label)) return false;
  return likenessOf({ label, shape: 'colon', speech: '' }) !== 'speech';
}

function isTranslatedNotice(text: string, names: readonly string[], isLast: boolean): boolean {
  if (text.length > 120 || !TRANSCRIPTION.test(text) || ENDS_AS_SENTENCE.test(text)) return false;
  return names.some((name) => text.startsWith(name)) || (isLast && /^\p{Lu}\S+ \p{Lu}|^\p{Lo}/u.test(text));
}
