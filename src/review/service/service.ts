import { InputError } from '../../errors.js';
import type { Draw, LogEntry, Ruling } from '../../evaluation/rulings/entries.js';
import { differ, itemKeyOf, type ItemRef, type Ledger, type ReviewerState } from '../../evaluation/rulings/ledger.js';
import { faultOfVerdict } from '../../evaluation/rulings/verdict.js';
import { keyOf, type RecordingId } from '../../study/recording.js';
import {
  type About,
  type Asking,
  type ReviewApi,
  type ItemPageData,
  PAGE_SIZE,
  type Rulings,
  type ShownRuling,
} from './pages.js';
import { isDone, Queue } from './queue.js';
import {
  conceal,
  type Exchange,
  itemIdOf,
  type QueueRow,
  type RecordingReview,
  type ReviewItem,
  recordingKeyOf,
} from './recording-review.js';

/** What there is to review. */
export interface ReviewSet {
  about: About;
  rows: QueueRow[];
  /** By the key of its sheet. */
  recordings: ReadonlyMap<string, RecordingId>;
  /** By the item's id, in a blind review on the server. */
  draws?: ReadonlyMap<string, Draw>;
  sheet(key: string): RecordingReview;
  /** The call that decided an item, or with no item the cell's first. */
  exchange(key: string, cell: number, itemId?: string): Exchange | undefined;
}

/** Where entries are kept. */
export interface Journal {
  ledger: Ledger;
  /** Resolves once the entry would survive a crash. */
  append(entry: LogEntry): Promise<void>;
  /** Adds to the ledger what was written elsewhere about a participant. */
  refresh?(participant: string): void;
  /** Those of the material who have withdrawn by now. */
  withdrawn?(): ReadonlySet<string>;
}

type Request<Name extends keyof ReviewApi> = Parameters<ReviewApi[Name]>[0];
type Answer<Name extends keyof ReviewApi> = ReturnType<ReviewApi[Name]>;

/** Answers the pages, on the server or inside a packet. It alone decides what a blind reviewer is sent. */
export class ReviewService implements ReviewApi {
  private readonly ledger: Ledger;
  private readonly blind: boolean;
  private readonly lines: Queue;
  private readonly sheetKeys: Map<string, string>;
  private gone: ReadonlySet<string> = new Set();
  private lastStamp = 0;

  constructor(
    private readonly material: ReviewSet,
    private readonly journal: Journal,
  ) {
    this.ledger = journal.ledger;
    this.blind = material.about.mode !== 'open';
    this.lines = new Queue(material.rows, this.ledger, this.blind);
    this.sheetKeys = new Map([...material.recordings].map(([key, recording]) => [keyOf(recording), key]));
  }

  async overview(): Answer<'overview'> {
    this.dropWithdrawn();
    const listed = new Set([...this.material.recordings.values()].map(({ participant }) => participant));
    const participants = [...listed].filter((id) => !this.gone.has(id));
    participants.sort(new Intl.Collator('en', { numeric: true }).compare);
    const choices = { ...this.lines.choices(), participants };
    return { ...this.material.about, reviewers: this.ledger.reviewers(), choices };
  }

  async queue({ offset, ...asking }: Request<'queue'>): Answer<'queue'> {
    this.dropWithdrawn();
    const { reviewer } = asking;
    const { rows, progress } = this.lines.select(asking);
    const page = rows.slice(offset, offset + PAGE_SIZE);
    if (!this.blind) await this.noteRowsShown(reviewer, page);
    const seen = (row: QueueRow): boolean => this.ledger.firstLook(reviewer, row.recording, row.item) !== undefined;
    return {
      rows: page.map((row) => ({
        ...row,
        answers: this.blind ? undefined : row.answers,
        rulings: this.rulingsOn(row, reviewer),
      })),
      matching: rows.length,
      progress,
      resume: this.lines.around(this.lastRuled(reviewer), asking).waiting,
      seenBefore: this.blind ? this.material.rows.filter((row) => seen(row) && !this.isDone(row, reviewer)).length : 0,
    };
  }

  async item({ id, ...asking }: Request<'item'>): Answer<'item'> {
    const { sheet, item } = this.find(id);
    await this.noteShown(asking.reviewer, sheet.recording, item.item === null && !this.blind ? 'all' : [item.item]);
    return this.pageOf(sheet, item, asking);
  }

