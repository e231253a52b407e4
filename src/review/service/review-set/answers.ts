import { round } from 'es-toolkit/math/round';
import { firstResults, type OutcomeInResult } from '../../../evaluation/outcomes/lookup.js';
import {
  agrees,
  type Attribution,
  type ItemOutcome,
  mainScoreOf,
  type RecordingOutcomes,
  type Result,
  type TaskOutcomes,
} from '../../../evaluation/outcomes/outcomes.js';
import { pointsOf } from '../../../protocol/form.js';
import type { ScoreRange } from '../../../protocol/scores.js';
import type { ItemReference, Rating, SessionReference } from '../../../references/references.js';
import { describeCell } from '../../../study/cell.js';
import type { View } from '../../../views/view.js';
import type {
  CountedEntry,
  Direction,
  Flag,
  ItemAnswers,
  ReferenceCell,
  ShownDecision,
  ShownAttribution,
  Totals,
} from '../recording-review.js';
import { occurrenceFinder } from './occurrences.js';

export type ViewOf = (asr: string) => View;

const SHOWN_AS: Record<Attribution, ShownAttribution> = {
  recogniser: 'recogniser',
  scorer: 'scorer',
  'referenceSuspect.raters': 'reference',
  'referenceSuspect.unanimous': 'reference',
  'undetermined.either': 'undetermined',
  'undetermined.neither': 'undetermined',
  'undetermined.insufficient': 'undetermined',
};

/** The cells whose outcome on one item deserves a look. */
export function flagsOn(task: TaskOutcomes, outcomes: readonly OutcomeInResult[]): Flag[] {
  return outcomes.flatMap(({ result, outcome }) => {
    const { attribution, confidence } = outcome;
    const direction = directionOf(task, outcome);
    const suggestion = attribution && SHOWN_AS[attribution];
    return direction ? [{ cell: describeCell(result.cell), direction, suggestion, confidence }] : [];
  });
}

/** What each cell made of one item, or of the total. */
export function decisionsOn(
  task: TaskOutcomes,
  row: RecordingOutcomes,
  outcomes: readonly OutcomeInResult[],
  viewOf: ViewOf,
): ShownDecision[] {
  return outcomes.map(({ result, outcome }) => {
    const { cell } = result;
    const { planned, call, decision, points, heard, reason, confidence, quotationAbsent, facets = {} } = outcome;
    const isTotal = planned.item === null && call.status === 'valid';
    return {
      cell,
      label: decision,
      points,
      total: isTotal ? describeRange(mainScoreOf(result.scores)) : undefined,
      direction: directionOf(task, outcome),
      suggestion: outcome.attribution && SHOWN_AS[outcome.attribution],
      heard,
      quotationAbsent,
      reason,
      confidence,
      facets: Object.entries(facets).flatMap(([name, value]) => (value === null ? [] : [[name, String(value)]])),
      fault: call.fault?.message,
      recorded: call.summary !== undefined,
      entries: isTotal ? entriesOf(row, result, viewOf(cell.asr)) : undefined,
    };
  });
}

/** The reference's cell, with the second rater's, or with all those that an agreed reference was made from. */
export function cliniciansOn(
  session: SessionReference | undefined,
  cellOf: (rating: Rating | undefined) => ReferenceCell,
): Pick<ItemAnswers, 'reference' | 'second' | 'behind'> {
  const { primary, second, agreement } = session ?? {};
  if (!agreement) return { reference: cellOf(primary), second: second && cellOf(second) };
  return { reference: { ...cellOf(primary), rater: '', source: undefined }, behind: agreement.behind.map(cellOf) };
}

export function showReference(rating: Rating | undefined, points: number | null, cell?: ItemReference): ReferenceCell {
  const { label, missing, response, note, source } = cell ?? {};
  return {
    rater: rating?.rater ?? '',
    points,
    label,
    missing,
    response,
    note,
    sessionNote: rating?.note,
    source: source && `${source.file}, ${source.place}`,
  };
}

export function totalsOf(task: TaskOutcomes, row: RecordingOutcomes, hasReference: boolean): Totals {
  const { referenceScores, secondScores } = row;
  const isAnswered = ({ calls }: Result): boolean => calls.some(({ status }) => status === 'valid');
  const scores = task.scores.map((name) => ({
    name,
    reference: hasReference ? describeRange(referenceScores.get(name)) : '',
    second: secondScores && describeRange(secondScores.get(name)),
    cells: firstResults(row).map((result) => (isAnswered(result) ? describeRange(result.scores.get(name)) : '')),
  }));
  return { cells: task.cells, scores };
}

/** Undefined where the outcome agrees, or where a failed call left nothing to review. */
function directionOf(task: TaskOutcomes, { planned, status, points }: ItemOutcome): Direction | undefined {
  const { reference } = planned;
  if (status === 'uncertain' || status === 'invalid') return status;
  if (points === null || reference === null || agrees(task, points, reference)) return undefined;
  return points > reference ? 'lenient' : 'harsh';
}

function entriesOf({ form }: RecordingOutcomes, { entries, items }: Result, view: View): CountedEntry[] {
  const occurrences = occurrenceFinder(view);
  const counted = entries ?? items.map((outcome) => ({ ...outcome, target: outcome.planned.item }));
  let reached = 0;
  return counted.flatMap(({ heard, decision, reason, target }) => {
    if (decision === null) return [];
    const found = heard === null ? [] : occurrences(heard);
    const position = found.find((it) => it >= reached) ?? found[0];
    reached = position ?? reached;
    const named = form.items.find(({ number }) => number === target)?.target;
    const start = view.passages[position ?? -1]?.start ?? undefined;
    return {
      text: (entries ? (heard ?? named) : named) ?? '…',
      label: decision,
      counts: (pointsOf(form, decision) ?? 0) > 0,
      reason,
      at: start && Math.max(0, start),
    };
  });
}

function describeRange(range: ScoreRange | null | undefined): string {
  if (!range) return '';
  const [lower, upper] = [round(range.lower, 2), round(range.upper, 2)];
  if (lower === upper) return String(lower);
  return range.upper === Infinity ? `${lower} or more` : `${lower} to ${upper}`;
}
