import { snakeCase } from 'es-toolkit/string/snakeCase';
import { isRecord, keyRespeller, listAt, textAt, type JsonRecord } from '../json.js';
import { fieldLabelUses } from '../labels/fields.js';
import type { Reader } from '../reader.js';
import { type Fields, Selection, textView } from '../selection.js';
import { unavailable } from '../unreadable.js';

const WORD: Fields = { start: 'start', end: 'end', channel_index: 'channel', speaker_id: 'speaker', text: 'text' };

/** The JavaScript SDK gives the same reply with its keys in camel case. */
const withApiKeys = keyRespeller(snakeCase);

/** Scribe's reply, for one channel or several, alone or inside a webhook's body. */
export const elevenlabs: Reader<JsonRecord> = {
  title: 'ElevenLabs JSON',
  views: ['native', 'words', 'text'],
  fits(file) {
    const reply = replyIn(file);
    const first: unknown = Array.isArray(reply.transcripts) ? reply.transcripts[0] : reply;
    return isRecord(first) && isTranscript(withApiKeys(first));
  },
  render(file, choice) {
    const transcripts = transcriptsIn(file);
    if (choice.view === 'text') return textView(transcripts.map((transcript) => textAt(transcript, 'text')));
    const selection = new Selection(choice);
    const words = transcripts.flatMap(wordsIn);
    if (words.length > 0 || transcripts.every((transcript) => textAt(transcript, 'text').trim() === '')) {
      return selection.wordView({ words: selection.rows(words, WORD) });
    }
    if (choice.view === 'words') throw unavailable('words', 'it has no word timings');
    return selection.view({ transcripts: selection.rows(transcripts, { channel_index: 'channel', text: 'text' }) });
  },
  labels(file) {
    const words = transcriptsIn(file).flatMap(wordsIn);
    return fieldLabelUses(words.map((word) => word.speaker_id));
  },
};

function isTranscript(reply: JsonRecord): boolean {
  const hasOwnKeys = 'language_code' in reply && 'language_probability' in reply;
  const listsSpaces = Array.isArray(reply.words) && reply.words.some((word) => isRecord(word) && isSpace(word));
  return typeof reply.text === 'string' && !('segments' in reply) && (hasOwnKeys || listsSpaces);
}

function replyIn(file: JsonRecord): JsonRecord {
  return isRecord(file.data) && isRecord(file.data.transcription) ? file.data.transcription : file;
}

function transcriptsIn(file: JsonRecord): JsonRecord[] {
  const reply = replyIn(file);
  return (Array.isArray(reply.transcripts) ? listAt(reply, 'transcripts') : [reply]).map(withApiKeys);
}

/** The Python SDK writes null for a channel that the reply does not have. */
function wordsIn(transcript: JsonRecord): JsonRecord[] {
  return listAt(transcript, 'words')
    .filter((word) => !isSpace(word))
    .map(withApiKeys)
    .map((word) => ({ ...word, channel_index: word.channel_index ?? transcript.channel_index ?? undefined }));
}

function isSpace(word: JsonRecord): boolean {
  return word.type === 'spacing';
}
