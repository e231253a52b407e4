import { isEqual } from 'es-toolkit/predicate/isEqual';
import type { LogEntry, Ruling } from '../../evaluation/rulings/entries.js';
import { itemKeyOf, type Ledger } from '../../evaluation/rulings/ledger.js';
import type { RecordingId } from '../../study/recording.js';

/** Where entries are kept. */
export interface Journal {
  ledger: Ledger;
  /** Ends once the entry would survive a crash. */
  append(entry: LogEntry): Promise<void> | void;
  /** Adds to the ledger what was written elsewhere about a participant. */
  refresh?(participant: string): void;
  /** The review set's participants who have withdrawn by now. */
  withdrawn?(): ReadonlySet<string>;
}

/** Writes down what reviewers do, and which answers they are shown. */
export class JournalWriter {
  private lastStamp = 0;

  constructor(
    private readonly journal: Journal,
    private readonly packet: string | undefined,
  ) {}

  async write(entry: LogEntry): Promise<void> {
    await this.journal.append(entry);
    this.journal.ledger.add(entry);
  }

  /** Gives the reviewer's ruling that then stands. */
  async undo(reviewer: string, ruling: Ruling): Promise<Ruling | undefined> {
    const { recording, item, id } = ruling;
    await this.write({ type: 'undo', ...this.stamp(reviewer), recording, item, ruling: id });
    return this.journal.ledger.stateOn(itemKeyOf(ruling), reviewer).current;
  }

  /** Undoes a cause that was just picked, or else the score, with each saving of remarks on it in the same review. */
  async undoSlip(reviewer: string, ruling: Ruling): Promise<void> {
    const hasSameScore = (other?: Ruling): other is Ruling =>
      other?.score === ruling.score && other.mode === ruling.mode;
    let standing = await this.undo(reviewer, ruling);
    if (!isEqual(standing?.causes, ruling.causes)) return;
    while (hasSameScore(standing)) standing = await this.undo(reviewer, standing);
  }

  /** Only the first look at an item is written. */
  async noteLook(reviewer: string, recording: RecordingId, shown: 'all' | (number | null)[]): Promise<void> {
    const isNew = (item?: number | null): boolean => !this.journal.ledger.firstLook(reviewer, recording, item);
    const items = shown === 'all' ? shown : shown.filter(isNew);
    if (isNew() && items.length > 0) await this.write({ type: 'look', ...this.stamp(reviewer), recording, items });
  }

  /** Order is read from the time, so one reviewer's times must rise even when the clock does not. */
  stamp(reviewer: string): Pick<LogEntry, 'id' | 'reviewer' | 'at' | 'packet'> {
    const last = Date.parse(this.journal.ledger.lastActive(reviewer)) || 0;
    this.lastStamp = Math.max(Date.now(), last + 1, this.lastStamp + 1);
    const bytes = crypto.getRandomValues(new Uint8Array(12));
    const id = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
    return { id, reviewer, at: new Date(this.lastStamp).toISOString(), packet: this.packet };
  }
}
