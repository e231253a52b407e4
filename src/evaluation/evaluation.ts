import type { ScoreRange } from '../protocol/scores.js';
import type { Cell } from '../study/cell.js';
import type { Outcomes, Status, TaskOutcomes } from './outcomes/outcomes.js';
import type { Transcribed } from './outcomes/transcribed.js';

/** Every number of a study. The same outcomes always give the same evaluation, in the same order. */
export interface Evaluation {
  /** Large, and it holds speech: never serialise it whole. */
  outcomes: Outcomes;
  /** The rows of `figures.csv`. */
  figures: Figure<number | NonInferiorityVerdict>[];
  /** The rows of `contrasts.csv`. */
  contrasts: Contrast[];
  /** In the plan's order. */
  tasks: TaskEvaluation[];
}

/** The value of `nonInferiority.verdict`, the one figure that is not a number. */
export type NonInferiorityVerdict = 'non-inferior' | 'not shown';

/** Null is N/A, and `note` then says why. Bounds and limits of agreement have `lower` and `upper` alone. */
export interface Estimate<Value = number> {
  value: Value | null;
  /** The 95% interval. */
  lower: number | null;
  upper: number | null;
  numerator: number | null;
  denominator: number | null;
  /** Remarks joined by `; `, or empty. */
  note: string;
}

/**
 * One row of `figures.csv`; docs/statistics.md defines each name.
 *
 * Of a task, with the cell empty: `n` `N` `R` `referenceCoverage` `ruleFilled` `baseline` `clinicians.*`.
 * Of a cell: `count.<status>` `A` `G` `coverage` `coverageFirstAttempt` `validity` `agreementAll` `agreementAnswered`
 * `agreementPlannedBounds` `wrong` `wrong.lenient` `wrong.harsh` `decidedOnEmpty` `quotationAbsent` `sensitivity`
 * `specificity` `sensitivityAll` `specificityAll` `kappa` `kappaLinear` `kappaQuadratic` `ac1` `alphaNominal`
 * `alphaOrdinal` `alphaInterval` `facet.<name>` `nonInferiority.{delta,p,pHolm,verdict}` `attribution.<label>` `aurc`
 * `brier` `ece` `withoutConfidence` `stability` `repeats.alphaNominal` `adjudicated.*` `transcribed`
 * `loss.{scorer,recogniser,coverage,noTranscript}` `unansweredRightOnHuman` `ruledForScorer` `words.<change>`.
 * Of a cell and a score: `completePairs` `bias` `mae` `sd` `limitsOfAgreement` `icc` `ccc` `pearson` `biasBounds`
 * `maeBounds` `meanScorer` `meanReference` `cutoff.*` `withinSd` `completeParticipants` `mae.{scorer,recogniser}`
 * `bias.{scorer,recogniser}`, and in a subgroup `bias.{p,pHolm}`.
 */
export interface Figure<Value = number> extends Cell, Estimate<Value> {
  task: string;
  /** Empty on item figures; the score's name on figures about totals. */
  score: string;
  /** Empty for the whole cohort, else `column=level`. */
  subgroup: string;
  figure: string;
}

/** `bias` is of the main score, and is compared between subgroups alone. */
export type ContrastOutcome = 'agreementAll' | 'coverage' | 'wrong' | 'bias';
export type ContrastFamily = 'asr' | 'scorer' | 'condition' | 'interaction' | 'simple' | 'human' | 'subgroup';

/** One row of `contrasts.csv`: the earlier declared level minus the later. */
export interface Contrast {
  task: string;
  outcome: ContrastOutcome;
  family: ContrastFamily;
  /** `a-b`, `a-b*c-d`, two cells as `asr|scorer|condition-asr|scorer|condition`, or `cell:column=a-column=b`. */
  contrast: string;
  /** In the family `subgroup`: the cell, and the two levels that it is compared between. */
  between?: { cell: Cell; column: string; first: string; second: string };
  delta: number | null;
  lower: number | null;
  upper: number | null;
  p: number | null;
  pHolm: number | null;
  /** Whether `pHolm` is at most 0.05. Otherwise say "no difference shown", never "equivalent". */
  shown: boolean;
  note: string;
}

export interface TaskEvaluation {
  task: string;
  /** Large, and it holds speech: never serialise it whole. */
  outcomes: TaskOutcomes;
  basis: TaskOutcomes['basis'];
  participants: number;
  recordings: number;
  /** The task's own figures for the whole cohort, by name. */
  figures: ReadonlyMap<string, Figure>;
  /** In the order of the task's cells. */
  cells: CellEvaluation[];
  /** Calls, of any repeat, that the next run would make. While there are any, no winner is named. */
  callsToRun: number;
  /** The cells that are not `unranked`, by agreement over all and then by fewer wrong decisions. */
  ranking: CellEvaluation[];
  conclusion: Conclusion;
  /** What a reader of the contrasts must know, such as levels left out because they are not fully crossed. */
  contrastNotes: string[];
}

