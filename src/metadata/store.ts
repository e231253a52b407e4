import { rmSync } from 'node:fs';
import { listContent, readContent, writeContent } from '../artifacts/content.js';
import { sha256OfValue } from '../artifacts/hash.js';
import { AT_ONCE } from '../artifacts/publish.js';
import { EvidenceError } from '../errors.js';
import type { Attempt } from '../runtime/attempt.js';
import { describeRecording, type RecordingId } from '../study/recording.js';
import type { Inventory } from './inventory.js';
import {
  artifactFolder,
  callPath,
  folderNameOf,
  freezePath,
  pendingPath,
  recordPath,
  STUDY_FOLDERS,
} from './layout.js';
import { RecordFiles, RESTORE_CURE, uniqueName } from './record-files.js';
import {
  type ArtifactRecord,
  attemptRecordSchema,
  type CallRecord,
  callRecordSchema,
  type FreezeRecord,
  freezeRecordSchema,
  type PendingRecord,
  pendingRecordSchema,
  type Purpose,
  type SendRecord,
  sendRecordSchema,
  type ServerRecord,
  serverRecordSchema,
  stamp,
} from './records.js';

export function pendingRecordOf(record: FreezeRecord | CallRecord, artifact?: Uint8Array): PendingRecord {
  return stamp(pendingRecordSchema, { record, artifact: artifact && Buffer.from(artifact).toString('base64') });
}

export function recordingOf(record: FreezeRecord | CallRecord): RecordingId {
  return record.kind === 'freeze' ? record.recording : record.identity.recording;
}

/** A study's evidence: artifacts, and the records that tie them and the replies to recordings. Every read is checked. */
export class Store {
  /** For the records of other modules: rulings, cases, seals. */
  readonly files: RecordFiles;
  private readonly sends = new Map<string, Promise<unknown>>();

  constructor(readonly dir: string) {
    this.files = new RecordFiles(dir);
  }

  readFreeze(recording: RecordingId, asr: string): FreezeRecord | undefined {
    const about = `${describeRecording(recording)} by ${asr}`;
    return this.files.read(freezePath(recording, asr), freezeRecordSchema, about);
  }

  readArtifact({ recording, asr, outcome }: ArtifactRecord): Buffer {
    const folder = artifactFolder(recording, asr);
    const content = readContent(this.files.path(folder), outcome.sha256);
    if (content.state === 'whole') return content.bytes;
    const what = content.state === 'missing' ? 'is missing' : `has changed: its SHA-256 is now ${content.found}`;
    throw new EvidenceError({
      code: content.state === 'missing' ? 'missing-artifact' : 'damaged-artifact',
      file: `${folder}/${outcome.sha256}`,
      message: `The artifact of ${describeRecording(recording)} by ${asr} ${what}.`,
      cure: RESTORE_CURE,
    });
  }

  /** A call's record, which must be there. */
  readCall(recording: RecordingId, id: string, purpose: Purpose = 'grid'): CallRecord {
    const file = callPath(recording.participant, id, purpose);
    const record = this.files.read(file, callRecordSchema, `a call on ${describeRecording(recording)}`);
    if (record?.id === id) return record;
    const message = `The record of a call on ${describeRecording(recording)} is ${record ? "another call's" : 'missing'}.`;
    throw new EvidenceError({ code: record ? 'damaged-record' : 'missing-record', file, message, cure: RESTORE_CURE });
  }

  hasCall(recording: RecordingId, id: string, purpose: Purpose = 'grid'): boolean {
    return this.files.has(callPath(recording.participant, id, purpose));
  }

  /** Fills a slot, unless it is filled. */
  async fill(record: FreezeRecord | CallRecord, artifact?: Uint8Array): Promise<void> {
    const { participant } = recordingOf(record);
    if (record.kind === 'call') {
      await this.files.writeFor(participant, callPath(participant, record.id, record.identity.purpose), record);
      return;
    }
    // Two runs can get different bytes for one slot. They race for one file that holds record and bytes together, so
    // only the winner's bytes become an artifact, and a kill between artifact and record leaves the means to finish.
    await this.files.writeFor(
      participant,
      pendingPath(record.recording, record.asr),
      pendingRecordOf(record, artifact),
    );
    await this.finishPending(record.recording, record.asr);
  }

  /** Moves a slot's pending transcript, if there is one, to its place. */
  private async finishPending(recording: RecordingId, asr: string): Promise<void> {
    const file = pendingPath(recording, asr);
    const pending = this.files.read(file, pendingRecordSchema, describeRecording(recording));
    if (!pending) return;
    if (!this.files.has(freezePath(recording, asr))) {
      await this.files.unlessWithdrawn(recording.participant, async (scratch) => {
        const folder = this.files.path(artifactFolder(recording, asr));
        if (pending.artifact !== undefined)
          await writeContent(folder, Buffer.from(pending.artifact, 'base64'), scratch);
        return this.files.writeFor(recording.participant, freezePath(recording, asr), pending.record);
      });
    }
    rmSync(this.files.path(file), { force: true });
  }

  /** A run that was killed while it stored a transcript has paid for it already. */
  async finishAllPending(inventory: Inventory): Promise<void> {
    for (const folderName of inventory.folders) {
      for (const name of inventory.names(folderName, 'pending')) {
        const record = this.files.read(recordPath(folderName, 'pending', name), pendingRecordSchema)?.record;
        if (record?.kind === 'freeze') await this.finishPending(record.recording, record.asr);
      }
    }
  }

  /** Refuses a slot that has an artifact and has lost its record: freezing it again would replace the evidence. */
  checkUnfilled(recording: RecordingId, asr: string): void {
    if (listContent(this.files.path(artifactFolder(recording, asr))).length === 0) return;
    const file = freezePath(recording, asr);
    if (this.files.has(pendingPath(recording, asr)) || this.files.has(file)) return;
    const message = `${describeRecording(recording)} has an artifact by ${asr}, but its record is missing.`;
    throw new EvidenceError({ code: 'missing-record', file, message, cure: RESTORE_CURE });
  }

  async writeAttempt(recording: RecordingId, slot: string, attempt: Attempt): Promise<void> {
    const { participant } = recording;
    const file = recordPath(folderNameOf(participant), 'attempts', `${slot}.${uniqueName()}`);
    await this.files.writeFor(participant, file, stamp(attemptRecordSchema, { recording, slot, ...attempt }));
  }

  /** Puts on record that a host is about to get a participant's data, once for each system and host. */
  async noteSend(send: Pick<SendRecord, 'participant' | 'host' | 'data' | 'system'>): Promise<void> {
    const file = recordPath(folderNameOf(send.participant), 'sends', sha256OfValue(send).slice(0, 20));
    // Calls in flight together wait for the one write.
    if (!this.sends.has(file) && !this.files.has(file)) {
      const record = stamp(sendRecordSchema, { ...send, at: new Date().toISOString() });
      this.sends.set(file, this.files.writeFor(send.participant, file, record, AT_ONCE));
    }
    await this.sends.get(file);
  }

  /** Puts on record a server that has just stopped. */
  async noteServer(server: Omit<ServerRecord, 'format' | 'kind' | 'stoppedAt'>): Promise<void> {
    const record = stamp(serverRecordSchema, { ...server, stoppedAt: new Date().toISOString() });
    await this.files.write(`${STUDY_FOLDERS.servers}/${uniqueName()}.json`, record);
  }

  readServers(): ServerRecord[] {
    return this.files.readAll(STUDY_FOLDERS.servers, serverRecordSchema);
  }
}
