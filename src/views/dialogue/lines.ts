import { maxBy } from 'es-toolkit/array/maxBy';
import { findLabels, type Labelling } from '../labels/find.js';
import { likenessOf } from '../labels/likeness.js';
import { CERTAIN_STAMP, STAMP, type TranscriptLine } from '../labels/openings.js';
import { timesOf } from './stamps.js';

export interface DialogueLine extends TranscriptLine {
  afterBlank: boolean;
  /** The time that stood on a line of its own above it. */
  stamp?: string;
}

const STAMP_ALONE = new RegExp(`^${STAMP}$`, 'u');
const CERTAIN_STAMP_ALONE = new RegExp(`^${CERTAIN_STAMP}$`, 'u');
const OPENS_WITH_STAMP = new RegExp(String.raw`^(?:${CERTAIN_STAMP}|${STAMP}\s+\p{Lu})`, 'u');
const STAMP_AND_NAME = new RegExp(`^${STAMP}[^:]{1,90}$`, 'u');
const NAME_AND_MARK = new RegExp(String.raw`^[^:]{1,90}(?:${STAMP}:?|[:：\])])$`, 'u');

/** The lines that hold words, each with the time above it. */
export function dialogueLines(source: string): DialogueLine[] {
  const raw = source.split('\n').map((text) => text.replaceAll('\u00A0', ' ').trim());
  const lines = raw.flatMap((text, n) => (text === '' ? [] : { number: n + 1, text, afterBlank: !raw[n - 1] }));
  const alone = timesEveryTurn(lines) ? STAMP_ALONE : CERTAIN_STAMP_ALONE;
  return lines.flatMap((line, position) => {
    if (alone.test(line.text)) return [];
    const above = lines[position - 1];
    return above && alone.test(above.text) ? { ...line, stamp: above.text, afterBlank: above.afterBlank } : line;
  });
}

/** Text has no cues to say where a turn starts, so where its lines show no labels, each way of grouping them is tried. */
export function labelDialogue(lines: readonly DialogueLine[]): Labelling {
  const labelled = (startsTurn: (line: DialogueLine, position: number) => boolean): Labelling =>
    findLabels(blocksOf(lines, startsTurn), 'declared');
  const byLines = labelled(({ text }, n) => !isUnderHeading(text, lines[n - 1]?.text ?? ''));
  const opensFile = lines.slice(0, 1).some((line) => byLines.byLine.has(line));
  if (byLines.shape !== 'nameLine' && (byLines.byLine.size > 1 || opensFile)) return byLines;
  const uses = new Map<string, number>();
  for (const { text } of lines) uses.set(text, (uses.get(text) ?? 0) + 1);
  const recurs = ({ text }: DialogueLine): boolean => (uses.get(text) ?? 0) > 1;
  const alternates = lines.every((line, n) => n % 2 === 1 || recurs(line) || isNameLine(line));
  const readings = [
    byLines,
    labelled(({ afterBlank }) => afterBlank),
    labelled(({ stamp }) => stamp !== undefined),
    labelled((_, n) => lines[n + 1]?.stamp !== undefined),
    labelled((line) => recurs(line) && isNameLine(line)),
    ...(alternates ? [labelled((_, n) => n % 2 === 0)] : []),
  ];
  return maxBy(readings, ({ byLine }) => byLine.size) ?? byLines;
}

/** Whether a line is a full name or a code, and nothing else. */
export function isNameLine({ text }: Pick<TranscriptLine, 'text'>): boolean {
  if (text.length > 80 || /[:：]/.test(text)) return false;
  return ['name', 'code'].includes(likenessOf({ label: text, shape: 'nameLine', speech: '' }));
}

function isUnderHeading(text: string, above: string): boolean {
  if (OPENS_WITH_STAMP.test(text)) return false;
  const mayBeSpokenTime = /\d$/.test(above) && NAME_AND_MARK.test(text);
  return STAMP_AND_NAME.test(above) || (NAME_AND_MARK.test(above) && !mayBeSpokenTime);
}

/** `10:30` alone on a line may be an answer. It is a time where such lines count up from the top of the file. */
function timesEveryTurn(lines: readonly DialogueLine[]): boolean {
  const starts = lines.flatMap(({ text }) => (STAMP_ALONE.test(text) ? (timesOf(text).start ?? []) : []));
  const [first = '', second = ''] = lines.slice(0, 2).map(({ text }) => text);
  const opensFile = STAMP_ALONE.test(first) || (STAMP_ALONE.test(second) && !/[:.?!]/.test(first));
  return opensFile && starts.length > 1 && starts.every((start, n) => start >= (starts[n - 1] ?? 0));
}

function blocksOf(
  lines: readonly DialogueLine[],
  startsTurn: (line: DialogueLine, position: number) => boolean,
): DialogueLine[][] {
  const blocks: DialogueLine[][] = [];
  for (const [position, line] of lines.entries()) {
    const open = blocks.at(-1);
    if (open && !startsTurn(line, position)) open.push(line);
    else blocks.push([line]);
  }
  return blocks;
}
