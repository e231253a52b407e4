import type { UsedSystem } from '../../study/use.js';
import { firstResult } from '../outcomes/lookup.js';
import type { ItemOutcome, RecordingOutcomes, Result, Status } from '../outcomes/outcomes.js';

/** Why an item goes to a clinician. A status says that the system did not decide it. */
export type FlagReason = Exclude<Status, 'decided'> | 'no-confidence' | 'low-confidence' | 'unchecked' | 'disputed';

export interface FlaggedOutcome {
  outcome: ItemOutcome;
  /** Null: the system's decision stands. */
  flag: FlagReason | null;
}

/**
 * The first reason that applies, or null. `check` is the checking system's outcome on the same item. A check that gave
 * no points has confirmed nothing, so it flags the item too.
 */
export function flagOf(
  { status, points, confidence }: Pick<ItemOutcome, 'status' | 'points' | 'confidence'>,
  reviewBelow?: number,
  check?: Pick<ItemOutcome, 'points'>,
): FlagReason | null {
  if (status !== 'decided') return status;
  if (reviewBelow !== undefined) {
    if (confidence === null) return 'no-confidence';
    if (confidence < reviewBelow) return 'low-confidence';
  }
  if (!check || check.points === points) return null;
  return check.points === null ? 'unchecked' : 'disputed';
}

/**
 * Each of a recording's items, in order, with its flag under a system. A list with no targets has its total in their
 * place, which is as sure as its least sure entry. It reads repeat 1, and nothing of a reference.
 */
export function flagOutcomes(recording: Pick<RecordingOutcomes, 'results'>, system: UsedSystem): FlaggedOutcome[] {
  const result = firstResult(recording, system.cell);
  const check = system.checkWith && firstResult(recording, system.checkWith);
  if (result.items.length === 0 && result.total) {
    const total = { ...result.total, confidence: lowestConfidence(result) };
    return [{ outcome: result.total, flag: flagOf(total, system.reviewBelow, check?.total) }];
  }
  return result.items.map((outcome, index) => ({
    outcome,
    flag: flagOf(outcome, system.reviewBelow, check?.items[index]),
  }));
}

function lowestConfidence({ entries = [] }: Result): number | null {
  const given = entries.flatMap(({ confidence }) => confidence ?? []);
  return given.length > 0 && given.length === entries.length ? Math.min(...given) : null;
}
