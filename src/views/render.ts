import { decodeTranscript } from './decode.js';
import { isRecord, parseTranscriptJson } from './json.js';
import { isTextFormat, JSON_READERS, TEXT_READERS } from './readers.js';
import { unavailable, unreadable } from './unreadable.js';
import type { TranscriptFormat, View, ViewChoice, ViewName } from './view.js';

/** What may be shown of an artifact. Throws an `InputError` where this transcript cannot give the view. */
export function renderView(format: TranscriptFormat, bytes: Uint8Array, choice: ViewChoice): View {
  if (!viewsOf(format).includes(choice.view))
    throw unavailable(choice.view, `${formatTitleOf(format)} has no word timings`);
  const { text } = decodeTranscript(bytes);
  if (isTextFormat(format)) return TEXT_READERS[format].render(text, choice);
  const value = parseTranscriptJson(text);
  if (!isRecord(value)) throw unreadable('The file is not a JSON object.');
  return JSON_READERS[format].render(value, choice);
}

/** The views that a format can give. One file may give fewer: Whisper writes word timings only when asked. */
export function viewsOf(format: TranscriptFormat): readonly ViewName[] {
  return (isTextFormat(format) ? TEXT_READERS[format] : JSON_READERS[format]).views;
}

export function formatTitleOf(format: TranscriptFormat): string {
  return (isTextFormat(format) ? TEXT_READERS[format] : JSON_READERS[format]).title;
}
