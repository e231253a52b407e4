import {
  comparedItems,
  comparedOutcomes,
  type CallOutcome,
  type ItemOutcome,
  type PlannedItem,
  type RecordingOutcomes,
  type TaskOutcomes,
} from '../outcomes/outcomes.js';
import { resamplesOf, type ParticipantValues, type Sample } from './resampling.js';

/** The recordings of one task that a set of figures is about: the whole cohort's, or one subgroup's. */
export interface Group {
  task: TaskOutcomes;
  /** `participant` is a place in the sample. A participant's visits share it, so that they are resampled together. */
  members: { participant: number; recording: RecordingOutcomes }[];
  sample: Sample;
  /** Each participant's planned items (N), and those with a reference (R). */
  planned: ParticipantValues;
  referenced: ParticipantValues;
}

export function groupOf(task: TaskOutcomes, recordings: readonly RecordingOutcomes[], intervals: boolean): Group {
  const ids = [...new Set(recordings.map(({ recording }) => recording.participant))].sort();
  const places = new Map(ids.map((id, place) => [id, place]));
  const members = recordings.map((recording) => ({
    participant: places.get(recording.recording.participant)!,
    recording,
  }));
  const sample = resamplesOf(ids.length, intervals);
  const [planned, referenced] = [sample.zeros(), sample.zeros()];
  forEachItem({ members }, (participant, item) => {
    planned[participant]!++;
    if (item.reference !== null) referenced[participant]!++;
  });
  return { task, members, sample, planned: sample.column(planned), referenced: sample.column(referenced) };
}

/** Visits each item that item figures count. `index` is its place in `comparedItems`. */
export function forEachItem(
  { members }: Pick<Group, 'members'>,
  visit: (participant: number, item: PlannedItem, recording: RecordingOutcomes, index: number) => void,
): void {
  for (const { participant, recording } of members) {
    comparedItems(recording).forEach((item, index) => {
      if (!item.leftOut) visit(participant, item, recording, index);
    });
  }
}

/** Visits the same items with one cell's outcomes on repeat 1. */
export function forEachOutcome(
  group: Group,
  cell: number,
  visit: (participant: number, item: PlannedItem, outcome: ItemOutcome, call: CallOutcome) => void,
): void {
  forEachItem(group, (participant, item, recording, index) => {
    const call = firstCall(recording, cell);
    visit(participant, item, comparedOutcomes(call)[index]!, call);
  });
}

export function firstCall(recording: RecordingOutcomes, cell: number): CallOutcome {
  return recording.calls[cell]![0]!;
}
