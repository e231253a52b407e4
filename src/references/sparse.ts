import { partition } from 'es-toolkit/array/partition';
import { sumBy } from 'es-toolkit/math/sumBy';
import { scoredIn } from './rating-scores.js';
import type { RatedSession, Rating, TaskReferences } from './references.js';

/** A session whose reference is one rater's, with the scores of all the others. */
export interface RatedBy extends RatedSession {
  primary?: Rating;
  second?: Rating;
  others: Rating[];
}

/** Where a primary rater seems to be a consensus that holds only the disputes. */
export interface Sparseness {
  sessions: RatedSession[];
  /** It lacks at least as many scores there as the whole reference holds. */
  isSparse: boolean;
}

export function findSparse(holds: TaskReferences['holds'], sessions: RatedBy[]): Sparseness {
  return holds === 'totals' ? sparseInTotals(sessions) : sparseInItems(sessions);
}

function sparseInItems(sessions: RatedBy[]): Sparseness {
  const itemsOf = (rating: Rating | undefined): number => (rating ? scoredIn(rating) : 0);
  const sparse = sessions.filter(
    ({ primary, second }) => itemsOf(primary) > 0 && itemsOf(primary) <= itemsOf(second) / 2,
  );
  const lacking = sumBy(sparse, ({ primary, second }) => itemsOf(second) - itemsOf(primary));
  const held = sumBy(sessions, ({ primary }) => itemsOf(primary));
  return { sessions: sparse, isSparse: lacking > 0 && lacking >= held };
}

/** The primary rater has a total only where two others differ, and none in some session where they agree. */
function sparseInTotals(sessions: RatedBy[]): Sparseness {
  const differ = ({ others }: RatedBy): boolean => {
    const typed = others.flatMap(({ totals }) => [...totals].filter(([, { points }]) => points !== null));
    return typed.some(([score, one]) => typed.some(([name, other]) => name === score && other.points !== one.points));
  };
  const [referenced, rest] = partition(sessions, ({ primary }) => primary !== undefined);
  const agreeing = rest.filter((session) => session.others.length > 1 && !differ(session));
  const isSparse = referenced.length > 0 && referenced.every(differ) && agreeing.length >= referenced.length;
  return { sessions: isSparse ? referenced : [], isSparse };
}
