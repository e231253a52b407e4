import type { Rating, SessionReference } from '../../references/references.js';
import { differ, itemKeyOf, type Ledger } from '../rulings/ledger.js';
import { pointsOfRuling } from '../rulings/summary.js';
import { comparedItems, type RecordingOutcomes } from './outcomes.js';

/** Sets the reviewers' points beside each compared item on which they do not differ, in place. */
export function noteRulings(row: RecordingOutcomes, ledger: Ledger): void {
  if (ledger.isEmpty()) return;
  for (const planned of comparedItems(row)) {
    const rulings = ledger.current(itemKeyOf({ recording: row.recording, item: planned.item }));
    const points = rulings.map((ruling) => pointsOfRuling(row.form, ruling)).find((given) => given !== null);
    if (points !== undefined && !differ(rulings)) planned.ruling = points;
  }
}

/** What a person wrote down as said at an item, or with null in the whole recording. A reviewer's words come first. */
export function writtenAt(
  { recording }: RecordingOutcomes,
  session: SessionReference | undefined,
  ledger: Ledger,
  item: number | null,
): string | undefined {
  const rulings = ledger.isEmpty() ? [] : ledger.current(itemKeyOf({ recording, item }));
  const ratings = [session?.primary, session?.second, ...(session?.agreement?.behind ?? [])];
  const responseOf = (rating: Rating | undefined): string | undefined =>
    (item === null ? rating : rating?.items[item - 1])?.response;
  return [...rulings.map(({ said }) => said), ...ratings.map(responseOf)].find((words) => words?.trim());
}
