import type { ScorePlan } from '../../plan/plan.js';
import { type Cell, describeCell, isSameCell } from '../../study/cell.js';
import type { CallOutcome, ItemOutcome, PlannedItem, RecordingOutcomes, Result, TaskOutcomes } from './outcomes.js';

type Results = Pick<RecordingOutcomes, 'results'>;

/** Each cell's result on repeat 1, in the plan's order. */
export function firstResults({ results }: Results): Result[] {
  return results.filter(({ repeat }) => repeat === 1);
}

/** One cell's result on repeat 1. */
export function firstResult({ results }: Results, cell: Cell): Result {
  const found = results.find((result) => result.repeat === 1 && isSameCell(result.cell, cell));
  if (!found) throw new Error(`The task has no cell ${describeCell(cell)}.`);
  return found;
}

/** One cell's results, from repeat 1. */
export function repeatsOf({ results }: Results, cell: Cell): Result[] {
  return results.filter((result) => isSameCell(result.cell, cell));
}

/** The same scorer and condition on a human transcript: the cell's own, or else the first that the study declares. */
export function humanCellOf({ cells, human }: Pick<TaskOutcomes, 'cells' | 'human'>, cell: Cell): Cell | undefined {
  if (human.includes(cell.asr)) return cell;
  return cells.find(
    ({ asr, scorer, condition }) => human.includes(asr) && scorer === cell.scorer && condition === cell.condition,
  );
}

/** Whether no run would make another call for these cells, on repeat 1. */
export function isFinished(recording: Results, cells: readonly Cell[]): boolean {
  return cells.every((cell) => firstResult(recording, cell).calls.every(({ fault }) => !fault?.toRun));
}

export function hasReference({ items, total }: RecordingOutcomes): boolean {
  return (total ? [total] : items).some(({ reference }) => reference !== null);
}

export function baselinesOf({ scorers }: ScorePlan): string[] {
  return scorers.filter(({ baseline }) => baseline).map(({ name }) => name);
}

export function callsOf(results: readonly Result[]): CallOutcome[] {
  return results.flatMap(({ calls }) => calls);
}

/** An item's outcome, with the result that holds it. */
export interface OutcomeInResult {
  result: Result;
  outcome: ItemOutcome;
}

/** Some results of one recording, item by item. The items and the results both keep their order. */
export function outcomesByItem(
  items: readonly PlannedItem[],
  results: readonly Result[],
): Map<PlannedItem, OutcomeInResult[]> {
  const byItem = new Map(items.map((planned): [PlannedItem, OutcomeInResult[]] => [planned, []]));
  for (const result of results) {
    for (const outcome of itemsAndTotal(result)) byItem.get(outcome.planned)?.push({ result, outcome });
  }
  return byItem;
}

/** A recording's or a result's items, followed by its total where that is compared. */
export function itemsAndTotal<Item>({ items, total }: { items: readonly Item[]; total?: Item }): readonly Item[] {
  return total ? [...items, total] : items;
}