  async participant({ reviewer, participant }: Request<'participant'>): Answer<'participant'> {
    const keys = [...this.material.recordings].filter(([, it]) => it.participant === participant).map(([key]) => key);
    if (keys.length === 0) throw refusal('not-found', 'This participant is not in this review.');
    const sheets = keys.map((key) => this.sheetOf(key));
    for (const { recording, items } of sheets) {
      await this.noteShown(reviewer, recording, this.blind ? items.map(({ item }) => item) : 'all');
    }
    return {
      sheets: sheets.map((sheet) => {
        const { recording } = sheet;
        const shown = this.blind ? conceal(sheet, ({ item }) => this.reveals({ recording, item }, reviewer)) : sheet;
        const rulings = sheet.items.map(({ item }) => this.rulingsOn({ recording, item }, reviewer));
        return { ...shown, transcripts: [], rulings };
      }),
    };
  }

  async exchange({ reviewer, id, cell }: Request<'exchange'>): Answer<'exchange'> {
    const { sheet } = this.find(id);
    if (!this.showsReplies(sheet, reviewer)) throw refusal('blind', "Score this recording's other items first.");
    const exchange = this.material.exchange(sheet.key, cell, id);
    if (!exchange) throw refusal('not-found', 'There is no reply from this scorer.');
    await this.noteLook(reviewer, sheet.recording, 'all');
    return exchange;
  }

  async rule({ id, verdict, ...asking }: Request<'rule'>): Answer<'rule'> {
    const { sheet, item } = this.find(id);
    const ref = { recording: sheet.recording, item: item.item };
    const systems = this.reveals(ref, asking.reviewer) ? item.answers!.systems : [];
    const choices = { ...ref, labels: sheet.labels.map(({ name }) => name), asr: systems.map(({ name }) => name) };
    const fault = item.compared ? faultOfVerdict(verdict, choices) : 'This task is reviewed by its total.';
    if (fault) throw refusal('bad-ruling', fault);
    const { mode } = this.material.about;
    const draw = this.material.draws?.get(id);
    await this.write({ type: 'ruling', ...this.stamp(asking.reviewer), ...ref, mode, draw, ...verdict });
    return this.pageOf(sheet, item, asking);
  }

  async undo({ id, ...asking }: Request<'undo'>): Answer<'undo'> {
    const { reviewer } = asking;
    const target = (id && this.lastRuled(reviewer, id)) ?? this.lastRuled(reviewer);
    if (!target) throw refusal('nothing-to-undo', 'There is nothing to undo.');
    const { sheet, item } = this.find(target);
    const ref = { recording: sheet.recording, item: item.item };
    const ruling = this.ledger.stateOn(itemKeyOf(ref), reviewer).current!.id;
    await this.write({ type: 'undo', ...this.stamp(reviewer), ...ref, ruling });
    return this.pageOf(sheet, item, asking);
  }

  /** Refuses a recording that is not in this review, or whose participant has withdrawn since it began. */
  admit(key: string): RecordingId {
    this.dropWithdrawn();
    const recording = this.material.recordings.get(key);
    if (!recording) throw refusal('not-found', 'This recording is not in this review.');
    if (this.gone.has(recording.participant))
      throw refusal('withdrawn', 'This participant has withdrawn from the study.');
    return recording;
  }

  private sheetOf(key: string): RecordingReview {
    const { participant } = this.admit(key);
    this.journal.refresh?.(participant);
    return this.material.sheet(key);
  }

  private find(id: string): { sheet: RecordingReview; item: ReviewItem } {
    const sheet = this.sheetOf(recordingKeyOf(id));
    const item = sheet.items.find((it) => it.id === id);
    if (!item) throw refusal('not-found', 'This item is not in this review.');
    return { sheet, item };
  }

  private pageOf(sheet: RecordingReview, item: ReviewItem, asking: Asking): ItemPageData {
    const { reviewer } = asking;
    const ref = { recording: sheet.recording, item: item.item };
    const shown = conceal({ ...sheet, items: [item] }, () => this.reveals(ref, reviewer));
    return {
      sheet: { ...shown, items: [] },
      item: shown.items[0]!,
      rulings: this.rulingsOn(ref, reviewer),
      ...this.lines.around(item.id, asking),
      showsReplies: this.showsReplies(sheet, reviewer),
      retracted: this.blind && this.ledger.stateOn(itemKeyOf(ref), reviewer).retracted,
    };
  }

