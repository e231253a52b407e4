import { isEqual } from 'es-toolkit/predicate/isEqual';
import { UNCERTAIN } from '../../protocol/form.js';
import type { UsedSystem } from '../../study/use.js';
import { firstResult } from '../outcomes/lookup.js';
import type { ListEntry, RecordingOutcomes, Result } from '../outcomes/outcomes.js';
import { flagOf, flagOutcomes } from './flags.js';

/**
 * Whether a list has an entry in doubt that no flag hands to a clinician, such as an intrusion or a repetition: it is
 * not sure enough, or the checking system's entries differ. The scores that count entries are then not known.
 */
export function hasDoubtfulEntries(recording: Pick<RecordingOutcomes, 'results'>, system: UsedSystem): boolean {
  const result = firstResult(recording, system.cell);
  if (!result.entries) return false;
  const flaggedTargets = flagOutcomes(recording, system).flatMap(({ outcome, flag }) =>
    flag ? (outcome.planned.item ?? []) : [],
  );
  const own = entriesBeyond(flaggedTargets, result);
  // An uncertain entry is unresolved in the reply's own scores.
  const isUnsure = ({ decision, confidence }: ListEntry): boolean =>
    decision !== UNCERTAIN && flagOf({ status: 'decided', points: null, confidence }, system.reviewBelow) !== null;
  if (own.some(isUnsure)) return true;
  if (!system.checkWith) return false;
  const check = firstResult(recording, system.checkWith);
  if (!check.entries || check.isListOpen) return true;
  return !isEqual(decisionsOf(own), decisionsOf(entriesBeyond(flaggedTargets, check)));
}

/** A list without the entry that decides each of these targets. */
function entriesBeyond(targets: readonly number[], { entries = [], items }: Result): ListEntry[] {
  const deciding = targets.map((wanted) =>
    entries.find(({ target, decision }) => target === wanted && decision === items[wanted - 1]?.decision),
  );
  return entries.filter((entry) => !deciding.includes(entry));
}

function decisionsOf(entries: readonly ListEntry[]): string[] {
  return entries.map(({ target, decision }) => `${target} ${decision}`).sort();
}
