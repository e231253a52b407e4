import type { JsonObject } from '../artifacts/hash.js';
import type { Problem } from '../errors.js';
import type { DeclarationTiming } from '../metadata/declarations.js';
import type { LockStanding } from '../metadata/lock-edits.js';
import type { ArtifactRecord } from '../metadata/records.js';
import type { Battery } from '../protocol/battery-input.js';
import type { Form } from '../protocol/form.js';
import type { Part } from '../protocol/parts.js';
import type { Protocol } from '../protocol/protocol.js';
import type { Failure } from '../runtime/attempt.js';
import type { Cell } from '../study/cell.js';
import type { Filters } from '../study/filters.js';
import type { Recording, RecordingId } from '../study/recording.js';
import type { Condition } from '../study/study.js';
import type { ValidInput } from '../study/study-file.js';
import type { Subgroup } from '../study/subgroups.js';
import type { Use } from '../study/use.js';
import { renderView } from '../views/render.js';
import type { View, ViewChoice } from '../views/view.js';

// A plan has three depths, each made from the one before: FreezePlan, ScorePlan and Plan.

/** The recordings and cells that a study asks for, and which artifacts exist. */
export interface FreezePlan<Row extends PlannedRecording = PlannedRecording> {
  /** The study folder, absolute. It is never stored. */
  dir: string;
  /** The study's own title and notice, such as that its data are synthetic. Reports show both. */
  title?: string;
  notice?: string;
  software: string;
  /** Each list is in declared order, after the filters. */
  tasks: PlannedTask<Row>[];
  /** All of the study's, whatever the filters. They have no calls of their own. Absent where it has none. */
  batteries?: PlannedBattery[];
  asr: PlannedAsr[];
  scorers: PlannedScorer[];
  conditions: Condition[];
  repeats: number;
  /** The cohort's columns that are not standard ones. */
  columns: string[];
  subgroups: Subgroup[];
  /** The whole study's, so a filter may have left its cells out of this plan. */
  use?: Use;
  /** Its edits leave out those of references.yaml, which planning never opens. */
  lock?: LockStanding;
  validInput?: ValidInput;
  validInputTiming?: DeclarationTiming;
  filters: Filters;
  /** Every participant that the cohort or the records know of, whether in this plan or left out. */
  enrolled: number;
  leftOut: LeftOut;
  warnings: Problem[];
}

/** Adds the identity and state of each call. Denominators come from here. */
export type ScorePlan = FreezePlan<ScoredRecording>;

/** Adds the stored calls that the study no longer asks for. */
export interface Plan extends ScorePlan {
  superseded: SupersededCalls[];
}

export interface PlannedTask<Row extends PlannedRecording = PlannedRecording> {
  name: string;
  protocol: Protocol;
  protocolFile: string;
  /** The cells that this task runs in: ASR systems outermost, then scorers, then conditions. */
  cells: Cell[];
  recordings: Row[];
}

export interface PlannedRecording {
  recording: Recording;
  /** The item set that this recording was given. */
  form: Form;
  /** One for each of the plan's ASR systems. */
  evidence: Evidence[];
}

/** A battery in a task's shape, with a visit in each recording's place. */
export interface PlannedBattery extends PlannedTask<PlannedVisit> {
  battery: Battery;
  /** Its tasks that the filters leave out. With any, it has no visits. */
  droppedTasks: string[];
  /** How many visits are left out because the filters leave only some of their recordings. */
  partialVisits: number;
  /** The cohort's visits that are excluded or filtered out, under the battery's name. */
  unplanned: RecordingId[];
  gaps: BatteryGap[];
}

/** Something that leaves a battery's scores unresolved, whatever a scorer decides. The message names nobody. */
export interface BatteryGap extends Pick<Problem, 'message' | 'cure'> {
  visits: Pick<RecordingId, 'participant' | 'visit'>[];
}

export interface PlannedVisit extends PlannedRecording {
  /** The form of each of the battery's tasks that has a recording in this visit. */
  forms: ReadonlyMap<string, Form>;
  /** The cohort values and minutes that are known, by the name of the battery's input. */
  numbers: ReadonlyMap<string, number>;
}

