import type { Problem } from '../errors.js';
import { callPath } from '../metadata/layout.js';
import { lostFromSeals } from '../metadata/seal.js';
import type { ScoreJob, ScorerWork } from '../stage2-score/queue.js';
import { describeRecording, idOf, keyOf, sortByKey } from '../study/recording.js';
import { type OpenStudy, selected } from './open-study.js';
import {
  type Evidence,
  type PlannedCall,
  type PlannedResult,
  recordingsOf,
  type ScoredRecording,
  type ScorePlan,
} from './plan.js';
import { RecordingCalls } from './recording-calls.js';

interface ScoreWork {
  scorers: ScorerWork[];
  alreadyDone: number;
  noInput: number;
  /** Those of `noInput` whose transcript `freeze` has yet to make. The rest have no source, or were refused for good. */
  toFreeze: number;
  /** Calls whose sealed record is lost. */
  conflicts: Problem[];
}

/** Sorts the plan's calls. Those never tried come first, so that a few that always fail cannot hold up the rest. */
export function findScoreWork(opened: OpenStudy, plan: ScorePlan, isMine: () => boolean): ScoreWork {
  const recordings = sortByKey(recordingsOf(plan), ({ recording }) => keyOf(recording));
  const work: ScoreWork = { scorers: [], alreadyDone: 0, noInput: 0, toFreeze: 0, conflicts: [] };
  for (const scorer of selected(opened.scorers, plan.filters.scorer)) {
    const [untried, failed]: [ScoreJob[], ScoreJob[]] = [[], []];
    for (const { planned, result, call } of callsBy(scorer.name, recordings).filter(isMine)) {
      const { cell, repeat, evidence } = result;
      if (call.state === 'recorded') work.alreadyDone++;
      else if (call.state === 'no-evidence' || evidence.state !== 'frozen') {
        work.noInput++;
        if (awaitsFreezing(evidence)) work.toFreeze++;
      } else {
        (call.state === 'pending' ? untried : failed).push({
          id: call.id,
          recording: idOf(planned.recording),
          purpose: 'grid',
          prepare: () =>
            new RecordingCalls(opened, planned, evidence.record).prepare({ cell, repeat, part: call.part }),
        });
      }
    }
    work.scorers.push({ name: scorer.name, scorer, jobs: [...untried, ...failed] });
  }
  const unfilled = work.scorers.flatMap(({ jobs }) =>
    jobs.map(({ id, recording, purpose }) => ({
      file: callPath(recording.participant, id, purpose),
      about: `a call on ${describeRecording(recording)}`,
    })),
  );
  return { ...work, conflicts: lostFromSeals(opened.store, unfilled) };
}

function awaitsFreezing(evidence: Evidence): boolean {
  return evidence.state === 'pending' || (evidence.state === 'failed' && !evidence.final);
}

/** Each of one scorer's calls on these recordings. */
export function callsBy(
  scorer: string,
  recordings: readonly ScoredRecording[],
): { planned: ScoredRecording; result: PlannedResult; call: PlannedCall }[] {
  return recordings.flatMap((planned) =>
    planned.results
      .filter(({ cell }) => cell.scorer === scorer)
      .flatMap((result) => result.calls.map((call) => ({ planned, result, call }))),
  );
}
