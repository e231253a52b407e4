import { groupBy } from 'es-toolkit/array/groupBy';
import { partition } from 'es-toolkit/array/partition';
import { sha256 } from '../../../artifacts/hash.js';
import { firstResult, firstResults, outcomesByItem } from '../../../evaluation/outcomes/lookup.js';
import {
  comparedItems,
  type Outcomes,
  type RecordingOutcomes,
  type TaskOutcomes,
} from '../../../evaluation/outcomes/outcomes.js';
import { type ChosenItem, drawSample, type SampleOptions } from '../../../evaluation/rulings/draw.js';
import type { Draw, Excerpt } from '../../../evaluation/rulings/entries.js';
import { excerptOf } from '../../../evaluation/rulings/excerpt.js';
import { coversSession } from '../../../metadata/records.js';
import { Store } from '../../../metadata/store.js';
import type { References } from '../../../references/references.js';
import type { Cell } from '../../../study/cell.js';
import { idOf, keyOf, sessionKeyOf } from '../../../study/recording.js';
import type { About } from '../pages.js';
import { type CellExchange, itemIdOf, type QueueRow, type RecordingReview } from '../recording-review.js';
import type { RecordingToReview, ReviewSet } from '../service.js';
import { flagsOn } from './answers.js';
import { buildRecordingReview, type RecordingEvidence } from './build-recording.js';
import type { SoundFile } from './clips.js';
import { Recent } from './recent.js';

const REVIEWS_KEPT = 50;

export interface StudyRecording extends RecordingToReview {
  excerpt: Excerpt;
  cells: Cell[];
  sound: SoundFile;
}

/** With either, the review hides the answers, and holds no other items. */
interface Choice {
  blind?: SampleOptions;
  flagged?: ChosenItem[];
}

/** A study's outcomes as something to review: every disagreement, a blind sample, or the items of a score sheet. */
export class StudyReviewSet implements ReviewSet<StudyRecording> {
  readonly about: About;
  readonly rows: QueueRow[];
  readonly recordings = new Map<string, StudyRecording>();
  readonly draws?: Map<string, Draw>;
  private readonly reviews = new Recent<RecordingReview>(REVIEWS_KEPT);
  private readonly store: Store;

  constructor(outcomes: Outcomes, references: References, { blind, flagged }: Choice = {}) {
    const { plan, tasks } = outcomes;
    this.store = new Store(plan.dir);
    const mode = flagged ? 'flagged' : blind ? 'blind' : 'open';
    this.about = { title: plan.title ?? 'Earwitness', notice: plan.notice, mode };
    const blindSample = blind && drawSample(outcomes, blind);
    const sample = (flagged ?? blindSample)?.map((it) => ({ ...it, key: keyFor(it.recording) }));
    const sampleByKey = groupBy(sample ?? [], ({ key }) => key);
    for (const task of tasks) {
      for (const row of task.recordings) {
        const key = keyFor(row);
        const drawn = sample && new Set(sampleByKey[key]?.map(({ item }) => item));
        const session = references.tasks.get(task.task)?.sessions.get(sessionKeyOf(row.recording));
        if (!drawn || drawn.size > 0) this.add({ key, task, row, session, drawn });
      }
    }
    this.draws = blindSample && new Map(blindSample.map((it) => [itemIdOf(keyFor(it.recording), it.item), it.draw]));
    this.rows = sample
      ? sample.flatMap(({ task, recording, item }) => rowsOf(task, recording).filter((row) => row.item === item))
      : flaggedRows(tasks);
  }

  private add(source: RecordingEvidence): void {
    const { key, task, row } = source;
    this.recordings.set(key, {
      id: idOf(row.recording),
      excerpt: excerptOf(row),
      cells: task.cells,
      sound: soundOf(row),
      review: () => this.reviews.get(key, () => buildRecordingReview(source, this.store)),
      exchanges: (position) => this.exchanges(source, position),
    });
  }

  private exchanges({ task, row }: RecordingEvidence, position: number): CellExchange[] {
    const cell = task.cells[position];
    if (!cell) return [];
    return firstResult(row, cell).calls.flatMap(({ id, part, summary }) => {
      if (!id || !summary) return [];
      const { request, outcome } = this.store.readCall(row.recording, id);
      return { part, messages: request.messages, reply: outcome.kind === 'reply' ? outcome.body : outcome.message };
    });
  }
}

/** The cut that a recogniser heard. Of a session that was heard whole, it is the row's. */
function soundOf({ recording, evidence }: RecordingOutcomes): SoundFile {
  const records = evidence.flatMap((it) => (it.state === 'frozen' ? it.record : []));
  const [sessions, cuts] = partition(records, coversSession);
  const [cut, whole] = [cuts, sessions].map((some) =>
    some.map(({ source }) => source).find((it) => it.kind === 'audio'),
  );
  return { recording, frozen: cut ?? (whole && { ...whole, start: recording.start, end: recording.end }) };
}

/** Whether any cell decided against the reference. The other rows are only uncertain or invalid. */
export function disagrees({ answers }: QueueRow): boolean {
  return answers?.flags.some(({ direction }) => direction === 'lenient' || direction === 'harsh') ?? false;
}

/** Every cell erred in the same direction. Scorers share blind spots, so that blames nobody, but it deserves an early look. */
function isUnanimous({ answers: { cells, flags } }: Required<QueueRow>): boolean {
  const allAre = (wanted: string): boolean => flags.every(({ direction }) => direction === wanted);
  return cells > 1 && flags.length === cells && (allAre('lenient') || allAre('harsh'));
}

/** Disagreements come first, and the unanimous ones before the others. */
function flaggedRows(tasks: readonly TaskOutcomes[]): QueueRow[] {
  const rows = tasks.flatMap((task) => task.recordings.flatMap((row) => rowsOf(task, row)));
  const flagged = rows.filter(({ answers }) => answers.flags.length > 0);
  const [unanimous, others] = partition(flagged, isUnanimous);
  return [...unanimous, ...partition(others, disagrees).flat()];
}

function rowsOf(task: TaskOutcomes, row: RecordingOutcomes): Required<QueueRow>[] {
  const key = keyFor(row);
  const recording = idOf(row.recording);
  const byItem = outcomesByItem(comparedItems(row), firstResults(row));
  return [...byItem].flatMap(([{ item, reference, leftOut }, outcomes]) => {
    if (leftOut) return [];
    const target = item === null ? task.scores[0]! : row.form.items[item - 1]!.target;
    const answers = { reference, cells: outcomes.length, flags: flagsOn(task, outcomes) };
    return { id: itemIdOf(key, item), recording, item, target, answers };
  });
}

function keyFor({ recording }: RecordingOutcomes): string {
  return sha256(keyOf(recording)).slice(0, 16);
}
