import {
  folderNameOf,
  isHashName,
  PERSONAL_ROOTS,
  type RecordFolder,
  recordFolderPath,
  STUDY_FOLDERS,
} from './layout.js';
import type { RecordFiles } from './record-files.js';
import type { Attempt, AttemptRecord } from './records.js';

/** What a study has stored, by file names alone. Each folder is listed once, when it is first asked for. */
export class Inventory {
  /** The folder names of withdrawn participants. */
  readonly withdrawn: ReadonlySet<string>;
  /** The folder names of everyone else who has records. */
  readonly folders: ReadonlySet<string>;
  private readonly listings = new Map<string, string[]>();

  constructor(private readonly files: RecordFiles) {
    this.withdrawn = new Set(stems(files.list(STUDY_FOLDERS.withdrawn)));
    this.folders = new Set(
      files.list(PERSONAL_ROOTS.records).filter((name) => isHashName(name) && !this.withdrawn.has(name)),
    );
  }

  /** The names of the records on one shelf, without `.json`. */
  names(folderName: string, shelf: RecordFolder): string[] {
    if (!this.hasShelf(folderName, shelf)) return [];
    return this.listing(recordFolderPath(folderName, shelf), stems);
  }

  hasShelf(folderName: string, shelf: RecordFolder): boolean {
    if (!this.folders.has(folderName)) return false;
    return this.listing(`${PERSONAL_ROOTS.records}/${folderName}`, (names) => names).includes(shelf);
  }

  /** The attempts at a slot or a call that gave no reply, oldest first. */
  attempts(participant: string, slot: string): Attempt[] {
    const folderName = folderNameOf(participant);
    return this.names(folderName, 'attempts')
      .filter((name) => name.startsWith(`${slot}.`))
      .flatMap((name) => {
        const file = `${recordFolderPath(folderName, 'attempts')}/${name}.json`;
        const record = this.files.read<AttemptRecord>(file, 'attempt', `an attempt for ${participant}`);
        if (!record) return [];
        const { startedAt, latencyMs, sends, failure } = record;
        return { startedAt, latencyMs, sends, failure };
      });
  }

  private listing(folder: string, shape: (names: string[]) => string[]): string[] {
    let names = this.listings.get(folder);
    if (!names) this.listings.set(folder, (names = shape(this.files.list(folder))));
    return names;
  }
}

function stems(names: string[]): string[] {
  return names.filter((name) => name.endsWith('.json')).map((name) => name.slice(0, -'.json'.length));
}
