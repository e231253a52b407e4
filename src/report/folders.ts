import { basename, dirname, isAbsolute, relative, sep } from 'node:path';
import { z } from 'zod';
import { collectProblems, type Problem } from '../errors.js';
import { incompleteReport } from '../evaluation/compare/saved-evaluation.js';
import { INCOMPLETE_NOTICE, REPORT_NOTES_FOLDER, reportNotePath, REPORTS_FOLDER } from '../metadata/layout.js';
import { recordSchema, stamp } from '../metadata/records.js';
import type { Store } from '../metadata/store.js';

/** Where the copy for sharing goes by default, from the study folder. */
export const SHARE_FOLDER = `${REPORTS_FOLDER}/share`;

export const UNNOTED_REPORT: Problem = {
  severity: 'warning',
  code: 'report-not-noted',
  message: 'The study cannot be written to, so `withdraw` will not know of this report.',
  cure: 'Keep your own note of where it is.',
};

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
  const file = reportNotePath({ folder, otherDrive, shared });
  if (store.files.has(file)) return;
  const note = { folder, otherDrive, shared, firstWrittenAt: new Date().toISOString() };
  await store.files.write(file, stamp(folderRecordSchema, note));
}

export function readReportFolders(store: Store): z.infer<typeof folderRecordSchema>[] {
  return store.files.readAll(REPORT_NOTES_FOLDER, folderRecordSchema);
}

/** The folders outside `reports/` that can be found again, from the study folder. A damaged note is for `verify` to find. */
export async function otherReportFolders(store: Store): Promise<string[]> {
  const notes = (await collectProblems([], () => readReportFolders(store))) ?? [];
  return [...new Set(notes.filter(({ otherDrive }) => !otherDrive).map(({ folder }) => folder))];
}

/** A warning for each of the study's reports that `evaluate` did not finish putting in place. */
export async function incompleteReports(store: Store): Promise<Problem[]> {
  const { files } = store;
  const notices = files.listDeep(REPORTS_FOLDER).filter((path) => basename(path) === INCOMPLETE_NOTICE);
  const inside = notices.map((path) => relative(store.dir, dirname(path)).split(sep).join('/'));
  const outside = (await otherReportFolders(store)).filter((folder) => files.has(`${folder}/${INCOMPLETE_NOTICE}`));
  return [...inside, ...outside].map((folder) => ({ severity: 'warning', ...incompleteReport(folder) }));
}
