import { sha256 } from '../../../artifacts/hash.js';
import { firstResult, firstResults, itemsAndTotal, outcomesByItem } from '../../../evaluation/outcomes/lookup.js';
import { comparedItems, type Outcomes } from '../../../evaluation/outcomes/outcomes.js';
import { drawSample, type SampleOptions } from '../../../evaluation/rulings/draw.js';
import type { Draw } from '../../../evaluation/rulings/entries.js';
import { Store } from '../../../metadata/store.js';
import type { References } from '../../../references/references.js';
import { describeCell } from '../../../study/cell.js';
import { idOf, keyOf, type RecordingId, sessionKeyOf } from '../../../study/recording.js';
import type { About } from '../pages.js';
import { type Exchange, type Flag, itemIdOf, type QueueRow, type RecordingReview } from '../recording-review.js';
import type { ReviewSet } from '../service.js';
import { directionOf, suggestionOf } from './answers.js';
import { buildRecordingReview, type RecordingEvidence } from './build-recording.js';
import type { SoundFile } from './clips.js';

const SHEETS_KEPT = 50;

/** A study's outcomes as something to review: every disagreement, or a blind sample. */
export class StudyReviewSet implements ReviewSet {
  readonly about: About;
  readonly rows: QueueRow[];
  readonly recordings = new Map<string, RecordingId>();
  readonly draws?: Map<string, Draw>;
  private readonly sources = new Map<string, RecordingEvidence>();
  private readonly sheets = new Map<string, RecordingReview>();
  private readonly store: Store;

  constructor(outcomes: Outcomes, references: References, blind?: SampleOptions) {
    const { plan } = outcomes;
    this.store = new Store(plan.dir);
    this.about = { title: plan.title ?? 'Earwitness', notice: plan.notice, mode: blind ? 'blind' : 'open' };
    for (const [t, task] of outcomes.tasks.entries()) {
      for (const [r, row] of task.recordings.entries()) {
        const key = sheetKeyFor(row.recording);
        const session = references.tasks.get(task.task)?.sessions.get(sessionKeyOf(row.recording));
        this.sources.set(key, { key, task, row, session, evidence: plan.tasks[t]!.recordings[r]!.evidence });
      }
    }
    if (blind) {
      const draws = (this.draws = new Map());
      this.rows = drawSample(outcomes, blind).map(({ recording, item, draw }) => {
        const source = this.sources.get(sheetKeyFor(recording.recording))!;
        (source.drawn ??= new Set()).add(item);
        draws.set(itemIdOf(source.key, item), draw);
        return rowsOf(source).find((row) => row.item === item)!;
      });
    } else {
      const flagged = [...this.sources.values()].flatMap(rowsOf).filter(({ answers }) => answers!.flags.length > 0);
      this.rows = flagged.sort((a, b) => Number(disagrees(b)) - Number(disagrees(a)));
    }
    for (const { key, row, drawn } of this.sources.values())
      if (!blind || drawn) this.recordings.set(key, idOf(row.recording));
  }

  sheet(key: string): RecordingReview {
    if (!this.sheets.has(key)) {
      if (this.sheets.size >= SHEETS_KEPT) this.sheets.delete(this.sheets.keys().next().value!);
      this.sheets.set(key, buildRecordingReview(this.sources.get(key)!, this.store));
    }
    return this.sheets.get(key)!;
  }

  exchange(key: string, position: number, itemId?: string): Exchange | undefined {
    const { task, row } = this.sources.get(key)!;
    const cell = task.cells[position];
    if (!cell) return undefined;
    const result = firstResult(row, cell);
    const asked = itemsAndTotal(result).find(({ planned }) => itemIdOf(key, planned.item) === itemId);
    const call = asked?.call ?? result.calls[0];
    if (!call.summary) return undefined;
    const { request, outcome } = this.store.readCall(row.recording, call.id!);
    return { messages: request.messages, reply: outcome.kind === 'reply' ? outcome.body : outcome.message };
  }

  sound(key: string): SoundFile {
    const { row, evidence } = this.sources.get(key)!;
    const frozen = evidence.flatMap((it) => (it.state === 'frozen' ? it.record.source : []));
    return { recording: row.recording, frozen: frozen.find((source) => source.kind === 'audio') };
  }
}

/** Whether any cell decided against the reference. The other rows are only uncertain or invalid. */
export function disagrees({ answers }: QueueRow): boolean {
  return answers!.flags.some(({ direction }) => direction === 'lenient' || direction === 'harsh');
}

function sheetKeyFor(recording: RecordingId): string {
  return sha256(keyOf(recording)).slice(0, 16);
}

function rowsOf({ key, task, row }: RecordingEvidence): QueueRow[] {
  const recording = idOf(row.recording);
  const byItem = outcomesByItem(comparedItems(row), firstResults(row));
  return [...byItem].flatMap(([{ item, reference, leftOut }, outcomes]) => {
    if (leftOut) return [];
    const flags = outcomes.flatMap(({ result, outcome }): Flag[] => {
      const direction = directionOf(task, outcome);
      if (!direction) return [];
      return [
        {
          cell: describeCell(result.cell),
          direction,
          suggestion: suggestionOf(outcome),
          confidence: outcome.confidence,
        },
      ];
    });
    const target = item === null ? task.scores[0]! : row.form.items[item - 1]!.target;
    return [
      { id: itemIdOf(key, item), recording, item, target, answers: { reference, cells: outcomes.length, flags } },
    ];
  });
}
