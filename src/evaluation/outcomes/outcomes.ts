import type { Reply, Resources, Runtime } from '../../metadata/records.js';
import type { Plan } from '../../plan/plan.js';
import type { Form } from '../../protocol/form.js';
import type { Cell } from '../../study/cell.js';
import type { Recording } from '../../study/recording.js';

export const STATUSES = ['decided', 'uncertain', 'invalid', 'failed', 'missing'] as const;
export type Status = (typeof STATUSES)[number];

export const ATTRIBUTIONS = [
  'recogniser',
  'scorer',
  'referenceSuspect.raters',
  'referenceSuspect.unanimous',
  'undetermined.either',
  'undetermined.neither',
  'undetermined.insufficient',
] as const;
/** Where to look first for a disagreement. It guides review and proves no cause. */
export type Attribution = (typeof ATTRIBUTIONS)[number];

/** What became of every planned item. Its shape comes from the plan, never from what came back. */
export interface Outcomes {
  plan: Plan;
  /** In the plan's order. */
  tasks: TaskOutcomes[];
}

export interface TaskOutcomes {
  task: string;
  /** The task's cells, in the plan's order. */
  cells: Cell[];
  /** The ASR systems that are human transcripts. */
  human: string[];
  repeats: number;
  /**
   * What is compared with the reference. `totals`: the protocol or the reference has no items, so each recording's
   * main score takes the item's place, as `total`.
   */
  basis: 'items' | 'totals';
  /** Points are multiples of `step`, from 0 to `max`: 1 and 1 for right or wrong, 0.5 with half points. */
  scale: { step: number; max: number };
  /** The protocol's scores by name, the main one first. */
  scores: string[];
  facets: string[];
  /** By score: a total at or under it is impaired. */
  cutoffs: ReadonlyMap<string, number>;
  /** For non-inferiority to the clinicians. */
  margin?: number;
  /** How far a total may lie from the reference and still agree, on the basis `totals`. */
  tolerance: number;
  /** In the plan's order. */
  recordings: RecordingOutcomes[];
}

export interface RecordingOutcomes {
  recording: Recording;
  form: Form;
  /** The form's items, or a recall list's targets. Empty for a list with no targets. */
  items: PlannedItem[];
  /** The main score in an item's place. Present on the basis `totals`. */
  total?: PlannedItem;
  /** The primary rater's scores, in the order of the task's `scores`. */
  referenceScores: ScoreRange[];
  /** The same for the second rater, where there is one. */
  secondScores?: ScoreRange[];
  /** `calls[c][r]` is for the task's cell `c` and repeat `r + 1`. Figures use repeat 1, but for repeatability. */
  calls: CallOutcome[][];
}

/** One item of one recording, as every cell shares it. */
export interface PlannedItem {
  /** Its number in the form, from 1. Null for a total. */
  item: number | null;
  /** The primary rater's points. */
  reference: number | null;
  /** The primary rater's label and facets, where the workbook gives them. */
  referenceLabel?: string;
  referenceFacets?: Facets;
  /** The second rater's points. They never fill a gap in the reference. */
  second: number | null;
  /** Why it stays out of item figures: it is for practice, or a basal or stop rule filled it in the reference. */
  leftOut?: 'practice' | 'basal' | 'stop';
}

export type Facets = Readonly<Record<string, string | number | boolean | null>>;

/**
 * The least and greatest that a score can be; either may be infinite. Null: it has no value, as a ratio to zero.
 * `exact` is false where the ends meet and yet the score might have no value.
 */
export type ScoreRange = { lower: number; upper: number; exact?: boolean } | null;

