import { basename, isAbsolute, relative, sep } from 'node:path';
import { z } from 'zod';
import { sha256 } from '../artifacts/hash.js';
import { REPORT_NOTES_FOLDER, REPORTS_FOLDER } from '../metadata/layout.js';
import { recordSchema, stamp } from '../metadata/records.js';
import type { Store } from '../metadata/store.js';

/** Where the copy for sharing goes by default, from the study folder. */
export const SHARE_FOLDER = `${REPORTS_FOLDER}/share`;

/** A report that was written outside `reports/`. */
const folderRecordSchema = recordSchema('report-folder', {
  /** From the study folder as it then lay, with forward slashes. On another drive, the folder's name alone. */
  folder: z.string(),
  otherDrive: z.boolean(),
  shared: z.boolean(),
  firstWrittenAt: z.string(),
});

/** Puts a folder outside `reports/` on record before anything is written there, so that a withdrawal can list it. */
export async function noteReportFolder(store: Store, path: string, shared: boolean): Promise<void> {
  const fromStudy = relative(store.dir, path);
  const otherDrive = isAbsolute(fromStudy);
  const folder = otherDrive ? basename(path) : fromStudy.split(sep).join('/') || '.';
  if (!otherDrive && folder.split('/')[0] === REPORTS_FOLDER) return;
  const file = `${REPORT_NOTES_FOLDER}/${sha256(`${shared} ${otherDrive} ${folder}`).slice(0, 20)}.json`;
  if (store.files.has(file)) return;
  const note = { folder, otherDrive, shared, firstWrittenAt: new Date().toISOString() };
  await store.files.write(file, stamp(folderRecordSchema, note));
}

export function readReportFolders(store: Store): z.infer<typeof folderRecordSchema>[] {
  return store.files.readAll(REPORT_NOTES_FOLDER, folderRecordSchema);
}
