import type { ItemOutcome, PlannedItem } from '../../evaluation/outcomes/outcomes.js';
import type { Message } from '../../metadata/records.js';
import type { Form, Item, Label } from '../../protocol/form.js';
import type { Part } from '../../protocol/parts.js';
import type { Cell } from '../../study/cell.js';
import type { RecordingId } from '../../study/recording.js';
import type { Passage } from '../../views/view.js';
import type { TotalLimits } from './total-limits.js';

// Whatever a blind reviewer may not see lies under a key named `answers`, so that hiding it is one step.

/** All that the pages show of one recording. */
export interface RecordingReview extends Pick<Form, 'test' | 'shape' | 'guidance'> {
  key: string;
  recording: RecordingId;
  /** The cohort's values that the rule needs, such as the date of an orientation test. */
  context: [name: string, value: string][];
  labels: Label[];
  transcripts: Transcript[];
  items: ReviewItem[];
  answers?: Totals;
}

export interface Transcript {
  passages: Passage[];
  /** Why there is none. */
  absent?: string;
}

export interface ReviewItem extends Pick<Item, 'accept' | 'reject' | 'stimulus' | 'note'> {
  id: string;
  /** Null for a total. */
  item: number | null;
  /** For a total, the score's name. */
  target: string;
  /** For a total: the targets that it counts, where the protocol has any. */
  targets?: string[];
  /** For a total. */
  limits?: TotalLimits;
  /** False for the items of a task that is compared by its total. */
  compared: boolean;
  place: Place;
  /** The item with the one before and the one after. */
  around?: Stretch;
  answers?: ItemAnswers;
}

export interface Stretch {
  /** Seconds of the cut. */
  start: number;
  /** Null: to the end. */
  end: number | null;
  /** The part of that stretch to take, as fractions, since only the player may know where it ends. */
  share?: [from: number, to: number];
}

export interface Place extends Stretch {
  by: 'turn' | 'guess' | 'whole';
}

export interface ItemAnswers extends Pick<PlannedItem, 'leftOut'> {
  reference: ReferenceCell;
  second?: ReferenceCell;
  /** Each rater's own cell, where the reference is what several agreed on. There is then no `second`. */
  behind?: ReferenceCell[];
  /** In the order of the task's cells. */
  decisions: ShownDecision[];
  /** In the order of the recording's transcripts. */
  systems: { name: string; quoted: number[] }[];
}

/** A clinician's cell in a workbook. */
export interface ReferenceCell {
  rater: string;
  points: number | null;
  label?: string;
  missing?: string;
  response?: string;
  note?: string;
  /** A note on the whole session. */
  sessionNote?: string;
  source?: string;
}

/** How a cell's outcome stands to the reference, where it deserves a look. */
export type Direction = 'lenient' | 'harsh' | 'uncertain' | 'invalid';
/** An `Attribution` without its finer reason. The pages receive it under the key `suggestion`. */
export type ShownAttribution = 'recogniser' | 'scorer' | 'reference' | 'undetermined';

export interface ShownDecision extends Pick<ItemOutcome, 'heard' | 'quotationAbsent' | 'reason' | 'confidence'> {
  cell: Cell;
  label: string | null;
  points: number | null;
  /** For a total: its value or its range. */
  total?: string;
  direction?: Direction;
  suggestion?: ShownAttribution;
  facets: [name: string, value: string][];
  /** Why there is no decision. */
  fault?: string;
  /** There is a stored prompt and reply. */
  recorded: boolean;
  /** For a total: what was counted. */
  entries?: CountedEntry[];
}

export type CountedEntry = { text: string; label: string; counts: boolean; reason: string | null; at?: number };

export interface Totals {
  cells: Cell[];
  scores: { name: string; reference: string; second?: string; cells: string[] }[];
}

export interface Exchange {
  messages: Message[];
  reply: string;
}

/** The prompt and reply of one recorded call. */
export interface CellExchange extends Exchange {
  part?: Part;
}

/** One line of the queue: a participant's item, however many cells disagree. */
export interface QueueRow {
  id: string;
  recording: RecordingId;
  item: number | null;
  target: string;
  answers?: { reference: number | null; cells: number; flags: Flag[] };
}

export interface Flag {
  /** As `describeCell` gives it. */
  cell: string;
  direction: Direction;
  suggestion?: ShownAttribution;
  confidence: number | null;
}

/** A recording's sound, or the plain reason that there is none to hear. */
export type Clip<Bytes> = { seconds: number; peaks: number[]; bytes: Bytes } | { absent: string };

export function itemIdOf(recordingKey: string, item: number | null): string {
  return `${recordingKey}-${item ?? 'total'}`;
}

export function recordingKeyOf(itemId: string): string {
  return itemId.replace(/-.*/s, '');
}

/** The review without its totals, and without the answers to any item that `isShown` does not accept. */
export function conceal(review: RecordingReview, isShown: (item: ReviewItem) => boolean): RecordingReview {
  const items = review.items.map((item) => (isShown(item) ? item : { ...item, answers: undefined }));
  return { ...review, items, answers: undefined };
}
