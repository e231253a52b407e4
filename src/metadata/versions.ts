import { rmSync } from 'node:fs';
import { uniq } from 'es-toolkit/array/uniq';
import { z } from 'zod';
import { type Json, sha256, sha256OfValue } from '../artifacts/hash.js';
import type { Inventory } from './inventory.js';
import { folderNameOf, recordPath, STUDY_FOLDERS } from './layout.js';
import { type RecordFiles, uniqueName } from './record-files.js';
import { type CallRecord, type FreezeRecord, pendingRecordSchema, recordSchema, stamp } from './records.js';
import { pendingRecordOf, recordingOf, type Store } from './store.js';

type Answered = FreezeRecord | CallRecord;

/** A model version that may answer for a name. */
const versionRecordSchema = recordSchema('version', { system: z.string(), modelVersion: z.string(), at: z.string() });

/** The model versions that may answer for one system with one set of settings, the first of them first. */
export const pinnedVersionsSchema = z.object({
  part: z.enum(['asr', 'scorers']),
  system: z.string(),
  scope: z.string().regex(/^[0-9a-f]{20}$/),
  versions: z.array(z.string()),
});
export type PinnedVersions = z.infer<typeof pinnedVersionsSchema>;

interface VersionChange {
  system: string;
  known: string;
  found: string;
}

/** What the user decided about replies from a changed model version. */
export type VersionVerdict = 'accept' | 'reject';

/**
 * Keeps a name tied to the model version that first answered it. A reply from another version is held aside, neither
 * lost nor mixed in, until the user accepts or rejects that version.
 */
export class VersionGuard {
  private readonly firsts = new Map<string, Promise<string>>();

  constructor(private readonly store: Store) {}

  /** Holds the record aside and says why, where its model version is not an accepted one. */
  async holdIfChanged(record: Answered, artifact?: Uint8Array): Promise<string | undefined> {
    const change = await this.changeIn(record);
    if (!change) return undefined;
    const { participant } = recordingOf(record);
    const file = recordPath(folderNameOf(participant), 'held', uniqueName());
    await this.store.files.writeFor(participant, file, pendingRecordOf(record, artifact));
    return describeVersionChange(change);
  }

  /** For a reply that its file keeps, and so needs no holding. It says why not, unless the user accepts its version. */
  async refuseIfChanged(record: CallRecord, accept: boolean): Promise<string | undefined> {
    const change = await this.changeIn(record);
    if (change && accept) await this.write(acceptedPath(record, change.found), record, change.found);
    if (!change || accept) return undefined;
    return (
      `The model version behind "${change.system}" changed from ${change.known} to ${change.found}. ` +
      'Import again with --accept-model-version to go on with both versions, or give the new version a name of its own.'
    );
  }

  /** Applies the user's verdict to the held replies of these systems, and says which systems still wait for one, and why. */
  async settle(
    inventory: Inventory,
    kind: Answered['kind'],
    systems: readonly string[],
    verdict?: VersionVerdict,
  ): Promise<Map<string, string>> {
    const waiting = new Map<string, string>();
    for (const folderName of inventory.folders) {
      for (const name of inventory.names(folderName, 'held')) {
        const file = recordPath(folderName, 'held', name);
        const held = this.store.files.read(file, pendingRecordSchema);
        if (held?.record.kind !== kind || !systems.includes(systemOf(held.record))) continue;
        const { record, artifact } = held;
        const change = await this.changeIn(record);
        if (change && !verdict) {
          waiting.set(change.system, describeVersionChange(change));
          continue;
        }
        if (change && verdict === 'accept') await this.write(acceptedPath(record, change.found), record, change.found);
        if (!change || verdict === 'accept') {
          await this.store.fill(record, artifact === undefined ? undefined : Buffer.from(artifact, 'base64'));
        }
        rmSync(this.store.files.path(file), { force: true });
      }
    }
    return waiting;
  }

