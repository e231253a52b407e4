import type { CellEvaluation, Figure } from '../../evaluation/evaluation.js';
import {
  cellNamer,
  decimal,
  distinct,
  fraction,
  interval,
  NOT_AVAILABLE,
  percent,
  points,
  probability,
  whole,
} from '../../wording/figures.js';
import { orderedCells } from '../featured.js';
import type { ReportTask } from '../report.js';
import { html, type HtmlContent, type Html } from './html.js';
import { folded, notAvailableNote, stack, htmlTable } from './parts.js';

/** How each kind of figure is written. */
export const AS = {
  share: (row: Figure) =>
    stack(
      percent(row.value),
      interval(row, (end) => percent(end).replace('%', '')),
      fraction(row),
    ),
  number: (row: Figure) => stack(decimal(row.value), interval(row, decimal)),
  difference: (row: Figure) => stack(points(row.value), interval(row, points)),
  range: (row: Figure) => writeRange(row),
  shareRange: (row: Figure) => interval(row, percent) || NOT_AVAILABLE,
  count: (row: Figure) => whole(row.value),
  outOf: (row: Figure) => fraction(row) || NOT_AVAILABLE,
  p: (row: Figure) => probability(row.value),
} satisfies Record<string, (row: Figure) => HtmlContent>;

export type FigureColumn = [title: string, figure: string, write: (row: Figure, cell: CellEvaluation) => HtmlContent];

export interface FigureTable {
  title: string;
  columns: FigureColumn[];
  /** The place of a score, for figures about totals. */
  score?: number;
  notes?: HtmlContent[];
  /** The table that gives coverage its interval and counts. */
  main?: true;
}

const UNRANKED = { human: 'human transcript', 'not-scorable': 'not scorable', 'no-replies': 'no replies' };

/** A row for each cell. Coverage is always its first column, so that no table can show agreement without it. */
export function figureTable(task: ReportTask, spec: FigureTable): Html {
  const name = cellNamer(task.outcomes.cells);
  const columns: FigureColumn[] = [
    ['Coverage', 'coverage', spec.main ? AS.share : (row) => percent(row.value)],
    ...spec.columns,
  ];
  const rows = orderedCells(task).map((cell) => [
    stack(name(cell.cell), cell.unranked && UNRANKED[cell.unranked.why]),
    ...columns.map(([, figure, write]) => {
      const row = figureOf(cell, figure, spec.score);
      return row ? write(row, cell) : NOT_AVAILABLE;
    }),
  ]);
  const reasons = reasonsOf(task, spec);
  const notes = [...(spec.notes ?? []), reasons.length > 0 && `${NOT_AVAILABLE} where ${reasons.join(', or where ')}.`];
  return htmlTable({
    label: `${task.task}: ${spec.title}`,
    header: ['Cell', ...columns.map(([title]) => title)],
    rows,
    notes,
  });
}

/** The table under a fold, or one line where none of its figures can be worked out. */
export function foldedFigureTable(task: ReportTask, spec: FigureTable): Html {
  const rows = rowsOf(task, spec);
  if (rows.length === 0) return html``;
  if (rows.every(isAbsent)) return notAvailableNote(spec.title, reasonsOf(task, spec)[0]!);
  return folded(spec.title, task.cells.length, figureTable(task, spec));
}

function writeRange(row: Figure): HtmlContent {
  if (isAbsent(row)) return NOT_AVAILABLE;
  const [lower, upper] = [row.lower, row.upper].map((end) => (end === null ? 'no bound' : decimal(end)));
  return lower === upper ? lower : html`${lower} <br />to ${upper}`;
}

function figureOf(cell: CellEvaluation, figure: string, score: number | undefined): Figure | undefined {
  return (score === undefined ? undefined : cell.scores[score]!.figures.get(figure)) ?? cell.figures.get(figure);
}

function rowsOf({ cells }: ReportTask, { columns, score }: FigureTable): Figure[] {
  return cells.flatMap((cell) => columns.flatMap(([, figure]) => figureOf(cell, figure, score) ?? []));
}

function isAbsent({ value, lower, upper }: Figure): boolean {
  return value === null && lower === null && upper === null;
}

/** The reason comes first in a note, and remarks follow it. */
export function reasonOf(row: Pick<Figure, 'note'>): string {
  return row.note.split('; ')[0]!;
}

function reasonsOf(task: ReportTask, spec: FigureTable): string[] {
  return distinct(rowsOf(task, spec).filter(isAbsent).map(reasonOf));
}
