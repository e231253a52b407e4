import { partition } from 'es-toolkit/array/partition';
import { sumBy } from 'es-toolkit/math/sumBy';
import {
  agrees,
  type Attribution,
  comparedOutcomes,
  isRight,
  type ItemOutcome,
  type Result,
} from '../outcomes/outcomes.js';
import { isPresent } from './answers.js';
import { standsAlone } from './difference.js';
import type { RecordingGrid } from './recording-grid.js';

/** A decided item, or total, that differs from the reference. */
export interface Disagreement {
  grid: RecordingGrid;
  result: Result;
  /** Among the compared items. */
  place: number;
  outcome: ItemOutcome;
  points: number;
  reference: number;
}

type Side = 'recogniser' | 'scorer';

/** The first step that can tell gives the label. docs/statistics.md has the main steps in words. */
export function labelOf(disagreement: Disagreement): Attribution {
  if (isBackedByRater(disagreement)) return 'referenceSuspect.raters';
  if (disagreement.grid.isHuman(disagreement.result)) return 'scorer';
  return byHumanTranscript(disagreement) ?? byThisTranscript(disagreement) ?? undetermined(disagreement);
}

/** A rater whose total is within the tolerance of both sides has taken neither. */
function isBackedByRater({ grid: { task }, outcome, points, reference }: Disagreement): boolean {
  const { first = null, second } = outcome.planned;
  return [first, second].some(
    (given) => given !== null && agrees(task, given, points) && !agrees(task, given, reference),
  );
}

function byHumanTranscript(disagreement: Disagreement): Side | undefined {
  const { grid, result, place, outcome, reference } = disagreement;
  const onHuman = grid.onHuman(result);
  if (!onHuman || tally(disagreement, [onHuman]).decided === 0) return undefined;
  const isTotal = outcome.planned.item === null;
  if (tally(disagreement, [onHuman]).right === 0) {
    if (isTotal || reference < grid.task.scale.max) return 'scorer';
    const answer = grid.answerAt(place);
    const isLost = isPresent(answer, grid.viewOf(onHuman)) && isPresent(answer, grid.viewOf(result)) === false;
    return isLost ? 'recogniser' : 'scorer';
  }
  if (isTotal) return byWords(disagreement) ?? 'recogniser';
  const difference = grid.differenceAt(place, result, onHuman);
  if (difference !== 'around') return difference === 'answer' ? 'recogniser' : 'scorer';
  // Hardly any two transcripts agree on every word near an item, so that alone does not clear the scorer.
  return byOtherScorers(disagreement) ?? byPresence(disagreement) ?? 'recogniser';
}

function byThisTranscript(disagreement: Disagreement): Side | undefined {
  const side = byOtherScorers(disagreement);
  if (disagreement.outcome.planned.item === null) return side ?? byWords(disagreement);
  return side ?? byPresence(disagreement) ?? byCreditedAnswer(disagreement);
}

/** The baselines have one vote between them, and none on each other. */
function byOtherScorers(disagreement: Disagreement): Side | undefined {
  const { grid, result } = disagreement;
  const [baselines, models] = partition(grid.otherScorers(result), (other) => grid.isBaseline(other));
  const { decided, right } = tally(disagreement, models);
  const shared = tally(disagreement, grid.isBaseline(result) ? [] : baselines);
  const vote = shared.decided === 0 ? { decided: 0, right: 0 } : { decided: 1, right: shared.right / shared.decided };
  return right + vote.right > (decided + vote.decided) / 2 ? 'scorer' : undefined;
}

function byPresence({ grid, result, place, points, reference }: Disagreement): Side | undefined {
  const answer = grid.answerAt(place);
  const present = isPresent(answer, grid.viewOf(result));
  if (present === undefined) return undefined;
  if (reference < grid.task.scale.max) return points > reference && !present ? 'scorer' : undefined;
  // An answer that the human transcript lacks too was given in other words, or never recorded.
  return present || isPresent(answer, grid.humanView(result)) === false ? 'scorer' : 'recogniser';
}

/** The scorer credits an answer that is in the transcript, and the reference does not. */
function byCreditedAnswer(disagreement: Disagreement): Side | undefined {
  const { grid, result, place, points, reference } = disagreement;
  const [answer, view] = [grid.answerAt(place), grid.viewOf(result)];
  if (points < reference || !view || !isPresent(answer, view)) return undefined;
  const lacking = grid.otherTranscripts(result).filter((other) => isPresent(answer, grid.viewOf(other)) === false);
  const isAddedHere = tally(disagreement, lacking).right > 0 || isPresent(answer, grid.humanView(result)) === false;
  if (isAddedHere) return 'recogniser';
  const isSaidByAnother = view.find(answer.forms).some((span) => !view.isWithAnswers(span));
  if (isSaidByAnother || answer.written?.isAnswer) return 'scorer';
  if (answer.written && view.find([answer.written.word]).length === 0) return 'recogniser';
  if (tally(disagreement, grid.otherScorers(result)).right > 0) return 'scorer';
  // With one rater, a plain answer that got no credit may as well be a slip in the reference.
  const { first = reference, second } = disagreement.outcome.planned;
  const isConfirmed = first === reference && second === reference;
  return isConfirmed && standsAlone(place, answer, { view, items: result.items }) ? 'recogniser' : undefined;
}

/** A total goes to the side whose words moved it further. A battery's goes by its tasks' words and labels. */
function byWords({ grid, result }: Disagreement): Side | undefined {
  const results = grid.evidence.membersOf?.(result.cell) ?? [result];
  const moved = results.flatMap(({ wordErrors, items }) =>
    wordErrors
      ? wordErrors.map(({ change, points }) => ({ side: SIDE_OF_CHANGE[change], points }))
      : items.map(({ attribution, points, planned }) => ({
          side: attribution,
          points: (points ?? 0) - (planned.reference ?? 0),
        })),
  );
  const movedBy = (side: Side): number => Math.abs(sumBy(moved, (one) => (one.side === side ? one.points : 0)));
  const lead = movedBy('recogniser') - movedBy('scorer');
  if (lead === 0) return undefined;
  return lead > 0 ? 'recogniser' : 'scorer';
}

const SIDE_OF_CHANGE = { lost: 'recogniser', added: 'recogniser', misjudged: 'scorer', undetermined: undefined };

/** `either`: another transcript and another scorer would each mend it. `neither`: both were tried, and none does. */
function undetermined(disagreement: Disagreement): Attribution {
  const { grid, result } = disagreement;
  const swaps = [grid.otherTranscripts(result), grid.otherScorers(result)].map((others) => tally(disagreement, others));
  if (swaps.every(({ right }) => right > 0)) return 'undetermined.either';
  return swaps.every(({ decided, right }) => decided > 0 && right === 0)
    ? 'undetermined.neither'
    : 'undetermined.insufficient';
}

/** What other results made of the same item. */
function tally({ grid, place }: Disagreement, others: readonly Result[]): { decided: number; right: number } {
  const outcomes = others.map((other) => comparedOutcomes(other)[place]);
  return {
    decided: outcomes.filter((outcome) => outcome?.status === 'decided').length,
    right: outcomes.filter((outcome) => isRight(grid.task, outcome)).length,
  };
}
