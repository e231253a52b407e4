import { differ, itemKeyOf, type ItemRef, type Ledger } from '../../evaluation/rulings/ledger.js';
import type { Blinding } from './blinding.js';
import { type Asking, CONFIDENT, type Neighbours, type Overview, type ReviewProgress } from './pages.js';
import type { Flag, QueueRow } from './recording-review.js';
import type { QueueFilter } from './requests.js';

interface Line {
  row: QueueRow;
  /** Its key in the ledger. */
  key: string;
  position: number;
}

/** The rows in their order, and where one reviewer stands among them. */
export class Queue {
  private lines: Line[];
  private readonly byId: Map<string, Line>;

  /** `rowOf` makes a row for an item that was ruled on from its participant's page, if this review holds it. */
  constructor(
    rows: QueueRow[],
    private readonly ledger: Ledger,
    private readonly blinding: Blinding,
    private readonly rowOf: (ref: ItemRef) => QueueRow | undefined,
  ) {
    this.lines = rows.map((row, position) => ({ row, key: itemKeyOf(row), position }));
    this.byId = new Map(this.lines.map((line) => [line.row.id, line]));
  }

  choices(): Omit<Overview['choices'], 'participants'> {
    const [tasks, cells, items] = [new Set<string>(), new Set<string>(), new Set<number | null>()];
    for (const { row } of this.lines) {
      tasks.add(row.recording.task);
      items.add(row.item);
      if (!this.blinding.blind) for (const { cell } of row.answers?.flags ?? []) cells.add(cell);
    }
    return {
      tasks: [...tasks].sort(),
      cells: [...cells].sort(),
      items: [...items].sort((a, b) => (a ?? Infinity) - (b ?? Infinity)).map((item) => String(item ?? 'total')),
    };
  }

  drop(participants: ReadonlySet<string>): void {
    this.lines = this.lines.filter(({ row }) => !participants.has(row.recording.participant));
  }

  select({ reviewer, filter }: Asking): { rows: QueueRow[]; progress: ReviewProgress } {
    const lines = this.inScope(this.linesFor(filter), filter);
    const rows = lines.filter((line) => this.inState(line, reviewer, filter)).map(({ row }) => row);
    return { rows, progress: this.progressOf(lines, reviewer) };
  }

  /** The neighbours of an item, which need not be in the queue itself. */
  around(id: string | undefined, { reviewer, filter }: Asking): Neighbours {
    const all = this.linesFor(filter);
    const here = (this.byId.get(id ?? '') ?? all.find(({ row }) => row.id === id))?.position ?? -1;
    const lines = this.inScope(all, filter);
    // An item that has just been ruled on leaves the waiting ones, and must still be a step back.
    const steps =
      (filter.state ?? 'waiting') === 'waiting' ? lines : lines.filter((line) => this.inState(line, reviewer, filter));
    const waits = (line: Line): boolean => line.position !== here && !this.blinding.isDone(line.key, reviewer);
    return {
      previous: steps.findLast(({ position }) => position < here)?.row.id,
      following: steps.find(({ position }) => position > here)?.row.id,
      waiting: (steps.find((line) => line.position > here && waits(line)) ?? steps.find(waits))?.row.id,
      progress: this.progressOf(lines, reviewer),
    };
  }

  /** Reviewers may also differ on an item that no system got wrong, which has no row of its own. */
  private linesFor({ state }: QueueFilter): Line[] {
    if (state !== 'differing' || this.blinding.blind) return this.lines;
    const queued = new Set(this.lines.map(({ key }) => key));
    const added = this.ledger.ruledItems().flatMap((key, index) => {
      const rulings = queued.has(key) ? [] : this.ledger.current(key);
      const row = rulings[0] && differ(rulings) ? this.rowOf(rulings[0]) : undefined;
      return row ? { row, key, position: this.byId.size + index } : [];
    });
    return [...this.lines, ...added];
  }

  private inScope(lines: Line[], filter: QueueFilter): Line[] {
    const { task, item, participant, cell, direction, suggestion, confidence } = filter;
    const byFlags = !this.blinding.blind && (cell ?? direction ?? suggestion ?? confidence) !== undefined;
    if (!byFlags && (task ?? item ?? participant) === undefined) return lines;
    const fits = (flag: Flag): boolean =>
      (cell ?? flag.cell) === flag.cell &&
      (direction ?? flag.direction) === flag.direction &&
      (suggestion ?? flag.suggestion) === flag.suggestion &&
      (confidence === undefined || confidence === bandOf(flag));
    return lines.filter(
      ({ row }) =>
        (task ?? row.recording.task) === row.recording.task &&
        (participant ?? row.recording.participant) === row.recording.participant &&
        (item === undefined || item === String(row.item ?? 'total')) &&
        (!byFlags || row.answers?.flags.some(fits)),
    );
  }

  private inState(line: Line, reviewer: string, { state }: QueueFilter): boolean {
    if (state === undefined) return true;
    if (state !== 'differing') return this.blinding.isDone(line.key, reviewer) === (state === 'done');
    return (!this.blinding.blind || this.blinding.isDone(line.key, reviewer)) && differ(this.ledger.current(line.key));
  }

  private progressOf(lines: Line[], reviewer: string): ReviewProgress {
    return { done: lines.filter((line) => this.blinding.isDone(line.key, reviewer)).length, total: lines.length };
  }
}

function bandOf({ confidence }: Flag): QueueFilter['confidence'] {
  if (confidence === null) return 'none';
  return confidence >= CONFIDENT ? 'high' : 'low';
}
