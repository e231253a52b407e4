import { renderJsonCut } from './cut/json.js';
import { decodeTranscript } from './decode.js';
import { isRecord, parseTranscriptJson } from './json.js';
import { hideInlineLabels } from './labels/within-json.js';
import { isTextFormat, JSON_READERS, TEXT_READERS, textReaderOf } from './readers.js';
import { unavailable, unreadable } from './unreadable.js';
import type { TranscriptFormat, View, ViewChoice, ViewCut, ViewName } from './view.js';
import { wordDocumentText } from './word-document.js';

/** What may be shown of an artifact. Throws an `InputError` where this transcript cannot give the view. */
export function renderView(format: TranscriptFormat, bytes: Uint8Array, choice: ViewChoice): View {
  if (!viewsOf(format).includes(choice.view))
    throw unavailable(choice.view, `${formatTitleOf(format)} has no word timings`);
  const text = transcriptText(format, bytes);
  const cut = declaredCut(choice.cut);
  if (isTextFormat(format)) return textReaderOf(format, choice.speakers).render(text, { ...choice, cut });
  const value = parseTranscriptJson(text);
  if (!isRecord(value)) throw unreadable('The file is not a JSON object.');
  const reader = JSON_READERS[format];
  if (cut) return renderJsonCut(reader, value, choice, cut);
  return hideInlineLabels(
    reader.render(value, choice),
    () => reader.render(value, { view: 'native', omit: [] }),
    choice,
  );
}

/** The earliest and the latest time in a whole transcript, in seconds. Undefined where it has no times. */
export function timeSpanOf(
  format: TranscriptFormat,
  bytes: Uint8Array,
  { speakers }: Partial<ViewChoice> = {},
): { start: number; end: number } | undefined {
  const { passages } = renderView(format, bytes, { view: 'native', omit: [], speakers });
  const times = passages.flatMap(({ start, end }) => [start, end]).filter((time) => typeof time === 'number');
  if (times.length === 0) return undefined;
  return { start: times.reduce((a, b) => Math.min(a, b)), end: times.reduce((a, b) => Math.max(a, b)) };
}

/** A cut that names nothing is no cut. */
function declaredCut({ start, end, section }: ViewCut = {}): ViewCut | undefined {
  if (section?.trim()) return { start, end, section };
  return start === undefined && end === undefined ? undefined : { start, end };
}

/** An artifact as a person would read it, names and all. */
export function transcriptText(format: TranscriptFormat, bytes: Uint8Array): string {
  return format === 'docx' ? wordDocumentText(bytes) : decodeTranscript(bytes, format).text;
}

/** The views that a format can give. One file may give fewer: Whisper writes word timings only when asked. */
export function viewsOf(format: TranscriptFormat): readonly ViewName[] {
  return (isTextFormat(format) ? TEXT_READERS[format] : JSON_READERS[format]).views;
}

export function formatTitleOf(format: TranscriptFormat): string {
  return (isTextFormat(format) ? TEXT_READERS[format] : JSON_READERS[format]).title;
}