/** Which complete system came closest to the clinician. */
export type Conclusion =
  | { kind: 'none'; why: 'calls-to-run' | 'no-reference' | 'sparse-reference' | 'nothing-ranked'; message: string }
  /** `next` is absent where one cell alone is ranked. */
  | { kind: 'closest'; best: CellEvaluation; next?: Lead };

/** The first cell's lead in agreement over all, over the next other system or else its own next condition. */
export interface Lead {
  cell: CellEvaluation;
  delta: number;
  lower: number | null;
  upper: number | null;
  p: number;
  /** Adjusted for the many comparisons, as `note` says. */
  pAdjusted: number;
  shown: boolean;
  note: string;
}

/** One cell for the whole cohort, on repeat 1. */
export interface CellEvaluation {
  cell: Cell;
  /**
   * Why it is not ranked; its items stay in every denominator. `human`: its transcript is no ASR system that could be
   * deployed. `not-scorable`: most replies break the contract. `no-replies`: no call was answered.
   */
  unranked?: { why: 'human' | 'not-scorable' | 'no-replies'; message: string };
  /** Present where a person transcribed only some recordings. All that follows is then about those alone. */
  transcribed?: Transcribed;
  /** Rows of `figures`, named here because agreement is never shown without coverage. */
  agreementAll: Figure;
  coverage: Figure;
  wrong: Figure;
  /** Every numeric item figure by name. */
  figures: ReadonlyMap<string, Figure>;
  nonInferiority: NonInferiorityVerdict | null;
  /** The planned items by status. They add up to N. */
  counts: Record<Status, number>;
  /** Where the items that did not agree went. They add up to R - G. */
  lost: { recogniser: number; scorer: number; referenceSuspect: number; undetermined: number; unanswered: number };
  /** Absent where its scorer read no human transcript in its condition, and on a human transcript's own cells. */
  split?: LossSplit;
  /** Each level of each subgroup column, in the order of the report. */
  subgroups: SubgroupEvaluation[];
  /** Its calls that are not valid, commonest first. */
  faults: { status: 'invalid' | 'failed' | 'missing'; stage: 'asr' | 'scorer'; reason: string; calls: number }[];
  /** The direction of errors: answered items by the two sides' points. Empty on the basis `totals`. */
  confusion: { reference: number; scorer: number; items: number }[];
  /** Answered items accepted by falling confidence; null is those with none. Empty where no item has a confidence. */
  riskCoverage: { confidence: number | null; coverage: number; risk: number }[];
  /** In the order of the task's `scores`. */
  scores: ScoreEvaluation[];
}

/** A cell's whole loss, unanswered items included, on the recordings that have a human transcript. */
export interface LossSplit {
  /** The ASR system that is the human transcript. */
  human: string;
  /** Present where only some recordings have one. */
  transcribed?: Transcribed;
  /** Rows of `figures`. Each numerator counts items, and the recogniser's may be negative. */
  scorer: Figure;
  recogniser: Figure;
  /** The cell's coverage on those recordings. */
  coverage: Figure;
}

/** One cell within one level of a cohort column. */
export interface SubgroupEvaluation {
  column: string;
  /** Empty for those with a blank. */
  level: string;
  participants: number;
  agreementAll: Figure;
  coverage: Figure;
  /** Of the main score. */
  bias: Figure;
  /** The test that the bias is 0, with Holm's adjustment over the cell's subgroups. */
  biasPHolm: number | null;
  /** Whether that is at most 0.05. */
  isBiased: boolean;
  split?: LossSplit;
}

export interface ScoreEvaluation {
  score: string;
  /** The figures about this score, by name. */
  figures: ReadonlyMap<string, Figure>;
  /** One for each of the cell's recordings, in the plan's order. A pair is complete where both ranges are one number. */
  totals: { participant: string; visit: string; scorer: ScoreRange | null; reference: ScoreRange | null }[];
}

/** Items where any cell disagrees with the reference, and the rest. */
export type Stratum = 'disagreed' | 'agreed';

/** One task's blind rulings, from which adjudicated agreement is estimated. */
export interface BlindSample {
  task: string;
  /** How many items each stratum holds, and the rate at which they were sampled: by default, rulings over size. */
  strata: Record<Stratum, { size: number; rate?: number }>;
  /** It was drawn under a filter that may have left out some of the recordings that are evaluated. */
  isPartial?: boolean;
  /** At most one for each item. `item` is null for a total. */
  rulings: { participant: string; visit: string; item: number | null; stratum: Stratum; points: number }[];
}
