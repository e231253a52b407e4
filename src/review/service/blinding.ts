import { differ, itemKeyOf, type ItemRef, type Ledger, type ReviewerState } from '../../evaluation/rulings/ledger.js';
import type { About, Rulings, ShownRuling } from './pages.js';
import type { RecordingReview } from './recording-review.js';

/** Decides what a reviewer may see of the answers, and of other reviewers' rulings. */
export class Blinding {
  constructor(
    private readonly ledger: Ledger,
    private readonly mode: About['mode'],
  ) {}

  get blind(): boolean {
    return this.mode !== 'open';
  }

  /** A ruling from an open review does not finish an item of a blind one: its place in the queue would give it away. */
  isDone(itemKey: string, reviewer: string): boolean {
    const { current, blind } = this.ledger.stateOn(itemKey, reviewer);
    if (this.mode === 'flagged') return current?.mode === 'flagged';
    return current !== undefined && (!this.blind || current.mode !== 'open' || blind !== undefined);
  }

  reveals(ref: ItemRef, reviewer: string): boolean {
    return !this.blind || (this.mode === 'blind' && this.isDone(itemKeyOf(ref), reviewer));
  }

  showsReplies({ recording, items }: RecordingReview, reviewer: string): boolean {
    return items.every(({ item }) => this.reveals({ recording, item }, reviewer));
  }

  rulingsOn(ref: ItemRef, reviewer: string): Rulings {
    const key = itemKeyOf(ref);
    if (this.blind && !this.isDone(key, reviewer)) return { others: [], differ: false };
    const own = this.ledger.stateOn(key, reviewer);
    // Reviewers who differ leave a score unsettled, so they must be able to find out.
    const all = this.mode === 'flagged' || this.reveals(ref, reviewer) ? this.ledger.statesOn(key) : [];
    return {
      own: showRuling(own),
      others: all.filter(({ current }) => current !== own.current).flatMap((other) => showRuling(other) ?? []),
      differ: differ(all.flatMap(({ current }) => current ?? [])),
    };
  }
}

function showRuling({ current, blind }: ReviewerState): ShownRuling | undefined {
  if (!current) return undefined;
  const { reviewer, at, score, said, note, causes } = current;
  return { reviewer, at, score, said, note, causes, blind: blind?.score === score };
}
