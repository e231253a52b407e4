import { camelCase } from 'es-toolkit/string/camelCase';
import { durationLike } from '../durations.js';
import { isRecord, keyRespeller, listAt, recordAt, textAt, type JsonRecord } from '../json.js';
import { unfinishedJob, unreadable } from '../unreadable.js';

/** One of Google's results with its first alternative, as the REST API writes it, whichever client saved it. */
export interface GoogleResult extends JsonRecord {
  transcript: string;
  words: JsonRecord[];
}

/** The Python client keeps the names of the protocol's fields. */
const withApiKeys = keyRespeller(camelCase);

export function isGoogleResponse(file: JsonRecord): boolean {
  const { results, response, metadata, totalBilledTime, totalBilledDuration, name } = withApiKeys(file);
  const holds = (value: unknown, ...keys: string[]): boolean =>
    isRecord(value) && keys.some((key) => key in withApiKeys(value));
  const isOperation = [response, metadata].some((part) => isRecord(part) && /google\.cloud\.speech/.test(typeOf(part)));
  if (isOperation || (typeof name === 'string' && holds(response, 'results'))) return true;
  if (Array.isArray(results)) return !results.some((result) => holds(result, 'type', 'startTime')) && !('job' in file);
  if (isRecord(results)) return Object.keys(results).some((audio) => audio.startsWith('gs://'));
  // The reply to silence has no results.
  return (totalBilledTime ?? totalBilledDuration) !== undefined || holds(metadata, 'totalBilledDuration');
}

/** The results of a v1 or v2 response, a finished operation, or a batch of one file. */
export function googleResultsIn(file: JsonRecord): GoogleResult[] {
  return listAt(responseIn(file), 'results').map((stored) => {
    const { channelTag, resultEndTime, resultEndOffset } = withApiKeys(stored);
    const best = listAt(stored, 'alternatives')[0] ?? {};
    return {
      resultEndTime: timeOf(resultEndTime),
      resultEndOffset: timeOf(resultEndOffset),
      channelTag: unlessDefault(channelTag),
      transcript: textAt(best, 'transcript'),
      words: listAt(best, 'words').map(wordOf),
    };
  });
}

function responseIn(file: JsonRecord): JsonRecord {
  const isOperation = typeof file.name === 'string' || 'done' in file;
  if (isOperation && !isRecord(file.response)) throw unfinishedJob();
  const response = isOperation ? recordAt(file, 'response') : file;
  if (!isRecord(response.results)) return response;
  const [only, ...others] = Object.values(response.results).filter(isRecord).map(withApiKeys);
  if (!only || others.length > 0) {
    const cure = 'Have Google write its results to Cloud Storage, which gives a file for each recording.';
    throw unreadable('The batch does not hold exactly one recording.', { cure });
  }
  if (recordAt(only, 'error').code) throw unfinishedJob();
  const transcript = recordAt(only, 'inlineResult').transcript ?? only.transcript;
  if (isRecord(transcript)) return transcript;
  const cure = 'Import the file that it wrote to Cloud Storage.';
  throw unreadable('The batch says where its transcript is, and does not hold it.', { cure });
}

function wordOf(stored: JsonRecord): JsonRecord {
  const { word, startTime, endTime, startOffset, endOffset, speakerTag, speakerLabel } = withApiKeys(stored);
  const label = unlessDefault(speakerLabel);
  return {
    startTime: timeOf(startTime),
    endTime: timeOf(endTime),
    startOffset: timeOf(startOffset),
    endOffset: timeOf(endOffset),
    ...(label === undefined ? { speakerTag: unlessDefault(speakerTag) } : { speakerLabel: label }),
    word,
  };
}

/** The Node client keeps a time as whole seconds and nanoseconds. */
function timeOf(time: unknown): unknown {
  if (!isRecord(time)) return time ?? undefined;
  const { seconds = 0, nanos = 0 } = time;
  const isCount = (part: unknown): boolean => typeof part === 'number' || typeof part === 'string';
  return isCount(seconds) && isCount(nanos) ? durationLike('0s', Number(seconds) + Number(nanos) / 1e9) : time;
}

/** Clients write zero or nothing where the API leaves a field out. */
function unlessDefault(value: unknown): unknown {
  return value === 0 || value === '' || value === null ? undefined : value;
}

function typeOf(message: JsonRecord): string {
  return typeof message['@type'] === 'string' ? message['@type'] : '';
}
