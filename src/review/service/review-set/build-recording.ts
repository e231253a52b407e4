import { uniq } from 'es-toolkit/array/uniq';
import { zip } from 'es-toolkit/array/zip';
import { memoize } from 'es-toolkit/function/memoize';
import { round } from 'es-toolkit/math/round';
import { sha256 } from '../../../artifacts/hash.js';
import { firstResults, outcomesByItem } from '../../../evaluation/outcomes/lookup.js';
import {
  exactly,
  mainScoreOf,
  type PlannedItem,
  type RecordingOutcomes,
  type TaskOutcomes,
} from '../../../evaluation/outcomes/outcomes.js';
import { coversSession } from '../../../metadata/records.js';
import type { Store } from '../../../metadata/store.js';
import { viewOfFrozen } from '../../../plan/plan.js';
import { type Form, NOT_SAID } from '../../../protocol/form.js';
import { scoresOfRating } from '../../../references/rating-scores.js';
import type { Rating, SessionReference } from '../../../references/references.js';
import { columnOf, idOf } from '../../../study/recording.js';
import { speakerNumbers } from '../../../views/speakers.js';
import type { Passage, View } from '../../../views/view.js';
import {
  itemIdOf,
  type RecordingReview,
  type ReferenceCell,
  type ReviewItem,
  type Transcript,
} from '../recording-review.js';
import { cliniciansOn, decisionsOn, showReference, totalsOf, type ViewOf } from './answers.js';
import { totalLimitsOf } from './limits-of-form.js';
import { Placer } from './placement/placement.js';

/** One recording, with all that its review is made from. */
export interface RecordingEvidence {
  key: string;
  task: TaskOutcomes;
  row: RecordingOutcomes;
  session?: SessionReference;
  /** In a blind review, the items that were drawn. The review holds no others. */
  drawn?: Set<number | null>;
}

const NO_VIEW: View = { text: '', passages: [] };

export function buildRecordingReview(source: RecordingEvidence, store: Store): RecordingReview {
  const { key, task, row, session, drawn } = source;
  const { form, recording } = row;
  const names = uniq(task.cells.map(({ asr }) => asr));
  // The study's own order would tell a blind reviewer which transcript is whose.
  if (drawn) names.sort((a, b) => (sha256(key + a) < sha256(key + b) ? -1 : 1));
  const viewOf = memoize((asr: string) => nativeView(row, asr, store));
  const items = formItems(source, names, viewOf);
  if (row.total) items.push(totalItem(source, row.total, names, viewOf));
  return {
    key,
    recording: idOf(recording),
    test: form.test,
    shape: form.shape,
    guidance: form.guidance,
    context: form.context.map((name) => [name, columnOf(recording, name) ?? '']),
    labels: labelsOf(form),
    transcripts: names.map((asr) => transcriptOf(viewOf(asr), drawn !== undefined)),
    items,
    answers: totalsOf(task, row, session?.primary !== undefined),
  };
}

function formItems(source: RecordingEvidence, names: string[], viewOf: ViewOf): ReviewItem[] {
  const { key, task, row, session, drawn } = source;
  const byItem = [...outcomesByItem(row.items, firstResults(row))];
  const items = zip(row.form.items, byItem).map(([item, [planned, outcomes]]) => {
    const quotations = outcomes.flatMap(({ result: { cell }, outcome: { heard } }) =>
      heard ? [{ text: heard, transcript: names.indexOf(cell.asr) }] : [],
    );
    return { item, planned, outcomes, quotations };
  });
  const transcripts = names.map((asr) => ({ view: viewOf(asr), human: task.human.includes(asr) }));
  // That a scorer quoted something hints at its decision, so a blind review is placed with no quotation at all.
  const hints = drawn ? [] : items.map(({ quotations }) => quotations.map(({ text }) => text));
  const placer = new Placer(row.form, transcripts, hints);

  return items.flatMap(({ item, planned, outcomes, quotations }, index) => {
    const { number, target, accept, reject, stimulus, note } = item;
    if (drawn && !drawn.has(number)) return [];
    const wording = { target, accept, reject, stimulus, note };
    const where = { place: placer.place(index), around: placer.around(index) };
    const quotedIn = (transcript: number): number[] => {
      const texts = uniq(quotations.filter((it) => it.transcript === transcript).map(({ text }) => text));
      return uniq(texts.flatMap((text) => placer.quoted(index, transcript, text))).sort((a, b) => a - b);
    };
    const answers = {
      ...cliniciansOn(session, (rating) => {
        const given = rating?.items[number - 1];
        const cell = showReference(rating, given?.points ?? null, given);
        // A note on the whole session may speak of items that a blind reviewer has yet to score.
        return drawn ? { ...cell, sessionNote: undefined } : cell;
      }),
      leftOut: planned.leftOut,
      decisions: decisionsOn(task, row, outcomes, viewOf),
      systems: names.map((name, transcript) => ({ name, quoted: quotedIn(transcript) })),
    };
    return { id: itemIdOf(key, number), item: number, ...wording, compared: !row.total, ...where, answers };
  });
}

