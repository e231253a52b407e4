import type { Form } from '../../protocol/form.js';
import { filledByRules, scoresOfMarks, type Mark, type ScoreRange, type Scores } from '../../protocol/scores.js';
import type { Rating, SessionReference } from '../../references/references.js';
import { exactly, mainScoreOf, type PlannedItem, type RecordingOutcomes, type TaskOutcomes } from './outcomes.js';

type ReferenceSide = Pick<RecordingOutcomes, 'items' | 'total' | 'referenceScores' | 'secondScores'>;

const FILLED = { credited: 'basal', stopped: 'stop' } as const;

/** The clinicians' side of one recording: what every cell is compared with. */
export function referenceSide(form: Form, basis: TaskOutcomes['basis'], session?: SessionReference): ReferenceSide {
  const { primary, second } = session ?? {};
  const filled = filledByRules(form, marksOf(primary));
  const items = form.items.map(({ number, practice }): PlannedItem => {
    const rule = filled.get(number);
    const item = primary?.items[number - 1];
    return {
      item: number,
      reference: item?.points ?? null,
      referenceLabel: item?.label,
      referenceFacets: item?.facets,
      second: second?.items[number - 1]?.points ?? null,
      leftOut: practice ? 'practice' : rule && FILLED[rule],
    };
  });
  const referenceScores = scoresOf(form, primary);
  const secondScores = second && scoresOf(form, second);
  const total = {
    item: null,
    reference: exactly(mainScoreOf(referenceScores)),
    second: secondScores ? exactly(mainScoreOf(secondScores)) : null,
  };
  return { items, total: basis === 'totals' ? total : undefined, referenceScores, secondScores };
}

function marksOf(rating: Rating | undefined): (Mark | undefined)[] {
  return Array.from(rating?.items ?? [], (item) =>
    item && item.points !== null
      ? { label: item.label, points: item.points, facets: item.facets as Mark['facets'] }
      : undefined,
  );
}

/**
 * Scores come from the items. A typed total stands where there are none, or where all are there and still leave the
 * score open, as points alone do for a count of cued answers. Beside a missing item it is not used: a spreadsheet's
 * sum reads a blank as zero. For the same reason a total of 0 beside a row of blank items is no score. Where the
 * workbook holds other items than the score's, as a story's verbatim units beside a typed gist score, the total stands too.
 */
function scoresOf(form: Form, rating: Rating | undefined): Scores {
  const marks = marksOf(rating);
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
