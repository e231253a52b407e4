import { uniq } from 'es-toolkit/array/uniq';
import { type Cell, describeCell, isSameCell } from '../../study/cell.js';
import { cellsUsedBy, type Use, type UsedSystem } from '../../study/use.js';
import { firstResult } from '../outcomes/lookup.js';
import type { TaskOutcomes } from '../outcomes/outcomes.js';

const THRESHOLDS = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99];

/** What `use` declares for a task, unless a filter has left out a cell of it. */
export function usedSystemOf({ task, cells }: Pick<TaskOutcomes, 'task' | 'cells'>, use?: Use): UsedSystem | undefined {
  const system = use?.get(task);
  const isPlanned = (cell: Cell): boolean => cells.some((planned) => isSameCell(planned, cell));
  return system && cellsUsedBy(system).every(isPlanned) ? system : undefined;
}

/**
 * The rules to choose among for one cell: no threshold and each threshold, and then each check by a system that differs
 * in its ASR system or its scorer alone. The check that is declared is tried with every threshold.
 */
export function candidateRules(task: TaskOutcomes, declared: UsedSystem): UsedSystem[] {
  const { cell, reviewBelow = [], checkWith } = declared;
  const tried = hasConfidences(task, cell) ? THRESHOLDS : [];
  const thresholds = [undefined, ...uniq([...tried, reviewBelow].flat()).sort((a, b) => a - b)];
  const isNeighbour = (other: Cell): boolean =>
    other.condition === cell.condition && (other.asr === cell.asr) !== (other.scorer === cell.scorer);
  const checks = task.cells.filter(
    (other) => isNeighbour(other) && !task.human.includes(other.asr) && !(checkWith && isSameCell(other, checkWith)),
  );
  return [
    ...thresholds.map((threshold) => ({ cell, reviewBelow: threshold })),
    ...(checkWith ? thresholds.map((threshold) => ({ cell, reviewBelow: threshold, checkWith })) : []),
    ...checks.map((other) => ({ cell, checkWith: other })),
  ];
}

/** What follows a figure's name in `figures.csv`, as in `workload.below.0.8`. */
export function ruleSuffix({ reviewBelow, checkWith }: UsedSystem): string {
  const parts = [
    reviewBelow !== undefined && `below.${reviewBelow}`,
    checkWith && `checkWith.${describeCell(checkWith)}`,
  ];
  return parts.filter(Boolean).join('.') || 'undecided';
}

function hasConfidences({ recordings }: TaskOutcomes, cell: Cell): boolean {
  return recordings.some((recording) => {
    const { items, entries = [] } = firstResult(recording, cell);
    return [...items, ...entries].some(({ confidence }) => confidence !== null);
  });
}
