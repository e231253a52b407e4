import { mapValues } from 'es-toolkit/object/mapValues';
import { pick } from 'es-toolkit/object/pick';
import type { Cell } from '../../study/cell.js';
import { type Transcribed, transcribedIn } from '../outcomes/transcribed.js';
import { SIGNIFICANT } from '../statistics/significance.js';
import { parseFigure, type SavedEvaluation, streamRows } from './saved-evaluation.js';

/** `bounds`: the value is the same, and its interval or its counts are not. `changed`: it is a word, or N/A on one side. */
export type Movement = 'up' | 'down' | 'bounds' | 'changed' | 'added' | 'removed';

/** A row that differs. Each side is null where that evaluation has no such row. */
export type Moved<Key, State> = Key & { old: State | null; new: State | null; direction: Movement };

export interface FigureKey extends Cell {
  task: string;
  score: string;
  subgroup: string;
  figure: string;
}

export interface FigureState extends Bounded {
  numerator: number | null;
  denominator: number | null;
  /** The coverage that this figure was measured at. */
  coverage: number | null;
  /** Present where it was measured on the recordings that a person transcribed, and not on all. */
  transcribed?: Transcribed;
}

export type ContrastKey = Record<'task' | 'outcome' | 'family' | 'contrast', string>;

export interface ContrastState extends Bounded {
  pHolm: number | null;
  shown: boolean;
  coverageDelta: number | null;
}

interface Bounded {
  value: number | string | null;
  lower: number | null;
  upper: number | null;
}

/** Smaller differences are rounding. */
const NEGLIGIBLE = 1e-9;

export function compareFigures(old: SavedEvaluation, now: SavedEvaluation): Promise<Moved<FigureKey, FigureState>[]> {
  const key = ['task', 'score', 'subgroup', 'asr', 'scorer', 'condition', 'figure'] as const;
  const measures = ['value', 'lower', 'upper', 'numerator', 'denominator', 'coverage', 'note'] as const;
  const columns = [...key, ...measures];
  return movedRows(streamRows(old, 'figures', columns), streamRows(now, 'figures', columns), key, (row) => ({
    value: Number.isNaN(Number(row.value)) ? row.value : parseFigure(row.value),
    ...figuresIn(row, ['lower', 'upper', 'coverage', 'numerator', 'denominator']),
    ...subsetIn(row.note),
  }));
}

export function compareContrasts(
  old: SavedEvaluation,
  now: SavedEvaluation,
): Promise<Moved<ContrastKey, ContrastState>[]> {
  const key = ['task', 'outcome', 'family', 'contrast'] as const;
  const measures = ['delta', 'lower', 'upper', 'pHolm', 'coverageDelta'] as const;
  const columns = [...key, ...measures];
  return movedRows(streamRows(old, 'contrasts', columns), streamRows(now, 'contrasts', columns), key, (row) => ({
    value: parseFigure(row.delta),
    ...figuresIn(row, ['lower', 'upper', 'pHolm']),
    shown: (parseFigure(row.pHolm) ?? 1) <= SIGNIFICANT,
    coverageDelta: parseFigure(row.coverageDelta),
  }));
}

function subsetIn(note: string): Pick<FigureState, 'transcribed'> {
  const transcribed = transcribedIn(note);
  return transcribed ? { transcribed } : {};
}

function figuresIn<Column extends string>(
  row: Record<NoInfer<Column>, string>,
  columns: Column[],
): Record<Column, number | null> {
  return mapValues(pick(row, columns), parseFigure);
}

async function movedRows<Row extends Record<Column, string>, Column extends string, State extends Bounded>(
  oldRows: AsyncIterable<Row>,
  newRows: AsyncIterable<Row>,
  columns: readonly Column[],
  stateOf: (row: Row) => State,
): Promise<Moved<Record<Column, string>, State>[]> {
  const idOf = (row: Row): string => columns.map((column) => row[column]).join('\0');
  const keyOf = (row: Row): Record<Column, string> => pick(row, columns);
  const before = new Map<string, Row>();
  for await (const row of oldRows) before.set(idOf(row), row);
  const moved: Moved<Record<Column, string>, State>[] = [];
  for await (const row of newRows) {
    const was = before.get(idOf(row));
    before.delete(idOf(row));
    const [old, now] = [was ? stateOf(was) : null, stateOf(row)];
    const direction = old ? directionOf(old, now) : 'added';
    if (direction) moved.push({ ...keyOf(row), old, new: now, direction });
  }
  for (const row of before.values()) moved.push({ ...keyOf(row), old: stateOf(row), new: null, direction: 'removed' });
  return moved;
}

function directionOf<State extends Bounded>(old: State, now: State): Movement | undefined {
  const same = (a: unknown, b: unknown): boolean =>
    typeof a === 'number' && typeof b === 'number' ? Math.abs(a - b) <= NEGLIGIBLE : a === b;
  if (!same(old.value, now.value)) {
    if (typeof old.value !== 'number' || typeof now.value !== 'number') return 'changed';
    return now.value > old.value ? 'up' : 'down';
  }
  // Coverage, and how many were transcribed, have rows of their own.
  const own = (Object.keys(now) as (keyof State & string)[]).filter((key) => !/^(?:coverage|transcribed)/.test(key));
  return own.every((key) => same(old[key], now[key])) ? undefined : 'bounds';
}
