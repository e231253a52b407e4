import { uniq } from 'es-toolkit/array/uniq';
import type { CellEvaluation, Figure } from '../evaluation/evaluation.js';
import { type Cell, isSameCell } from '../study/cell.js';
import { counted, NOT_AVAILABLE, UNRANKED_LABELS } from '../wording/figures.js';
import type { ReportTask } from './report.js';

const MOST_FEATURED = 8;

/** In participants. */
export const LEAST_FOR_INTERVALS = 10;
export const SMALL_SAMPLE = 30;

/** Every cell: the ranked ones first, or in the plan's order while there is no ranking to show. */
export function orderedCells({ cells, ranking, conclusion }: ReportTask): CellEvaluation[] {
  return conclusion.kind === 'closest' ? [...ranking, ...cells.filter((cell) => !ranking.includes(cell))] : cells;
}

/** The cell that came closest to the clinician, with any that tie with it. None while no system is named. */
export function closestCells({ conclusion, ranking }: ReportTask): CellEvaluation[] {
  if (conclusion.kind === 'none') return [];
  const { agreementAll, wrong } = conclusion.best;
  return ranking.filter((cell) => cell.agreementAll.value === agreementAll.value && cell.wrong.value === wrong.value);
}

/** The cells that get a panel or a line each, where there is no room for all, and a sentence that says which. */
export function featuredCells(task: ReportTask): { cells: CellEvaluation[]; note: string } {
  const cells = orderedCells(task).slice(0, MOST_FEATURED);
  const which = task.conclusion.kind === 'closest' ? `${cells.length} that rank first` : `first ${cells.length}`;
  const all = counted(task.cells.length, 'cell');
  return { cells, note: cells.length < task.cells.length ? ` Of the ${all}, these are the ${which}.` : '' };
}

/** The cells that the main report looks into: the closest, the next, and the closest's scorer on a human transcript. */
export function keyCells({ conclusion, cells }: ReportTask): CellEvaluation[] {
  if (conclusion.kind === 'none') return [];
  const { best, next } = conclusion;
  const onHuman = cells.filter(({ cell }) => best.split && isSameCell(cell, { ...best.cell, asr: best.split.human }));
  return [best, ...(next ? [next.cell] : []), ...onHuman];
}

/** In the plan's order. */
export function factorLevels(cells: readonly CellEvaluation[], factor: keyof Cell): string[] {
  return uniq(cells.map(({ cell }) => cell[factor]));
}

export type ScoredCell = CellEvaluation & Record<'agreementAll' | 'coverage', { value: number }>;

/** Whether its agreement says how well it judges, and not that it has no reference or no usable reply. */
export function isScored(cell: CellEvaluation): cell is ScoredCell {
  const { agreementAll, coverage, unranked } = cell;
  return agreementAll.value !== null && coverage.value !== null && (!unranked || unranked.why === 'human');
}

export function whyUnscored({ unranked }: CellEvaluation): string {
  return unranked && unranked.why !== 'human' ? UNRANKED_LABELS[unranked.why] : NOT_AVAILABLE;
}

/** A figure that counts items, such as `N` or `clinicians.pairs`. It is N/A or absent where there are none. */
export function countOf({ figures }: Pick<CellEvaluation, 'figures'>, name: string): number {
  return figures.get(name)?.value ?? 0;
}

/** A figure about the cell's main score, such as `bias`. */
export function totalFigure({ scores: [main] }: CellEvaluation, name: string): Figure | undefined {
  return main?.figures.get(name);
}

/** The error of a minority of totals says nothing of a system, since the ones that it completes are the easiest. */
export function hasMostTotals(cell: CellEvaluation): boolean {
  const pairs = totalFigure(cell, 'completePairs');
  return 2 * (pairs?.numerator ?? 0) > (pairs?.denominator ?? 0);
}

/** What is compared with the reference in this task. */
export function unitOf({ basis }: Pick<ReportTask, 'basis'>): 'item' | 'total' {
  return basis === 'totals' ? 'total' : 'item';
}
