import type { Problem } from '../errors.js';
import type { Scores } from '../protocol/scores.js';

/** The clinicians' scores for the recordings of one plan. */
export interface References {
  /** Every task and battery of the plan, whether or not a workbook covers it. */
  tasks: Map<string, TaskReferences>;
  /** `references.yaml`, then each workbook that was read. Empty where the study has no `references.yaml`. */
  workbooks: { file: string; sha256: string }[];
  /** All that deserves a look, the lists of each task included. They hold ids, and no scores. */
  warnings: Problem[];
}

export interface TaskReferences {
  /** `totals`: the primary ratings have totals and no items. `none`: no source covers the task. */
  holds: 'items' | 'totals' | 'none';
  settings: TaskSettings;
  /** The names under `primary: { agreed, else }`, where that is the task's rule. */
  agreedBy?: { raters: string[]; deciders: string[] };
  /** The primary rater seems to be a consensus that holds only the disputes. */
  isSparse?: boolean;
  /** By `sessionKeyOf(recording)`, for the plan's recordings only. */
  sessions: Map<string, SessionReference>;
  /** Planned, and with no score from a primary rater. */
  onlyInCohort: RatedSession[];
  /** In a workbook, and not in the cohort. People who are filtered out, excluded or withdrawn are never here. */
  onlyInReferences: (RatedSession & { source: SourceCell })[];
  /** Typed totals that their own items do not give. Neither is changed. */
  totalMismatches: TotalMismatch[];
  /** Of a battery, by the same key as `sessions`: its typed totals, or else those that its tasks give. */
  visitScores?: Map<string, { referenceScores: Scores; firstScores?: Scores; secondScores?: Scores }>;
}

interface TaskSettings {
  /** By score name: a total at or under it is impaired. */
  cutoffs: Map<string, number>;
  /** For non-inferiority to the clinicians. */
  margin?: number;
  /** How far a total may lie from the reference and still agree. */
  tolerance: number;
}

export interface RatedSession {
  participant: string;
  visit: string;
}

export interface SessionReference extends RatedSession {
  /** Absent where only other raters scored this session: they never fill a gap. */
  primary?: Rating;
  second?: Rating;
  /** Present where `primary` is made from what several raters agreed on. */
  agreement?: {
    /** The rater whom `second` is compared with. */
    first?: Rating;
    /** Every rating that it was made from: the raters', then the deciders'. */
    behind: Rating[];
    /** The items and totals that anyone gave, but for practice items and those that a rule fills in. */
    scores: AgreedScore[];
  };
}

/**
 * The raters all gave it: `agreed`, or `overruled` where a decider gave another score, which does not count.
 * They differ: `settled` by a decider, `unsettled`, or `unlabelled` where nobody settled it and the points are the same.
 * Not all of them gave it: `completed` by a decider, or `incomplete`.
 */
export type AgreementKind =
  'agreed' | 'overruled' | 'settled' | 'unsettled' | 'unlabelled' | 'completed' | 'incomplete';

export interface AgreedScore {
  /** `item 3`, or a total's name in quotes. */
  what: string;
  kind: AgreementKind;
  source: SourceCell;
}

/** One rater's scores of one session. */
export interface Rating {
  /** Empty where the mapping names no rater. */
  rater: string;
  /** `items[i]` is item `i + 1` of the recording's form, or a recall list's target. Undefined: the workbook has no cell. */
  items: (ItemReference | undefined)[];
  /** As typed, by the protocol's score name. */
  totals: Map<string, ReferenceValue>;
  /** What the clinician wrote of the session as a whole. Both may hold speech. */
  response?: string;
  note?: string;
}

export interface ReferenceValue {
  /** Null is missing, and never zero. */
  points: number | null;
  /** Why it is missing: `blank`, the declared reason, or else the code as typed. */
  missing?: string;
  source: SourceCell;
}

export interface ItemReference extends ReferenceValue {
  /** Where the mapping gives it, or only one of the item's labels earns these points. */
  label?: string;
  facets?: Record<string, string | number | boolean | null>;
  /** What the clinician wrote down. Both may hold speech. */
  response?: string;
  note?: string;
}

export interface SourceCell {
  file: string;
  /** `sheet "Naming", cell C5`, or `cell C5` in a CSV file. */
  place: string;
}

export interface TotalMismatch extends RatedSession {
  rater: string;
  score: string;
  typed: number;
  /** The least and greatest that the items allow. */
  lower: number;
  upper: number;
  source: SourceCell;
}
