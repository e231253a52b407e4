import { groupBy } from 'es-toolkit/array/groupBy';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import { keyOf } from '../study/recording.js';
import { type BatchRequest, readExportedRequests } from './batches.js';
import type { Inventory } from './inventory.js';
import { gridPlaceOf, isHashName, recordPath } from './layout.js';
import type { Lock } from './lock.js';
import type { RecordFiles } from './record-files.js';
import { type CallRecord, callRecordSchema } from './records.js';

/** Those who were first scored after a lock and under it, by their folder names. */
export interface TestSet {
  members: ReadonlySet<string>;
  /** The members who were also scored in a way that the lock does not hold: by an edited system, or anew. */
  retried: ReadonlySet<string>;
  /** The members' recordings that have a stored call, by their keys. */
  scored: ReadonlySet<string>;
}

/** A call of the grid, stored or sent out in a batch file. */
type GridCall = Pick<BatchRequest, 'call' | 'gridPlace' | 'lock'>;

/**
 * It reads no time. Each call names the lock that its machine could see, so one that names none was made before the
 * lock, or in ignorance of it, however late it arrives in a shared folder.
 */
export function findTestSet(files: RecordFiles, inventory: Inventory, lock: Lock): TestSet {
  const [members, retried, scored] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const scoredBefore = new Set(lock.scoredBefore);
  const exported = groupBy(readExportedRequests(files), ({ folder }) => folder);
  for (const folderName of inventory.folders) {
    if (scoredBefore.has(folderName)) continue;
    const stored = callsIn(files, inventory, folderName, 'calls');
    const probes = callsIn(files, inventory, folderName, 'probes');
    if (stored.length + probes.length === 0) continue;
    const grid = [...stored.map(asGridCall), ...(exported[folderName] ?? [])];
    const stamps = [...grid, ...probes].map((call) => call.lock);
    const own = stamps.flatMap((stamp) => (stamp?.id === lock.id ? stamp : []));
    if (own.length < stamps.length || !own.some(({ first, asLocked }) => first && asLocked)) continue;
    members.add(folderName);
    for (const { identity } of stored) scored.add(keyOf(identity.recording));
    if (own.some(({ asLocked }) => !asLocked) || wasAskedAnew(grid)) retried.add(folderName);
  }
  return { members, retried, scored };
}

/** Whether a participant is still unscored. A batch file that went out before the lock counts as scoring. */
export function canJoinTestSet(inventory: Inventory, lock: Lock, folderName: string): boolean {
  return !wasScored(inventory, folderName) && !lock.scoredBefore.includes(folderName);
}

/** Whether any reply about a participant is stored, one that is held aside too. */
export function wasScored(inventory: Inventory, folderName: string): boolean {
  return (['calls', 'probes', 'held'] as const).some((folder) => inventory.names(folderName, folder).length > 0);
}

/** A lock holds no cohort, so a new take, cut, form or context shows only as a second call for one place in the grid. */
function wasAskedAnew(grid: GridCall[]): boolean {
  return uniqBy(grid, ({ call }) => call).length > uniqBy(grid, ({ gridPlace }) => gridPlace).length;
}

function asGridCall({ id, identity, lock }: CallRecord): GridCall {
  return { call: id, gridPlace: gridPlaceOf(identity), lock };
}

function callsIn(
  files: RecordFiles,
  inventory: Inventory,
  folderName: string,
  folder: 'calls' | 'probes',
): CallRecord[] {
  return inventory
    .names(folderName, folder)
    .filter(isHashName)
    .flatMap((id) => files.read(recordPath(folderName, folder, id), callRecordSchema) ?? []);
}
