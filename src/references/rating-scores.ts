import type { Form } from '../protocol/form.js';
import { filledByRules, type Mark, type ScoreRange, type Scores, scoresOfMarks } from '../protocol/scores.js';
import type { Rating, SourceCell } from './references.js';

/**
 * Scores come from the items. A typed total stands where there are none, or where all are there and still leave the
 * score open, as points alone do for a count of cued answers. Beside a missing item it is not used: a spreadsheet's
 * sum reads a blank as zero. For the same reason a total of 0 beside a row of blank items is no score. Where the
 * workbook holds other items than the score's, as a story's verbatim units beside a typed gist score, the total stands too.
 */
export function scoresOfRating(form: Form, rating: Rating | undefined): Scores {
  const marks = marksOfRating(rating);
  const filled = filledByRules(form, marks);
  const none = marks.every((mark) => !mark);
  const all = form.items.every(({ number, practice }) => practice || marks[number - 1] || filled.has(number));
  const hasBlanks = rating?.items.some((item) => item?.points === null);
  const withTypedTotal = (name: string, range: ScoreRange | null): ScoreRange | null => {
    const typed = rating?.totals.get(name)?.points ?? null;
    if (typed === null || (typed === 0 && none && rating?.items.some(Boolean))) return range;
    const open = scoresOfMarks(form, []).get(name);
    const untouched = !hasBlanks && range?.lower === open?.lower && range?.upper === open?.upper;
    const settles =
      (all || untouched) && range !== null && !range.exact && range.lower <= typed && typed <= range.upper;
    return none || settles ? { lower: typed, upper: typed, exact: true } : range;
  };
  return new Map([...scoresOfMarks(form, marks)].map(([name, range]) => [name, withTypedTotal(name, range)]));
}

export function marksOfRating(rating: Pick<Rating, 'items'> | undefined): (Mark | undefined)[] {
  return Array.from(rating?.items ?? [], (item) =>
    item && item.points !== null
      ? { label: item.label, points: item.points, facets: item.facets as Mark['facets'] }
      : undefined,
  );
}

/** How many items have points. */
export function scoredIn({ items }: Rating): number {
  return items.filter((item) => typeof item?.points === 'number').length;
}

export function firstCellOf({ items, totals }: Rating): SourceCell | undefined {
  return [...items, ...totals.values()].find(Boolean)?.source;
}

/** Whether any item or total has points. */
export function isRated(rating: Rating | undefined): boolean {
  return [...(rating?.items ?? []), ...(rating?.totals.values() ?? [])].some(
    (cell) => typeof cell?.points === 'number',
  );
}
