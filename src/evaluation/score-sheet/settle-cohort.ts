import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { ScorePlan } from '../../plan/plan.js';
import { batteryScores, type TaskFacts } from '../../protocol/battery-scores.js';
import type { Scores } from '../../protocol/scores.js';
import { visitKeyOf } from '../../study/cohort/visits.js';
import { type RecordingId, sessionKeyOf } from '../../study/recording.js';
import type { UsedSystem } from '../../study/use.js';
import type { Outcomes, TaskOutcomes } from '../outcomes/outcomes.js';
import type { Ledger } from '../rulings/ledger.js';
import { type SettledRecording, settleRecording } from './settle-recording.js';

export interface SettledTask {
  task: TaskOutcomes;
  system: UsedSystem;
  recordings: SettledRecording[];
}

export interface VisitScores extends Pick<RecordingId, 'participant' | 'visit'> {
  /** By the name of each task that has a recording at this visit, and of each battery that has one of those. */
  scores: ReadonlyMap<string, Scores>;
}

/** The tasks that the study's `use` scores, with the rulings applied. */
export function settleTasks({ plan, tasks }: Outcomes, ledger: Ledger): SettledTask[] {
  return tasks.flatMap((task) => {
    const system = plan.use?.get(task.task);
    if (!system) return [];
    return { task, system, recordings: task.recordings.map((row) => settleRecording(row, system, ledger)) };
  });
}

/** One entry for each participant and visit, in the order of the ids. */
export function scoresByVisit({ batteries = [] }: ScorePlan, tasks: readonly SettledTask[]): VisitScores[] {
  const recordings = tasks.flatMap((task) => task.recordings);
  const facts = new Map(recordings.map((settled) => [sessionKeyOf(settled.row.recording), settled.facts]));
  const scores = new Map([...facts].map(([key, own]) => [key, own.scores]));
  for (const { battery, recordings: visits } of batteries) {
    for (const { recording, numbers } of visits) {
      const members = [...battery.members.keys()].flatMap((task): [string, TaskFacts][] => {
        const own = facts.get(sessionKeyOf({ ...recording, task }));
        return own ? [[task, own]] : [];
      });
      scores.set(sessionKeyOf(recording), batteryScores(battery, { tasks: new Map(members), numbers }));
    }
  }

  const names = [...tasks.map(({ task }) => task.task), ...batteries.map(({ name }) => name)];
  const { compare } = new Intl.Collator('en', { numeric: true });
  const visits = uniqBy(
    recordings.map(({ row }) => row.recording),
    visitKeyOf,
  );
  return visits
    .sort((a, b) => compare(a.participant, b.participant))
    .map(({ participant, visit }) => {
      const own = names.flatMap((task): [string, Scores][] => {
        const found = scores.get(sessionKeyOf({ participant, visit, task }));
        return found ? [[task, found]] : [];
      });
      return { participant, visit, scores: new Map(own) };
    });
}
