import { uniq } from 'es-toolkit/array/uniq';
import type { Cell } from '../../study/cell.js';
import type { Estimate } from '../evaluation.js';
import { agrees, firstRaterOf } from '../outcomes/outcomes.js';
import { COEFFICIENTS, coefficientsOf } from './coefficients.js';
import { allNotAvailable, type Estimates } from './estimate.js';
import { forEachItem, forEachOutcome, type Group } from './group.js';
import { estimateOf, proportion, statisticsOf } from './intervals.js';
import type { ParticipantValues } from './resampling.js';

const NO_ITEMS = 'only totals are compared';

/** Each participant's items with this reference and this score. A null score is an unanswered item. */
interface PairCount<Score = number | null> {
  reference: number;
  score: Score;
  items: ParticipantValues;
}

/** The items that have a reference, against a cell's scores; or the first rater's items, against the second's. */
export interface Pairs {
  /** By reference and then by score. */
  counts: PairCount[];
  answeredCounts: PairCount<number>[];
  answered: ParticipantValues;
  agreeing: ParticipantValues;
  /** The items whose pair passes a test. */
  where: (test: (reference: number, score: number | null) => boolean) => ParticipantValues;
}

export function tallyPairs(group: Group, scorer: Cell | 'second rater'): Pairs {
  const { sample, task } = group;
  const table = new Map<number, Map<number | null, Float64Array>>();
  const add = (participant: number, reference: number | null, score: number | null): void => {
    if (reference === null) return;
    const row = table.get(reference) ?? new Map<number | null, Float64Array>();
    const items = row.get(score) ?? sample.zeros();
    if (!row.has(score)) table.set(reference, row.set(score, items));
    items[participant]!++;
  };
  if (scorer === 'second rater') {
    forEachItem(group, (participant, item) => add(participant, firstRaterOf(item), item.second));
  } else {
    forEachOutcome(group, scorer, (participant, { planned, points }) => add(participant, planned.reference, points));
  }
  const counts = [...table]
    .flatMap(([reference, row]) =>
      [...row].map(([score, items]) => ({ reference, score, items: sample.column(items) })),
    )
    .sort((a, b) => a.reference - b.reference || (a.score ?? Infinity) - (b.score ?? Infinity));
  const where: Pairs['where'] = (test) =>
    sample.combine(counts.filter((pair) => test(pair.reference, pair.score)).map((pair) => [1, pair.items]));
  return {
    counts,
    answeredCounts: counts.flatMap(({ score, ...pair }) => (score === null ? [] : { ...pair, score })),
    answered: where((_, score) => score !== null),
    agreeing: where((reference, score) => score !== null && agrees(task, score, reference)),
    where,
  };
}

/** Agreement, its coefficients, and the detection of errors, over the items that both sides scored. */
export function answeredFigures(group: Group, pairs: Pairs, whyNone: string): Estimates {
  return {
    agreementAnswered: proportion(group.sample, pairs.agreeing, pairs.answered, whyNone),
    ...coefficientFigures(group, pairs, whyNone),
    ...detectionFigures(group, pairs, 'answered'),
  };
}

/** An error is any score under the greatest. Over `all`, unanswered items join the denominators. */
export function detectionFigures({ task, sample }: Group, pairs: Pairs, over: 'answered' | 'all'): Estimates {
  const [sensitivity, specificity] =
    over === 'all' ? ['sensitivityAll', 'specificityAll'] : ['sensitivity', 'specificity'];
  if (task.basis === 'totals') return allNotAvailable([sensitivity, specificity], NO_ITEMS);
  const detect = (wanted: (points: number) => boolean, what: string): Estimate =>
    proportion(
      sample,
      pairs.where((reference, score) => wanted(reference) && score !== null && wanted(score)),
      pairs.where((reference, score) => wanted(reference) && (over === 'all' || score !== null)),
      `the reference gives ${what} to no ${over === 'all' ? 'item' : 'item that both sides scored'}`,
    );
  return {
    [sensitivity]: detect((points) => points < task.scale.max, 'less than full points'),
    [specificity]: detect((points) => points >= task.scale.max, 'full points'),
  };
}

function coefficientFigures({ task, sample }: Group, pairs: Pairs, whyNone: string): Estimates {
  if (task.basis === 'totals') return allNotAvailable(COEFFICIENTS, NO_ITEMS);
  const answered = pairs.answeredCounts;
  const points = uniq(answered.flatMap((pair) => [pair.reference, pair.score])).sort((a, b) => a - b);
  const places = answered.map((pair) => points.indexOf(pair.reference) * points.length + points.indexOf(pair.score));
  const table = { points, counts: new Array<number>(points.length ** 2).fill(0) };
  const categories = Math.round(task.scale.max / task.scale.step) + 1;
  const why = answered.length === 0 ? whyNone : 'both sides gave one and the same score throughout';
  const columns = answered.map((pair) => pair.items);
  const statistic = statisticsOf(columns, pairs.answered, (sums) => {
    places.forEach((place, index) => (table.counts[place] = sums[index]!));
    return coefficientsOf(table, categories);
  });
  return Object.fromEntries(
    COEFFICIENTS.map((name) => [name, estimateOf(sample, statistic(name), 'coefficient', why)]),
  );
}
