import { compact } from 'es-toolkit/array/compact';
import { maxBy } from 'es-toolkit/array/maxBy';
import { counted, percent, whole } from '../../wording/figures.js';
import { agrees, type TaskOutcomes } from '../outcomes/outcomes.js';
import { chanceOfAtLeast, RARE } from './chance.js';
import { type AuditFinding, finding } from './findings.js';
import {
  type CellMatrix,
  examplesWhere,
  isDecided,
  judgedPairs,
  misses,
  type ScorePair,
  type TaskMatrix,
} from './score-matrix.js';

/** With fewer decisions than this, a good scorer is often perfect. */
const LEAST_PERFECT = { items: 20, totals: 8 };
/** The agreement that a very good system might truly have. */
const VERY_GOOD = { items: 0.95, totals: 0.8 };
/** A constant cell must have had this many chances to give another score. */
const LEAST_MISSED = 3;
/** With fewer scores off the commonest one, the baseline is near perfect and beating it says nothing. */
const LEAST_VARIETY = 5;
/** The excess of errors in one direction, as a share of the decisions, that makes a lean matter. */
const LEAST_LEAN = { items: 0.05, totals: 0.25 };
/** An excess this large bends the participants' totals, whatever the reference left room for. */
const GROSS_LEAN = { items: 0.125, totals: 0.75 };

type Sign = Pick<AuditFinding, 'code' | 'message'> & { shows: (pair: ScorePair) => boolean };

/** A cell that is perfect, constant or no better than the baseline, and one whose errors lean one way. */
export function agreementFindings(matrix: TaskMatrix): AuditFinding[] {
  return matrix.cells.flatMap((cell) => {
    const { task } = matrix;
    const judged = judgedPairs(matrix, cell);
    const sole = perfect(task, judged) ?? constant(task, cell, judged);
    const signs = sole ? [sole] : [belowBaseline(task, judged), lean(task, judged)];
    return compact(signs).map(({ code, message, shows }) => {
      const about = { task: task.task, cells: [cell.cell], examples: examplesWhere(matrix, cell, shows) };
      return finding(code, `${cell.title} ${message}`, about);
    });
  });
}

/** Whether any cell has decisions enough for `perfect` to trip. */
export function canBePerfect(matrix: TaskMatrix): boolean {
  return matrix.cells.some((cell) => judgedPairs(matrix, cell).length >= LEAST_PERFECT[matrix.task.basis]);
}

function perfect(task: TaskOutcomes, judged: ScorePair[]): Sign | undefined {
  const { basis } = task;
  if (judged.length < LEAST_PERFECT[basis] || judged.some((pair) => misses(task, pair))) return undefined;
  const studies = Math.round(100 * VERY_GOOD[basis] ** judged.length);
  const message =
    `agrees with the reference on all ${whole(judged.length)} of its decisions. A scorer that is right ` +
    `${percent(VERY_GOOD[basis], 0)} of the time would do that in ${studies === 0 ? 'under 1' : `about ${studies}`} of 100 studies.`;
  return { code: 'perfect', message, shows: () => true };
}

function constant(task: TaskOutcomes, cell: CellMatrix, judged: ScorePair[]): Sign | undefined {
  const given = new Set(cell.points.filter((points) => !Number.isNaN(points)));
  if (given.size > 1) return undefined;
  const [only] = given;
  const shows = (pair: ScorePair): boolean => misses(task, pair) && (only === undefined || pair.points === only);
  const missed = judged.filter(shows).length;
  if (missed < LEAST_MISSED) return undefined;
  const message =
    only === undefined
      ? `is uncertain throughout, on ${counted(missed, 'score')} that the clinician could give.`
      : `gives ${counted(only, 'point')} in every decision, though the reference differs on ${whole(missed)} of them.`;
  return { code: 'constant', message, shows };
}

/** It must also be clear that the cell does not make half of the baseline's errors and have bad luck. */
function belowBaseline(task: TaskOutcomes, judged: ScorePair[]): Sign | undefined {
  const counts = new Map<number, number>();
  for (const { reference } of judged) counts.set(reference, (counts.get(reference) ?? 0) + 1);
  const [commonest = NaN] = maxBy([...counts], ([, count]) => count) ?? [];
  const others = judged.filter(({ reference }) => !agrees(task, commonest, reference)).length;
  const shows = (pair: ScorePair): boolean => misses(task, pair);
  const [missed, size] = [judged.filter(shows).length, judged.length];
  if (others < LEAST_VARIETY || missed < others || chanceOfAtLeast(missed, size, others / size / 2) > RARE)
    return undefined;
  const message =
    `agrees on ${percent(1 - missed / size)} of the ${counted(size, 'score')} in its valid replies. ` +
    `Always answering ${commonest} agrees on ${percent(1 - others / size)}.`;
  return { code: 'no-better-than-baseline', message, shows };
}

/** Where most answers are right, most slips can only be harsh. A slight lean must go beyond that, and any beyond an even split. */
function lean(task: TaskOutcomes, judged: ScorePair[]): Sign | undefined {
  const decided = judged.filter(isDecided);
  const count = (test: (pair: ScorePair) => boolean): number => decided.filter(test).length;
  const errs = (sign: number, pair: ScorePair): boolean =>
    sign * (pair.points - pair.reference) > 0 && misses(task, pair);
  const [higher, lower] = [count((pair) => errs(1, pair)), count((pair) => errs(-1, pair))];
  const [sign, most] = higher > lower ? [1, higher] : [-1, lower];
  const above = count(({ reference }) => task.basis === 'totals' || reference < task.scale.max);
  const below = count(({ reference }) => task.basis === 'totals' || reference > 0);
  const room = Math.max(0.5, (sign > 0 ? above : below) / (above + below));
  const excess = Math.abs(higher - lower) / decided.length;
  const slight = excess >= LEAST_LEAN[task.basis] && chanceOfAtLeast(most, higher + lower, room) <= RARE / 10;
  const gross = excess >= GROSS_LEAN[task.basis] && chanceOfAtLeast(most, higher + lower, 0.5) <= RARE / 2;
  if (!slight && !gross) return undefined;
  const message =
    `gives ${sign > 0 ? 'more' : 'fewer'} points than the reference in ${whole(most)} of its ` +
    `${counted(higher + lower, 'wrong decision')}, out of ${whole(decided.length)} decided.`;
  return { code: sign > 0 ? 'lenient' : 'harsh', message, shows: (pair) => errs(sign, pair) };
}
