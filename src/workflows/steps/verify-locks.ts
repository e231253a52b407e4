import { readIfThere } from '../../artifacts/files.js';
import { sha256 } from '../../artifacts/hash.js';
import { EvidenceError, InputError } from '../../errors.js';
import { STUDY_FOLDERS } from '../../metadata/layout.js';
import { lockIds, lockPath, readLock, readLocks } from '../../metadata/lock.js';
import type { RecordFiles } from '../../metadata/record-files.js';
import type { EvidenceWalk } from '../../metadata/verification.js';

export interface LockCheck {
  digest: string;
  lockedAt: string;
  inForce: boolean;
}

/** Adds each whole lock to the files that a seal lists, and finds those that calls name and the study has lost. */
export function enterLocks(files: RecordFiles, walk: EvidenceWalk): void {
  for (const id of new Set([...lockIds(files), ...walk.lockIds])) {
    const file = lockPath(id);
    const bytes = readIfThere(files.path(file));
    try {
      if (bytes && readLock(files, id)) walk.entries.set(file, { file, sha256: sha256(bytes), slot: '' });
      else walk.fault('missing-lock', file, 'Calls were made under a lock whose record is missing.');
    } catch (error) {
      if (!(error instanceof EvidenceError)) throw error;
      walk.fault(error.code, file, 'A lock has changed since it was written.');
    }
  }
}

/** The locks of a study that has been walked. With one damaged, their order is not known, and none is given. */
export function checkLocks(files: RecordFiles, walk: EvidenceWalk, published?: string): LockCheck[] {
  if (!lockIds(files).every((id) => walk.entries.has(lockPath(id)))) return [];
  const locks = readLocks(files);
  if (published !== undefined && !locks.some(({ digest }) => digest === published)) {
    const started = locks.find(({ validation }) => validation?.digest === published);
    if (started) {
      const message = 'That is the lock of the study which this one was started from.';
      const cure = `Verify it there. This study made a lock of its own on the same system: ${started.digest}.`;
      throw new InputError({ code: 'bad-option', message, cure });
    }
    walk.fault('missing-lock', STUDY_FOLDERS.locks, 'No lock has this digest: it is mistyped, or its file is lost.');
  }
  return locks.map(({ digest, lockedAt }, place) => ({ digest, lockedAt, inForce: place === locks.length - 1 }));
}
