import { clamp } from 'es-toolkit/math/clamp';
import type { LabelUse } from '../reader.js';
import { speakerNumbers } from '../speakers.js';
import type { EditedPassage, Passage, View, ViewChoice } from '../view.js';
import { findLabels, type Labelling, type SpeakerLabel } from './find.js';
import { isCode } from './likeness.js';
import type { TranscriptLine } from './openings.js';
import { usesOf } from './uses.js';

/** A label's place among a view's passages, joined by line ends. */
interface Span {
  from: number;
  to: number;
  label: string;
}

const SETS_OFF = /[:：[(（【<]/;
const LETTER = /[\p{L}\p{N}]/gu;
/** Enough of the speech after a label to tell it from the same name spoken. */
const CONTEXT_LETTERS = 12;

/**
 * Treats labels that stand in a JSON transcript's text as speakers: names become numbers, and a view without speakers
 * has none. They are found among the native segments, since a `words` or `text` view has lost where those start.
 * The view of a cut holds some `rows` of the `whole`, over all of which labels are recognised.
 */
export function hideInlineLabels(
  view: View,
  native: () => View,
  choice: ViewChoice,
  cut?: { whole: View; rows: ReadonlySet<number> },
): View {
  const whole = cut?.whole ?? view;
  const mayHoldLabels = ({ passages }: View): boolean => passages.some(({ text }) => SETS_OFF.test(text));
  if (choice.view !== 'words' && !mayHoldLabels(whole)) return view;
  const segments = choice.view === 'native' ? whole : native();
  if (!mayHoldLabels(segments)) return view;
  const { lines, labelling } = readLabels(segments);
  const labels = lines.flatMap((line) => labelling.byLine.get(line) ?? []);
  const showsSpeakers = choice.view !== 'text' && !choice.omit.includes('speaker');
  if (labels.length === 0 || (showsSpeakers && areCodes(labels))) return view;
  const numberOf = speakerNumbers();
  const spans = locate(lines, labelling, whole.passages.map(({ text }) => text).join('\n'));
  return withPassages(
    view,
    replaceSpans(view.passages, cut ? spansInRows(spans, whole.passages, cut.rows) : spans, (label) =>
      showsSpeakers ? `Speaker ${numberOf(label)}: ` : '',
    ),
  );
}

/** A use's `line` is the position of its segment. */
export function inlineLabelUses(native: View): LabelUse[] {
  const { lines, labelling } = readLabels(native);
  const kept = areCodes([...labelling.byLine.values()].flat());
  const passedOver = labelling.passedOver.filter(({ likeness }) => ['name', 'word'].includes(likeness));
  return usesOf(lines, { ...labelling, passedOver }, () => kept);
}

function areCodes(labels: readonly SpeakerLabel[]): boolean {
  return labels.every(({ label, stamp }) => isCode(label) && stamp === undefined);
}

function readLabels({ passages, byWord }: View): { lines: TranscriptLine[]; labelling: Labelling } {
  const pieces = passages.map(({ text }) => text.trim());
  const segments = byWord ? [pieces.join(' ')] : pieces;
  const lines = segments.flatMap((segment, n) =>
    segment.split('\n').map((text) => ({ number: n + 1, text: text.trim() })),
  );
  return {
    lines,
    labelling: findLabels(
      lines.map((line) => [line]),
      'recogniser',
    ),
  };
}

/** Finds each label by its letters and those after it, since the views of one file differ in spaces and punctuation. */
function locate(lines: readonly TranscriptLine[], { byLine }: Labelling, text: string): Span[] {
  const lettersOf = (words: string): string => (words.match(LETTER) ?? []).map(fold).join('');
  const places = Array.from(text.matchAll(LETTER), ({ index, 0: letter }) => ({
    from: index,
    to: index + letter.length,
  }));
  const letters = lettersOf(text);
  const spans: Span[] = [];
  let [cursor, expected] = [0, 0];
  for (const line of lines) {
    let read = 0;
    for (const { from, to, label } of byLine.get(line) ?? []) {
      expected += lettersOf(line.text.slice(read, from)).length;
      const own = lettersOf(line.text.slice(from, to));
      const sought = own + lettersOf(line.text.slice(to, to + CONTEXT_LETTERS));
      const at = letters.startsWith(sought, expected) ? expected : letters.indexOf(sought, cursor);
      const [first, last] = [places[at], places[at + own.length - 1]];
      read = to;
      if (!first || !last) continue;
      cursor = expected = at + own.length;
      spans.push(withPunctuation(text, { from: first.from, to: last.to, label }));
    }
    expected += lettersOf(line.text.slice(read)).length;
  }
  return spans;
}

/** One code unit for each letter, so that a letter's position is its number. */
function fold(letter: string): string {
  return letter.toLowerCase().slice(-1);
}

function withPunctuation(text: string, { from, to, label }: Span): Span {
  const before = /(?:>>+\s?|(?<!\S)[-–—] ?)?[*[(（【<]*$/.exec(text.slice(Math.max(0, from - 8), from))?.[0] ?? '';
  const after = /^\p{M}*(?:\s?\?(?=[\])]))?\.?[\])）】>*:：]* */u.exec(text.slice(to, to + 16))?.[0] ?? '';
  return { from: from - before.length, to: to + after.length, label };
}

/** The spans' places once the other rows are gone. A label that the cut divides keeps the part inside it. */
function spansInRows(spans: readonly Span[], passages: readonly Passage[], rows: ReadonlySet<number>): Span[] {
  const moved = new Map<Span, Span>();
  let [start, shownStart] = [0, 0];
  for (const [position, { text }] of passages.entries()) {
    if (rows.has(position)) {
      const place = (at: number): number => shownStart + clamp(at - start, 0, text.length);
      for (const span of spans.filter(({ from, to }) => from < start + text.length && to > start)) {
        moved.set(span, { ...span, from: moved.get(span)?.from ?? place(span.from), to: place(span.to) });
      }
      shownStart += text.length + 1;
    }
    start += text.length + 1;
  }
  return [...moved.values()];
}

/** A label may run over several words. What replaces it goes to the first, and a word that is left empty goes. */
function replaceSpans(
  passages: readonly Passage[],
  spans: readonly Span[],
  shown: (label: string) => string,
): EditedPassage[] {
  let [end, next] = [-1, 0];
  return passages.flatMap((passage, source) => {
    const start = end + 1;
    end = start + passage.text.length;
    let [text, read] = ['', 0];
    for (let span = spans[next]; span && span.from < end; span = spans[++next]) {
      if (span.from >= start) text += passage.text.slice(read, span.from - start) + shown(span.label);
      read = Math.max(read, span.to - start);
      if (span.to > end) break;
    }
    if (read === 0) return { ...passage, source };
    const rest = passage.text.slice(read);
    const edited = rest === '' ? text.trimEnd() : text + rest;
    return edited === '' ? [] : { ...passage, text: edited, source };
  });
}

function withPassages(view: View, passages: readonly EditedPassage[]): View {
  const print = (shown: readonly EditedPassage[]): string =>
    view.redraw?.(shown) ?? shown.map(({ text }) => text).join('\n');
  return {
    ...view,
    text: print(passages),
    passages: passages.map(({ source, ...passage }) => passage),
    redraw: (edited) => print(edited.map((one) => ({ ...one, source: passages[one.source]?.source ?? one.source }))),
  };
}
