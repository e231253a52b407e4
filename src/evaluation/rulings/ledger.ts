import { UNCERTAIN } from '../../protocol/form.js';
import { keyOf, type RecordingId } from '../../study/recording.js';
import type { LogEntry, Ruling } from './entries.js';

/** Where one reviewer stands on one item. */
export interface ReviewerState {
  /** Their latest ruling that is not undone. */
  current?: Ruling;
  /** The last that they made before they saw the answers, unless they undid it. Changing their mind later leaves it. */
  blind?: Ruling;
  /** They saw the answers to a blind ruling, and then undid it. */
  retracted: boolean;
}

export interface ItemRef {
  recording: RecordingId;
  item: number | null;
}

export function itemKeyOf({ recording, item }: ItemRef): string {
  return `${keyOf(recording)}${item}`;
}

/** One person, however they typed their name today. */
export function reviewerKeyOf(name: string): string {
  const folded = name.normalize('NFKC').toLowerCase();
  return folded.replace(/[\s.,]+/g, '') || folded;
}

/** Whether these rulings give more than one score. "Cannot tell" differs from nothing. */
export function differ(rulings: readonly Pick<Ruling, 'score'>[]): boolean {
  return new Set(rulings.map(({ score }) => score).filter((score) => score !== UNCERTAIN)).size > 1;
}

/** What the review log amounts to. It depends on the entries alone, and not on the order in which they arrive. */
export class Ledger {
  private readonly entries = new Map<string, LogEntry>();
  private readonly rulings = new Map<string, Ruling[]>();
  private readonly undone = new Set<string>();
  private readonly firstLooks = new Map<string, string>();
  private readonly names = new Map<string, { name: string; at: string }>();

  /** A ruling that `isOutdated` stands nowhere, though the answers that it revealed stay seen. */
  constructor(
    entries: Iterable<LogEntry> = [],
    private readonly isOutdated: (ruling: Ruling) => boolean = () => false,
  ) {
    for (const entry of entries) this.add(entry);
  }

  add(entry: LogEntry): void {
    if (this.entries.has(entry.id)) return;
    this.entries.set(entry.id, entry);
    const who = reviewerKeyOf(entry.reviewer);
    if (entry.at >= (this.names.get(who)?.at ?? '')) this.names.set(who, { name: entry.reviewer, at: entry.at });
    if (entry.type === 'undo') this.undone.add(`${who} ${entry.ruling}`);
    else if (entry.type === 'ruling') {
      const key = itemKeyOf(entry);
      this.rulings.set(key, [...(this.rulings.get(key) ?? []), entry].sort(byTime));
    } else {
      for (const item of entry.items === 'all' ? ['all'] : entry.items) {
        const key = `${who} ${keyOf(entry.recording)}${item}`;
        const first = this.firstLooks.get(key);
        if (first === undefined || entry.at < first) this.firstLooks.set(key, entry.at);
      }
    }
  }

  has(id: string): boolean {
    return this.entries.has(id);
  }

  isEmpty(): boolean {
    return this.entries.size === 0;
  }

  reviewers(): string[] {
    return [...this.names.values()].map(({ name }) => name).sort();
  }

  /** The time of a reviewer's latest entry, or empty. */
  lastActive(reviewer: string): string {
    return this.names.get(reviewerKeyOf(reviewer))?.at ?? '';
  }

  /** The `itemKeyOf` of each item that was ever ruled on. */
  ruledItems(): string[] {
    return [...this.rulings.keys()].sort();
  }

  /** Each reviewer's state on an item, in the order in which they first ruled. */
  statesOn(itemKey: string): ReviewerState[] {
    const reviewers = new Set(this.rulings.get(itemKey)?.map(({ reviewer }) => reviewerKeyOf(reviewer)));
    return [...reviewers].map((who) => this.replay(itemKey, who));
  }

  stateOn(itemKey: string, reviewer: string): ReviewerState {
    return this.rulings.has(itemKey) ? this.replay(itemKey, reviewerKeyOf(reviewer)) : { retracted: false };
  }

  /** Every reviewer's current ruling on an item. */
  current(itemKey: string): Ruling[] {
    return this.rulings.has(itemKey) ? this.statesOn(itemKey).flatMap(({ current }) => current ?? []) : [];
  }

  /** The outdated rulings on an item that are not undone. */
  outdated(itemKey: string): Ruling[] {
    const isUndone = ({ reviewer, id }: Ruling): boolean => this.undone.has(`${reviewerKeyOf(reviewer)} ${id}`);
    return this.rulings.get(itemKey)?.filter((ruling) => this.isOutdated(ruling) && !isUndone(ruling)) ?? [];
  }

  /** The reviewer's latest ruling that is not undone, among those that `test` accepts. */
  latest(reviewer: string, test: (ruling: Ruling) => boolean): Ruling | undefined {
    const rulings = [...this.rulings.keys()].flatMap((key) => this.stateOn(key, reviewer).current ?? []);
    return rulings.filter(test).sort(byTime).at(-1);
  }

  /** When a reviewer was first shown an item's answers, other than by ruling on it. Without `item`: the whole recording's. */
  firstLook(reviewer: string, recording: RecordingId, item?: number | null): string | undefined {
    const prefix = `${reviewerKeyOf(reviewer)} ${keyOf(recording)}`;
    return [this.firstLooks.get(`${prefix}all`), this.firstLooks.get(`${prefix}${item}`)].sort()[0];
  }

  private replay(itemKey: string, who: string): ReviewerState {
    const state: ReviewerState = { retracted: false };
    let revealed = false;
    for (const ruling of this.rulings.get(itemKey) ?? []) {
      if (reviewerKeyOf(ruling.reviewer) !== who) continue;
      const looked = this.firstLook(ruling.reviewer, ruling.recording, ruling.item);
      const isBlind = !revealed && ruling.mode !== 'open' && (looked === undefined || looked > ruling.at);
      revealed ||= ruling.mode !== 'blind-packet';
      if (this.undone.has(`${who} ${ruling.id}`)) state.retracted ||= isBlind && revealed;
      else if (!this.isOutdated(ruling)) {
        state.current = ruling;
        if (isBlind) state.blind = ruling;
      }
    }
    return state;
  }
}

export function byTime(a: LogEntry, b: LogEntry): number {
  return `${a.at}${a.id}` < `${b.at}${b.id}` ? -1 : Number(a.id !== b.id);
}
