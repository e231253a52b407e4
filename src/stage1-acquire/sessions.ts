import { recordFolderPath, folderNameOf } from '../metadata/layout.js';
import { type FreezeRecord, freezeRecordSchema, hasArtifact } from '../metadata/records.js';
import type { Store } from '../metadata/store.js';
import { idOf, type Recording } from '../study/recording.js';
import type { AsrSystem } from './provider.js';

/** Rows of one participant that one transcript serves, under an ASR system that covers the session. */
export interface SessionRows {
  /** From `soundKeyOf`. */
  key: string;
  rows: Recording[];
}

/** What a recogniser hears of a row: for a whole session, all of the audio. */
export function heardPartOf({ covers }: Pick<AsrSystem, 'covers'>, recording: Recording): Recording {
  return covers ? { ...recording, start: undefined, end: undefined } : recording;
}

/** Tells one of a participant's sessions from another: by its file, and by the channel and language that are heard. */
export function soundKeyOf(
  { kind, identity }: AsrSystem,
  file: string,
  { channel, language }: Pick<Recording, 'channel' | 'language'>,
): string {
  return JSON.stringify(kind === 'import' ? [file] : [file, channel, language ?? identity.language]);
}

/**
 * The record that already answers for a session's row. A transcript serves every take of the same sound. A refusal
 * serves no later take, since a higher take is how one asks again.
 */
export function sessionRecordOf(
  store: Store,
  { name, system }: { name: string; system: AsrSystem },
  key: string,
  { participant, take }: Recording,
): FreezeRecord | undefined {
  const records = store.files
    .readAll(recordFolderPath(folderNameOf(participant), 'frozen'), freezeRecordSchema)
    .filter(
      ({ asr, source }) =>
        asr === name && soundKeyOf(system, source.sha256, source.kind === 'audio' ? source : {}) === key,
    );
  return records.find(hasArtifact) ?? records.find(({ recording }) => recording.take >= take);
}

/** Freezes the stored bytes of a session for those of its rows that lack them. It makes no call. */
export async function shareSession(
  store: Store,
  work: { name: string; system: AsrSystem },
  { key, rows }: SessionRows,
): Promise<void> {
  for (const row of rows) {
    const record = store.readFreeze(row, work.name) ? undefined : sessionRecordOf(store, work, key, row);
    if (!record || store.files.isWithdrawn(row.participant)) continue;
    const source = record.source.kind === 'audio' ? { ...record.source, language: row.language } : record.source;
    const copy = { ...record, recording: idOf(row), source, copiedFrom: record.copiedFrom ?? record.recording };
    await store.fill(copy, hasArtifact(record) ? store.readArtifact(record) : undefined);
  }
}
