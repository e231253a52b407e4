import { isRecord, listAt, recordAt, textAt, type JsonRecord } from '../json.js';
import type { Reader } from '../reader.js';
import { Selection, textView, type Fields } from '../selection.js';
import { unavailable, unfinishedJob } from '../unreadable.js';

const PLACE: Fields = { start_time: 'start', end_time: 'end', channel_label: 'channel', speaker_label: 'speaker' };
const SEGMENT: Fields = { ...PLACE, transcript: 'text' };
const ITEM: Fields = { ...PLACE, content: 'text' };

export const aws: Reader<JsonRecord> = {
  title: 'AWS Transcribe JSON',
  views: ['native', 'words', 'text'],
  fits: ({ results }) => isRecord(results) && Array.isArray(results.transcripts),
  render(job, choice) {
    if (job.status !== undefined && job.status !== 'COMPLETED') throw unfinishedJob();
    const results = recordAt(job, 'results');
    const transcripts = listAt(results, 'transcripts');
    if (choice.view === 'text') return textView(transcripts.map((each) => textAt(each, 'transcript')));
    const selection = new Selection(choice);
    const segments = listAt(results, 'audio_segments');
    if (choice.view === 'native' && segments.length > 0) {
      return selection.view({ audio_segments: selection.rows(segments, SEGMENT) });
    }
    const speakers = speakersByTime(results);
    const items = itemsOf(results, speakers);
    const channels = listAt(recordAt(results, 'channel_labels'), 'channels');
    // Older results say which channel a word came from only by listing it under that channel.
    if (channels.length > 0 && !items.some((item) => 'channel_label' in item)) {
      const lists = channels.map((channel, n) => ({ items: selection.rows(itemsOf(channel, speakers), ITEM, n) }));
      return selection.view({ channels: lists });
    }
    if (items.length === 0 && transcripts.some((each) => textAt(each, 'transcript').trim() !== '')) {
      if (choice.view === 'words') throw unavailable('words', 'it has no items');
      return selection.view({ transcripts: selection.rows(transcripts, { transcript: 'text' }) });
    }
    return selection.view({ items: selection.rows(items, ITEM) });
  },
};

function itemsOf(parent: JsonRecord, speakers: Map<string, unknown>): JsonRecord[] {
  return listAt(parent, 'items').map((item) => ({
    speaker_label: speakers.get(timeOf(item)),
    ...item,
    content: listAt(item, 'alternatives')[0]?.content,
  }));
}

/** Older results keep each word's speaker in a list of its own, keyed by the word's times. */
function speakersByTime(results: JsonRecord): Map<string, unknown> {
  const labels = Array.isArray(results.speaker_labels) ? {} : recordAt(results, 'speaker_labels');
  const items = listAt(labels, 'segments').flatMap((segment) => listAt(segment, 'items'));
  return new Map(items.filter((item) => 'start_time' in item).map((item) => [timeOf(item), item.speaker_label]));
}

function timeOf(item: JsonRecord): string {
  return JSON.stringify([item.start_time, item.end_time]);
}