function totalItem(source: RecordingEvidence, total: PlannedItem, names: string[], viewOf: ViewOf): ReviewItem {
  const { key, task, row, session } = source;
  const name = task.scores[0]!;
  const outcomes = [...outcomesByItem([total], firstResults(row)).values()].flat();
  const totalOf = (rating: Rating | undefined): number | null => exactly(mainScoreOf(scoresOfRating(row.form, rating)));
  const cellOf = (rating: Rating | undefined): ReferenceCell => ({
    ...showReference(rating, totalOf(rating), rating?.totals.get(name)),
    response: rating?.response,
  });
  return {
    id: itemIdOf(key, null),
    item: null,
    target: name,
    accept: [],
    reject: [],
    targets: row.form.items.map(({ target }) => target),
    limits: totalLimitsOf(row.form),
    compared: true,
    place: { by: 'whole', start: 0, end: null },
    answers: {
      ...cliniciansOn(session, cellOf),
      decisions: decisionsOn(task, row, outcomes, viewOf),
      systems: names.map((asr) => ({ name: asr, quoted: [] })),
    },
  };
}

function labelsOf({ labels, shape, items }: Form): RecordingReview['labels'] {
  const unsaid = { name: NOT_SAID, points: 0, meaning: 'The participant did not say it.' };
  return shape === 'list' && items.length > 0 ? [...labels, unsaid] : labels;
}

function nativeView(row: RecordingOutcomes, asr: string, store: Store): View {
  const evidence = row.evidence.find((it) => it.asr === asr);
  if (evidence?.state !== 'frozen') return NO_VIEW;
  const view = viewOfFrozen(evidence, store.readArtifact(evidence.record), { view: 'native', omit: [] });
  const { start: cutStart } = row.recording;
  if (!cutStart || !coversSession(evidence.record)) return view;
  // The clip is the row's cut, and a session's times are the whole recording's.
  const inClip = (time: Passage['start']): Passage['start'] =>
    typeof time === 'number' ? round(time - cutStart, 3) : time;
  return {
    ...view,
    passages: view.passages.map((passage) => ({ ...passage, start: inClip(passage.start), end: inClip(passage.end) })),
  };
}

/** Role codes would mark a transcript as a person's, so a blind reviewer gets numbers in their place. */
function transcriptOf(view: View, blind: boolean): Transcript {
  if (view === NO_VIEW) return { passages: [], absent: 'There is no transcript of this recording.' };
  const passages = view.passages.map(withinClip);
  if (!blind) return { passages };
  const numberOf = speakerNumbers();
  return {
    passages: passages.map(({ speaker, ...passage }) =>
      speaker === null || speaker === undefined ? passage : { ...passage, speaker: numberOf(speaker) },
    ),
  };
}

/** A session's passage may begin before the cut does. */
function withinClip(passage: Passage): Passage {
  const { start, end } = passage;
  return start && start < 0 ? { ...passage, start: 0, end: end && Math.max(0, end) } : passage;
}
