import { isEqual } from 'es-toolkit/predicate/isEqual';
import type { Verdict } from '../../../evaluation/rulings/entries.js';
import type { ItemPageData, UndonePageData } from '../../service/pages.js';
import { whyTotalRefused } from '../../service/total-limits.js';
import { go } from '../parts.js';
import { Steps } from '../steps.js';
import { itemTitle, messageOf } from '../words.js';
import type { ReviewContext } from './context.js';
import type { RulingDraft, Remarks } from './drafts.js';

export interface RulingProps {
  review: ReviewContext;
  page: ItemPageData;
  /** False while another item is on its way. Keys then do nothing, so that none scores an item unheard. */
  idle: boolean;
  onPage: (page: ItemPageData) => void;
}

/** What the parts of the ruling bar are given. */
export interface EditorProps {
  editor: RulingEditor;
  page: ItemPageData;
}

/** An undo may lead back to another item, whose page then says so. */
let lastUndone: string | undefined;

/** One item's ruling. Whatever is given goes into a draft first, and leaves it only once it is saved. */
export class RulingEditor {
  error?: string;
  private page: ItemPageData;
  private readonly steps: Steps;
  private hasLeft = false;
  private isClosed = false;

  constructor(
    private props: RulingProps,
    private readonly redraw: () => void,
  ) {
    this.page = props.page;
    this.steps = new Steps(redraw);
  }

  get draft(): RulingDraft {
    return this.props.review.drafts.of(this.page.item.id);
  }

  get remarks(): Remarks {
    return this.draft.typed?.remarks ?? remarksOf(this.page);
  }

  /** The total in the box. */
  get total(): string {
    const score = this.page.rulings.own?.score;
    return this.draft.total ?? (typeof score === 'number' ? String(score) : '');
  }

  get saving(): boolean {
    return this.steps.pending > 0;
  }

  /** The last thing done was to undo a ruling on this item. */
  get undone(): boolean {
    return lastUndone === this.page.item.id;
  }

  update(props: RulingProps): void {
    if (props.page !== this.props.page) this.page = props.page;
    this.props = props;
  }

  edit(change: Partial<Remarks>): void {
    const typed = { remarks: { ...this.remarks, ...change }, seen: this.draft.typed?.seen ?? remarksOf(this.page) };
    this.keep({ typed: !this.saving && isEqual(typed.remarks, typed.seen) ? undefined : typed });
  }

  setTotal(total: string): void {
    if (this.props.idle) this.keep({ total, score: undefined });
  }

  give(score: Verdict['score']): void {
    this.onKey(() => {
      this.keep({ total: undefined });
      return this.save(score);
    });
  }

  saveTotal(): void {
    // It is read when the key is pressed, since more may be typed before the step runs.
    const text = this.draft.total?.trim();
    this.onKey(async () => {
      if (!text) {
        this.keep({ total: undefined });
        return;
      }
      const total = numberIn(text);
      const fault = total === undefined ? 'Type the total as a number.' : whyTotalRefused(total, this.page.item.limits);
      if (fault) throw new Error(fault);
      await this.save(total);
    });
  }

  /** Saves changed remarks on the ruling that there is, and tries a failed score again. */
  saveDraft(): void {
    if (this.draft.typed ?? this.draft.score !== undefined) this.run(() => this.save());
  }

  discard(): void {
    this.error = undefined;
    this.keep({ typed: undefined, total: undefined, score: undefined });
  }

  /** Drops a score that is not saved or, with none, takes back the last slip. Typed words stay. */
  undo(): void {
    this.onKey(async () => {
      const { api, asking, links } = this.props.review;
      const { id } = this.page.item;
      this.error = undefined;
      if ((this.draft.total ?? this.draft.score) !== undefined) {
        this.keep({ total: undefined, score: undefined });
        return;
      }
      const undone = await api.undo({ ...asking, id, slip: true });
      lastUndone = undone.item.id;
      this.keepTypedWords(undone);
      if (undone.item.id !== id) {
        this.visit(links.item(undone.item.id));
        return;
      }
      this.show(undone);
      await this.save();
    });
  }

  step(to: 'waiting' | 'previous' | 'following'): void {
    const { links } = this.props.review;
    this.onKey(async () => {
      await this.save();
      const next = this.page[to];
      this.visit(next ? links.item(next) : links.end);
    });
  }

  /** Leaves once all that can be saved is. If a save fails, we stay. */
  leave(link: string): void {
    this.run(async () => {
      await this.save();
      this.visit(link);
    });
  }

  /** Shows what another tab has saved meanwhile. */
  async refresh(): Promise<void> {
    const { api, asking } = this.props.review;
    const before = this.page;
    const page = await api.item({ ...asking, id: before.item.id }).catch(() => undefined);
    if (page && this.page === before && !this.saving) this.show(page);
  }

  /** The page is gone, as by the browser's Back button. */
  close(): void {
    this.isClosed = true;
    this.saveDraft();
  }

  private async save(given = this.draft.score): Promise<void> {
    const { api, asking } = this.props.review;
    const { typed } = this.draft;
    const score = given ?? this.page.rulings.own?.score;
    if (score === undefined || (given === undefined && !typed)) return;
    if (given !== undefined) lastUndone = undefined;
    this.keep({ score: given });
    const { remarks } = this;
    const seen = { ...(typed?.seen ?? remarks), score: given === undefined ? score : undefined };
    const page = await api.rule({ ...asking, id: this.page.item.id, verdict: { score, ...remarks }, seen });
    const { typed: since, total } = this.draft;
    this.keep({
      typed: since && since !== typed ? { remarks: since.remarks, seen: remarks } : undefined,
      total: total !== undefined && given !== undefined && numberIn(total) === given ? undefined : total,
      score: undefined,
    });
    this.error = undefined;
    this.show(page);
  }

  /** Causes name systems, which a blind review may hide again. */
  private keepTypedWords(undone: UndonePageData): void {
    const { drafts } = this.props.review;
    const { id, answers } = undone.item;
    const seen = remarksOf(undone);
    const { said, note, causes } = drafts.of(id).typed?.remarks ?? undone.takenBack;
    const remarks = { said, note, causes: undone.rulings.own || !answers ? seen.causes : causes };
    drafts.change(id, itemTitle(undone), { typed: isEqual(remarks, seen) ? undefined : { remarks, seen } });
  }

  private keep(change: RulingDraft): void {
    this.props.review.drafts.change(this.page.item.id, itemTitle(this.page), change);
    this.redraw();
  }

  private show(page: ItemPageData): void {
    this.page = page;
    if (!this.isClosed) this.props.onPage(page);
    this.props.review.onChange();
  }

  private visit(link: string): void {
    this.hasLeft = true;
    go(link);
  }

  private onKey(step: () => unknown): void {
    if (this.props.idle) this.run(step);
  }

  private run(step: () => unknown): void {
    if (!this.saving) this.hasLeft = false;
    this.steps.add(async () => {
      try {
        if (!this.hasLeft) await step();
      } catch (failure) {
        this.error = messageOf(failure);
      }
    });
  }
}

export function numberIn(text: string): number | undefined {
  return /^-?\d{1,6}([.,]\d+)?$/.test(text.trim()) ? Number(text.replace(',', '.')) : undefined;
}

function remarksOf({ rulings: { own } }: ItemPageData): Remarks {
  return { said: own?.said ?? '', note: own?.note ?? '', causes: own?.causes ?? [] };
}