  private isDone(ref: ItemRef, reviewer: string): boolean {
    return isDone(this.ledger, itemKeyOf(ref), reviewer, this.blind);
  }

  private reveals(ref: ItemRef, reviewer: string): boolean {
    return !this.blind || (this.material.about.mode === 'blind' && this.isDone(ref, reviewer));
  }

  private showsReplies({ recording, items }: RecordingReview, reviewer: string): boolean {
    return items.every(({ item }) => this.reveals({ recording, item }, reviewer));
  }

  private rulingsOn(ref: ItemRef, reviewer: string): Rulings {
    if (this.blind && !this.isDone(ref, reviewer)) return { others: [], differ: false };
    const own = this.ledger.stateOn(itemKeyOf(ref), reviewer);
    const all = this.reveals(ref, reviewer) ? this.ledger.statesOn(itemKeyOf(ref)) : [];
    return {
      own: showRuling(own)[0],
      others: all.filter(({ current }) => current !== own.current).flatMap(showRuling),
      differ: differ(all.flatMap(({ current }) => current ?? [])),
    };
  }

  /** The item of this review that the reviewer last ruled on; with `only`, that item if they have ruled on it. */
  private lastRuled(reviewer: string, only?: string): string | undefined {
    const idOf = ({ recording, item }: Ruling): string => itemIdOf(this.sheetKeys.get(keyOf(recording)) ?? '', item);
    const ruling = this.ledger.latest(
      reviewer,
      (it) =>
        this.sheetKeys.has(keyOf(it.recording)) &&
        !this.gone.has(it.recording.participant) &&
        (only ?? idOf(it)) === idOf(it) &&
        (!this.blind || (it.mode !== 'open' && (this.material.draws?.has(idOf(it)) ?? true))),
    );
    return ruling && idOf(ruling);
  }

  private async noteRowsShown(reviewer: string, rows: QueueRow[]): Promise<void> {
    const keys = [...new Set(rows.map(({ id }) => recordingKeyOf(id)))];
    const groups = keys.map((key) => rows.filter(({ id }) => recordingKeyOf(id) === key));
    await Promise.all(
      groups.map((its) =>
        this.noteLook(
          reviewer,
          its[0]!.recording,
          its.map(({ item }) => item),
        ),
      ),
    );
  }

  /** A ruling from a blind packet reveals an item here too, and the packet's later rulings on it are then not blind. */
  private noteShown(reviewer: string, recording: RecordingId, items: 'all' | (number | null)[]): Promise<void> {
    const shown = items === 'all' ? items : items.filter((item) => this.reveals({ recording, item }, reviewer));
    return this.noteLook(reviewer, recording, shown);
  }

  private async noteLook(reviewer: string, recording: RecordingId, shown: 'all' | (number | null)[]): Promise<void> {
    const isNew = (item?: number | null): boolean => this.ledger.firstLook(reviewer, recording, item) === undefined;
    const items = shown === 'all' ? shown : shown.filter(isNew);
    if (isNew() && items.length > 0) await this.write({ type: 'look', ...this.stamp(reviewer), recording, items });
  }

  /** Order is read from the time, so one reviewer's times must rise even when the clock does not. */
  private stamp(reviewer: string): Pick<LogEntry, 'id' | 'reviewer' | 'at' | 'packet'> {
    const last = Date.parse(this.ledger.lastActive(reviewer)) || 0;
    this.lastStamp = Math.max(Date.now(), last + 1, this.lastStamp + 1);
    const id = Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, '0'));
    return {
      id: id.join(''),
      reviewer,
      at: new Date(this.lastStamp).toISOString(),
      packet: this.material.about.packet,
    };
  }

  private async write(entry: LogEntry): Promise<void> {
    await this.journal.append(entry);
    this.ledger.add(entry);
  }

  private dropWithdrawn(): void {
    const gone = this.journal.withdrawn?.() ?? this.gone;
    if (gone.size !== this.gone.size) this.lines.drop(gone);
    this.gone = gone;
  }
}

function showRuling({ current, blind }: ReviewerState): ShownRuling[] {
  if (!current) return [];
  const { reviewer, at, score, said, note, causes } = current;
  return [{ reviewer, at, score, said, note, causes, blind: blind?.score === score }];
}

function refusal(code: string, message: string): InputError {
  return new InputError({ code, message });
}
