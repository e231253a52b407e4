/** The run of items that one call decides, by their numbers in the form. Both ends are in it. */
export interface Part {
  first: number;
  last: number;
}

/** What is needed of a form or a brief to cut it into parts. */
interface Test {
  shape: 'items' | 'list';
  items: readonly unknown[];
}

/** One entry for each call on a recording, in order. A test that is not split has one call, and no part. */
export function splitIntoParts(test: Test, itemsPerCall?: number): [Part | undefined, ...Part[]] {
  if (!isSplit(test, itemsPerCall)) return [undefined];
  const partFrom = (first: number): Part => ({ first, last: Math.min(first + itemsPerCall - 1, test.items.length) });
  const later: Part[] = [];
  for (let first = 1 + itemsPerCall; first <= test.items.length; first += itemsPerCall) later.push(partFrom(first));
  return [partFrom(1), ...later];
}

/** A list is never split, since its answers come in any order and a repeat shows only in the whole of it. */
export function isSplit({ shape, items }: Test, itemsPerCall?: number): itemsPerCall is number {
  return shape === 'items' && itemsPerCall !== undefined && items.length > itemsPerCall;
}

/** Whether a call bears on an item. With no part it bears on all, and every part bears on a total, whose item is null. */
export function bearsOn(part: Part | undefined, item: number | null): boolean {
  return !part || item === null || (part.first <= item && item <= part.last);
}

/** A part's share of a list in which `[n - 1]` is item n. With no part, all of it. */
export function inPart<Item>(items: readonly Item[], part: Part | undefined): readonly Item[] {
  return part ? items.slice(part.first - 1, part.last) : items;
}
