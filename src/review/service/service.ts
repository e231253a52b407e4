import { uniq } from 'es-toolkit/array/uniq';
import { isEqual } from 'es-toolkit/predicate/isEqual';
import { InputError } from '../../errors.js';
import type { Draw, Excerpt, Ruling } from '../../evaluation/rulings/entries.js';
import { itemKeyOf, type ItemRef, type Ledger } from '../../evaluation/rulings/ledger.js';
import { faultOfVerdict } from '../../evaluation/rulings/verdict.js';
import { bearsOn } from '../../protocol/parts.js';
import { keyOf, type RecordingId } from '../../study/recording.js';
import { Blinding } from './blinding.js';
import { type Journal, JournalWriter } from './journal.js';
import { mergeVerdicts, verdictOf } from './merge-verdicts.js';
import { type About, type Asking, type ItemPageData, PAGE_SIZE, type ReviewApi, type RuledReview } from './pages.js';
import { Queue } from './queue.js';
import {
  conceal,
  type CellExchange,
  itemIdOf,
  type QueueRow,
  recordingKeyOf,
  type RecordingReview,
  type ReviewItem,
} from './recording-review.js';
import type { RequestTo } from './requests.js';
import { whyTotalRefused } from './total-limits.js';

/** What there is to review. */
export interface ReviewSet<Member extends RecordingToReview = RecordingToReview> {
  about: About;
  rows: QueueRow[];
  /** By the recording's key. */
  recordings: ReadonlyMap<string, Member>;
  /** By the item's id, in a blind review on the server. */
  draws?: ReadonlyMap<string, Draw>;
}

export interface RecordingToReview {
  id: RecordingId;
  /** Absent inside a packet, whose rulings are given it on import. */
  excerpt?: Excerpt;
  review(): RecordingReview;
  /** A cell's recorded calls: one, or one for each part. */
  exchanges(cell: number): CellExchange[];
}

type Answer<Name extends keyof ReviewApi> = ReturnType<ReviewApi[Name]>;

/** Answers the pages, on the server or inside a packet. */
export class ReviewService<Member extends RecordingToReview> implements ReviewApi {
  private readonly ledger: Ledger;
  private readonly blinding: Blinding;
  private readonly writer: JournalWriter;
  private readonly lines: Queue;
  private readonly recordingKeys: Map<string, string>;
  private withdrawn: ReadonlySet<string> = new Set();

  constructor(
    private readonly set: ReviewSet<Member>,
    private readonly journal: Journal,
  ) {
    this.ledger = journal.ledger;
    this.blinding = new Blinding(this.ledger, set.about.mode);
    this.writer = new JournalWriter(journal, set.about.packet);
    this.lines = new Queue(set.rows, this.ledger, this.blinding, (ref) => this.unflaggedRow(ref));
    this.recordingKeys = new Map([...set.recordings].map(([key, { id }]) => [keyOf(id), key]));
  }

  overview(): Answer<'overview'> {
    this.dropWithdrawn();
    const listed = uniq([...this.set.recordings.values()].map(({ id }) => id.participant));
    const participants = listed.filter((id) => !this.withdrawn.has(id));
    participants.sort(new Intl.Collator('en', { numeric: true }).compare);
    const choices = { ...this.lines.choices(), participants };
    return Promise.resolve({ ...this.set.about, reviewers: this.ledger.reviewers(), choices });
  }

  async queue({ offset, ...asking }: RequestTo<'queue'>): Answer<'queue'> {
    this.dropWithdrawn();
    const { reviewer } = asking;
    const { blind } = this.blinding;
    const { rows, progress } = this.lines.select(asking);
    const page = rows.slice(offset, offset + PAGE_SIZE);
    if (!blind) await this.noteRowsShown(reviewer, page);
    const wasSeen = (row: QueueRow): boolean =>
      this.ledger.firstLook(reviewer, row.recording, row.item) !== undefined &&
      !this.blinding.isDone(itemKeyOf(row), reviewer);
    return {
      rows: page.map((row) => ({
        ...row,
        answers: blind ? undefined : row.answers,
        rulings: this.blinding.rulingsOn(row, reviewer),
      })),
      matching: rows.length,
      progress,
      resume: this.lines.around(this.lastRuled(reviewer), asking).waiting,
      seenBefore: blind ? this.set.rows.filter(wasSeen).length : 0,
    };
  }

