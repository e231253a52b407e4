import type { ProblemInput } from '../errors.js';
import type { Form } from '../protocol/form.js';
import { scoresOfMarks } from '../protocol/scores.js';
import type { DecodedScore } from './coding.js';
import type { ItemReference, Rating, ReferenceValue } from './references.js';
import { faultOfTotal, isInRange } from './total-checks.js';

export const BLANK = 'blank';

/** One rater's values for one session, as they were typed. */
interface TypedRating extends Pick<Rating, 'items' | 'totals'> {
  form: Form;
  blanks: Map<ItemReference, DecodedScore>;
  /** An item has points, or the mapping says that even an empty row was scored. */
  isTouched: boolean;
  note: (problem: ProblemInput) => void;
}

/** Decides, in place, which totals and declared blanks are scores. True if the session was scored at all. */
export function settleRating(rating: TypedRating): boolean {
  const { form, items, totals, blanks, isTouched, note } = rating;
  const hasItemPoints = items.some((item) => typeof item?.points === 'number');
  const hasTotal = hasItemPoints ? typedTotals(rating).length > 0 : dropEmptySums(rating);
  const blanksStand = isTouched || (hasTotal && totalsFitBlanks(rating));
  for (const [value, meaning] of blanksStand ? blanks : []) delete Object.assign(value, meaning).missing;
  for (const [score, { points, source }] of totals) {
    // Beside its items, a wrong total is only a mismatch. Otherwise it is the reference itself.
    if (points === null || (hasItemPoints && itemsIn(rating, source.file).length > 0)) continue;
    const fault = faultOfTotal(form, score, points);
    if (fault) note({ ...source, ...fault });
  }
  return isTouched || hasTotal;
}

/** A formula adds up a row that nobody scored: blanks to 0, and missing codes to anything. True if a total is left. */
function dropEmptySums(rating: TypedRating): boolean {
  const typed = typedTotals(rating).map((total) => {
    const beside = itemsIn(rating, total.source.file);
    const isBesideCodes = beside.some(({ missing }) => missing !== BLANK);
    return { ...total, isBesideCodes, isScore: !isBesideCodes && (total.points !== 0 || beside.length === 0) };
  });
  const hasScore = typed.some(({ isScore }) => isScore);
  for (const { score, points, source, isBesideCodes } of typed) {
    if (!isBesideCodes && (hasScore || rating.isTouched)) continue;
    rating.totals.set(score, { points: null, missing: 'no item is scored', source });
    if (points === 0 || !isInRange(rating.form, score, points)) continue;
    const message = `"${score}" is read as missing, since its items hold missing codes and no score.`;
    const cure = 'If it is a score, clear those codes.';
    rating.note({ severity: 'warning', code: 'reference-code', ...source, message, cure });
  }
  return hasScore;
}

/** Where only a total was typed, the blanks beside it may be items that nobody ticked off, and no scores at all. */
function totalsFitBlanks(rating: TypedRating): boolean {
  const marks = rating.items.map((item) => {
    const meaning = item && rating.blanks.get(item);
    return meaning && meaning.points !== null ? meaning : undefined;
  });
  const ranges = scoresOfMarks(rating.form, marks);
  const misfit = typedTotals(rating).find(({ score, points }) => {
    const range = ranges.get(score);
    return range && (points < range.lower || points > range.upper);
  });
  if (!misfit || !marks.some(Boolean)) return true;
  const message = `The items beside "${misfit.score}" are all blank, which does not give that total, so they are read as missing.`;
  rating.note({ severity: 'warning', code: 'reference-all-blank', ...misfit.source, message, cure: 'Fill them in.' });
  return false;
}

function typedTotals({ totals }: TypedRating): (ReferenceValue & { score: string; points: number })[] {
  return [...totals].flatMap(([score, { points, source }]) => (points === null ? [] : { score, points, source }));
}

function itemsIn({ items }: TypedRating, file: string): ItemReference[] {
  return items.flatMap((item) => (item?.source.file === file ? item : []));
}
