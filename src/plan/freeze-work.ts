import { memoize } from 'es-toolkit/function/memoize';
import type { Problem } from '../errors.js';
import type { Clock } from '../formats/audio.js';
import { freezePath } from '../metadata/layout.js';
import { clockOf } from '../metadata/records.js';
import { lostFromSeals } from '../metadata/seal.js';
import { audioConflict } from '../stage1-acquire/conflicts.js';
import type { AsrSystem } from '../stage1-acquire/provider.js';
import { type AsrWork, rowsServedBy } from '../stage1-acquire/queue.js';
import { describeRecording, keyOf, type Recording, sortByKey } from '../study/recording.js';
import { audioRecordOf, heardSources } from './evidence.js';
import { type OpenStudy, selected } from './open-study.js';
import { evidenceBy, type FreezePlan, recordingsOf } from './plan.js';
import { type Slot, type SortedSlots, sortSessions } from './session-work.js';

interface FreezeWork {
  systems: AsrWork[];
  alreadyDone: number;
  refused: number;
  noInput: number;
  /** Frozen recordings whose audio has changed, or whose sealed record is lost. */
  conflicts: Problem[];
}

/** Sorts the plan's slots. Those never tried come first, so that a few bad recordings cannot hold up the rest. */
export async function findFreezeWork(opened: OpenStudy, plan: FreezePlan, isMine = () => true): Promise<FreezeWork> {
  const { study, sources, store } = opened;
  const recordings = sortByKey(recordingsOf(plan), ({ recording }) => keyOf(recording));
  const work: FreezeWork = { systems: [], alreadyDone: 0, refused: 0, noInput: 0, conflicts: [] };
  const note = (conflict?: Problem): void => {
    if (conflict && !work.conflicts.some(({ place }) => place === conflict.place)) work.conflicts.push(conflict);
  };
  for (const system of selected(opened.asr, plan.filters.asr)) {
    // One shard takes all of a participant's sessions, so that no two pay for one.
    const ownsParticipant = memoize<(participant: string) => boolean>(isMine);
    const slots = evidenceBy(system.name, recordings).filter(({ recording }) =>
      system.covers ? ownsParticipant(recording.participant) : isMine(),
    );
    for (const slot of system.kind === 'recogniser' ? slots : []) {
      const { recording } = slot;
      const record = slot.state === 'frozen' ? slot.record : audioRecordOf(opened, recording);
      note(record && (await audioConflict(study, sources, { recording, system, record })));
    }
    const sorted = system.covers ? await sortSessions(opened, system, slots, note) : sortRows(opened, system, slots);
    work.alreadyDone += sorted.alreadyDone;
    work.refused += sorted.refused;
    work.noInput += sorted.noInput;
    work.systems.push({
      name: system.name,
      system,
      jobs: [...sorted.untried, ...sorted.failed],
      stored: sorted.stored,
    });
  }
  const unfilled = work.systems.flatMap(({ name, jobs, stored }) =>
    [...jobs.flatMap(rowsServedBy), ...stored.flatMap(({ rows }) => rows)].map((recording) => ({
      file: freezePath(recording, name),
      about: `${describeRecording(recording)} by ${name}`,
    })),
  );
  work.conflicts.push(...lostFromSeals(store, unfilled));
  return work;
}

function sortRows(opened: OpenStudy, system: AsrSystem, slots: Slot[]): SortedSlots {
  const sorted: SortedSlots = { untried: [], failed: [], stored: [], alreadyDone: 0, refused: 0, noInput: 0 };
  for (const slot of slots) {
    const { recording } = slot;
    const file = opened.sources.fileOf(recording, system);
    if (slot.state === 'frozen') sorted.alreadyDone++;
    else if (slot.state === 'failed' && slot.final) sorted.refused++;
    else if (slot.state === 'no-source' || !file) sorted.noInput++;
    else
      sorted[slot.state === 'pending' ? 'untried' : 'failed'].push({
        recording,
        file,
        clock: clockFor(opened, recording),
      });
  }
  return sorted;
}

/** One row is one sound, so a recogniser that comes later hears the cut that the first one heard. */
function clockFor(opened: OpenStudy, recording: Recording): Clock {
  const [heard] = heardSources(opened, recording);
  return heard ? clockOf(heard) : 'file';
}
