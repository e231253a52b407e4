import { isRecord, parseTranscriptJson } from '../json.js';
import type { LabelUse } from '../reader.js';
import { isTextFormat, JSON_READERS, textReaderOf } from '../readers.js';
import { transcriptText } from '../render.js';
import { isRoleCode } from '../speakers.js';
import type { TranscriptFormat, ViewChoice } from '../view.js';
import { fieldLabelUses } from './fields.js';
import { inlineLabelUses } from './within-json.js';

const SPEAKER_KEYS = ['speaker', 'speaker_label'];
const CHAT_SPEAKER = /^[ \t]*\*([^\s:]{1,40}):/gm;

/** Each use of a speaker's label in a transcript, or of something like one. They hold names, so none may be stored. */
export function labelsIn(format: TranscriptFormat, bytes: Uint8Array, speakers?: ViewChoice['speakers']): LabelUse[] {
  const text = transcriptText(format, bytes);
  if (format === 'chat')
    return Array.from(text.matchAll(CHAT_SPEAKER), ([, code = '']) => useOf(code, isRoleCode(code)));
  if (isTextFormat(format)) return textReaderOf(format, speakers).labels?.(text) ?? [];
  const value = parseTranscriptJson(text);
  if (!isRecord(value)) return [];
  const reader = JSON_READERS[format];
  const native = reader.render(value, { view: 'native', omit: [] });
  return [...(reader.labels?.(value) ?? fieldLabelUses(speakerFields(value))), ...inlineLabelUses(native)];
}

function useOf(label: string, isKept: boolean): LabelUse {
  return { label, becomes: isKept ? 'kept' : 'number', doubtful: false };
}

function speakerFields(file: unknown): (string | number)[] {
  const found: (string | number)[] = [];
  const waiting = [file];
  for (const value of waiting) {
    if (typeof value !== 'object' || value === null) continue;
    for (const [key, member] of Object.entries<unknown>({ ...value })) {
      if (typeof member === 'object') waiting.push(member);
      else if (SPEAKER_KEYS.includes(key) && (typeof member === 'string' || typeof member === 'number'))
        found.push(member);
    }
  }
  return found;
}
