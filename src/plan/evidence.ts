import { EvidenceError, type Problem } from '../errors.js';
import type { Inventory } from '../metadata/inventory.js';
import { folderNameOf, isHashName, recordPath, slotOf } from '../metadata/layout.js';
import {
  type AudioSource,
  coversSession,
  type FreezeRecord,
  freezeRecordSchema,
  hasArtifact,
} from '../metadata/records.js';
import { respeltIds } from '../metadata/respelt-ids.js';
import { mixedAudio, settingsConflict, sourceConflict } from '../stage1-acquire/conflicts.js';
import type { AsrSystem } from '../stage1-acquire/provider.js';
import { type ViewSettings, viewSettingsOf } from '../stage1-acquire/view-settings.js';
import { describeRecording, type Recording, type RecordingId } from '../study/recording.js';
import type { Named, OpenStudy } from './open-study.js';
import type { Evidence } from './plan.js';

/** Every freeze record of a study, and where each recording stands with each of the chosen ASR systems. */
export class FrozenEvidence {
  /** By slot. */
  private readonly records = new Map<string, FreezeRecord>();
  private readonly conflicts: Problem[] = [];

  constructor(
    private readonly opened: OpenStudy,
    private readonly inventory: Inventory,
    private readonly systems: readonly Named<AsrSystem>[],
  ) {
    for (const folderName of inventory.folders) {
      for (const slot of inventory.names(folderName, 'frozen').filter(isHashName)) this.read(folderName, slot);
    }
    for (const system of systems) this.checkSettings(system);
  }

  recordings(): RecordingId[] {
    return [...this.records.values()].map(({ recording }) => recording);
  }

  of(recording: Recording): Evidence[] {
    return this.systems.map((system) => {
      const record = this.records.get(slotOf(recording, system.name));
      this.checkSource(recording, system, record);
      return record ? evidenceOf(record, viewSettingsOf(system, recording)) : this.unfilled(recording, system);
    });
  }

  /** Throws every conflict between these rows and what is frozen, such as an id that is spelt otherwise. */
  refuseConflicts(rows: readonly Recording[]): void {
    const { store, study } = this.opened;
    const stored = this.recordings().map(({ participant }) => participant);
    const where = { files: store.files, inventory: this.inventory, cohortFile: study.file.cohort };
    const conflicts = [...this.conflicts, ...respeltIds(where, rows, stored)];
    if (conflicts.length > 0) throw new EvidenceError(conflicts);
  }

  private unfilled(recording: Recording, system: Named<AsrSystem>): Evidence {
    const { sources, store } = this.opened;
    const asr = system.name;
    if (this.inventory.folders.has(folderNameOf(recording.participant))) store.checkUnfilled(recording, asr);
    const failure = this.inventory.attempts(recording.participant, slotOf(recording, asr)).at(-1)?.failure;
    if (failure) return { asr, state: 'failed', failure, final: false };
    const file = sources.fileOf(recording, system);
    // Not everyone has a transcript to import. Audio that the cohort names is expected, and `freeze` asks for it.
    const hasSource = file && (system.kind === 'recogniser' || file.bytes !== undefined);
    return { asr, state: hasSource ? 'pending' : 'no-source' };
  }

  private checkSettings(system: Named<AsrSystem>): void {
    const own = [...this.records.values()].filter(({ asr }) => asr === system.name);
    this.note(own.map((record) => settingsConflict(this.opened.study, record, system)).find(Boolean));
  }

  /** One row is one sound: a system must not freeze, or be compared on, other audio than the rest had. */
  private checkSource(recording: Recording, system: AsrSystem, own?: FreezeRecord): void {
    const { study, sources } = this.opened;
    const conflictWith = (record: FreezeRecord): Problem | undefined =>
      sourceConflict(study, sources, { recording, system, record });
    const heard = recognisersOf(this.opened).flatMap((asr) => this.records.get(slotOf(recording, asr)) ?? []);
    if (system.kind === 'import') this.note(own && conflictWith(own));
    else this.note(heard.map(conflictWith).find(Boolean) ?? mixedAudio(study, recording, heard));
  }

  private note(conflict?: Problem): void {
    if (conflict && !this.conflicts.some(({ message }) => message === conflict.message)) this.conflicts.push(conflict);
  }

  private read(folderName: string, slot: string): void {
    const about = (): string | undefined => slotNames(this.opened).get(slot);
    const record = this.opened.store.files.read(recordPath(folderName, 'frozen', slot), freezeRecordSchema, about);
    if (record && slotOf(record.recording, record.asr) === slot) this.records.set(slot, record);
  }
}

/** The record by which any of the study's recognisers, whatever the filters say, has frozen a recording's audio. */
export function audioRecordOf(opened: OpenStudy, recording: RecordingId): FreezeRecord | undefined {
  return recognisersOf(opened)
    .map((asr) => opened.store.readFreeze(recording, asr))
    .find(Boolean);
}

/** The cut that each of the study's recognisers, whatever the filters say, has a transcript of. */
export function heardSources(opened: OpenStudy, recording: RecordingId): (AudioSource & { asr: string })[] {
  return recognisersOf(opened).flatMap((asr) => {
    const record = opened.store.readFreeze(recording, asr);
    if (!record || !hasArtifact(record) || coversSession(record)) return [];
    return record.source.kind === 'audio' ? { ...record.source, asr } : [];
  });
}

/** What each of the cohort's slots is, for messages about files whose own word cannot be taken. */
export function slotNames({ study, asr }: OpenStudy): Map<string, string> {
  return new Map(
    study.recordings.flatMap((recording) =>
      [...asr.keys()].map((name) => [slotOf(recording, name), `${describeRecording(recording)} by ${name}`] as const),
    ),
  );
}

function recognisersOf({ asr }: OpenStudy): string[] {
  return [...asr.values()].filter(({ kind }) => kind === 'recogniser').map(({ name }) => name);
}

function evidenceOf(record: FreezeRecord, settings: ViewSettings): Evidence {
  const { asr, outcome } = record;
  if (outcome.kind === 'artifact') return { asr, state: 'frozen', record: { ...record, outcome }, ...settings };
  return { asr, state: 'failed', failure: { reason: outcome.reason, message: outcome.message }, final: true };
}