  private async changeIn(record: Answered): Promise<VersionChange | undefined> {
    const found = versionOf(record);
    if (found === null) return undefined;
    const file = versionPath(scopeOfRecord(record));
    if (!this.firsts.has(file)) this.firsts.set(file, this.pin(file, record, found));
    const known = (await this.firsts.get(file)) ?? found;
    if (known === found || this.store.files.has(acceptedPath(record, found))) return undefined;
    return { system: systemOf(record), known, found };
  }

  private async pin(file: string, record: Answered, version: string): Promise<string> {
    if (!this.store.files.has(file)) await this.write(file, record, version);
    return this.store.files.read(file, versionRecordSchema)?.modelVersion ?? version;
  }

  private write(file: string, record: Answered, modelVersion: string): Promise<void> {
    return writeVersion(this.store.files, file, systemOf(record), modelVersion);
  }
}

/** `variants` are an ASR system's languages, or a scorer's settings on each form. */
export function readPinnedVersions(
  files: RecordFiles,
  part: PinnedVersions['part'],
  system: string,
  variants: readonly (Json | undefined)[],
): PinnedVersions[] {
  const scopes = uniq(variants.map((variant) => scopeOf(part === 'asr' ? 'freeze' : 'call', system, variant)));
  return scopes.flatMap((scope) => {
    const first = files.read(versionPath(scope), versionRecordSchema);
    if (!first) return [];
    const all = [first, ...files.readAll(`${STUDY_FOLDERS.versions}/${scope}`, versionRecordSchema)];
    return { part, system, scope, versions: uniq(all.map(({ modelVersion }) => modelVersion)) };
  });
}

/** Holds a new study's systems to the model versions that answered in another. */
export async function pinVersions(files: RecordFiles, pinned: readonly PinnedVersions[]): Promise<void> {
  for (const { system, scope, versions } of pinned) {
    for (const [place, version] of versions.entries()) {
      await writeVersion(files, versionPath(scope, place === 0 ? undefined : version), system, version);
    }
  }
}

async function writeVersion(files: RecordFiles, file: string, system: string, modelVersion: string): Promise<void> {
  await files.write(file, stamp(versionRecordSchema, { system, modelVersion, at: new Date().toISOString() }));
}

function describeVersionChange({ system, known, found }: VersionChange): string {
  return (
    `The model version behind "${system}" changed from ${known} to ${found}, so its replies are held aside. ` +
    'Run again with --accept-model-version to go on with both versions, with --reject-model-version once the old ' +
    'one is back, or give the new version a name of its own.'
  );
}

function systemOf(record: Answered): string {
  return record.kind === 'freeze' ? record.asr : record.identity.cell.scorer;
}

function versionOf(record: Answered): string | null {
  if (record.kind === 'freeze') return record.modelVersion;
  return record.outcome.kind === 'reply' ? record.outcome.modelVersion : null;
}

/** A scorer's settings can name another model, and a service can have one model for each language. */
function scopeOfRecord(record: Answered): string {
  const variant = record.kind === 'call' ? record.identity.settings : otherLanguageOf(record);
  return scopeOf(record.kind, systemOf(record), variant);
}

function scopeOf(kind: Answered['kind'], system: string, variant: Json | undefined): string {
  return sha256OfValue([kind, system, variant ?? null]).slice(0, 20);
}

/** Of the first version, or of one that was `accepted` later. */
function versionPath(scope: string, accepted?: string): string {
  return `${STUDY_FOLDERS.versions}/${scope}/${accepted === undefined ? 'first' : sha256(accepted).slice(0, 20)}.json`;
}

/** The cohort's language for a recording, where it is not the one that the ASR system would have used anyway. */
export function otherLanguageOf({ source, settings }: FreezeRecord): string | undefined {
  return source.kind === 'audio' && source.language !== settings.language ? source.language : undefined;
}

function acceptedPath(record: Answered, version: string): string {
  return versionPath(scopeOfRecord(record), version);
}
