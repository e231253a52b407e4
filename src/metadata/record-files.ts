import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { z } from 'zod';
import { decodeChecked, encodeChecked } from '../artifacts/checked-json.js';
import { listFolder, readIfThere } from '../artifacts/files.js';
import { type Disk, publish } from '../artifacts/publish.js';
import { EvidenceError, InputError } from '../errors.js';
import {
  folderNameOf,
  isStoredName,
  LAYOUT_VERSION,
  PERSONAL_ROOTS,
  recordFolderPath,
  tombstonePath,
} from './layout.js';
import { RECORD_FORMAT } from './records.js';

export const RESTORE_CURE = 'Restore it from a backup or from git; `earwitness verify` lists all the damage.';
const stampSchema = z.object({ format: z.number() });
const STALE_TEMPORARY_MS = 3_600_000;

/** Names what a record is about, in the message where it is damaged. */
type About = string | (() => string | undefined);

/** A name that no other writer will choose, and that sorts by time. */
export function uniqueName(): string {
  return `${new Date().toISOString().replace(/\D/g, '')}-${randomUUID().slice(0, 8)}`;
}

/** A study's write-once, checksummed record files, by their paths from the study folder. */
export class RecordFiles {
  constructor(readonly dir: string) {}

  path(file: string): string {
    // These paths are ours and need no normalising, which is slow.
    return sep === '/' ? `${this.dir}/${file}` : join(this.dir, file);
  }

  has(file: string): boolean {
    return existsSync(this.path(file));
  }

  /** A folder's own entries. Copies are left out here, so that nothing reads or counts one. */
  list(folder: string): string[] {
    return listFolder(this.path(folder)).filter(isStoredName);
  }

  /** The absolute path of every file in and below a folder, hidden ones too. */
  listDeep(folder: string): string[] {
    const entry = statSync(this.path(folder), { throwIfNoEntry: false });
    if (!entry?.isDirectory()) return entry ? [this.path(folder)] : [];
    const entries = readdirSync(this.path(folder), { recursive: true, withFileTypes: true });
    return entries.filter((entry) => !entry.isDirectory()).map((entry) => join(entry.parentPath, entry.name));
  }

  /** Reads a record, and checks it against its checksum and its schema. */
  read<T>(file: string, schema: z.ZodType<T>, about?: About): T | undefined {
    const bytes = readIfThere(this.path(file));
    if (!bytes) return undefined;
    const stored = decodeChecked(bytes);
    const parsed = schema.safeParse(stored);
    if (parsed.success) return parsed.data;
    if ((stampSchema.safeParse(stored).data?.format ?? 0) > RECORD_FORMAT) throw laterFormat(file);
    const subject = typeof about === 'function' ? about() : about;
    const message = `The record${subject ? ` of ${subject}` : ''} has changed since it was written.`;
    throw new EvidenceError({ code: 'damaged-record', file, message, cure: RESTORE_CURE });
  }

  /** For a withdrawal, which a damaged record must not hold up. */
  readIfWhole<T>(file: string, schema: z.ZodType<T>): T | undefined {
    const bytes = readIfThere(this.path(file));
    return bytes && schema.safeParse(decodeChecked(bytes)).data;
  }

  /** Every record in a folder, in the order of their names. */
  readAll<T>(folder: string, schema: z.ZodType<T>, about?: About): T[] {
    const names = this.list(folder).filter((name) => name.endsWith('.json'));
    return names.flatMap((name) => this.read(`${folder}/${name}`, schema, about) ?? []);
  }

  /** Publishes a record of the whole study. False where the file was there already. */
  write(file: string, record: { format: number; kind: string }): Promise<boolean> {
    return publish(this.path(file), encodeChecked(record));
  }

  /** Publishes a record in one of a participant's folders. Nothing of a withdrawn participant is kept. */
  writeFor(participant: string, file: string, record: { format: number; kind: string }, disk?: Disk): Promise<boolean> {
    return this.unlessWithdrawn(participant, (scratch) =>
      publish(this.path(file), encodeChecked(record), scratch, disk),
    );
  }

  /** Runs a write for a participant, and undoes it where a withdrawal overtook it. */
  async unlessWithdrawn(participant: string, write: (scratch: string) => Promise<boolean>): Promise<boolean> {
    const folderName = folderNameOf(participant);
    const overtaken = (): boolean => {
      const withdrawn = this.has(tombstonePath(folderName));
      if (withdrawn) this.erase(folderName);
      return withdrawn;
    };
    try {
      const won = await write(this.path(recordFolderPath(folderName, 'tmp')));
      return !overtaken() && won;
    } catch (error) {
      if (overtaken()) return false;
      throw error;
    }
  }

  isWithdrawn(participant: string): boolean {
    return this.has(tombstonePath(folderNameOf(participant)));
  }

  /** Erases a participant's folders. Only a withdrawal leads here. */
  private erase(folderName: string): void {
    for (const root of Object.values(PERSONAL_ROOTS)) {
      rmSync(this.path(`${root}/${folderName}`), { recursive: true, force: true, maxRetries: 5 });
    }
  }

  /** Removes the temporary files that killed runs left. A live run's are seconds old. */
  sweep(folderName: string): void {
    const scratch = this.path(recordFolderPath(folderName, 'tmp'));
    for (const name of listFolder(scratch, { hidden: true })) {
      const changed = statSync(join(scratch, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (Date.now() - changed > STALE_TEMPORARY_MS) rmSync(join(scratch, name), { recursive: true, force: true });
    }
  }

  /** Refuses a study that a later release has written to, since it would look emptier than it is. */
  checkFormat(): void {
    const later = this.list('metadata').find((name) => Number(/^v(\d+)$/.exec(name)?.[1]) > LAYOUT_VERSION);
    if (later) throw laterFormat(`metadata/${later}`);
  }
}

function laterFormat(file: string): InputError {
  const message = 'A later release of Earwitness wrote this.';
  return new InputError({ code: 'later-format', file, message, cure: 'Upgrade Earwitness.' });
}
