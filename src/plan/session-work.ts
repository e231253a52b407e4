import { maxBy } from 'es-toolkit/array/maxBy';
import { once } from 'es-toolkit/function/once';
import type { Problem } from '../errors.js';
import { hasArtifact, transcriptionKeyOf } from '../metadata/records.js';
import { audioConflict, sourceConflict } from '../stage1-acquire/conflicts.js';
import type { AsrSystem } from '../stage1-acquire/provider.js';
import { type FreezeJob, rowsServedBy } from '../stage1-acquire/queue.js';
import { sessionRecordOf, type SessionRows, soundKeyOf } from '../stage1-acquire/sessions.js';
import type { SourceFile } from '../stage1-acquire/sources.js';
import type { Recording } from '../study/recording.js';
import { sortCohort } from './cohort.js';
import type { Named, OpenStudy } from './open-study.js';
import type { Evidence } from './plan.js';

export type Slot = Evidence & { recording: Recording };

/** What one ASR system has still to do. The counts are of calls, so a session counts once. */
export interface SortedSlots {
  untried: FreezeJob[];
  failed: FreezeJob[];
  stored: SessionRows[];
  alreadyDone: number;
  refused: number;
  noInput: number;
}

/** Makes one job of each session that has no transcript yet, however many rows wait for it. */
export async function sortSessions(
  opened: OpenStudy,
  system: Named<AsrSystem>,
  slots: Slot[],
  noteConflict: (conflict?: Problem) => void,
): Promise<SortedSlots> {
  const { study, sources, store } = opened;
  const sorted: SortedSlots = { untried: [], failed: [], stored: [], alreadyDone: 0, refused: 0, noInput: 0 };
  const current = once(() => sortCohort(study, new Set()).current);
  const [done, refused] = [new Set<string>(), new Set<string>()];
  const waiting = new Map<string, SessionRows>();

  /** A filter must not hide that the file has changed since another task froze it. A file that is gone is that one. */
  const hashOf = async ({ participant }: Recording, file: SourceFile): Promise<string> => {
    let frozenHash: string | undefined;
    for (const recording of current().filter((row) => row.participant === participant)) {
      const record = sources.fileOf(recording, system)?.path === file.path && store.readFreeze(recording, system.name);
      if (!record) continue;
      const slot = { recording, system, record };
      noteConflict(sourceConflict(study, sources, slot) ?? (await audioConflict(study, sources, slot)));
      frozenHash = record.source.sha256;
    }
    // Intake says why a file cannot be read.
    return file.bytes === undefined ? (frozenHash ?? file.path) : sources.hashOf(file).catch(() => file.path);
  };

  for (const slot of slots) {
    const { recording } = slot;
    const own = store.readFreeze(recording, system.name);
    const file = sources.fileOf(recording, system);
    const isFilled = slot.state === 'frozen' || (slot.state === 'failed' && slot.final);
    const key = !isFilled && file ? soundKeyOf(system, await hashOf(recording, file), recording) : undefined;
    const record = key === undefined ? own : sessionRecordOf(store, { name: system.name, system }, key, recording);
    if (record) {
      (hasArtifact(record) ? done : refused).add(transcriptionKeyOf(record));
      if (key !== undefined) sorted.stored.push({ key, rows: [recording] });
    } else if (slot.state === 'no-source' || !file || key === undefined) sorted.noInput++;
    else {
      const name = JSON.stringify([recording.participant, key]);
      const session = waiting.get(name) ?? { key, rows: [] };
      if (!waiting.has(name)) {
        sorted[slot.state === 'pending' ? 'untried' : 'failed'].push({ recording, file, clock: 'file', session });
      }
      waiting.set(name, session);
      session.rows.push(recording);
    }
  }
  // A refusal serves no take above its own, so the highest one asks.
  for (const job of [...sorted.untried, ...sorted.failed]) {
    job.recording = maxBy(rowsServedBy(job), ({ take }) => take) ?? job.recording;
  }
  return { ...sorted, alreadyDone: done.size, refused: refused.size };
}