  async item({ id, ...asking }: RequestTo<'item'>): Answer<'item'> {
    const { review, item } = this.find(id);
    const showsAll = item.item === null && !this.blinding.blind;
    await this.noteShown(asking.reviewer, review.recording, showsAll ? 'all' : [item.item]);
    return this.pageOf(review, item, asking);
  }

  async participant({ reviewer, participant }: RequestTo<'participant'>): Answer<'participant'> {
    const own = [...this.set.recordings].filter(([, { id }]) => id.participant === participant);
    if (own.length === 0) throw refusal('not-found', 'This participant is not in this review.');
    const reviews = own.map(([key]) => this.reviewOf(key));
    for (const { recording, items } of reviews) {
      await this.noteShown(reviewer, recording, this.blinding.blind ? items.map(({ item }) => item) : 'all');
    }
    const ruled = reviews.map((review): RuledReview => {
      const { recording, items } = review;
      const isShown = ({ item }: ReviewItem): boolean => this.blinding.reveals({ recording, item }, reviewer);
      const rulings = items.map(({ item }) => this.blinding.rulingsOn({ recording, item }, reviewer));
      return { ...(this.blinding.blind ? conceal(review, isShown) : review), transcripts: [], rulings };
    });
    return { sheets: ruled };
  }

  /** The call that decided an item. A total in parts has them all, one after another. */
  async exchange({ reviewer, id, cell }: RequestTo<'exchange'>): Answer<'exchange'> {
    const { review, item } = this.find(id);
    if (!this.blinding.showsReplies(review, reviewer))
      throw refusal('blind', "Score this recording's other items first.");
    const own = this.admit(review.key)
      .exchanges(cell)
      .filter(({ part }) => bearsOn(part, item.item));
    if (own.length === 0) throw refusal('not-found', 'There is no reply from this scorer.');
    await this.writer.noteLook(reviewer, review.recording, 'all');
    return { messages: own.flatMap(({ messages }) => messages), reply: own.map(({ reply }) => reply).join('\n\n') };
  }

  async rule({ id, verdict: sent, seen, ...asking }: RequestTo<'rule'>): Answer<'rule'> {
    const { review, item, ref } = this.find(id);
    const standing = seen && this.blinding.rulingsOn(ref, asking.reviewer).own;
    const verdict = standing ? mergeVerdicts(sent, seen, standing) : sent;
    if (standing && isEqual(verdict, verdictOf(standing))) return this.pageOf(review, item, asking);
    const { score } = verdict;
    const isNewTotal = typeof score === 'number' && score !== standing?.score;
    const answers = this.blinding.reveals(ref, asking.reviewer) ? item.answers : undefined;
    const labels = review.labels.map(({ name }) => name);
    const asr = answers?.systems.map(({ name }) => name) ?? [];
    const fault = item.compared
      ? (faultOfVerdict(verdict, { ...ref, labels, asr }) ?? (isNewTotal && whyTotalRefused(score, item.limits)))
      : 'This task is reviewed by its total.';
    if (fault) throw refusal('bad-ruling', fault);
    const { mode } = this.set.about;
    const setting = { mode, draw: this.set.draws?.get(id), excerpt: this.set.recordings.get(review.key)?.excerpt };
    await this.writer.write({ type: 'ruling', ...this.writer.stamp(asking.reviewer), ...ref, ...setting, ...verdict });
    return this.pageOf(review, item, asking);
  }

  async undo({ id, slip, ...asking }: RequestTo<'undo'>): Answer<'undo'> {
    const { reviewer } = asking;
    const target = (id && this.lastRuled(reviewer, id)) ?? this.lastRuled(reviewer);
    const found = target ? this.find(target) : undefined;
    const ruling = found && this.ledger.stateOn(itemKeyOf(found.ref), reviewer).current;
    if (!ruling) throw refusal('nothing-to-undo', 'There is nothing to undo.');
    await (slip ? this.writer.undoSlip(reviewer, ruling) : this.writer.undo(reviewer, ruling));
    return { ...this.pageOf(found.review, found.item, asking), takenBack: verdictOf(ruling) };
  }

