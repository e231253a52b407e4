import { decodeTranscript } from './decode.js';
import { isRecord, parseTranscriptJson } from './json.js';
import { hideInlineLabels } from './labels/within-json.js';
import { isTextFormat, JSON_READERS, TEXT_READERS, textReaderOf } from './readers.js';
import { unavailable, unreadable } from './unreadable.js';
import type { TranscriptFormat, View, ViewChoice, ViewName } from './view.js';
import { wordDocumentText } from './word-document.js';

/** What may be shown of an artifact. Throws an `InputError` where this transcript cannot give the view. */
export function renderView(format: TranscriptFormat, bytes: Uint8Array, choice: ViewChoice): View {
  if (!viewsOf(format).includes(choice.view))
    throw unavailable(choice.view, `${formatTitleOf(format)} has no word timings`);
  const text = transcriptText(format, bytes);
  if (isTextFormat(format)) return textReaderOf(format, choice.speakers).render(text, choice);
  const value = parseTranscriptJson(text);
  if (!isRecord(value)) throw unreadable('The file is not a JSON object.');
  const reader = JSON_READERS[format];
  return hideInlineLabels(
    reader.render(value, choice),
    () => reader.render(value, { view: 'native', omit: [] }),
    choice,
  );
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
