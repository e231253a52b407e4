import { uniq } from 'es-toolkit/array/uniq';
import type { CellEvaluation, Figure } from '../../evaluation/evaluation.js';
import {
  decimal,
  fraction,
  interval,
  NOT_AVAILABLE,
  percent,
  points,
  probability,
  UNRANKED_LABELS,
  whole,
} from '../../wording/figures.js';
import { orderedCells } from '../featured.js';
import { cellLabeller } from '../labels.js';
import type { ReportTask } from '../report.js';
import { html, type Html, type HtmlContent } from './html.js';
import { folded, htmlTable, stack } from './parts.js';

/** How each kind of figure is written. */
export const AS = {
  share: (row: Figure) => stack(percent(row.value), interval(row, barePercent), fraction(row)),
  number: (row: Figure) => stack(decimal(row.value), interval(row, decimal)),
  difference: (row: Figure) => stack(points(row.value), interval(row, points)),
  range: writeRange,
  shareRange: (row: Figure) => interval(row, percent) || NOT_AVAILABLE,
  count: (row: Figure) => whole(row.value),
  outOf: (row: Figure) => fraction(row) || NOT_AVAILABLE,
  p: (row: Figure) => probability(row.value),
} satisfies Record<string, (row: Figure) => HtmlContent>;

export type FigureColumn = [title: string, figure: string, write: (row: Figure, cell: CellEvaluation) => HtmlContent];

export interface FigureTable {
  title: string;
  columns: FigureColumn[];
  /** The name of a score, for figures about totals. */
  score?: string;
  notes?: HtmlContent[];
  /** The table that gives coverage its interval and counts. */
  main?: true;
}

/** A row for each cell. Coverage is always its first column, so that no table can show agreement without it. */
export function figureTable(task: ReportTask, spec: FigureTable): Html {
  const name = cellLabeller(task);
  const columns: FigureColumn[] = [
    ['Coverage', 'coverage', spec.main ? AS.share : (row) => percent(row.value)],
    ...spec.columns,
  ];
  const rows = orderedCells(task).map((cell) => [
    stack(name(cell.cell), cell.unranked && UNRANKED_LABELS[cell.unranked.why]),
    ...columns.map(([, figure, write]) => {
      const row = figureOf(cell, figure, spec.score);
      return row ? write(row, cell) : NOT_AVAILABLE;
    }),
  ]);
  const reasons = reasonsOf(task, spec);
  const notes = [...(spec.notes ?? []), reasons.length > 0 && `${NOT_AVAILABLE} where ${reasons.join(', or where ')}.`];
  const header = ['Cell', ...columns.map(([title]) => title)];
  return htmlTable({ label: `${task.task}: ${spec.title}`, header, rows, notes });
}

/** The table under a fold, or nothing where none of its figures can be worked out. */
export function foldedFigureTable(task: ReportTask, spec: FigureTable): Html {
  const columns = spec.columns.filter((column) => !rowsOf(task, { ...spec, columns: [column] }).every(isAbsent));
  if (columns.length === 0) return html``;
  return folded(spec.title, task.cells.length, figureTable(task, { ...spec, columns }));
}

function barePercent(share: number | null | undefined): string {
  return percent(share).replace('%', '');
}

function writeRange(row: Figure): HtmlContent {
  if (isAbsent(row)) return NOT_AVAILABLE;
  const [lower, upper] = [row.lower, row.upper].map((end) => (end === null ? 'no bound' : decimal(end)));
  return lower === upper ? lower : html`${lower} <br />to ${upper}`;
}

export function figureOf(cell: CellEvaluation, figure: string, score: string | undefined): Figure | undefined {
  return cell.scores.find((own) => own.score === score)?.figures.get(figure) ?? cell.figures.get(figure);
}

function rowsOf({ cells }: ReportTask, { columns, score }: FigureTable): Figure[] {
  return cells.flatMap((cell) => columns.flatMap(([, figure]) => figureOf(cell, figure, score) ?? []));
}

function isAbsent({ value, lower, upper }: Figure): boolean {
  return value === null && lower === null && upper === null;
}

/** The reason comes first in a note, and remarks follow it. */
export function reasonOf({ note }: Pick<Figure, 'note'>): string {
  return note.replace(/; .*/s, '');
}

function reasonsOf(task: ReportTask, spec: FigureTable): string[] {
  return uniq(rowsOf(task, spec).filter(isAbsent).map(reasonOf));
}
