import { isRecord, type JsonRecord } from '../json.js';
import { outputCapWarnings } from '../output-cap.js';
import type { Reader } from '../reader.js';
import { elevenlabs } from './elevenlabs.js';
import { isFromApi, renderSegments, segmentOfEachWord } from './whisper.js';

/** OpenAI's `json`, `verbose_json` and `diarized_json`. */
export const openai: Reader<JsonRecord> = {
  title: "OpenAI's transcription JSON",
  views: ['native', 'words', 'text'],
  fits: (reply) =>
    typeof reply.text === 'string' &&
    !['audio_url', 'acoustic_model', 'status', 'word_segments', 'chunks'].some((key) => key in reply) &&
    !elevenlabs.fits(reply) &&
    (isFromApi(reply) || !isFromPackage(reply)),
  render: renderSegments,
  segmentOfEachWord,
  warn: outputCapWarnings,
};

function isFromPackage({ language, segments }: JsonRecord): boolean {
  const first: unknown = Array.isArray(segments) ? segments[0] : undefined;
  return language !== undefined && isRecord(first) && ['seek', 'words', 'confidence'].some((key) => key in first);
}
