import { isRecord, type JsonRecord } from '../json.js';
import type { Reader } from '../reader.js';
import { renderSegments, segmentOfEachWord } from './whisper.js';

export const whisperx: Reader<JsonRecord> = {
  title: 'WhisperX JSON',
  views: ['native', 'words', 'text'],
  fits: (file) =>
    Array.isArray(file.segments) &&
    file.segments.every((segment) => isRecord(segment) && 'text' in segment) &&
    ('word_segments' in file || !('text' in file)),
  render: renderSegments,
  segmentOfEachWord,
};
