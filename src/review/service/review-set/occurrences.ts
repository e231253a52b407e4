import { memoize } from 'es-toolkit/function/memoize';
import { findQuotation } from '../../../views/quotation.js';
import type { View } from '../../../views/view.js';

const MOST_OCCURRENCES = 30;

/** Gives the first passage of each occurrence of a quotation. Scorers mostly quote the same words, so each is looked for once. */
export function occurrenceFinder(view: View): (quotation: string) => number[] {
  const viewFrom = memoize((from: number): View => ({ text: '', passages: view.passages.slice(from) }));
  return memoize((quotation: string) => {
    const found: number[] = [];
    for (let from = 0; from < view.passages.length && found.length < MOST_OCCURRENCES;) {
      const passages = findQuotation(viewFrom(from), quotation);
      if (!passages?.length) break;
      const first = from + Math.min(...passages);
      found.push(first);
      from = first + 1;
    }
    return found;
  });
}
