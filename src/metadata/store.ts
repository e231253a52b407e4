import { rmSync } from 'node:fs';
import { listContent, readContent, writeContent } from '../artifacts/content.js';
import { sha256OfValue } from '../artifacts/hash.js';
import { EvidenceError } from '../errors.js';
import { describeRecording, type RecordingId } from '../study/recording.js';
import { artifactFolder, callPath, folderNameOf, freezePath, recordFolderPath, slotOf } from './layout.js';
import { RecordFiles, RESTORE_CURE, uniqueName } from './record-files.js';
import {
  type Attempt,
  type AttemptRecord,
  type CallRecord,
  type FreezeRecord,
  type Purpose,
  RECORD_FORMAT,
  type SendRecord,
} from './records.js';

/** A record that has not reached its slot, with its artifact where it has one. */
export interface PendingRecord<T extends FreezeRecord | CallRecord = FreezeRecord | CallRecord> {
  format: typeof RECORD_FORMAT;
  kind: 'parcel';
  record: T;
  /** Base64. */
  artifact?: string;
}

export function pendingRecordOf<T extends FreezeRecord | CallRecord>(
  record: T,
  artifact?: Uint8Array,
): PendingRecord<T> {
  return {
    format: RECORD_FORMAT,
    kind: 'parcel',
    record,
    artifact: artifact && Buffer.from(artifact).toString('base64'),
  };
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

  isWithdrawn(participant: string): boolean {
    return this.files.isWithdrawn(participant);
  }

  readFreeze(recording: RecordingId, asr: string): FreezeRecord | undefined {
    const about = `${describeRecording(recording)} by ${asr}`;
    return this.files.read<FreezeRecord>(freezePath(recording, asr), 'freeze', about);
  }

  readArtifact({ recording, asr, outcome }: FreezeRecord): Buffer {
    if (outcome.kind !== 'artifact') throw new Error('A refusal has no artifact.');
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
    const record = this.files.read<CallRecord>(file, 'call', `a call on ${describeRecording(recording)}`);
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
  async finishPending(recording: RecordingId, asr: string): Promise<void> {
    const file = pendingPath(recording, asr);
    const parcel = this.files.read<PendingRecord<FreezeRecord>>(file, 'parcel', describeRecording(recording));
    if (!parcel) return;
    if (!this.files.has(freezePath(recording, asr))) {
      await this.files.unlessWithdrawn(recording.participant, async (scratch) => {
        const folder = this.files.path(artifactFolder(recording, asr));
        if (parcel.artifact !== undefined) await writeContent(folder, Buffer.from(parcel.artifact, 'base64'), scratch);
        return this.files.writeFor(recording.participant, freezePath(recording, asr), parcel.record);
      });
    }
    rmSync(this.files.path(file), { force: true });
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
    const record: AttemptRecord = { format: RECORD_FORMAT, kind: 'attempt', recording, slot, ...attempt };
    const file = `${recordFolderPath(folderNameOf(recording.participant), 'attempts')}/${slot}.${uniqueName()}.json`;
    await this.files.writeFor(recording.participant, file, record);
  }

  /** Puts on record that a host is about to get a participant's data, once for each system and host. */
  async noteSend(send: Pick<SendRecord, 'participant' | 'host' | 'data' | 'system'>): Promise<void> {
    const key = JSON.stringify(send);
    if (!this.sends.has(key)) {
      const file = `${recordFolderPath(folderNameOf(send.participant), 'sends')}/${sha256OfValue(send).slice(0, 20)}.json`;
      const record: SendRecord = { format: RECORD_FORMAT, kind: 'send', ...send, at: new Date().toISOString() };
      this.sends.set(
        key,
        this.files.has(file) ? Promise.resolve() : this.files.writeFor(send.participant, file, record),
      );
    }
    await this.sends.get(key);
  }
}

function pendingPath(recording: RecordingId, asr: string): string {
  return `${recordFolderPath(folderNameOf(recording.participant), 'pending')}/${slotOf(recording, asr)}.json`;
}
