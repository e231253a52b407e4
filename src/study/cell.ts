/** One cell of the grid, by names. */
export interface Cell {
  asr: string;
  scorer: string;
  condition: string;
}

export function describeCell({ asr, scorer, condition }: Cell): string {
  return `${asr}|${scorer}|${condition}`;
}

export function isSameCell(a: Cell, b: Cell): boolean {
  return a.asr === b.asr && a.scorer === b.scorer && a.condition === b.condition;
}

/** A condition changes what one system is shown, and does not make it another. */
export function isSameSystem(a: Cell, b: Cell): boolean {
  return a.asr === b.asr && a.scorer === b.scorer;
}
