import {
  agrees,
  type CallOutcome,
  type ItemOutcome,
  type RecordingOutcomes,
  type ScoreRange,
  type TaskOutcomes,
} from '../../../evaluation/outcomes/outcomes.js';
import { pointsOf } from '../../../protocol/form.js';
import type { ItemReference, Rating } from '../../../references/references.js';
import type { View } from '../../../views/view.js';
import type { ShownDecision, Direction, ReferenceCell, Suggestion, Totals } from '../recording-review.js';
import { occurrenceFinder } from './placement.js';

const SUGGESTIONS: Record<string, Suggestion> = {
  recogniser: 'recogniser',
  scorer: 'scorer',
  referenceSuspect: 'reference',
  undetermined: 'undetermined',
};

/** Undefined where the outcome agrees, or where a failed call left nothing to review. */
export function directionOf(
  task: TaskOutcomes,
  { status, points }: ItemOutcome,
  reference: number | null,
): Direction | undefined {
  if (status === 'uncertain' || status === 'invalid') return status;
  if (points === null || reference === null || agrees(task, points, reference)) return undefined;
  return points > reference ? 'lenient' : 'harsh';
}

export function suggestionOf({ attribution }: ItemOutcome): Suggestion | undefined {
  return attribution && SUGGESTIONS[attribution.split('.')[0]!];
}

/** What each cell's first call made of an item or, without `index`, of the total. */
export function decisionsOn(
  task: TaskOutcomes,
  row: RecordingOutcomes,
  index: number | undefined,
  viewOf: (asr: string) => View,
): ShownDecision[] {
  const { reference } = index === undefined ? row.total! : row.items[index]!;
  return task.cells.map((cell, position) => {
    const call = row.calls[position]![0]!;
    const outcome = index === undefined ? call.total! : call.items[index]!;
    const { decision, points, heard, reason, confidence, quotationAbsent, facets = {} } = outcome;
    const isTotal = index === undefined && call.status === 'valid';
    return {
      cell,
      label: decision,
      points,
      total: isTotal ? describeRange(call.scores[0]) : undefined,
      direction: directionOf(task, outcome, reference),
      suggestion: suggestionOf(outcome),
      heard,
      quotationAbsent,
      reason,
      confidence,
      facets: Object.entries(facets).flatMap(([name, value]) => (value === null ? [] : [[name, String(value)]])),
      fault: call.fault?.message,
      recorded: call.summary !== undefined,
      entries: isTotal ? entriesOf(row, call, viewOf(cell.asr)) : undefined,
    };
  });
}

export function markOf(
  rating: Rating | undefined,
  points: number | null,
  cell: ItemReference | undefined,
): ReferenceCell {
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

export function totalsOf(
  task: TaskOutcomes,
  { referenceScores, secondScores, calls }: RecordingOutcomes,
  hasReference: boolean,
): Totals {
  const scores = task.scores.map((name, index) => ({
    name,
    reference: hasReference ? describeRange(referenceScores[index]) : '',
    second: secondScores && describeRange(secondScores[index]),
    cells: calls.map(([call]) => (call!.status === 'valid' ? describeRange(call!.scores[index]) : '')),
  }));
  return { cells: task.cells, scores };
}

function entriesOf({ form }: RecordingOutcomes, call: CallOutcome, view: View): ShownDecision['entries'] {
  const occurrences = occurrenceFinder(view);
  const counted = call.entries ?? call.items.map((item, index) => ({ ...item, target: index + 1 }));
  let reached = 0;
  return counted.map(({ heard, decision, reason, target }) => {
    const found = heard === null ? [] : occurrences(heard).map(([first]) => first!);
    const position = found.find((it) => it >= reached) ?? found[0];
    reached = position ?? reached;
    const named = target === null ? undefined : form.items[target - 1]!.target;
    return {
      text: (call.entries ? (heard ?? named) : named) ?? '…',
      label: decision!,
      counts: (pointsOf(form, decision!) ?? 0) > 0,
      reason,
      at: view.passages[position ?? -1]?.start ?? undefined,
    };
  });
}

function describeRange(range: ScoreRange | undefined): string {
  if (!range) return '';
  const [lower, upper] = [range.lower, range.upper].map((value) => String(Math.round(value * 100) / 100));
  if (lower === upper) return lower!;
  return range.upper === Infinity ? `${lower} or more` : `${lower} to ${upper}`;
}
