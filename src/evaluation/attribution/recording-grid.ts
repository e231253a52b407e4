import { once } from 'es-toolkit/function/once';
import { pointsOf } from '../../protocol/form.js';
import type { Cell } from '../../study/cell.js';
import type { View } from '../../views/view.js';
import { firstResults } from '../outcomes/lookup.js';
import type { ListEntry, RecordingOutcomes, Result, TaskOutcomes } from '../outcomes/outcomes.js';
import { type SoughtAnswer, answerTo } from './answers.js';
import { type Difference, differenceAt } from './difference.js';
import { SearchedView } from './searched-view.js';

export type AttributedTask = Pick<TaskOutcomes, 'human' | 'scale' | 'tolerance'>;

/** What the labels go by beyond the scores. Without a view, nothing that needs the words can be judged. */
export interface AttributionEvidence {
  /** The scorers that are built-in baselines. They share a matcher, and give the same answer to the same words. */
  baselines?: readonly string[];
  viewOf?: (cell: Cell) => View | undefined;
  /** What a reviewer or the workbook wrote down as said at an item, or with null in the whole recording. */
  writtenAt?: (item: number | null) => string | undefined;
  /** In a battery: the cell's results on the tasks that the total is made from. */
  membersOf?: (cell: Cell) => Result[];
}

const MOST_TARGETS_GIVEN_AWAY = 0.75;
const ENGLISH_PLURALS = ['s', 'es'];

/** Every cell's first result on one recording, with the transcripts that they read. */
export class RecordingGrid {
  readonly results: Result[];
  readonly endings: readonly string[];
  private readonly views = new Map<View, SearchedView>();
  private readonly answers = new Map<number, SoughtAnswer>();

  constructor(
    readonly task: AttributedTask,
    readonly row: RecordingOutcomes,
    readonly evidence: AttributionEvidence,
  ) {
    this.results = firstResults(row);
    this.endings = row.form.baseline.endings ?? ENGLISH_PLURALS;
  }

  isHuman({ cell }: Result): boolean {
    return this.task.human.includes(cell.asr);
  }

  isBaseline({ cell }: Result): boolean {
    return this.evidence.baselines?.includes(cell.scorer) ?? false;
  }

  /** The other scorers on the same transcript. */
  otherScorers(own: Result): Result[] {
    const { asr, condition } = own.cell;
    return this.results.filter(
      (other) => other !== own && other.cell.asr === asr && other.cell.condition === condition,
    );
  }

  /** The same scorer on the other transcripts. */
  otherTranscripts(own: Result): Result[] {
    const { scorer, condition } = own.cell;
    return this.results.filter(
      (other) => other !== own && other.cell.scorer === scorer && other.cell.condition === condition,
    );
  }

  onHuman(own: Result): Result | undefined {
    return this.otherTranscripts(own).find((other) => this.isHuman(other));
  }

  /** The human transcript, in this result's condition where it has that. */
  humanView(own: Result): SearchedView | undefined {
    return this.viewOf(this.onHuman(own) ?? this.results.find((other) => this.isHuman(other)));
  }

  viewOf(result: Result | undefined): SearchedView | undefined {
    const view = result && this.evidence.viewOf?.(result.cell);
    if (!view) return undefined;
    const searched = this.views.get(view) ?? new SearchedView(view, this.endings, () => this.sureAnswers(result));
    this.views.set(view, searched);
    return searched;
  }

  answerAt(place: number): SoughtAnswer {
    const { form, items } = this.row;
    const item = form.items[place];
    if (!item || this.areTargetsRead()) return { forms: [] };
    const hasFullCredit = items[place]?.reference === this.task.scale.max;
    const answer =
      this.answers.get(place) ?? answerTo(form, item, hasFullCredit, this.evidence.writtenAt?.(item.number));
    this.answers.set(place, answer);
    return answer;
  }

  /** A baseline has no noise, so whatever changes its decision bears on the answer. Unseen transcripts are taken to differ. */
  differenceAt(place: number, own: Result, onHuman: Result): Difference {
    if (this.isBaseline(own)) return 'answer';
    const [view, humanView] = [this.viewOf(own), this.viewOf(onHuman)];
    if (!view || !humanView) return 'around';
    const [ownSide, humanSide] = [
      { view, items: own.items },
      { view: humanView, items: onHuman.items },
    ];
    return differenceAt(place, this.answerAt(place), ownSide, humanSide, this.row.form.shape === 'items');
  }

  /** The entries of a list that earn points. */
  creditedIn({ entries = [] }: Result): (ListEntry & { points: number })[] {
    return entries
      .map((entry) => ({ ...entry, points: pointsOf(this.row.form, entry.decision) ?? 0 }))
      .filter(({ points }) => points > 0);
  }

  /** Where the examiner reads the targets out, nearly each is in the transcript more often than it was credited. */
  private readonly areTargetsRead = once((): boolean => {
    const { form, items } = this.row;
    const view = this.results.map((result) => this.viewOf(result)).find(Boolean);
    const read = form.items.filter(
      ({ target }, place) => (view?.find([target]).length ?? 0) > Number(items[place]?.reference !== 0),
    );
    return read.length > MOST_TARGETS_GIVEN_AWAY * form.items.length;
  });

  /** The targets that the reference does not mark as missed, or in fluency the words that were counted. */
  private sureAnswers(result: Result): string[][] {
    const { items } = this.row;
    if (items.length === 0) return this.creditedIn(result).map(({ heard }) => (heard ? [heard] : []));
    return items.map(({ reference }, place) => (reference === 0 ? [] : this.answerAt(place).forms));
  }
}