/** One planned call. */
export interface CallOutcome {
  /** The call's id, by which the store gives its prompt and raw reply. Absent where there is no artifact to score. */
  id?: string;
  status: 'valid' | 'invalid' | 'failed' | 'missing';
  /** Why it is not valid. */
  fault?: Fault;
  /** In the order of the recording's `items`. Outcomes may be shared between calls: never change one. */
  items: readonly ItemOutcome[];
  /** The main score in an item's place. Present on the basis `totals`. */
  total?: ItemOutcome;
  /** What a valid reply to a `list` protocol listed, in order. */
  entries?: ListEntry[];
  /** In the order of the task's `scores`. */
  scores: readonly ScoreRange[];
  /** The view that the scorer was shown has no words. */
  emptyTranscript: boolean;
  /** Present where there is a record. */
  summary?: CallSummary;
}

export interface Fault {
  stage: 'asr' | 'scorer';
  /** Stable and kebab-case: the breach of the contract, the failure's reason, `no-source` or `not-run`. */
  reason: string;
  /** The same for a person. It holds no speech. */
  message: string;
  /** The next run will make this call: it was never tried, or trying again may help. */
  toRun: boolean;
}

export interface ItemOutcome {
  status: Status;
  /** A label or `uncertain`. Null without a valid reply, and for a total. */
  decision: string | null;
  /** In the protocol's own units. Null unless decided. */
  points: number | null;
  heard: string | null;
  reason: string | null;
  confidence: number | null;
  facets?: Facets;
  /** `heard` is not in the view that the scorer was shown, case and punctuation aside. */
  quotationAbsent?: true;
  /** On repeat 1, where a decided item that is not left out differs from the reference. */
  attribution?: Attribution;
}

export interface ListEntry {
  heard: string | null;
  decision: string;
  /** The number of the target that it recalls. */
  target: number | null;
  reason: string | null;
  confidence: number | null;
  facets?: Facets;
  quotationAbsent?: true;
}

/** A call's record without its messages and its reply. */
export interface CallSummary {
  promptVersion: string;
  modelVersion: string | null;
  finishReason: string | null;
  tokens: Reply['tokens'];
  promptShortfall?: Reply['promptShortfall'];
  latencyMs: number;
  cost: number | null;
  /** How many tries it took, the answered one included. */
  attempts: number;
  finishedAt: string;
  /** Calls with equal runtimes, or equal resources, share one object. */
  runtime: Runtime;
  resources?: Resources;
}

/** What is compared with the reference in this recording: its items, or its total alone. */
export function comparedItems(recording: RecordingOutcomes): readonly PlannedItem[] {
  return recording.total ? [recording.total] : recording.items;
}

/** A call's outcomes in the order of `comparedItems`. */
export function comparedOutcomes(call: CallOutcome): readonly ItemOutcome[] {
  return call.total ? [call.total] : call.items;
}

/** Whether two scores of a compared item count as the same. */
export function agrees(task: Pick<TaskOutcomes, 'tolerance'>, points: number, reference: number): boolean {
  return Math.abs(points - reference) <= task.tolerance + 1e-9;
}

/** A score's one value, or null where it is not known to be one number. */
export function exactly(range: ScoreRange | undefined): number | null {
  return range && range.lower === range.upper && range.exact !== false ? range.lower : null;
}

/** One line of the table of item outcomes. */
export interface ItemRow {
  task: TaskOutcomes;
  recording: RecordingOutcomes;
  planned: PlannedItem;
  cell: Cell;
  /** From 1. */
  repeat: number;
  call: CallOutcome;
  outcome: ItemOutcome;
}

/** Every planned item of a task, one at a time, in the plan's order. A total that is compared follows its items. */
export function* itemRows(task: TaskOutcomes): Generator<ItemRow> {
  for (const recording of task.recordings) {
    const items = recording.total ? [...recording.items, recording.total] : recording.items;
    for (const [index, planned] of items.entries()) {
      for (const [c, cell] of task.cells.entries()) {
        for (const [r, call] of recording.calls[c]!.entries()) {
          yield { task, recording, planned, cell, repeat: r + 1, call, outcome: call.items[index] ?? call.total! };
        }
      }
    }
  }
}
