import type { JsonRecord } from '../json.js';
import type { Reader } from '../reader.js';
import { renderSegments } from './whisper.js';

/** The artifact of our own local Whisper. Its `windows` are custody, and are not shown. */
export const whisperWindows: Reader<JsonRecord> = {
  title: "Earwitness's own Whisper artifact",
  views: ['native', 'text'],
  fits: (file) => Array.isArray(file.segments) && Array.isArray(file.windows),
  render: renderSegments,
};
