import type { Verdict } from '../../../evaluation/rulings/entries.js';
import type { About } from '../../service/pages.js';
import { forget, recall, remember } from '../memory.js';

export type Remarks = Omit<Verdict, 'score'>;

/** What a reviewer has given for one item, and is not saved. */
export interface RulingDraft {
  /** The remarks as they now are, and as they were when the typing began. */
  typed?: { remarks: Remarks; seen: Remarks };
  /** A total that is being typed or counted. Only Enter saves it, since half a count would stand as the blind score. */
  total?: string;
  /** A score on its way, or one that could not be saved. */
  score?: Verdict['score'];
}

type NamedDraft = RulingDraft & { title: string };

/** One reviewer's drafts, by item. They outlast a reload, and end with the tab, since a withdrawal cannot reach them. */
export class Drafts {
  private readonly key: string;
  private readonly byId: Map<string, NamedDraft>;

  constructor({ packet, title, mode }: About, reviewer: string) {
    this.key = `drafts.${JSON.stringify([packet ?? title, mode, reviewer])}`;
    this.byId = new Map(JSON.parse(recall(this.key, 'sessionStorage') ?? '[]') as [string, NamedDraft][]);
  }

  of(id: string): RulingDraft {
    return this.byId.get(id) ?? {};
  }

  list(): { id: string; title: string }[] {
    return [...this.byId].map(([id, { title }]) => ({ id, title }));
  }

  change(id: string, title: string, change: RulingDraft): void {
    const { typed, total, score } = { ...this.of(id), ...change };
    if ((typed ?? total ?? score) === undefined) this.byId.delete(id);
    else this.byId.set(id, { title, typed, total, score });
    this.store();
  }

  clear(): void {
    this.byId.clear();
    this.store();
  }

  private store(): void {
    if (this.byId.size === 0) forget(this.key, 'sessionStorage');
    else remember(this.key, JSON.stringify([...this.byId]), 'sessionStorage');
  }
}
