import { z } from 'zod';

export const cellSchema = z.object({ asr: z.string(), scorer: z.string(), condition: z.string() });

/** One cell of the grid, by names. */
export type Cell = z.infer<typeof cellSchema>;

export function describeCell({ asr, scorer, condition }: Cell): string {
  return `${asr}|${scorer}|${condition}`;
}

export function isSameCell(a: Cell, b: Cell): boolean {
  return a.asr === b.asr && a.scorer === b.scorer && a.condition === b.condition;
}