export interface ScoredRecording extends PlannedRecording {
  /** For each of the task's cells, one for each repeat. */
  results: PlannedResult[];
}

/** `speakers` and `cut` are the system's and the row's, and every view of the artifact needs them. */
export interface FrozenTranscript extends Pick<ViewChoice, 'speakers' | 'cut'> {
  asr: string;
  state: 'frozen';
  record: ArtifactRecord;
}

/** Where one recording stands with one ASR system. */
export type Evidence =
  | FrozenTranscript
  /** Tried, and gave nothing. Unless it is `final`, the next run tries again. */
  | { asr: string; state: 'failed'; failure: Failure; final: boolean }
  | { asr: string; state: 'pending' }
  /** There is no audio or no file to import. */
  | { asr: string; state: 'no-source' };

/** What one cell is to make of one recording in one repeat, and the calls that it is assembled from. */
export interface PlannedResult {
  cell: Cell;
  /** From 1. */
  repeat: number;
  evidence: Evidence;
  /** One, or one for each part in order. */
  calls: [PlannedCall, ...PlannedCall[]];
}

export type PlannedCall = CallState & { part?: Part };

export type CallState =
  /** Its record is stored: a reply, or a final refusal. */
  | { state: 'recorded'; id: string }
  /** Tried, and gave nothing so far. */
  | { state: 'failed'; id: string; failure: Failure }
  | { state: 'pending'; id: string }
  /** There is no artifact to score; the result's `evidence` says why. */
  | { state: 'no-evidence' };

export interface PlannedAsr {
  name: string;
  /** What a report shows in place of the name. */
  label?: string;
  provider: string;
  human: boolean;
  settings: JsonObject;
}

export interface PlannedScorer {
  name: string;
  /** What a report shows in place of the name. */
  label?: string;
  provider: string;
  /** A built-in baseline, not a language model. */
  baseline: boolean;
  settings: JsonObject;
}

/** What is in the study or its records, and not in this plan. */
export interface LeftOut {
  excluded: { recording: RecordingId; reason: string }[];
  withdrawnParticipants: number;
  /** Recordings that a higher take replaced. */
  oldTakes: RecordingId[];
  /** Recordings with stored evidence that the cohort no longer lists. */
  unlisted: RecordingId[];
  /** Left out by the filters. */
  filtered: { participants: number; recordings: number; cells: number };
  /** Tasks that a baseline cannot judge. */
  unjudged: { task: string; scorer: string; reason: string }[];
}

/** Stored grid calls of one task and cell that are not current. */
export interface SupersededCalls {
  task: string;
  cell: Cell;
  /** `cell`: the study no longer has it. `prompt`: its template, the protocol's wording, the view, a context value or `itemsPerCall` changed. */
  why: 'cell' | 'prompt' | 'settings' | 'repeats';
  /** Which settings differ, where they do. */
  detail?: string;
  /** No edit did it: Earwitness now shows these transcripts otherwise. */
  mended?: true;
  promptVersion: string;
  /** Tells one wording of the template and the protocol from another, whatever the view. */
  wording: string;
  /** Empty where the protocol has no alternate forms. */
  form: string;
  calls: number;
  participants: string[];
}

export function recordingsOf<Row extends PlannedRecording>({ tasks }: FreezePlan<Row>): Row[] {
  return tasks.flatMap(({ recordings }) => recordings);
}

/** The batteries that have all their tasks under the filters. */
export function wholeBatteries({ batteries = [] }: Pick<FreezePlan, 'batteries'>): PlannedBattery[] {
  return batteries.filter(({ droppedTasks }) => droppedTasks.length === 0);
}

/** Where each of these recordings stands with one ASR system. */
export function evidenceBy(
  name: string,
  recordings: readonly PlannedRecording[],
): (Evidence & { recording: Recording })[] {
  return recordings.flatMap(({ recording, evidence }) =>
    evidence.filter(({ asr }) => asr === name).map((own) => ({ ...own, recording })),
  );
}

/** What a condition shows of a row's frozen transcript. */
export function viewOfFrozen(
  { record, speakers, cut }: FrozenTranscript,
  artifact: Uint8Array,
  condition: ViewChoice,
): View {
  return renderView(record.outcome.transcriptFormat, artifact, { ...condition, speakers, cut });
}
