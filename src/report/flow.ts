import { sumBy } from 'es-toolkit/math/sumBy';
import { comparedItems, type RecordingOutcomes, type TaskOutcomes } from '../evaluation/outcomes/outcomes.js';
import type { Plan } from '../plan/plan.js';
import { countParticipants } from '../study/recording.js';
import { counted, listed, whole } from '../wording/figures.js';

export const FLOW_TITLE = 'Flow of participants';
export const FLOW_CAPTION =
  'A recording with no transcript or no valid reply stays in every denominator. One with no reference score counts in coverage and not in agreement.';

/** How many people and recordings reached each stage of the study. It names nobody. */
export interface Flow {
  /** Participants. Those enrolled are the sum of the next four. */
  enrolled: number;
  withdrawn: number;
  /** Every recording of theirs is excluded, or is no longer in the cohort. */
  excluded: number;
  filtered: number;
  analysed: number;
  /** Those analysed who have some reference score. */
  compared: number;
  excludedRecordings: number;
  filteredRecordings: number;
  tasks: TaskFlow[];
}

/** Counts of recordings. */
interface TaskFlow {
  task: string;
  recordings: number;
  referenced: number;
  doubleRated: number;
  /** By the label of each recogniser that has no transcript of some. */
  untranscribed: { asr: string; recordings: number }[];
}

/** One box of the diagram, and the box beside the arrow that leaves it. The first line of each is its heading. */
export interface FlowStep {
  kept: string[];
  left: string[];
}

export function flowOf(plan: Plan, tasks: readonly TaskOutcomes[]): Flow {
  const { withdrawnParticipants: withdrawn, filtered, excluded, unlisted } = plan.leftOut;
  const rows = tasks.flatMap(({ recordings }) => recordings);
  const peopleIn = (some: RecordingOutcomes[]): number => countParticipants(some.map(({ recording }) => recording));
  const analysed = peopleIn(rows);
  return {
    enrolled: plan.enrolled,
    withdrawn,
    excluded: plan.enrolled - withdrawn - filtered.participants - analysed,
    filtered: filtered.participants,
    analysed,
    compared: peopleIn(rows.filter(hasReference)),
    excludedRecordings: excluded.length + unlisted.length,
    filteredRecordings: filtered.recordings,
    tasks: tasks.map((task) => taskFlowOf(plan, task)),
  };
}

function taskFlowOf(plan: Plan, { task, recordings }: TaskOutcomes): TaskFlow {
  const lacking = (name: string): number =>
    recordings.filter(({ evidence }) => evidence.some(({ asr, state }) => asr === name && state !== 'frozen')).length;
  const recognisers = plan.asr.filter(({ human }) => !human);
  return {
    task,
    recordings: recordings.length,
    referenced: recordings.filter(hasReference).length,
    doubleRated: recordings.filter((row) => comparedItems(row).some(({ second }) => second !== null)).length,
    untranscribed: recognisers
      .map(({ name, label }) => ({ asr: label ?? name, recordings: lacking(name) }))
      .filter((system) => system.recordings > 0),
  };
}

function hasReference(row: RecordingOutcomes): boolean {
  return comparedItems(row).some(({ reference }) => reference !== null);
}

/** The diagram's words, which the page, Word and LaTeX each draw in their own way. */
export function flowSteps(flow: Flow): FlowStep[] {
  const { tasks } = flow;
  const people = (count: number): string => counted(count, 'participant');
  const recordings = (count: number): string => counted(count, 'recording');
  const departures = [
    flow.withdrawn > 0 && `Withdrew: ${people(flow.withdrawn)}`,
    flow.excludedRecordings > 0 &&
      `Excluded: ${recordings(flow.excludedRecordings)}${flow.excluded > 0 ? `, leaving ${people(flow.excluded)} with none` : ''}`,
    flow.filteredRecordings > 0 &&
      `Outside this analysis: ${recordings(flow.filteredRecordings)}${flow.filtered > 0 ? `, leaving ${people(flow.filtered)} with none` : ''}`,
  ].filter((line) => line !== false);
  const unreferenced = tasks.filter((task) => task.referenced < task.recordings);
  const describePlanned = ({ task, recordings: planned, untranscribed }: TaskFlow): string => {
    const gaps = untranscribed.map((system) => `${whole(system.recordings)} by ${system.asr}`);
    return `${task}: ${recordings(planned)}${gaps.length > 0 ? ` (no transcript of ${listed(gaps)}, counted as undecided)` : ''}`;
  };
  const describeCompared = ({ task, referenced, doubleRated }: TaskFlow): string =>
    `${task}: ${recordings(referenced)}${doubleRated > 0 ? ` (${whole(doubleRated)} with a second rater)` : ''}`;
  return [
    {
      kept: [`In the study: ${people(flow.enrolled)}`],
      left: departures.length > 0 ? [`Left out: ${people(flow.enrolled - flow.analysed)}`, ...departures] : [],
    },
    {
      kept: [`Analysed: ${people(flow.analysed)}`, ...tasks.map(describePlanned)],
      left:
        unreferenced.length === 0
          ? []
          : [
              `No reference score: ${recordings(sumBy(tasks, (task) => task.recordings - task.referenced))}`,
              ...unreferenced.map((task) => `${task.task}: ${recordings(task.recordings - task.referenced)}`),
            ],
    },
    { kept: [`Compared with a clinician: ${people(flow.compared)}`, ...tasks.map(describeCompared)], left: [] },
  ];
}
