import { counted, percent, whole } from '../../wording/figures.js';
import { agrees } from '../outcomes/outcomes.js';
import { type CellSheet, examplesWhere, misses, type TaskSheets } from './cell-items.js';
import { chanceOfAtLeast, RARE } from './chance.js';
import { type AuditFinding, finding } from './findings.js';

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

type Smell = Pick<AuditFinding, 'code' | 'message'> & { shows(at: number): boolean };

/** A cell that is perfect, constant or no better than the baseline, and one whose errors lean one way. */
export function agreementFindings(sheets: TaskSheets): AuditFinding[] {
  return sheets.cells.flatMap((cell) => {
    const judged = judgedIn(sheets, cell);
    const sole = perfect(sheets, cell, judged) ?? constant(sheets, cell, judged);
    const smells = sole ? [sole] : [belowBaseline(sheets, cell, judged), lean(sheets, cell, judged)];
    return smells.flatMap((smell) => {
      if (!smell) return [];
      const about = { task: sheets.task.task, cells: [cell.cell], examples: examplesWhere(sheets, cell, smell.shows) };
      return finding(smell.code, `${cell.title} ${smell.message}`, about);
    });
  });
}

/** Whether any cell has decisions enough for `perfect` to trip. */
export function canBePerfect(sheets: TaskSheets): boolean {
  return sheets.cells.some((cell) => judgedIn(sheets, cell).length >= LEAST_PERFECT[sheets.task.basis]);
}

function judgedIn({ reference }: TaskSheets, { replied }: CellSheet): number[] {
  return [...replied.keys()].filter((at) => replied[at] && !Number.isNaN(reference[at]));
}

function perfect(sheets: TaskSheets, cell: CellSheet, judged: number[]): Smell | undefined {
  const { basis } = sheets.task;
  if (judged.length < LEAST_PERFECT[basis] || judged.some((at) => misses(sheets, cell, at))) return undefined;
  const studies = Math.round(100 * VERY_GOOD[basis] ** judged.length);
  const message =
    `agrees with the reference on all ${whole(judged.length)} of its decisions. A scorer that is right ` +
    `${percent(VERY_GOOD[basis], 0)} of the time would do that in ${studies === 0 ? 'under 1' : `about ${studies}`} of 100 studies.`;
  return { code: 'perfect', message, shows: (at) => cell.replied[at] === 1 };
}

function constant(sheets: TaskSheets, cell: CellSheet, judged: number[]): Smell | undefined {
  const given = new Set(cell.points.filter((points) => !Number.isNaN(points)));
  if (given.size > 1) return undefined;
  const [only] = given;
  const shows = (at: number): boolean => misses(sheets, cell, at) && (only === undefined || cell.points[at] === only);
  const missed = judged.filter(shows).length;
  if (missed < LEAST_MISSED) return undefined;
  const message =
    only === undefined
      ? `is uncertain throughout, on ${counted(missed, 'score')} that the clinician could give.`
      : `gives ${counted(only, 'point')} in every decision, though the reference differs on ${whole(missed)} of them.`;
  return { code: 'constant', message, shows };
}

/** It must also be clear that the cell does not make half of the baseline's errors and have bad luck. */
function belowBaseline(sheets: TaskSheets, cell: CellSheet, judged: number[]): Smell | undefined {
  const { task, reference } = sheets;
  const counts = new Map<number, number>();
  for (const at of judged) counts.set(reference[at]!, (counts.get(reference[at]!) ?? 0) + 1);
  const [commonest = NaN] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  const others = judged.filter((at) => !agrees(task, commonest, reference[at]!)).length;
  const shows = (at: number): boolean => misses(sheets, cell, at);
  const [missed, size] = [judged.filter(shows).length, judged.length];
  if (others < LEAST_VARIETY || missed < others || chanceOfAtLeast(missed, size, others / size / 2) > RARE)
    return undefined;
  const message =
    `agrees on ${percent(1 - missed / size)} of the ${counted(size, 'score')} in its valid replies. ` +
    `Always answering ${commonest} agrees on ${percent(1 - others / size)}.`;
  return { code: 'no-better-than-baseline', message, shows };
}

/** Where most answers are right, most slips can only be harsh. A slight lean must go beyond that, and any beyond an even split. */
function lean({ task, reference }: TaskSheets, { points }: CellSheet, judged: number[]): Smell | undefined {
  const decided = judged.filter((at) => !Number.isNaN(points[at]));
  const errs = (sign: number, at: number): boolean =>
    sign * (points[at]! - reference[at]!) > 0 && !agrees(task, points[at]!, reference[at]!);
  const [higher, lower] = [1, -1].map((sign) => decided.filter((at) => errs(sign, at)).length) as [number, number];
  const [sign, most] = higher > lower ? [1, higher] : [-1, lower];
  const above = decided.filter((at) => task.basis === 'totals' || reference[at]! < task.scale.max).length;
  const below = decided.filter((at) => task.basis === 'totals' || reference[at]! > 0).length;
  const room = Math.max(0.5, (sign > 0 ? above : below) / (above + below));
  const excess = Math.abs(higher - lower) / decided.length;
  const slight = excess >= LEAST_LEAN[task.basis] && chanceOfAtLeast(most, higher + lower, room) <= RARE / 10;
  const gross = excess >= GROSS_LEAN[task.basis] && chanceOfAtLeast(most, higher + lower, 0.5) <= RARE / 2;
  if (!slight && !gross) return undefined;
  const message =
    `gives ${sign > 0 ? 'more' : 'fewer'} points than the reference in ${whole(most)} of its ` +
    `${counted(higher + lower, 'wrong decision')}, out of ${whole(decided.length)} decided.`;
  return { code: sign > 0 ? 'lenient' : 'harsh', message, shows: (at) => errs(sign, at) };
}
