import { isRecord, listAt, recordAt, textAt, type JsonRecord } from '../json.js';
import type { Reader } from '../reader.js';
import { Selection, textView, type Fields, type ViewLayout } from '../selection.js';

const UTTERANCE: Fields = { start: 'start', end: 'end', channel: 'channel', speaker: 'speaker', transcript: 'text' };
const WORD: Fields = { start: 'start', end: 'end', speaker: 'speaker', word: 'text', punctuated_word: 'text' };

export const deepgram: Reader<JsonRecord> = {
  title: 'Deepgram JSON',
  views: ['native', 'words', 'text'],
  fits: ({ results, metadata }) =>
    isRecord(results) && (isRecord(metadata) || Array.isArray(results.channels) || Array.isArray(results.utterances)),
  render(reply, choice) {
    const results = recordAt(reply, 'results');
    const utterances = listAt(results, 'utterances');
    const channels = listAt(results, 'channels').map((channel) => listAt(channel, 'alternatives')[0] ?? {});
    if (choice.view === 'text') {
      return textView((channels.length > 0 ? channels : utterances).map((each) => textAt(each, 'transcript')));
    }
    const selection = new Selection(choice);
    if (choice.view === 'native' && utterances.length > 0) {
      return selection.view({ utterances: selection.rows(utterances, UTTERANCE) });
    }
    const wordsOf = (source: JsonRecord, channel?: number): ViewLayout => {
      const words = listAt(source, 'words');
      if (words.length > 0 || !textAt(source, 'transcript')) return { words: selection.rows(words, WORD, channel) };
      return selection.row(source, { transcript: 'text' }, channel);
    };
    if (channels.length === 0 && utterances.length > 0) {
      return selection.view({ utterances: utterances.map((utterance) => wordsOf(utterance)) });
    }
    return selection.view({ channels: channels.map((each, n) => wordsOf(each, channels.length > 1 ? n : undefined)) });
  },
};
