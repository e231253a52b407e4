import { basename, isAbsolute, relative, sep } from 'node:path';
import { sha256 } from '../artifacts/hash.js';
import { REPORTS_FOLDER } from '../metadata/layout.js';
import { RECORD_FORMAT } from '../metadata/records.js';
import type { Store } from '../metadata/store.js';

/** Where the copy for sharing goes by default, from the study folder. */
export const SHARE_FOLDER = `${REPORTS_FOLDER}/share`;

/** All that an evaluation writes in its folder. */
export const REPORT_FILES = {
  figures: 'figures.csv',
  contrasts: 'contrasts.csv',
  items: 'items.csv',
  workbook: 'report.xlsx',
  page: 'report.html',
  manifest: 'evaluation.json',
} as const;

const NOTES = `metadata/v${RECORD_FORMAT}/reports`;

/** A report that was written outside `reports/`. */
export interface ReportFolder {
  format: typeof RECORD_FORMAT;
  kind: 'report-folder';
  /** From the study folder as it then lay, with forward slashes. On another drive, the folder's name alone. */
  folder: string;
  otherDrive: boolean;
  shared: boolean;
  firstWrittenAt: string;
}

/** Puts a folder outside `reports/` on record before anything is written there, so that a withdrawal can list it. */
export async function noteReportFolder(store: Store, path: string, shared: boolean): Promise<void> {
  const fromStudy = relative(store.dir, path);
  const otherDrive = isAbsolute(fromStudy);
  const folder = otherDrive ? basename(path) : fromStudy.split(sep).join('/') || '.';
  if (!otherDrive && folder.split('/')[0] === REPORTS_FOLDER) return;
  const file = `${NOTES}/${sha256(`${shared} ${otherDrive} ${folder}`).slice(0, 20)}.json`;
  if (store.files.has(file)) return;
  const note = { folder, otherDrive, shared, firstWrittenAt: new Date().toISOString() };
  await store.files.write<ReportFolder>(file, { format: RECORD_FORMAT, kind: 'report-folder', ...note });
}

export function readReportFolders(store: Store): ReportFolder[] {
  return store.files.readAll<ReportFolder>(NOTES, 'report-folder');
}
