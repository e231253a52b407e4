import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { z } from 'zod';
import { listFolder, readIfThere } from '../artifacts/files.js';
import { sha256, sha256OfFile, sha256OfValue } from '../artifacts/hash.js';
import { isCopyOf } from '../formats/copy-names.js';
import { counted } from '../wording/figures.js';
import {
  DRAFT_PREFIX,
  INCOMPLETE_NOTICE,
  REPORT_FILES,
  reportNotePath,
  REPORTS_FOLDER,
  SCORE_FILES,
  STUDY_FOLDERS,
} from './layout.js';
import type { RecordFiles } from './record-files.js';
import { recordSchema, stamp } from './records.js';

/** What the tombstones say of the reports that must go. */
export interface Withdrawals {
  count: number;
  latestAt: number;
  /** The SHA-256 of each file that they erased from `reports`. */
  erased: ReadonlySet<string>;
  keptHashes: boolean;
}

/** Vouches that files with these hashes were made without so many participants. A file's date cannot: git resets it. */
const evaluationSchema = recordSchema('evaluation', { withdrawn: z.number(), files: z.array(z.string()) });

/** Some disks round a file's time down by this much. */
const COARSEST_TIME_MS = 2000;

/** Puts on record a report that was made after a withdrawal, so that it is not taken for one that has come back. */
export async function noteEvaluation(files: RecordFiles, paths: string[], withdrawn: number): Promise<void> {
  if (withdrawn === 0) return;
  const record = stamp(evaluationSchema, { withdrawn, files: await Promise.all(paths.map(sha256OfFile)) });
  await files.write(`${STUDY_FOLDERS.evaluations}/${sha256OfValue(record).slice(0, 20)}.json`, record);
}

/**
 * What a new withdrawal erases, by absolute paths, since every report's figures draw on every participant: all that is
 * in `reports`, and in a copy of it what Earwitness wrote and what `reports` holds too.
 */
export function findReports(files: RecordFiles): string[] {
  const erased = new Set(copiesOfReports(files).length > 0 ? hashReports(files) : []);
  return findStaleReports(files, { count: Infinity, latestAt: Infinity, erased, keptHashes: true });
}

/** The same, but for what was written after the withdrawals. */
export function findStaleReports(files: RecordFiles, withdrawals: Withdrawals): string[] {
  const later = laterHashes(files, withdrawals.count);
  const isStale = (folder: string, path: string): boolean => {
    const [inside, hash] = [relative(files.path(folder), path), hashOf(path)];
    const isOurs = isReportFile(basename(path));
    if (inside.includes(DRAFT_PREFIX) || (isOurs && existsSync(join(dirname(path), INCOMPLETE_NOTICE)))) return true;
    if (hash !== undefined && later.has(hash)) return false;
    if (hash !== undefined && withdrawals.erased.has(hash)) return true;
    const isOlder = lstatSync(path).mtimeMs < withdrawals.latestAt - COARSEST_TIME_MS;
    if (isOurs) return isOlder || !isVouchedByPage(path, withdrawals);
    return isOlder && (folder === REPORTS_FOLDER || /^slurm[\\/]/.test(inside));
  };
  return [REPORTS_FOLDER, ...copiesOfReports(files)].flatMap((folder) =>
    files.listDeep(folder).filter((path) => isStale(folder, path)),
  );
}

export function hashReports(files: RecordFiles): string[] {
  return files.listDeep(REPORTS_FOLDER).flatMap((path) => hashOf(path) ?? []);
}

/** A folder that the user named with `--out` is theirs, whatever it is called. */
export function copiesOfReports(files: RecordFiles): string[] {
  return foldersNamedLikeReports(files).filter((name) => isCopyOf(name, REPORTS_FOLDER));
}

/** The folders beside `reports`, such as `reports-old`, in which a withdrawal leaves something. */
export function keptReportFolders(files: RecordFiles): string[] {
  const folders = foldersNamedLikeReports(files);
  const erasable = new Set(folders.length > 0 ? findReports(files) : []);
  return folders.filter((name) => files.listDeep(name).some((path) => !erasable.has(path)));
}

function foldersNamedLikeReports(files: RecordFiles): string[] {
  const isNoted = (folder: string): boolean =>
    [false, true].some((shared) => files.has(reportNotePath({ folder, otherDrive: false, shared })));
  return listFolder(files.dir)
    .filter((name) => name.toLowerCase() !== REPORTS_FOLDER && name.toLowerCase().includes(REPORTS_FOLDER))
    .filter((name) => lstatSync(files.path(name)).isDirectory() && !isNoted(name));
}

function laterHashes(files: RecordFiles, withdrawn: number): Set<string> {
  const folder = STUDY_FOLDERS.evaluations;
  const records = files.list(folder).flatMap((name) => files.readIfWhole(`${folder}/${name}`, evaluationSchema) ?? []);
  return new Set(records.flatMap((record) => (record.withdrawn >= withdrawn ? record.files : [])));
}

/** Release 0.1.0 kept no hashes, so its reports are judged by the withdrawals that their page counts. */
function isVouchedByPage(path: string, { count, keptHashes }: Withdrawals): boolean {
  if (keptHashes || !Object.values(REPORT_FILES).some((name) => name === basename(path))) return false;
  const page = readIfThere(join(dirname(path), REPORT_FILES.page));
  return page?.includes(`Withdrawn and erased: ${counted(count, 'participant')}.`) ?? false;
}

function isReportFile(name: string): boolean {
  const ours = [...Object.values(REPORT_FILES), ...Object.values(SCORE_FILES), INCOMPLETE_NOTICE];
  return ours.some((own) => name === own || isCopyOf(name, own));
}

/** A link has none, and nor has an empty file, which is like any other. */
function hashOf(path: string): string | undefined {
  const entry = lstatSync(path);
  return entry.isFile() && entry.size > 0 ? sha256(readFileSync(path)) : undefined;
}
