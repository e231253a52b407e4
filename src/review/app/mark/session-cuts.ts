import type { RequestTo } from '../../service/requests.js';
import { isCut, type MarkApi, type ProposedCut, type Session, type SessionTask } from '../../service/sessions.js';
import { go } from '../parts.js';
import { Steps } from '../steps.js';
import { messageOf } from '../words.js';

export type Edges = Pick<SessionTask, 'start' | 'end'>;

/** How a frozen cut is to be changed. */
type Consent = Partial<Pick<RequestTo<'cut'>, 'newTake' | 'inPlace'>>;

/** A task as the page has it. */
export interface TaskRow extends SessionTask {
  position: number;
  /** The edges that were moved by hand, and are not saved. */
  draft?: Edges;
  /** It has an edge that is only proposed. */
  proposed: boolean;
  /** Each is the draft's, or else the cohort's, or else the proposal's. */
  edges: Edges;
  error?: string;
}

const SHORTEST_SECONDS = 0.1;

/** One session's cuts, with whatever is not yet saved. It outlives the session's page. */
export class SessionCuts {
  chosen: number;
  /** The recording's length, once its sound has come. */
  seconds?: number;
  proposals: ProposedCut[] = [];
  private triedToLeave = false;
  private readonly drafts = new Map<string, Edges>();
  private readonly errors = new Map<string, string>();
  /** What each saved change replaced, for undoing. */
  private readonly earlier: SessionTask[] = [];
  private readonly steps: Steps;

  constructor(
    public session: Session,
    private readonly api: MarkApi,
    redraw: () => void,
  ) {
    const firstUncut = session.tasks.findIndex((task) => !isCut(task));
    this.chosen = Math.max(0, firstUncut);
    this.steps = new Steps(redraw);
  }

  get rows(): TaskRow[] {
    return this.session.tasks.map((task, position) => {
      const draft = this.drafts.get(task.task);
      const own = { ...this.storedEdges(task), ...draft };
      const proposal = this.proposals.find((it) => it.task === task.task && it.start < (this.seconds ?? Infinity));
      const offered = proposal && { start: proposal.start, end: this.inside(proposal.end) };
      const proposed = offered !== undefined && (own.start === undefined || own.end === undefined);
      return { ...task, position, draft, proposed, edges: { ...offered, ...own }, error: this.errors.get(task.task) };
    });
  }

  get saving(): boolean {
    return this.steps.pending > 0;
  }

  get unsaved(): string[] {
    return [...this.drafts.keys()];
  }

  /** An unsaved cut has kept someone from leaving. */
  get blocksLeaving(): boolean {
    return this.triedToLeave && this.drafts.size > 0;
  }

  get canUndo(): boolean {
    return this.earlier.length > 0 || this.drafts.size > 0;
  }

  choose(position: number): void {
    this.steps.add(() => (this.chosen = position));
  }

  /** A cut is saved as soon as a person has set both its edges, unless it is frozen. */
  move(change: Edges): void {
    this.onRow(undefined, ({ task, draft, position }) => {
      const moved = Object.entries(change).map(([edge, seconds]) => [edge, this.inside(seconds)] as const);
      this.drafts.set(task, { ...draft, ...Object.fromEntries(moved) });
      const row = this.rows[position];
      return row && !row.frozen && !row.proposed ? this.write(row) : undefined;
    });
  }

  /** Saves a cut as it is shown: a proposal, one that failed, or with consent a frozen one. */
  confirm(position?: number, consent: Consent = {}): void {
    this.onRow(position, async (row) => {
      const isAllowed = !row.frozen || consent.newTake === true || (consent.inPlace === true && row.movable === true);
      if (!isAllowed || (!row.draft && !row.proposed)) return;
      await this.write(row, consent);
      if (row.proposed) this.chosen = this.rows.find(({ proposed }) => proposed)?.position ?? this.chosen;
    });
  }

  remove(position?: number): void {
    this.onRow(position, async (row) => {
      if (this.drafts.delete(row.task) && (row.frozen || !isCut(row))) return;
      if (row.take === 0 || (row.proposed && !isCut(row))) return;
      this.session = await this.api.uncut({ key: this.session.key, task: row.task, seen: seenOf(row) });
      if (isCut(row)) this.earlier.push(row);
    });
  }

  /** Drops an unsaved change or, with none, takes back the last saved one. */
  undo(): void {
    this.steps.add(async () => {
      const unsaved = this.rows.filter(({ draft }) => draft);
      const dropped = unsaved.find(({ position }) => position === this.chosen) ?? unsaved.at(-1);
      if (dropped) return this.attempt(dropped, () => this.drafts.delete(dropped.task));
      const last = this.earlier.pop();
      const row = this.rows.find(({ task }) => task === last?.task);
      if (last && row) await this.attempt(row, () => this.restore(row, last));
    });
  }

  /** Stays while a cut is unsaved. */
  leave(link: string): void {
    this.steps.add(() => {
      this.triedToLeave = this.drafts.size > 0;
      if (!this.triedToLeave) go(link);
    });
  }

  private async write(row: TaskRow, consent: Consent = {}): Promise<void> {
    const { task, edges } = row;
    if (!isWhole(edges)) return;
    // A proposal that was confirmed and then fails is an unsaved cut like any other.
    if (row.proposed) this.drafts.set(task, edges);
    const request = { key: this.session.key, task, ...edges, newTake: false, ...consent, seen: seenOf(row) };
    this.session = await this.api.cut(request);
    this.drafts.delete(task);
    this.earlier.push(row);
  }

  private async restore(row: TaskRow, last: SessionTask): Promise<void> {
    const request = { key: this.session.key, task: row.task, seen: seenOf(row) };
    const edges = this.storedEdges(last);
    this.session =
      isWhole(edges) && row.take <= last.take
        ? await this.api.cut({ ...request, ...edges, newTake: row.take < last.take, inPlace: row.take === last.take })
        : await this.api.uncut(request);
  }

  /** By default, the task that is chosen when the step's turn comes. */
  private onRow(position: number | undefined, step: (row: TaskRow) => unknown): void {
    this.steps.add(() => {
      const row = this.rows[position ?? this.chosen];
      return row && this.attempt(row, () => step(row));
    });
  }

  /** After a failure the cohort is read again, since someone else may have changed it. */
  private async attempt(row: TaskRow, step: () => unknown): Promise<void> {
    this.errors.delete(row.task);
    try {
      await step();
    } catch (failure) {
      this.errors.set(row.task, messageOf(failure));
      const sessions = await this.api.sessions({}).catch(() => []);
      this.session = sessions.find(({ key }) => key === this.session.key) ?? this.session;
    }
  }

  private storedEdges(task: SessionTask): Edges {
    return isCut(task) ? { start: task.start ?? 0, end: task.end ?? this.seconds } : {};
  }

  private inside(seconds: number): number {
    return Math.floor(Math.min(seconds, this.seconds ?? seconds) * 100 + 1e-6) / 100;
  }
}

export function isWhole(edges: Edges): edges is Required<Edges> {
  return edges.start !== undefined && edges.end !== undefined && edges.end - edges.start >= SHORTEST_SECONDS;
}

function seenOf({ take, start, end }: SessionTask): RequestTo<'uncut'>['seen'] {
  return { take, start, end };
}
