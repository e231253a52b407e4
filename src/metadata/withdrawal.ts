import { readFileSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { decodeChecked } from '../artifacts/checked-json.js';
import { codeOf, InputError } from '../errors.js';
import { looseId } from '../study/cohort/ids.js';
import {
  folderNameOf,
  PERSONAL_ROOTS,
  recordFolderPath,
  REPORTS_FOLDER,
  STUDY_FOLDERS,
  tombstonePath,
} from './layout.js';
import type { RecordFiles } from './record-files.js';
import { RECORD_FORMAT, recordSchema, sendRecordSchema, stamp } from './records.js';

/** Says that whoever has this folder name is withdrawn. It holds nothing of theirs. */
const tombstoneSchema = recordSchema('withdrawal', {
  at: z.string(),
  /** The hosts that had been sent their data, which must be asked separately. */
  hosts: z.array(z.string()),
  /** The folder name that their id has without its case, spaces and leading zeros, to know them by when it is respelt. */
  alike: z.string().optional(),
});

export function readTombstone(files: RecordFiles, folderName: string): z.infer<typeof tombstoneSchema> | undefined {
  return files.read(tombstonePath(folderName), tombstoneSchema);
}

/** The tombstone comes first, so that the next command finishes a withdrawal that was interrupted. */
export async function withdrawFolder(files: RecordFiles, participant: string, hosts: string[]): Promise<void> {
  const [folderName, alike] = [folderNameOf(participant), folderNameOf(looseId(participant))];
  await files.write(tombstonePath(folderName), stamp(tombstoneSchema, { at: new Date().toISOString(), hosts, alike }));
  await erase(files, folderName);
}

/** The hosts that were sent a participant's data. A damaged record is no reason to refuse an erasure. */
export function hostsThatReceived(files: RecordFiles, folderName: string): string[] {
  const paths = files
    .listDeep(recordFolderPath(folderName, 'sends'))
    .filter((path) => /[0-9a-f]{20}\.json$/.test(path));
  const hosts = paths.map((path) => {
    const send = sendRecordSchema.safeParse(decodeChecked(readFileSync(path))).data;
    return send ? `${send.host} (${send.data}, for ${send.system})` : 'a host whose record is damaged';
  });
  return [...new Set(hosts)].sort();
}

/** Also erases what a backup or a merge has brought back. */
export async function finishWithdrawals(files: RecordFiles): Promise<void> {
  const names = files.list(STUDY_FOLDERS.withdrawn);
  for (const folderName of names.filter((name) => name.endsWith('.json')).map((name) => name.slice(0, -5))) {
    const remains = Object.values(PERSONAL_ROOTS).some((root) => files.has(`${root}/${folderName}`));
    if (remains || !names.includes(`${folderName}.erased`)) await erase(files, folderName);
  }
}

async function erase(files: RecordFiles, folderName: string): Promise<void> {
  try {
    files.erase(folderName);
    eraseReports(files);
  } catch (error) {
    if (!codeOf(error)) throw error;
    const message = `A withdrawal is not finished, since this could not be erased (${codeOf(error)}).`;
    const cure = 'Close it or make it writable, and run any command: the withdrawal then finishes.';
    throw new InputError({ code: 'withdrawal-unfinished', file: (error as { path?: string }).path, message, cure });
  }
  await files.write(`${STUDY_FOLDERS.withdrawn}/${folderName}.erased`, { format: RECORD_FORMAT, kind: 'erased' });
}

/**
 * Every report's figures draw on every participant, so none can stay. The folders do: `reports` may be a link to
 * another disk, and queued jobs will write their logs there.
 */
function eraseReports(files: RecordFiles): void {
  for (const path of files.listDeep(REPORTS_FOLDER)) rmSync(path, { force: true, maxRetries: 5 });
}
