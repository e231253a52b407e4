import { memoize } from 'es-toolkit/function/memoize';
import { once } from 'es-toolkit/function/once';
import { EvidenceError, type Problem } from '../errors.js';
import { readExportedRequests } from '../metadata/batches.js';
import { Inventory } from '../metadata/inventory.js';
import { folderNameOf } from '../metadata/layout.js';
import { type LockContent, readLocks } from '../metadata/lock.js';
import {
  describeEdits,
  editsOfPart,
  editsToUse,
  isAsLocked,
  type LockStanding,
  versionEdits,
} from '../metadata/lock-edits.js';
import type { LockStamp } from '../metadata/records.js';
import { wasScored } from '../metadata/test-set.js';
import type { Cell } from '../study/cell.js';
import { type Filters, withWhere } from '../study/filters.js';
import type { RecordingId } from '../study/recording.js';
import { STUDY_FILE } from '../study/study.js';
import { type Lockable, lockContentOf, modelVersionsOf } from './lock-content.js';

const SYSTEM_PARTS: (keyof LockContent)[] = ['protocols', 'conditions', 'asr', 'scorers', 'batteries', 'use'];

/**
 * Systems are being compared on anyone, or on the development set alone; one is locked, to be tested; or one that
 * another study validated is in use.
 */
export type Phase = 'comparing' | 'developing' | 'locked' | 'in-use';

/** Where a study stands with its latest lock. It reads nothing until asked, so a damaged lock cannot stop a withdrawal. */
export class StudyLock {
  /** As things stood before this run's first call. */
  private readonly atStart = once(() => {
    const { files } = this.opened.store;
    const standing = this.standing();
    const exported = new Set(standing && readExportedRequests(files).map(({ folder }) => folder));
    return { standing, inventory: new Inventory(files), exported };
  });
  private readonly isNew = memoize((participant: string) => {
    const { inventory, exported } = this.atStart();
    const folderName = folderNameOf(participant);
    return !exported.has(folderName) && !wasScored(inventory, folderName);
  });

  constructor(private readonly opened: Lockable) {}

  phase(): Phase {
    const lock = readLocks(this.opened.store.files).at(-1);
    if (!lock) return this.opened.study.file.developmentSet === undefined ? 'comparing' : 'developing';
    return lock.validation ? 'in-use' : 'locked';
  }

  /** A command's options, narrowed to the development set until there is a lock, so that no slip scores the test set. */
  withoutTestSet<Options extends Filters>(options: Options): Options {
    const { developmentSet } = this.opened.study.file;
    return developmentSet !== undefined && this.phase() === 'developing' ? withWhere(options, developmentSet) : options;
  }

  /** Undefined where the study was never locked. */
  standing(): LockStanding | undefined {
    const lock = readLocks(this.opened.store.files).at(-1);
    if (!lock) return undefined;
    const now = lockContentOf(this.opened);
    const edits = [
      ...SYSTEM_PARTS.flatMap((part) => editsOfPart(part, lock.content[part], now[part])),
      ...versionEdits(lock.modelVersions, modelVersionsOf(this.opened)),
      ...editsOfPart('analysis', { [STUDY_FILE]: lock.content.analysis[STUDY_FILE] ?? {} }, now.analysis),
    ];
    return { lock, edits };
  }

  /** What a call that is about to be made will say of the lock. */
  stampOf({ participant, task }: RecordingId, cell: Cell): LockStamp | undefined {
    const { standing } = this.atStart();
    if (!standing) return undefined;
    return { id: standing.lock.id, asLocked: isAsLocked(standing, task, cell), first: this.isNew(participant) };
  }

  /** A system that was validated in another study is not changed unawares. A model version has a flag of its own. */
  refuseUnvalidated({ acceptChanges }: { acceptChanges?: boolean }): void {
    const standing = acceptChanges ? undefined : this.standing();
    if (!standing?.lock.validation) return;
    const edits = editsToUse(standing).filter(({ kind }) => kind !== 'model-version');
    if (edits.length === 0) return;
    throw new EvidenceError({
      code: 'not-as-validated',
      message: `This is no longer the system that was validated: ${describeEdits(edits)}. No call was made.`,
      cure: 'Undo the edit, or add --accept-changes to go on with a system that the validation does not describe.',
    });
  }
}

export function lockWarnings(standing: LockStanding | undefined): Problem[] {
  if (!standing || standing.edits.length === 0) return [];
  const { lock, edits } = standing;
  const message = `The study was edited after its lock ${lock.digest.slice(0, 12)}: ${describeEdits(edits)}.`;
  const cure = 'Undo the edit, or lock again; nobody who has been scored is in the test set of a new lock.';
  return [{ severity: 'warning', code: 'edited-after-lock', message, cure }];
}