  /** Refuses a recording that is not in this review, or whose participant has withdrawn since it began. */
  admit(key: string): Member {
    this.dropWithdrawn();
    const recording = this.set.recordings.get(key);
    if (!recording) throw refusal('not-found', 'This recording is not in this review.');
    if (this.withdrawn.has(recording.id.participant))
      throw refusal('withdrawn', 'This participant has withdrawn from the study.');
    return recording;
  }

  private reviewOf(key: string): RecordingReview {
    const recording = this.admit(key);
    this.journal.refresh?.(recording.id.participant);
    return recording.review();
  }

  private find(id: string): { review: RecordingReview; item: ReviewItem; ref: ItemRef } {
    const review = this.reviewOf(recordingKeyOf(id));
    const item = review.items.find((it) => it.id === id);
    if (!item) throw refusal('not-found', 'This item is not in this review.');
    return { review, item, ref: { recording: review.recording, item: item.item } };
  }

  private unflaggedRow({ recording, item }: ItemRef): QueueRow | undefined {
    const key = this.withdrawn.has(recording.participant) ? undefined : this.recordingKeys.get(keyOf(recording));
    const review = this.set.recordings.get(key ?? '')?.review();
    const { id, target = '', answers } = review?.items.find((it) => it.item === item) ?? {};
    if (!id || !answers) return undefined;
    const { reference, decisions } = answers;
    return {
      id,
      recording,
      item,
      target,
      answers: { reference: reference.points, cells: decisions.length, flags: [] },
    };
  }

  private pageOf(review: RecordingReview, item: ReviewItem, asking: Asking): ItemPageData {
    const { reviewer } = asking;
    const ref = { recording: review.recording, item: item.item };
    return {
      sheet: { ...review, items: [], answers: undefined },
      item: this.blinding.reveals(ref, reviewer) ? item : { ...item, answers: undefined },
      rulings: this.blinding.rulingsOn(ref, reviewer),
      ...this.lines.around(item.id, asking),
      showsReplies: this.blinding.showsReplies(review, reviewer),
      retracted: this.blinding.blind && this.ledger.stateOn(itemKeyOf(ref), reviewer).retracted,
    };
  }

  /** The item of this review that the reviewer last ruled on; with `only`, that item if they have ruled on it. */
  private lastRuled(reviewer: string, only?: string): string | undefined {
    const idOf = ({ recording, item }: Ruling): string | undefined => {
      const key = this.recordingKeys.get(keyOf(recording));
      return key && itemIdOf(key, item);
    };
    const last = this.ledger.latest(reviewer, (ruling) => {
      const id = idOf(ruling);
      if (!id || id !== (only ?? id) || this.withdrawn.has(ruling.recording.participant)) return false;
      if (this.set.about.mode === 'flagged') return ruling.mode === 'flagged';
      return !this.blinding.blind || (ruling.mode !== 'open' && (this.set.draws?.has(id) ?? true));
    });
    return last && idOf(last);
  }

  private async noteRowsShown(reviewer: string, rows: QueueRow[]): Promise<void> {
    const recordings = new Map(rows.map(({ id, recording }) => [recordingKeyOf(id), recording]));
    const looks = [...recordings].map(([key, recording]) => {
      const items = rows.filter(({ id }) => recordingKeyOf(id) === key).map(({ item }) => item);
      return this.writer.noteLook(reviewer, recording, items);
    });
    await Promise.all(looks);
  }

  /** A ruling from a blind packet reveals an item here too, and the packet's later rulings on it are then not blind. */
  private noteShown(reviewer: string, recording: RecordingId, items: 'all' | (number | null)[]): Promise<void> {
    const shown =
      items === 'all' ? items : items.filter((item) => this.blinding.reveals({ recording, item }, reviewer));
    return this.writer.noteLook(reviewer, recording, shown);
  }

  private dropWithdrawn(): void {
    const withdrawn = this.journal.withdrawn?.() ?? this.withdrawn;
    if (withdrawn.size !== this.withdrawn.size) this.lines.drop(withdrawn);
    this.withdrawn = withdrawn;
  }
}

function refusal(code: string, message: string): InputError {
  return new InputError({ code, message });
}
