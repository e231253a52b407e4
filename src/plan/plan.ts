import type { JsonObject } from '../artifacts/hash.js';
import type { Problem } from '../errors.js';
import type { DeclarationTiming } from '../metadata/declarations.js';
import type { Failure, FreezeRecord } from '../metadata/records.js';
import type { Form } from '../protocol/form.js';
import type { Protocol } from '../protocol/protocol.js';
import type { Cell } from '../study/cell.js';
import type { Filters } from '../study/filters.js';
import type { Recording, RecordingId } from '../study/recording.js';
import type { Condition } from '../study/study.js';
import type { ValidInput } from '../study/study-file.js';

/** All the work that a study asks for, with the current identity of each call. Denominators come from here. */
export interface Plan {
  /** The study folder, absolute. It is never stored. */
  dir: string;
  /** The study's own title and notice, such as that its data are synthetic. Reports show both. */
  title?: string;
  notice?: string;
  software: string;
  /** Each list is in declared order, after the filters. */
  tasks: PlannedTask[];
  asr: PlannedAsr[];
  scorers: PlannedScorer[];
  conditions: Condition[];
  repeats: number;
  /** The cohort's columns that are not standard ones. */
  subgroups: string[];
  validInput?: ValidInput;
  validInputTiming?: DeclarationTiming;
  filters: Filters;
  leftOut: LeftOut;
  warnings: Problem[];
}

export interface PlannedTask {
  name: string;
  protocol: Protocol;
  protocolFile: string;
  /** The cells that this task runs in: ASR systems outermost, then scorers, then conditions. */
  cells: Cell[];
  recordings: PlannedRecording[];
}

export interface PlannedRecording {
  recording: Recording;
  /** The item set that this recording was given. */
  form: Form;
  /** By ASR system. */
  evidence: Record<string, Evidence>;
  /** `calls[c][r]` is the call for the task's cell `c` and repeat `r + 1`. */
  calls: PlannedCall[][];
}

/** Where one recording stands with one ASR system. */
export type Evidence =
  | { state: 'frozen'; record: FreezeRecord }
  /** Tried, and gave nothing. Unless it is `final`, the next run tries again. */
  | { state: 'failed'; failure: Failure; final: boolean }
  | { state: 'pending' }
  /** There is no audio or no file to import. */
  | { state: 'no-source' };

export type PlannedCall =
  /** Its record is stored: a reply, or a final refusal. */
  | { state: 'recorded'; id: string }
  /** Tried, and gave nothing so far. */
  | { state: 'failed'; id: string; failure: Failure }
  | { state: 'pending'; id: string }
  /** There is no artifact to score; the recording's `evidence` says why. */
  | { state: 'no-evidence' };

export interface PlannedAsr {
  name: string;
  provider: string;
  human: boolean;
  settings: JsonObject;
}

export interface PlannedScorer {
  name: string;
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
  /** Stored grid calls that are not current, by task and cell. */
  superseded: SupersededCalls[];
}

export interface SupersededCalls {
  task: string;
  cell: Cell;
  /** `cell`: the study no longer has it. `prompt`: its template, the protocol's wording, the view or a context value changed. */
  why: 'cell' | 'prompt' | 'settings' | 'repeats';
  /** Which settings differ, where they do. */
  detail?: string;
  promptVersion: string;
  calls: number;
  participants: string[];
}
