import type { Reply, Runtime } from '../../metadata/records.js';
import type { Evidence, PlannedTask, ScoredRecording, ScorePlan } from '../../plan/plan.js';
import type { Form } from '../../protocol/form.js';
import type { Part } from '../../protocol/parts.js';
import type { Protocol } from '../../protocol/protocol.js';
import type { ScoreRange, Scores } from '../../protocol/scores.js';
import type { Resources } from '../../runtime/attempt.js';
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
/**
 * Where to look first for a disagreement. It guides review and proves no cause. Nothing is labelled
 * `referenceSuspect.unanimous`, since scorers share blind spots: released tables and stored cases hold the name.
 */
export type Attribution = (typeof ATTRIBUTIONS)[number];

export const WORD_CHANGES = ['lost', 'added', 'misjudged', 'undetermined'] as const;
/** The recogniser `lost` or `added` the word, or the scorer had it as it was said and `misjudged` it. */
export type WordChange = (typeof WORD_CHANGES)[number];

/** One word that moved a list's or a total's score. */
export interface WordError {
  /** A target, or a word of a fluency list. Null in a copy for sharing. */
  word: string | null;
  /** The target's number. Null in fluency. */
  item: number | null;
  change: WordChange;
  /** The points that the cell gave it, less those that it should have. */
  points: number;
  /** What says so: the reference's items, the words that a person wrote down, or the scorer on the human transcript. */
  against: 'reference' | 'written' | 'human';
}

/** What became of every planned item. Its shape comes from the plan, never from what came back. */
export interface Outcomes {
  plan: ScorePlan;
  /** In the plan's order. */
  tasks: TaskOutcomes[];
}

export interface TaskOutcomes {
  task: string;
  /** The task as the plan has it. It holds ids and paths: never serialise it. */
  planned: PlannedTask<ScoredRecording>;
  protocol: Protocol;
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
  /** The reference seems to be a consensus that holds only the disputes. */
  hasSparseReference?: boolean;
  /** In the plan's order. */
  recordings: RecordingOutcomes[];
}

export interface RecordingOutcomes {
  recording: Recording;
  form: Form;
  /** One for each of the plan's ASR systems. */
  evidence: Evidence[];
  /** The form's items, or a recall list's targets. Empty for a list with no targets. */
  items: PlannedItem[];
  /** The main score in an item's place. Present on the basis `totals`. */
  total?: PlannedItem;
  /** The primary rater's scores. */
  referenceScores: Scores;
  /** The first rater's own, where the reference is what several agreed on. */
  firstScores?: Scores;
  /** The same for the second rater, where there is one. */
  secondScores?: Scores;
  /** By cell in the plan's order, and then by repeat. Figures use repeat 1, but for repeatability. */
  results: Result[];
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
  /** The first rater's own points, where the reference is what several agreed on. Read them with `firstRaterOf`. */
  first?: number | null;
  /** The second rater's points. They never fill a gap in the reference. */
  second: number | null;
  secondLabel?: string;
  /** The points that the reviewers ruled, where they do not differ. They change no reference. */
  ruling?: number;
  /** Why it stays out of item figures: it is for practice, or a basal or stop rule filled it in the reference. */
  leftOut?: 'practice' | 'basal' | 'stop';
}

export type Facets = Readonly<Record<string, string | number | boolean | null>>;

/** What one cell made of one recording in one repeat. */
export interface Result {
  cell: Cell;
  /** From 1. */
  repeat: number;
  /** One, or one for each part in order. */
  calls: readonly [CallOutcome, ...CallOutcome[]];
  /** One for each of the recording's `items`. */
  items: readonly ItemOutcome[];
  /** The main score in an item's place. Present on the basis `totals`. */
  total?: ItemOutcome;
  /** What a valid reply to a `list` protocol listed, in order. */
  entries?: ListEntry[];
  /** On repeat 1 of a list or a total. Absent where nothing says which words should have counted. */
  wordErrors?: WordError[];
  /** That reply says that more may have been said. */
  isListOpen?: true;
  scores: Scores;
  /** The view that the scorer was shown has no words. */
  emptyTranscript: boolean;
}

/** One planned call. */
export interface CallOutcome {
  /** The call's id, by which the store gives its prompt and raw reply. Absent where there is no artifact to score. */
  id?: string;
  /** The items that it was to decide, where the test is scored in parts. */
  part?: Part;
  status: 'valid' | 'invalid' | 'failed' | 'missing';
  /** Why it is not valid. */
  fault?: Fault;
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

/** A large study has over a million of these, so each field costs some 10 MB. */
export interface ItemOutcome {
  planned: PlannedItem;
  /** The call that was to decide it. A total has the first valid call, or where it is open the first that is not valid. */
  call: CallOutcome;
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
  /** Null where the reply came from a batch file. */
  latencyMs: number | null;
  cost: number | null;
  /** How many tries it took, the answered one included. */
  attempts: number;
  finishedAt: string;
  runtime: Runtime;
  resources?: Resources;
}

/** What is compared with the reference in this recording: its items, or its total alone. */
export function comparedItems(recording: RecordingOutcomes): readonly PlannedItem[] {
  return recording.total ? [recording.total] : recording.items;
}

/** A result's outcomes on the compared items. */
export function comparedOutcomes(result: Pick<Result, 'items' | 'total'>): readonly ItemOutcome[] {
  return result.total ? [result.total] : result.items;
}

/** The points that the second rater's are compared with: never a reference that the second rater helped to make. */
export function firstRaterOf({ first, reference }: PlannedItem): number | null {
  return first === undefined ? reference : first;
}

/** Whether two scores of a compared item count as the same. */
export function agrees(task: Pick<TaskOutcomes, 'tolerance'>, points: number, reference: number): boolean {
  return Math.abs(points - reference) <= task.tolerance + 1e-9;
}

/** Whether an item was decided as the reference has it. */
export function isRight(task: Pick<TaskOutcomes, 'tolerance'>, outcome: ItemOutcome | undefined): boolean {
  if (!outcome || outcome.points === null || outcome.planned.reference === null) return false;
  return agrees(task, outcome.points, outcome.planned.reference);
}

/** A score's one value, or null where it is not known to be one number. */
export function exactly(range: ScoreRange | null): number | null {
  return range?.exact ? range.lower : null;
}

/** The protocol's first score. */
export function mainScoreOf(scores: Scores): ScoreRange | null {
  const [main = null] = scores.values();
  return main;
}

/** A result's main score less the reference's, or null unless both are complete. */
export function mainErrorOf(
  { referenceScores }: Pick<RecordingOutcomes, 'referenceScores'>,
  { scores }: Result,
): number | null {
  const [own, reference] = [exactly(mainScoreOf(scores)), exactly(mainScoreOf(referenceScores))];
  return own === null || reference === null ? null : own - reference;
}
