import { readFileSync, rmSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { z } from 'zod';
import { decodeChecked } from '../artifacts/checked-json.js';
import { codeOf, InputError, type Problem } from '../errors.js';
import { looseId } from '../study/cohort/ids.js';
import { counted, listed } from '../wording/figures.js';
import { findPersonalFolders, type PersonalFolder } from './copies.js';
import { erasureNotices } from './erasure-notices.js';
import { Inventory } from './inventory.js';
import { DRAFT_PREFIX, folderNameOf, STUDY_FOLDERS, tombstonePath } from './layout.js';
import type { RecordFiles } from './record-files.js';
import { RECORD_FORMAT, recordSchema, sendRecordSchema, stamp } from './records.js';
import { findStaleReports, hashReports, type Withdrawals } from './stale-reports.js';

/** What some withdrawals have still to erase. */
interface Remains {
  folderNames: string[];
  folders: PersonalFolder[];
  /** Files, by absolute paths. Their folders stay: `reports` may be a link, and queued jobs will write their logs there. */
  reports: string[];
}

/** Says that whoever has this folder name is withdrawn. It holds nothing of theirs. */
const tombstoneSchema = recordSchema('withdrawal', {
  at: z.string(),
  /** The hosts that had been sent their data, which must be asked separately. */
  hosts: z.array(z.string()),
  /** The folder name that their id has without its case, spaces and leading zeros, to know them by when it is respelt. */
  alike: z.string().optional(),
  /** The SHA-256 of each file that was in `reports`, to know it by if it comes back. */
  reports: z.array(z.string()).optional(),
});

export function readTombstone(files: RecordFiles, folderName: string): z.infer<typeof tombstoneSchema> | undefined {
  return files.read(tombstonePath(folderName), tombstoneSchema);
}

/** The tombstone comes first, so that the next command finishes a withdrawal that was interrupted. */
export async function writeTombstone(files: RecordFiles, participant: string, hosts: string[]): Promise<void> {
  const [alike, reports] = [folderNameOf(looseId(participant)), hashReports(files)];
  const tombstone = stamp(tombstoneSchema, { at: new Date().toISOString(), hosts, alike, reports });
  await files.write(tombstonePath(folderNameOf(participant)), tombstone);
}

/** The hosts that were sent a participant's data. A damaged record is no reason to refuse an erasure. */
export function hostsThatReceived(files: RecordFiles, folders: PersonalFolder[]): string[] {
  const paths = folders
    .filter(({ root }) => root === 'records')
    .flatMap(({ path }) => files.listDeep(path))
    .filter((path) => /sends[^\\/]*[\\/][0-9a-f]{20}\.json$/.test(path));
  const hosts = paths.map((path) => {
    const send = sendRecordSchema.safeParse(decodeChecked(readFileSync(path))).data;
    return send ? `${send.host} (${send.data}, for ${send.system})` : 'a host whose record is damaged';
  });
  return [...new Set(hosts)].sort();
}

/** Finishes interrupted withdrawals, erases what a sync or a backup has brought back, and says what it erased. */
export async function finishWithdrawals(files: RecordFiles, except?: string): Promise<Problem[]> {
  const leftAlone = except === undefined ? undefined : folderNameOf(except);
  const withdrawn = [...new Inventory(files).withdrawn].filter((name) => name !== leftAlone);
  if (withdrawn.length === 0) return [];
  const stored = new Set(findPersonalFolders(files).map(({ folderName }) => folderName));
  const unfinished = withdrawn.filter((name) => stored.has(name) || !files.has(erasedMarkPath(name)));
  if (unfinished.length === 0) return [];
  const remains = findRemains(files, unfinished);
  const warnings = describeErasure(files, remains);
  await eraseRemains(files, remains);
  for (const warning of warnings) erasureNotices.emit('erased', warning);
  return warnings;
}

/** `drafts` are files of unfinished reports outside `reports`. */
export function findRemains(files: RecordFiles, folderNames: string[], drafts: string[] = []): Remains {
  const folders = findPersonalFolders(files).filter(({ folderName }) => folderNames.includes(folderName));
  return { folderNames, folders, reports: [...findStaleReports(files, readWithdrawals(files)), ...drafts] };
}

export async function eraseRemains(files: RecordFiles, { folderNames, folders, reports }: Remains): Promise<void> {
  try {
    // Reports go first. If this is cut short, the folders that are left make the next command go on with it.
    for (const path of [...reports.map(withItsDraft), ...folders.map((folder) => files.path(folder.path))])
      rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  } catch (error) {
    if (!codeOf(error)) throw error;
    const message = `A withdrawal is not finished, since this could not be erased (${codeOf(error)}). Other files may have been.`;
    const cure = 'Close it or make it writable, and run the command again: the withdrawal then finishes.';
    throw new InputError({ code: 'withdrawal-unfinished', file: (error as { path?: string }).path, message, cure });
  }
  for (const mark of folderNames.map(erasedMarkPath))
    if (!files.has(mark)) await files.write(mark, { format: RECORD_FORMAT, kind: 'erased' });
}

/** A warning where reports from before a withdrawal have come back. */
export function returnedReports(files: RecordFiles): Problem[] {
  const withdrawals = readWithdrawals(files);
  const stale = withdrawals.count > 0 ? findStaleReports(files, withdrawals) : [];
  if (stale.length === 0) return [];
  const message = `${describeReports(files, stale)} may be from before a withdrawal, and hold that participant's words.`;
  const cure = 'Run `earwitness withdraw` on them again.';
  return [{ severity: 'warning', code: 'reports-returned', message, cure }];
}

function readWithdrawals(files: RecordFiles): Withdrawals {
  const tombstones = [...new Inventory(files).withdrawn].map((name) =>
    files.readIfWhole(tombstonePath(name), tombstoneSchema),
  );
  return {
    count: tombstones.length,
    latestAt: Math.max(...tombstones.map((tombstone) => (tombstone ? Date.parse(tombstone.at) : -Infinity))),
    erased: new Set(tombstones.flatMap((tombstone) => tombstone?.reports ?? [])),
    keptHashes: tombstones.some((tombstone) => tombstone?.reports),
  };
}

/** It names no participant's folder, since a report can come to hold it. */
function describeErasure(files: RecordFiles, { folders, reports }: Remains): Problem[] {
  const personal = folders.flatMap(({ path }) => files.listDeep(path)).length;
  const people = new Set(folders.map(({ folderName }) => folderName)).size;
  const parts = [
    ...(personal > 0 ? [`${counted(personal, 'stored file')} of ${counted(people, 'withdrawn participant')}`] : []),
    ...(reports.length > 0 ? [`${describeReports(files, reports)} from before the withdrawal`] : []),
  ];
  if (parts.length === 0) return [];
  const message = `Erased ${listed(parts)}. A withdrawal was interrupted, or a sync or a backup brought them back.`;
  const cure = reports.length > 0 ? '`earwitness evaluate` makes the report again.' : undefined;
  return [{ severity: 'warning', code: 'withdrawal-finished', message, cure }];
}

function describeReports(files: RecordFiles, paths: string[]): string {
  const folders = new Set(paths.map((path) => `${relative(files.dir, path).split(sep)[0]}/`));
  return `${counted(paths.length, 'file')} in ${listed([...folders])}`;
}

/** A draft goes whole, so that a run which is still writing it can add nothing. */
function withItsDraft(path: string): string {
  const draft = path.lastIndexOf(`${sep}${DRAFT_PREFIX}`);
  const end = draft < 0 ? -1 : path.indexOf(sep, draft + 1);
  return end < 0 ? path : path.slice(0, end);
}

function erasedMarkPath(folderName: string): string {
  return `${STUDY_FOLDERS.withdrawn}/${folderName}.erased`;
}
