import type { Figure } from '../evaluation/evaluation.js';
import { type Cell, describeCell } from '../study/cell.js';
import type { Report } from './report.js';

export interface FigureFinder {
  /** The cells that have such rows, in the order of the table. */
  cells: Cell[];
  find: (cell: Cell, figure: string, score?: string) => Figure | undefined;
}

/** Looks up the numeric rows of one task, for the whole cohort or for one subgroup. */
export function figureFinder({ figures }: Report, task: string, subgroup = ''): FigureFinder {
  const rows = new Map<string, Figure>();
  const cells = new Map<string, Cell>();
  for (const row of figures) {
    if (row.task !== task || row.subgroup !== subgroup || typeof row.value === 'string') continue;
    const { asr, scorer, condition, value } = row;
    rows.set(keyOf(row, row.figure, row.score), { ...row, value });
    if (asr !== '') cells.set(describeCell(row), { asr, scorer, condition });
  }
  return { cells: [...cells.values()], find: (cell, figure, score = '') => rows.get(keyOf(cell, figure, score)) };
}

function keyOf(cell: Cell, figure: string, score: string): string {
  return `${describeCell(cell)}\0${figure}\0${score}`;
}
