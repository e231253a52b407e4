import { groupBy } from 'es-toolkit/array/groupBy';
import { isRecord, listAt, recordAt, textAt, type JsonRecord } from '../json.js';
import { fieldLabelUses } from '../labels/fields.js';
import type { Reader } from '../reader.js';
import { type Fields, Selection, textView } from '../selection.js';
import { isChannelNumber, isCluster } from '../speakers.js';

const RESULT: Fields = {
  start_time: 'start',
  end_time: 'end',
  channel: 'channel',
  speaker: 'speaker',
  content: 'text',
};

/** The batch API's `json-v2`. It has no segments: each result is a word, an entity or a punctuation mark. */
export const speechmatics: Reader<JsonRecord> = {
  title: 'Speechmatics JSON',
  views: ['native', 'words', 'text'],
  fits: ({ results, format, job }) =>
    Array.isArray(results) &&
    ((typeof format === 'string' && isRecord(job)) ||
      results.some((result) => isRecord(result) && 'start_time' in result)),
  render(transcript, choice) {
    const results = resultsIn(transcript);
    if (choice.view === 'text') {
      const channels = groupBy(results, (result) => `channel ${JSON.stringify(result.channel)}`);
      return textView(Object.values(channels).map((own) => textOf(own, delimiterOf(transcript))));
    }
    const selection = new Selection(choice, 1, isOwnCluster);
    return selection.wordView({ results: selection.rows(results, RESULT) });
  },
  labels(transcript) {
    const results = resultsIn(transcript);
    const [speakers, channels] = [results.map(({ speaker }) => speaker), results.map(({ channel }) => channel)];
    const channelUses = fieldLabelUses(channels, isChannelNumber).filter(({ becomes }) => becomes === 'number');
    return [...fieldLabelUses(speakers, isOwnCluster), ...channelUses];
  },
};

/** `UU` is a speaker that it could not tell, and every speaker where diarization was off. As a number it would be one person. */
function isOwnCluster(label: string | number): boolean {
  return isCluster(label) || /^(?:[SMF]\d{1,3}|UU)$/.test(String(label));
}

/** Each result with its first alternative. A mark of a change of speaker has none. */
function resultsIn(transcript: JsonRecord): JsonRecord[] {
  return listAt(transcript, 'results').flatMap((result) => {
    const [best] = listAt(result, 'alternatives');
    return best ? { ...result, speaker: best.speaker, content: best.content } : [];
  });
}

/** Chinese and Japanese are written with nothing between words. */
function delimiterOf(transcript: JsonRecord): string {
  return recordAt(recordAt(transcript, 'metadata'), 'language_pack_info').word_delimiter === '' ? '' : ' ';
}

function textOf(results: readonly JsonRecord[], delimiter: string): string {
  const attaches = (result: JsonRecord, side: 'previous' | 'next'): boolean => {
    const to = result.attaches_to ?? (result.type === 'punctuation' ? 'previous' : 'none');
    return to === side || to === 'both';
  };
  const pieces = results.map((result, position) => {
    const before = results[position - 1];
    const isJoined = !before || attaches(before, 'next') || attaches(result, 'previous');
    return (isJoined ? '' : delimiter) + textAt(result, 'content');
  });
  return pieces.join('');
}
