import { z } from 'zod';
import { decodeChecked } from '../artifacts/checked-json.js';
import { listContent } from '../artifacts/content.js';
import { readIfThere } from '../artifacts/files.js';
import { sha256 } from '../artifacts/hash.js';
import { EarwitnessError, type Problem } from '../errors.js';
import { describeRecording, keyOf } from '../study/recording.js';
import { partName } from '../wording/figures.js';
import { batchPath } from './batches.js';
import {
  artifactFolder,
  callIdOf,
  callPath,
  freezePath,
  hashMessages,
  PERSONAL_ROOTS,
  recordFolderPath,
  recordPath,
  slotOf,
} from './layout.js';
import { RESTORE_CURE } from './record-files.js';
import {
  type CallRecord,
  callRecordSchema,
  cellSchema,
  type FreezeRecord,
  freezeRecordSchema,
  hasArtifact,
  recordingIdSchema,
} from './records.js';
import type { SealEntry } from './seal.js';
import type { Store } from './store.js';

const anyRecord = z.object({ kind: z.string() });

/** Names what a file is about, as well as that can be told from its folder and its slot. */
export type Namer = (folderName: string, slot?: string) => string;

/** Reads every stored file of one participant after another, and checks each against its hash and its neighbours. */
export class EvidenceWalk {
  readonly problems: Problem[] = [];
  /** The artifacts, freeze records and grid calls that are whole, by path. */
  readonly entries = new Map<string, SealEntry>();
  readonly counts = { participants: 0, artifacts: 0, calls: 0, records: 0, sameEvidenceGroups: 0 };
  /** The locks that calls were made under. */
  readonly lockIds = new Set<string>();
  private readonly faulty = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly name: Namer,
  ) {}

  participant(folderName: string): void {
    const frozen = new Map<string, FreezeRecord>();
    for (const { file, record } of this.recordsIn(
      freezeRecordSchema,
      folderName,
      recordFolderPath(folderName, 'frozen'),
    )) {
      if (this.isFiledRight(file, freezePath(record.recording, record.asr), folderName))
        this.freezeRecord(file, record, frozen);
    }
    if (frozen.size > 0) this.counts.participants++;
    this.orphans(folderName, frozen);
    const groups = new Map<string, string>();
    for (const folder of ['calls', 'probes'] as const) {
      for (const { file, record } of this.recordsIn(
        callRecordSchema,
        folderName,
        recordFolderPath(folderName, folder),
      )) {
        const { recording, purpose } = record.identity;
        const right = callPath(recording.participant, callIdOf(record.identity), purpose);
        if (this.isFiledRight(file, right, folderName)) this.callRecord(file, record, frozen, groups);
      }
    }
    this.counts.sameEvidenceGroups += groups.size;
    const others = (['attempts', 'sends', 'pending', 'held'] as const).map((folder) =>
      recordFolderPath(folderName, folder),
    );
    for (const folder of [
      ...others,
      `${PERSONAL_ROOTS.rulings}/${folderName}`,
      `${PERSONAL_ROOTS.cases}/${folderName}`,
    ]) {
      this.checksums(folder, folderName);
    }
  }

  /** Checks the checksum of every record in and below a folder. */
  checksums(folder: string, folderName?: string): void {
    Array.from(this.recordsIn(anyRecord, folderName, folder));
    for (const name of this.store.files.list(folder))
      if (!name.includes('.')) this.checksums(`${folder}/${name}`, folderName);
  }

  fault(code: string, file: string, message: string): void {
    if (this.faulty.has(file)) return;
    this.faulty.add(file);
    this.problems.push({ severity: 'error', code, file, message, cure: RESTORE_CURE.replace(/;.*/, '.') });
  }

  private *recordsIn<T>(
    schema: z.ZodType<T>,
    folderName: string | undefined,
    folder: string,
  ): Generator<{ file: Read; record: T }> {
    for (const name of this.store.files.list(folder).filter((entry) => entry.endsWith('.json'))) {
      const path = `${folder}/${name}`;
      const bytes = readIfThere(this.store.files.path(path));
      if (!bytes) continue;
      this.counts.records++;
      const record = schema.safeParse(decodeChecked(bytes)).data;
      if (record) yield { file: { path, bytes }, record };
      else {
        const about = folderName ? ` of ${this.name(folderName, slotIn(bytes) ?? name.split('.')[0])}` : '';
        this.fault('damaged-record', path, `A record${about} has changed since it was written.`);
      }
    }
  }

  private isFiledRight({ path }: Read, right: string, folderName: string): boolean {
    if (path === right) return true;
    this.fault('damaged-record', path, `A record of ${this.name(folderName)} lies in another's place.`);
    return false;
  }

  private freezeRecord({ path, bytes }: Read, record: FreezeRecord, frozen: Map<string, FreezeRecord>): void {
    const slot = slotOf(record.recording, record.asr);
    frozen.set(slot, record);
    this.entries.set(path, { file: path, sha256: sha256(bytes), slot });
    if (!hasArtifact(record)) return;
    try {
      this.store.readArtifact(record);
      const file = `${artifactFolder(record.recording, record.asr)}/${record.outcome.sha256}`;
      this.entries.set(file, { file, sha256: record.outcome.sha256, slot });
      this.counts.artifacts++;
    } catch (error) {
      if (!(error instanceof EarwitnessError)) throw error;
      for (const { code, file = path, message } of error.problems) this.fault(code, file, message);
    }
  }

  private orphans(folderName: string, frozen: Map<string, FreezeRecord>): void {
    const { files } = this.store;
    const root = `${PERSONAL_ROOTS.artifacts}/${folderName}`;
    for (const slot of files.list(root).filter((name) => !name.includes('.'))) {
      const stored = listContent(files.path(`${root}/${slot}`));
      const outcome = frozen.get(slot)?.outcome;
      const recordFile = recordPath(folderName, 'frozen', slot);
      const underWay = files.has(recordPath(folderName, 'pending', slot)) || files.has(recordFile);
      if (!outcome && stored.length > 0 && !underWay) {
        this.fault('missing-record', recordFile, `The record of ${this.name(folderName, slot)} is missing.`);
      }
      for (const extra of outcome ? stored.filter((name) => !('sha256' in outcome) || name !== outcome.sha256) : []) {
        const message = `No record names this second artifact of ${this.name(folderName, slot)}, so it is not used.`;
        this.problems.push({ severity: 'warning', code: 'stray-file', file: `${root}/${slot}/${extra}`, message });
      }
    }
  }

  private callRecord(
    { path, bytes }: Read,
    record: CallRecord,
    frozen: Map<string, FreezeRecord>,
    groups: Map<string, string>,
  ): void {
    const { recording, cell, purpose, artifact, part } = record.identity;
    const about = `${describeRecording(recording)} by ${cell.asr}`;
    const slot = slotOf(recording, cell.asr);
    const outcome = frozen.get(slot)?.outcome;
    if (!outcome)
      this.fault(
        'missing-record',
        freezePath(recording, cell.asr),
        `The record of ${about} is missing, though it was scored.`,
      );
    else if (!('sha256' in outcome) || outcome.sha256 !== artifact) {
      this.fault(
        'artifact-replaced',
        path,
        `${cell.scorer} scored another artifact of ${about} than the one that is stored.`,
      );
    }
    const messages = hashMessages(record.request.messages);
    if (messages !== record.identity.messages) {
      this.fault(
        'different-evidence',
        path,
        `${cell.scorer} was sent other messages about ${about} than its record names.`,
      );
    }
    const exportFile = record.batch && batchPath(record.batch.id);
    if (exportFile && !this.store.files.has(exportFile))
      this.fault('missing-record', exportFile, `The record of a batch file that ${cell.scorer} answered is missing.`);
    if (record.lock) this.lockIds.add(record.lock.id);
    if (purpose !== 'grid') return;
    this.counts.calls++;
    this.entries.set(path, { file: path, sha256: sha256(bytes), slot });
    const group = evidenceGroupOf(record);
    if (!groups.has(group)) groups.set(group, messages);
    if (groups.get(group) === messages) return;
    this.fault(
      'different-evidence',
      path,
      `The scorers of ${about} under ${cell.condition} did not all get the same messages${part ? ` for ${partName(part)}` : ''}.`,
    );
  }
}

/** Calls that were made from the same things, and so must hold the same messages. */
function evidenceGroupOf({ identity: { recording, cell, part }, promptVersion, promptParts }: CallRecord): string {
  const { context, cut, speakers, rendering } = promptParts;
  const shown = [cut, speakers, rendering];
  return JSON.stringify([keyOf(recording), cell.asr, cell.condition, promptVersion, context, part, shown]);
}

interface Read {
  path: string;
  bytes: Buffer;
}

/** The slot that a damaged call record seems to be about. */
function slotIn(bytes: Buffer): string | undefined {
  const start = /"recording":\{.*?\},"cell":\{.*?\}/.exec(bytes.toString('utf8', 0, 2048))?.[0] ?? '';
  try {
    const { recording, cell } = z
      .object({ recording: recordingIdSchema, cell: cellSchema })
      .parse(JSON.parse(`{${start}}`));
    return slotOf(recording, cell.asr);
  } catch {
    return undefined;
  }
}
