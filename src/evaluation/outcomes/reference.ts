import type { Form } from '../../protocol/form.js';
import { filledByRules, type Scores } from '../../protocol/scores.js';
import { marksOfRating, scoresOfRating } from '../../references/rating-scores.js';
import type { Rating, SessionReference } from '../../references/references.js';
import { exactly, mainScoreOf, type PlannedItem, type RecordingOutcomes, type TaskOutcomes } from './outcomes.js';

type ReferenceSide = Pick<RecordingOutcomes, 'items' | 'total' | 'referenceScores' | 'firstScores' | 'secondScores'>;

const FILLED = { credited: 'basal', stopped: 'stop' } as const;

/** The clinicians' side of one recording: what every cell is compared with. */
export function referenceSide(form: Form, basis: TaskOutcomes['basis'], session?: SessionReference): ReferenceSide {
  const { primary, second, agreement } = session ?? {};
  const filled = filledByRules(form, marksOfRating(primary));
  const judged = agreement && { first: judgedBy(form, agreement.first), second: judgedBy(form, second) };
  const items = form.items.map(({ number, practice }): PlannedItem => {
    const rule = filled.get(number);
    const item = primary?.items[number - 1];
    return {
      item: number,
      reference: item?.points ?? null,
      referenceLabel: item?.label,
      referenceFacets: item?.facets,
      ...(judged && { first: judged.first(number) }),
      second: judged ? judged.second(number) : (second?.items[number - 1]?.points ?? null),
      secondLabel: second?.items[number - 1]?.label,
      leftOut: practice ? 'practice' : rule && FILLED[rule],
    };
  });
  const scores = {
    referenceScores: scoresOfRating(form, primary),
    firstScores: agreement && scoresOfRating(form, agreement.first),
    secondScores: second && scoresOfRating(form, second),
  };
  return { items, total: basis === 'totals' ? totalInItemsPlace(scores) : undefined, ...scores };
}

/** The raters' main scores, where those are what is compared. */
export function totalInItemsPlace(side: Omit<ReferenceSide, 'items' | 'total'>): PlannedItem {
  const totalOf = (scores: Scores | undefined): number | null => (scores ? exactly(mainScoreOf(scores)) : null);
  return {
    item: null,
    reference: totalOf(side.referenceScores),
    ...(side.firstScores && { first: totalOf(side.firstScores) }),
    second: totalOf(side.secondScores),
  };
}

/** A rater may stop where the reference goes on. What that rater's own stop or basal rule fills in was never judged. */
function judgedBy(form: Form, rating: Rating | undefined): (item: number) => number | null {
  const filled = filledByRules(form, marksOfRating(rating));
  return (item) => (filled.has(item) ? null : (rating?.items[item - 1]?.points ?? null));
}
