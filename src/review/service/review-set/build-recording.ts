import { sha256 } from '../../../artifacts/hash.js';
import { firstResults, outcomesByItem } from '../../../evaluation/outcomes/lookup.js';
import type { PlannedItem, RecordingOutcomes, TaskOutcomes } from '../../../evaluation/outcomes/outcomes.js';
import type { Store } from '../../../metadata/store.js';
import type { Evidence } from '../../../plan/plan.js';
import { type Form, type Item, NOT_SAID } from '../../../protocol/form.js';
import type { Rating, SessionReference } from '../../../references/references.js';
import { columnOf, idOf } from '../../../study/recording.js';
import { renderView } from '../../../views/render.js';
import { speakerNumbers } from '../../../views/speakers.js';
import type { View } from '../../../views/view.js';
import {
  itemIdOf,
  type RecordingReview,
  type ReferenceCell,
  type ReviewItem,
  type Transcript,
} from '../recording-review.js';
import { decisionsOn, markOf, totalsOf } from './answers.js';
import { Placer, type Quotation } from './placement.js';

/** One recording, with all that its sheet is made from. */
export interface RecordingEvidence {
  key: string;
  task: TaskOutcomes;
  row: RecordingOutcomes;
  evidence: Evidence[];
  session?: SessionReference;
  /** In a blind review, the items that were drawn. The sheet holds no others. */
  drawn?: Set<number | null>;
}

const NO_VIEW: View = { text: '', passages: [] };

export function buildRecordingReview(source: RecordingEvidence, store: Store): RecordingReview {
  const { key, task, row, session, drawn } = source;
  const { form, recording } = row;
  const names = [...new Set(task.cells.map(({ asr }) => asr))];
  // The study's own order would tell a blind reviewer which transcript is whose.
  if (drawn) names.sort((a, b) => (sha256(key + a) < sha256(key + b) ? -1 : 1));
  const views = names.map((name) =>
    nativeView(
      source.evidence.find(({ asr }) => asr === name),
      store,
    ),
  );
  const viewOf = (asr: string): View => views[names.indexOf(asr)]!;
  const byItem = [...outcomesByItem(row.items, firstResults(row))];
  const quotations = byItem.map(([, outcomes]) =>
    outcomes.flatMap(({ result: { cell }, outcome: { heard } }) =>
      heard ? [{ text: heard, transcript: names.indexOf(cell.asr) }] : [],
    ),
  );
  const transcripts = names.map((name) => ({ view: viewOf(name), human: task.human.includes(name) }));
  const placerOf = (quoted: Quotation[][]): Placer => new Placer(transcripts, quoted, form.shape === 'items');
  const placer = placerOf(quotations);
  // That a scorer quoted something hints at its decision, so the drawn items are anchored by the protocol's words alone.
  const blindPlacer =
    drawn && placerOf(form.items.map((item, index) => (drawn.has(item.number) ? wordsOf(item) : quotations[index]!)));
  // A note on the whole session may speak of items that a blind reviewer has yet to score.
  const [primary, second] = [session?.primary, session?.second].map((it) =>
    it && drawn ? { ...it, note: undefined } : it,
  );

  const items = byItem.flatMap(([planned, outcomes], index): ReviewItem[] => {
    if (drawn && !drawn.has(planned.item)) return [];
    const { target, accept, reject, stimulus, note } = form.items[index]!;
    const quoted = placer.quoted(index);
    const where = blindPlacer
      ? { place: blindPlacer.placeBlindly(index) }
      : { place: placer.place(index), around: placer.around(index) };
    const answers = {
      reference: markOf(primary, planned.reference, primary?.items[index]),
      second: second && markOf(second, planned.second, second.items[index]),
      leftOut: planned.leftOut,
      decisions: decisionsOn(task, row, outcomes, viewOf),
      systems: names.map((name, position) => ({ name, quoted: quoted[position]! })),
    };
    const { item } = planned;
    return [
      {
        id: itemIdOf(key, item),
        item,
        target,
        accept,
        reject,
        stimulus,
        note,
        compared: !row.total,
        ...where,
        answers,
      },
    ];
  });
  if (row.total) items.push(totalItem(source, row.total, names, viewOf));
  return {
    key,
    recording: idOf(recording),
    test: form.test,
    shape: form.shape,
    guidance: form.guidance,
    context: form.context.map((name) => [name, columnOf(recording, name) ?? '']),
    labels: labelsOf(form),
    transcripts: views.map((view) => transcriptOf(view, drawn !== undefined)),
    items,
    answers: totalsOf(task, row, primary !== undefined),
  };
}

function totalItem(
  { key, task, row, session }: RecordingEvidence,
  total: PlannedItem,
  names: string[],
  viewOf: (asr: string) => View,
): ReviewItem {
  const { primary, second } = session ?? {};
  const name = task.scores[0]!;
  const outcomes = [...outcomesByItem([total], firstResults(row)).values()].flat();
  const markOfTotal = (rating: Rating | undefined, points: number | null): ReferenceCell => ({
    ...markOf(rating, points, rating?.totals.get(name)),
    response: rating?.response,
  });
  return {
    id: itemIdOf(key, null),
    item: null,
    target: name,
    accept: [],
    reject: [],
    targets: row.form.items.map(({ target }) => target),
    compared: true,
    place: { by: 'whole', start: 0, end: null },
    answers: {
      reference: markOfTotal(primary, total.reference),
      second: second && markOfTotal(second, total.second),
      decisions: decisionsOn(task, row, outcomes, viewOf),
      systems: names.map((asr) => ({ name: asr, quoted: [] })),
    },
  };
}

function wordsOf({ target, accept, stimulus }: Item): Quotation[] {
  return [target, ...accept, stimulus ?? target].map((text) => ({ text }));
}

function labelsOf({ labels, shape, items }: Form): RecordingReview['labels'] {
  const unsaid = { name: NOT_SAID, points: 0, meaning: 'The participant did not say it.' };
  return shape === 'list' && items.length > 0 ? [...labels, unsaid] : labels;
}

function nativeView(evidence: Evidence | undefined, store: Store): View {
  if (evidence?.state !== 'frozen') return NO_VIEW;
  const format = evidence.record.outcome.transcriptFormat;
  return renderView(format, store.readArtifact(evidence.record), { view: 'native', omit: [] });
}

/** Role codes would mark a transcript as a person's, so a blind reviewer gets numbers in their place. */
function transcriptOf(view: View, blind: boolean): Transcript {
  if (view === NO_VIEW) return { passages: [], absent: 'There is no transcript of this recording.' };
  if (!blind) return { passages: view.passages };
  const numberOf = speakerNumbers();
  return {
    passages: view.passages.map(({ speaker, ...passage }) =>
      speaker === null || speaker === undefined ? passage : { ...passage, speaker: numberOf(speaker) },
    ),
  };
}
