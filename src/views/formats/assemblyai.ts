import { listAt, textAt, type JsonRecord } from '../json.js';
import type { Reader } from '../reader.js';
import { Selection, textView, type Fields } from '../selection.js';
import { unavailable, unfinishedJob } from '../unreadable.js';

const PIECE: Fields = { start: 'start', end: 'end', channel: 'channel', speaker: 'speaker', text: 'text' };

export const assemblyai: Reader<JsonRecord> = {
  title: 'AssemblyAI JSON',
  views: ['native', 'words', 'text'],
  fits: (job) =>
    'text' in job &&
    !('segments' in job) &&
    ['audio_url', 'acoustic_model', 'audio_duration', 'status', 'utterances'].some((key) => key in job),
  render(job, choice) {
    if (job.status !== undefined && job.status !== 'completed') throw unfinishedJob();
    const text = textAt(job, 'text');
    if (choice.view === 'text') return textView([text]);
    const selection = new Selection(choice, 1000);
    const key = choice.view === 'native' && listAt(job, 'utterances').length > 0 ? 'utterances' : 'words';
    const pieces = listAt(job, key);
    if (pieces.length === 0 && text.trim() !== '') {
      if (choice.view === 'words') throw unavailable('words', 'it has no word timings');
      return selection.view(selection.row(job, { text: 'text' }));
    }
    const time_unit = choice.omit.includes('times') ? undefined : 'milliseconds';
    return selection.view({ time_unit, [key]: selection.rows(pieces, PIECE) });
  },
};
