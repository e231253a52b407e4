import { isSplit, splitIntoParts } from '../protocol/parts.js';
import type { FreezePlan } from './plan.js';

/** A task that one condition scores in parts. */
export interface SplitTask {
  task: string;
  condition: string;
  itemsPerCall: number;
  /** The calls that one scorer makes on one recording, in the task's longest form. */
  calls: number;
}

/** Undefined where every recording is scored whole. */
export function splitTasksOf({ tasks, conditions }: FreezePlan): SplitTask[] | undefined {
  const split = tasks.flatMap(({ name: task, protocol: { forms }, cells }) =>
    conditions.flatMap(({ name: condition, itemsPerCall }) => {
      const longest = forms.reduce((a, b) => (b.items.length > a.items.length ? b : a));
      if (!cells.some((cell) => cell.condition === condition) || !isSplit(longest, itemsPerCall)) return [];
      return { task, condition, itemsPerCall, calls: splitIntoParts(longest, itemsPerCall).length };
    }),
  );
  return split.length > 0 ? split : undefined;
}
