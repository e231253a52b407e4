import { uniq } from 'es-toolkit/array/uniq';
import { memoize } from 'es-toolkit/function/memoize';
import type { Cell } from '../../study/cell.js';
import { firstResult } from '../outcomes/lookup.js';
import {
  comparedItems,
  comparedOutcomes,
  type ItemOutcome,
  type PlannedItem,
  type RecordingOutcomes,
  type Result,
  type TaskOutcomes,
} from '../outcomes/outcomes.js';
import { type Transcribed, wasNeverTranscribed } from '../outcomes/transcribed.js';
import { type ParticipantValues, resamplesOf, type Sample } from './resampling.js';

/** The recordings of one task that a set of figures is about: the whole cohort's, or one subgroup's. */
export interface Group {
  task: TaskOutcomes;
  /** `participant` is a place in the sample. A participant's visits share it, so that they are resampled together. */
  members: { participant: number; recording: RecordingOutcomes }[];
  sample: Sample;
  /** Each participant's planned items (N), and those with a reference (R). */
  planned: ParticipantValues;
  referenced: ParticipantValues;
  /** The group that an ASR system's cells are measured on: this one, less any recording that a person never transcribed. */
  transcribedBy: (asr: string) => Group;
}

export function groupOf(task: TaskOutcomes, recordings: readonly RecordingOutcomes[], intervals: boolean): Group {
  const ids = uniq(recordings.map(({ recording }) => recording.participant)).sort();
  const places = new Map(ids.map((id, place) => [id, place]));
  const members = recordings.map((row) => ({ participant: places.get(row.recording.participant)!, recording: row }));
  const sample = resamplesOf(ids.length, intervals);
  const [planned, referenced] = [sample.zeros(), sample.zeros()];
  forEachItem({ members }, (participant, item) => {
    planned[participant]!++;
    if (item.reference !== null) referenced[participant]!++;
  });
  const transcribedBy = memoize((asr: string): Group => {
    const lacks = (result: Result): boolean => result.cell.asr === asr && wasNeverTranscribed(task, result);
    const transcribed = recordings.filter(({ results }) => !results.some(lacks));
    return transcribed.length === recordings.length ? group : groupOf(task, transcribed, intervals);
  });
  const group = {
    task,
    members,
    sample,
    planned: sample.column(planned),
    referenced: sample.column(referenced),
    transcribedBy,
  };
  return group;
}

/** Undefined where the ASR system is measured on the whole group. */
export function transcribedOf(group: Group, asr: string): Transcribed | undefined {
  const own = group.transcribedBy(asr);
  return own === group ? undefined : { recordings: own.members.length, of: group.members.length };
}

/** Visits each item that item figures count. */
export function forEachItem(
  { members }: Pick<Group, 'members'>,
  visit: (participant: number, item: PlannedItem) => void,
): void {
  for (const { participant, recording } of members) {
    for (const item of comparedItems(recording)) {
      if (!item.leftOut) visit(participant, item);
    }
  }
}

/** Visits one cell's outcomes on the same items, on repeat 1. */
export function forEachOutcome(
  { members }: Group,
  cell: Cell,
  visit: (participant: number, outcome: ItemOutcome, result: Result) => void,
): void {
  for (const { participant, recording } of members) {
    const result = firstResult(recording, cell);
    for (const outcome of comparedOutcomes(result)) {
      if (!outcome.planned.leftOut) visit(participant, outcome, result);
    }
  }
}
