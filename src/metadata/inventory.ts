import { memoize } from 'es-toolkit/function/memoize';
import type { Attempt } from '../runtime/attempt.js';
import {
  folderNameOf,
  isHashName,
  PERSONAL_ROOTS,
  type RecordFolder,
  recordFolderPath,
  recordPath,
  STUDY_FOLDERS,
} from './layout.js';
import type { RecordFiles } from './record-files.js';
import { attemptRecordSchema } from './records.js';

/** What a study has stored, by file names alone. Each folder is listed once, when it is first asked for. */
export class Inventory {
  /** The folder names of withdrawn participants. */
  readonly withdrawn: ReadonlySet<string>;
  /** The folder names of everyone else who has records. */
  readonly folders: ReadonlySet<string>;
  private readonly list = memoize((folder: string) => this.files.list(folder));
  private readonly listRecords = memoize((folder: string) => stems(this.files.list(folder)));

  constructor(private readonly files: RecordFiles) {
    this.withdrawn = new Set(stems(files.list(STUDY_FOLDERS.withdrawn)).filter(isHashName));
    this.folders = new Set(
      files.list(PERSONAL_ROOTS.records).filter((name) => isHashName(name) && !this.withdrawn.has(name)),
    );
  }

  /** The names of the records in one of a participant's folders, without `.json`. */
  names(folderName: string, folder: RecordFolder): string[] {
    const exists =
      this.folders.has(folderName) && this.list(`${PERSONAL_ROOTS.records}/${folderName}`).includes(folder);
    return exists ? this.listRecords(recordFolderPath(folderName, folder)) : [];
  }

  /** How many replies from a changed model version wait for the user's verdict. */
  countHeld(): number {
    return [...this.folders].flatMap((folderName) => this.names(folderName, 'held')).length;
  }

  /** The attempts at a slot or a call that gave no reply, oldest first. */
  attempts(participant: string, slot: string): Attempt[] {
    const folderName = folderNameOf(participant);
    return this.names(folderName, 'attempts')
      .filter((name) => name.startsWith(`${slot}.`))
      .flatMap((name) => {
        const file = recordPath(folderName, 'attempts', name);
        const record = this.files.read(file, attemptRecordSchema, `an attempt for ${participant}`);
        if (!record) return [];
        const { format, kind, recording, slot: filled, ...attempt } = record;
        return attempt;
      });
  }
}

function stems(names: string[]): string[] {
  return names.filter((name) => name.endsWith('.json')).map((name) => name.slice(0, -'.json'.length));
}
