import { folderNameOf, PERSONAL_ROOTS, personalFolder, tombstonePath } from '../../metadata/layout.js';
import { RecordFiles } from '../../metadata/record-files.js';
import { RECORD_FORMAT, recordSchema } from '../../metadata/records.js';
import { entrySchema, type LogEntry } from './entries.js';

/** An entry is stored with the record's own two keys beside its own. */
const entryRecordSchema = recordSchema('review', {})
  .loose()
  .transform(({ format, kind, ...entry }): unknown => entry)
  .pipe(entrySchema);

/** A study's review log: one write-once file for each entry, in its participant's folder. */
export class ReviewLog {
  private readonly files: RecordFiles;

  constructor(dir: string) {
    this.files = new RecordFiles(dir);
  }

  /** Resolves once the entry is on disk. False where it was there already, or its participant has withdrawn. */
  append(entry: LogEntry): Promise<boolean> {
    const record = { format: RECORD_FORMAT, kind: 'review', ...entry };
    return this.files.writeFor(entry.recording.participant, pathOf(entry), record);
  }

  /** The stored entry with this one's id. */
  find(entry: LogEntry): LogEntry | undefined {
    return this.read(pathOf(entry))[0];
  }

  readAll(): LogEntry[] {
    return this.files.list(PERSONAL_ROOTS.rulings).flatMap((folderName) => this.readFolder(folderName, () => false));
  }

  /** A participant's entries, but for those that are known. */
  readNew(participant: string, isKnown: (id: string) => boolean): LogEntry[] {
    return this.readFolder(folderNameOf(participant), isKnown);
  }

  private readFolder(folderName: string, isKnown: (id: string) => boolean): LogEntry[] {
    if (!/^[0-9a-f]+$/.test(folderName) || this.files.has(tombstonePath(folderName))) return [];
    const folder = `${PERSONAL_ROOTS.rulings}/${folderName}/log`;
    const names = this.files.list(folder).filter((name) => name.endsWith('.json') && !isKnown(name.slice(0, -5)));
    return names.flatMap((name) => this.read(`${folder}/${name}`));
  }

  private read(file: string): LogEntry[] {
    const entry = this.files.read(file, entryRecordSchema, 'a ruling');
    return entry ? [entry] : [];
  }
}

function pathOf({ recording, id }: LogEntry): string {
  return `${personalFolder('rulings', recording.participant)}/log/${id}.json`;
}
