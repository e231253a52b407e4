import { useRef, useState } from 'preact/hooks';
import type { Verdict } from '../../../evaluation/rulings/entries.js';
import type { ItemPageData } from '../../service/pages.js';
import { go } from '../parts.js';
import { messageOf } from '../words.js';
import type { ReviewContext } from './context.js';

export type Remarks = Omit<Verdict, 'score'>;

export interface RulingProps {
  review: ReviewContext;
  page: ItemPageData;
  /** False while another item is on its way. Keys then do nothing, so that none scores an item unheard. */
  idle: boolean;
  onPage: (page: ItemPageData) => void;
}

export interface Ruler {
  remarks: Remarks;
  /** A total that is being typed or counted. Nothing saves it unasked, since half a count would stand as the blind score. */
  draft?: string;
  saving: boolean;
  /** The last thing done was to undo a ruling on this item. */
  undone: boolean;
  error?: string;
  edit(change: Partial<Remarks>): void;
  setDraft(text: string): void;
  saveDraft(): void;
  /** Saves the score with the remarks. With no score, it saves changed remarks on the ruling that there is. */
  save(score?: Verdict['score']): void;
  /** Clears the draft or, with none, takes back the last ruling. */
  undo: () => void;
  /** Leaves for another item once all is saved. If a save fails, we stay. */
  leave(to: 'waiting' | 'previous' | 'following'): void;
}

/** An undo may lead back to another item, whose page then says so. */
let lastUndone: string | undefined;
/** By reviewer and item, so that a count outlasts a look at another page. */
const drafts = new Map<string, string>();

/** One item's ruling. Steps run in the order of their keys, however fast those come. */
export function useRuling({ review, page, idle, onPage }: RulingProps): Ruler {
  const { api, asking, links } = review;
  const { id } = page.item;
  const draftKey = JSON.stringify([asking.reviewer, id]);
  const now = useRef({
    page,
    remarks: remarksOf(page),
    steps: Promise.resolve(),
    pending: 0,
    failed: false,
    left: false,
  }).current;
  /** A score that could not be saved. Leaving tries it again, so a failure cannot slip past between two quick keys. */
  const unsaved = useRef<Verdict['score'] | undefined>(undefined);
  const [error, setError] = useState<string>();
  const [, setDrawn] = useState(0);
  const redraw = (): void => setDrawn((drawn) => drawn + 1);

  const enqueue = (step: () => Promise<void> | void): void => {
    if (!idle) return;
    if (now.pending++ === 0) now.failed = now.left = false;
    redraw();
    now.steps = now.steps
      .then(() => (now.failed || now.left ? undefined : step()))
      .catch((failure: unknown) => {
        now.failed = true;
        setError(messageOf(failure));
      })
      .finally(() => {
        now.pending--;
        redraw();
      });
  };
  const show = (next: ItemPageData): void => {
    onPage((now.page = next));
    unsaved.current = undefined;
    setError(undefined);
    review.onChange();
  };
  const save = async (score = unsaved.current ?? now.page.rulings.own?.score): Promise<void> => {
    const same =
      score === now.page.rulings.own?.score && JSON.stringify(now.remarks) === JSON.stringify(remarksOf(now.page));
    if (score === undefined || (same && unsaved.current === undefined)) return;
    unsaved.current = score;
    lastUndone = undefined;
    show(await api.rule({ ...asking, id, verdict: { score, ...now.remarks } }));
  };
  /** The draft is read when the key is pressed, since more may be typed before the step runs. */
  const savingDraft = (): (() => Promise<void>) => {
    const text = drafts.get(draftKey);
    return async () => {
      if (text?.trim() && !/^-?\d{1,6}([.,]\d+)?$/.test(text.trim())) throw new Error('Type the total as a number.');
      await save(text?.trim() ? Number(text.replace(',', '.')) : undefined);
      if (drafts.get(draftKey) === text) drafts.delete(draftKey);
    };
  };
  const dropDraft = (): boolean => {
    const had = drafts.delete(draftKey);
    if (had) setError(undefined);
    redraw();
    return had;
  };
  const visit = (link: string): void => {
    now.left = true;
    go(link);
  };
  return {
    remarks: now.remarks,
    draft: drafts.get(draftKey),
    saving: now.pending > 0,
    undone: lastUndone === id,
    error,
    edit(change) {
      now.remarks = { ...now.remarks, ...change };
      redraw();
    },
    setDraft(text) {
      if (idle) drafts.set(draftKey, text);
      redraw();
    },
    saveDraft: () => enqueue(savingDraft()),
    save(score) {
      if (score !== undefined) dropDraft();
      enqueue(() => save(score));
    },
    undo: () =>
      enqueue(async () => {
        if (dropDraft()) return;
        const undone = await api.undo({ ...asking, id });
        lastUndone = undone.item.id;
        review.onChange();
        if (undone.item.id !== id) {
          visit(links.item(undone.item.id));
          return;
        }
        // Taking back a slip of the finger must not cost what was typed. Causes name systems, which may be hidden again.
        const typed = { ...now.remarks, causes: undone.item.answers ? now.remarks.causes : [] };
        now.remarks = undone.rulings.own ? remarksOf(undone) : typed;
        show(undone);
      }),
    leave(to) {
      const settle = savingDraft();
      enqueue(async () => {
        await settle();
        const next = now.page[to];
        visit(next ? links.item(next) : links.queue);
      });
    },
  };
}

function remarksOf({ rulings: { own } }: ItemPageData): Remarks {
  return { said: own?.said ?? '', note: own?.note ?? '', causes: own?.causes ?? [] };
}
