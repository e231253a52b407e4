import type { Inventory } from './inventory.js';
import { isHashName, recordPath } from './layout.js';
import type { Lock } from './lock.js';
import type { RecordFiles } from './record-files.js';
import { callRecordSchema, type LockStamp } from './records.js';

/** Those who were first scored after a lock and under it, by their folder names. */
export interface TestSet {
  members: ReadonlySet<string>;
  /** The members who were also scored in a way that the lock does not hold. */
  retried: ReadonlySet<string>;
}

/**
 * It reads no time. Each call names the lock that its machine could see, so one that names none was made before the
 * lock, or in ignorance of it, however late it arrives in a shared folder.
 */
export function findTestSet(files: RecordFiles, inventory: Inventory, lock: Lock): TestSet {
  const [members, retried] = [new Set<string>(), new Set<string>()];
  const scoredBefore = new Set(lock.scoredBefore);
  for (const folderName of inventory.folders) {
    if (scoredBefore.has(folderName)) continue;
    const stamps = stampsOf(files, inventory, folderName);
    const own = stamps.flatMap((stamp) => (stamp?.id === lock.id ? stamp : []));
    if (own.length < stamps.length || !own.some(({ first, asLocked }) => first && asLocked)) continue;
    members.add(folderName);
    if (own.some(({ asLocked }) => !asLocked)) retried.add(folderName);
  }
  return { members, retried };
}

/** Whether any reply about a participant is stored, one that is held aside too. */
export function wasScored(inventory: Inventory, folderName: string): boolean {
  return (['calls', 'probes', 'held'] as const).some((folder) => inventory.names(folderName, folder).length > 0);
}

function stampsOf(files: RecordFiles, inventory: Inventory, folderName: string): (LockStamp | undefined)[] {
  return (['calls', 'probes'] as const).flatMap((folder) =>
    inventory
      .names(folderName, folder)
      .filter(isHashName)
      .map((id) => files.read(recordPath(folderName, folder, id), callRecordSchema)?.lock),
  );
}
