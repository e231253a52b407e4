import type { Problem } from '../errors.js';
import type { Clock } from '../formats/audio.js';
import { freezePath } from '../metadata/layout.js';
import { clockOf } from '../metadata/records.js';
import { lostFromSeals } from '../metadata/seal.js';
import { audioConflict } from '../stage1-acquire/conflicts.js';
import type { AsrWork, FreezeJob } from '../stage1-acquire/queue.js';
import { describeRecording, keyOf, type Recording, sortByKey } from '../study/recording.js';
import { audioRecordOf, heardSources } from './evidence.js';
import { type OpenStudy, selected } from './open-study.js';
import { evidenceBy, type FreezePlan, recordingsOf } from './plan.js';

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
  for (const system of selected(opened.asr, plan.filters.asr)) {
    const [untried, failed]: [FreezeJob[], FreezeJob[]] = [[], []];
    for (const slot of evidenceBy(system.name, recordings).filter(isMine)) {
      const { recording } = slot;
      if (system.kind === 'recogniser') {
        const record = slot.state === 'frozen' ? slot.record : audioRecordOf(opened, recording);
        const conflict = record && (await audioConflict(study, sources, { recording, system, record }));
        if (conflict && !work.conflicts.some(({ place }) => place === conflict.place)) work.conflicts.push(conflict);
      }
      const file = sources.fileOf(recording, system);
      if (slot.state === 'frozen') work.alreadyDone++;
      else if (slot.state === 'failed' && slot.final) work.refused++;
      else if (slot.state === 'no-source' || !file) work.noInput++;
      else (slot.state === 'pending' ? untried : failed).push({ recording, file, clock: clockFor(opened, recording) });
    }
    work.systems.push({ name: system.name, system, jobs: [...untried, ...failed] });
  }
  const unfilled = work.systems.flatMap(({ name, jobs }) =>
    jobs.map(({ recording }) => ({
      file: freezePath(recording, name),
      about: `${describeRecording(recording)} by ${name}`,
    })),
  );
  work.conflicts.push(...lostFromSeals(store, unfilled));
  return work;
}

/** One row is one sound, so a recogniser that comes later hears the cut that the first one heard. */
function clockFor(opened: OpenStudy, recording: Recording): Clock {
  const [heard] = heardSources(opened, recording);
  return heard ? clockOf(heard) : 'file';
}
