import type { ProblemInput } from '../../errors.js';
import type { Captures, KnownValues } from '../../formats/name-pattern.js';
import { type SheetCell, columnName, placeIn, type Sheet } from '../../formats/sheet.js';
import type { Coding } from '../coding.js';
import type { SourceCell } from '../references.js';
import type { ReferenceSource } from '../schema.js';

/** A way of laying scores out on a sheet. It finds cells, and leaves what they mean to others. */
export interface SheetLayout {
  /** The source with this layout's defaults filled in. */
  complete?: (source: ReferenceSource) => ReferenceSource;
  /** The lines of one sheet, or why the sheet does not hold this table. */
  read: (grid: Grid, reading: Reading) => Line[] | Misfit;
}

export interface Grid {
  file: string;
  sheet: Sheet;
  /** What the names of the file and the sheet say of participant, visit, task and rater. */
  known: Captures;
  /** Rows and columns have changed places. */
  flipped?: boolean;
}

/** What a layout is given of one source. */
export interface Reading {
  source: ReferenceSource;
  /** The study's ids and tasks, by which a name that holds several is split. */
  known: KnownValues;
  isTask(name: string): boolean;
  isTarget: (word: string) => boolean;
  /** The coding of a column that goes by any of these names. */
  codingOf(role: ColumnMeaning['role'], names: readonly string[]): Coding;
  warn: (problem: ProblemInput) => void;
}

export interface Misfit {
  problems: ProblemInput[];
  /** The header was found, so this is likely the sheet that was meant. */
  isClose: boolean;
}

/** Cells that belong to one participant, visit and task. */
export interface Line {
  grid: Grid;
  row: number;
  hidden?: boolean;
  participant: PlacedCell;
  visit?: string;
  task?: string;
  rater?: string;
  cells: ScoreCell[];
  /** It holds a total or a mean of other rows. */
  isSummary(): boolean;
  /** Why its cells cannot be trusted. */
  fault?: ProblemInput;
}

/** A cell and where it lies. A value from a name or from the mapping lies nowhere. */
export interface PlacedCell {
  cell: SheetCell | undefined;
  row?: number;
  column?: number;
}

export interface ScoreCell extends MappedColumn {
  cell: SheetCell | undefined;
  row: number;
}

/** The columns that have one of the mapping's headers. Only the first is read. */
export interface NamedColumns {
  name: string;
  columns: number[];
}

/** A column that is read, and what it holds. */
export interface MappedColumn {
  column: number;
  field: ColumnMeaning;
}

/** What a column, or a row of a long table, holds. */
export interface ColumnMeaning {
  role: 'score' | 'response' | 'note' | 'facet' | 'total';
  item?: ItemName;
  /** The facet's name, or the score's. A total with none is the main score. */
  name?: string;
  rater?: string;
  coding: Coding;
}

/** An item as a workbook names it. Where `either` is set, the text could be its number or its target. */
export interface ItemName {
  number?: number;
  target?: string;
  either?: boolean;
  shown: string;
}

export function sourceOf({ file, sheet, flipped }: Grid, { row, column }: Omit<PlacedCell, 'cell'>): SourceCell {
  if (!flipped || row === undefined) return { file, place: placeIn(sheet, row, column) };
  if (column !== undefined) return { file, place: placeIn(sheet, column + 1, row - 1) };
  return { file, place: [placeIn(sheet), `column ${columnName(row - 1)}`].filter(Boolean).join(', ') };
}

/** A column as the person who typed it sees it: its letter, or in a transposed table its row's number. */
export function columnLabel({ flipped }: Grid, column: number): string {
  return flipped ? String(column + 1) : columnName(column);
}

export function holdsPoints({ role }: ColumnMeaning): boolean {
  return role === 'score' || role === 'total';
}

export function hasScores({ cells }: Line): boolean {
  return cells.some(({ cell, field }) => cell && cell.merged !== 'across' && holdsPoints(field));
}
