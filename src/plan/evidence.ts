import { EvidenceError, type Problem } from '../errors.js';
import type { Inventory } from '../metadata/inventory.js';
import { folderNameOf, isHashName, recordFolderPath, slotOf } from '../metadata/layout.js';
import type { FreezeRecord } from '../metadata/records.js';
import { respeltIds } from '../metadata/respelt-ids.js';
import { mixedAudio, settingsConflict, sourceConflict } from '../stage1-acquire/conflicts.js';
import { describeRecording, type Recording } from '../study/recording.js';
import type { OpenStudy } from './open-study.js';
import type { Evidence } from './plan.js';

/** Every freeze record of a study, and where each recording stands with each ASR system. */
export class FrozenEvidence {
  /** By slot. */
  readonly records = new Map<string, FreezeRecord>();
  private readonly conflicts: Problem[] = [];

  constructor(
    private readonly opened: OpenStudy,
    private readonly inventory: Inventory,
    asrNames: readonly string[],
  ) {
    for (const folderName of inventory.folders) {
      for (const slot of inventory.names(folderName, 'frozen')) {
        if (isHashName(slot)) this.read(folderName, slot);
      }
    }
    for (const name of asrNames) {
      for (const record of this.records.values()) {
        const conflict = record.asr === name && settingsConflict(opened.study, record, opened.asr.get(name)!);
        if (!conflict) continue;
        this.conflicts.push(conflict);
        break;
      }
    }
  }

  of(recording: Recording, asr: string): Evidence {
    const { study, sources, store } = this.opened;
    const system = this.opened.asr.get(asr)!;
    const slot = slotOf(recording, asr);
    const record = this.records.get(slot);
    // One row is one sound: a system must not freeze, or be compared on, other audio than the rest had.
    const kin =
      system.kind === 'recogniser'
        ? audioRecordsOf(this.opened, (name) => this.records.get(slotOf(recording, name)))
        : [];
    const bound = system.kind === 'recogniser' ? kin : record ? [record] : [];
    const conflict =
      bound.map((frozen) => sourceConflict(study, sources, { recording, system, record: frozen })).find(Boolean) ??
      mixedAudio(study, recording, kin);
    if (conflict && !this.conflicts.some(({ message }) => message === conflict.message)) this.conflicts.push(conflict);
    if (record) {
      const { outcome } = record;
      if (outcome.kind === 'artifact') return { state: 'frozen', record };
      return { state: 'failed', failure: { reason: outcome.reason, message: outcome.message }, final: true };
    }
    if (this.inventory.folders.has(folderNameOf(recording.participant))) store.checkUnfilled(recording, asr);
    const failure = this.inventory.attempts(recording.participant, slot).at(-1)?.failure;
    if (failure) return { state: 'failed', failure, final: false };
    const file = sources.fileOf(recording, system);
    // Not everyone has a transcript to import. Audio that the cohort names is expected, and `freeze` asks for it.
    return { state: file && (system.kind === 'recogniser' || file.bytes !== undefined) ? 'pending' : 'no-source' };
  }

  /** Notes the rows whose id is another spelling of one that is frozen or withdrawn. */
  checkSpellings(rows: readonly Recording[]): void {
    const { store, study } = this.opened;
    const stored = [...this.records.values()].map(({ recording }) => recording.participant);
    const where = { files: store.files, inventory: this.inventory, cohortFile: study.file.cohort };
    this.conflicts.push(...respeltIds(where, rows, stored));
  }

  /** Throws every conflict between the study and what is frozen that has been met so far. */
  refuseConflicts(): void {
    if (this.conflicts.length > 0) throw new EvidenceError(this.conflicts);
  }

  private read(folderName: string, slot: string): void {
    const file = `${recordFolderPath(folderName, 'frozen')}/${slot}.json`;
    try {
      const record = this.opened.store.files.read<FreezeRecord>(file, 'freeze');
      if (record && slotOf(record.recording, record.asr) === slot) this.records.set(slot, record);
    } catch (error) {
      const about = slotNames(this.opened).get(slot);
      if (about) this.opened.store.files.read(file, 'freeze', about);
      throw error;
    }
  }
}

/** One recording's records by all of the study's recognisers, whatever the filters say. */
export function audioRecordsOf({ asr }: OpenStudy, read: (name: string) => FreezeRecord | undefined): FreezeRecord[] {
  return [...asr].flatMap(([name, { kind }]) => (kind === 'recogniser' && read(name)) || []);
}

/** What each of the cohort's slots is, for messages about files whose own word cannot be taken. */
export function slotNames({ study, asr }: OpenStudy): Map<string, string> {
  return new Map(
    study.recordings.flatMap((recording) =>
      [...asr.keys()].map((name) => [slotOf(recording, name), `${describeRecording(recording)} by ${name}`] as const),
    ),
  );
}
