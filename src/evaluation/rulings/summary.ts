import { uniq } from 'es-toolkit/array/uniq';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import { sumBy } from 'es-toolkit/math/sumBy';
import { sha256OfValue } from '../../artifacts/hash.js';
import { type Form, pointsOf, UNCERTAIN } from '../../protocol/form.js';
import { keyOf, type RecordingId } from '../../study/recording.js';
import type { BlindSample, Stratum } from '../evaluation.js';
import { agrees, comparedItems, type Outcomes, type TaskOutcomes } from '../outcomes/outcomes.js';
import { type Cause, CAUSE_CODES } from './causes.js';
import { covers, type DrawnRuling, recountStrata } from './draw.js';
import { isForScoreSheet, type Ruling } from './entries.js';
import { outdatedIn } from './excerpt.js';
import { byTime, differ, itemKeyOf, Ledger, reviewerKeyOf, type ReviewerState } from './ledger.js';
import { ReviewLog } from './log.js';

const RECOUNTED = 'The sample was drawn from more items than these, so the weights count only those that remain.';

/** What the reviewers found. It holds no speech and no note. */
export interface RulingsSummary {
  /** Items of this plan with a ruling. */
  reviewed: number;
  reviewers: string[];
  /** Changes whenever a ruling on this plan's items does. Null where there is none. */
  digest: string | null;
  /** Rulings on a take, a cut, a form or an item that the plan no longer has. They count nowhere. */
  stale: number;
  /** For `evaluate`. Only tasks that have a blind ruling. */
  blind: BlindSample[];
  /** Every task of the plan. */
  tasks: TaskRulings[];
}

export interface TaskRulings {
  task: string;
  /** Items with a ruling. The next four add up to it, but for items that have no reference. */
  reviewed: number;
  upheld: number;
  overturned: number;
  cannotTell: number;
  differing: DifferingItem[];
  /** Items with a blind ruling that adjudicated agreement uses. */
  blind: number;
  /** Items by the cause given for each ASR system. `differing`: reviewers gave more than one. No row is zero. */
  causes: { asr: string; cause: Cause | 'differing'; items: number }[];
  /** What a reader of the adjudicated agreement must know. */
  notes: string[];
}

export interface DifferingItem {
  recording: RecordingId;
  item: number | null;
  rulings: { reviewer: string; score: string | number; at: string }[];
}

/** What the reviewers' rulings on one item make of its reference. */
export type RulingOutcome = 'upheld' | 'overturned' | 'cannotTell' | 'differing';

export interface RuledItem {
  recording: RecordingId;
  form: Form;
  item: number | null;
  reference: number | null;
  states: ReviewerState[];
}

/** Reads a study's rulings against its outcomes. It changes neither. */
export function summariseRulings(outcomes: Outcomes, ledger = readLedger(outcomes.plan)): RulingsSummary {
  const reviews = outcomes.tasks.map((task) => {
    const items = ruledItemsOf(task, ledger);
    return { task, items, ...adjudicate(task, outcomes.plan, items, ledger) };
  });
  const tasks = reviews.map(({ task, items, sample, notes }) => ({
    ...tally(task, items),
    blind: sample?.rulings.length ?? 0,
    notes,
  }));
  const states = reviews.flatMap(({ items }) => items).flatMap((item) => item.states);
  const rulings = states.flatMap(({ current }) => current ?? []).sort(byTime);
  const names = new Map(rulings.map(({ reviewer }) => [reviewerKeyOf(reviewer), reviewer]));
  return {
    reviewed: sumBy(tasks, ({ reviewed }) => reviewed),
    reviewers: [...names.values()].sort(),
    digest: rulings.length > 0 ? sha256OfValue(states.map(({ current, blind }) => [current?.id, blind?.id])) : null,
    stale: countStale(outcomes, ledger, new Set(rulings)),
    blind: reviews.flatMap(({ sample }) => sample ?? []),
    tasks,
  };
}

/** The rulings that an evaluation may read. */
export function readLedger({ dir, tasks }: Pick<Outcomes['plan'], 'dir' | 'tasks'>): Ledger {
  const entries = new ReviewLog(dir).readAll().filter((entry) => !isForScoreSheet(entry));
  return new Ledger(entries, outdatedIn(tasks));
}

/** Null where the reviewer could not tell, or the protocol has lost the label. */
export function pointsOfRuling(form: Form, { score }: Pick<Ruling, 'score'>): number | null {
  return typeof score === 'number' ? score : (pointsOf(form, score) ?? null);
}

/** Undefined where there is no ruling, or no reference to set it against. */
export function outcomeOfRulings(
  task: TaskOutcomes,
  { form, reference, states }: RuledItem,
): RulingOutcome | undefined {
  const rulings = states.flatMap(({ current }) => current ?? []);
  if (rulings.length === 0) return undefined;
  if (differ(rulings)) return 'differing';
  const points = rulings.map((ruling) => pointsOfRuling(form, ruling)).find((value) => value !== null);
  if (points === undefined) return 'cannotTell';
  if (reference === null) return undefined;
  return agrees(task, points, reference) ? 'upheld' : 'overturned';
}

export function ruledItemsOf(task: TaskOutcomes, ledger: Ledger): RuledItem[] {
  const wanted = new Set(ledger.ruledItems());
  if (wanted.size === 0) return [];
  return task.recordings.flatMap((row) =>
    comparedItems(row).flatMap(({ item, reference }) => {
      const { recording, form } = row;
      const key = itemKeyOf({ recording, item });
      return wanted.has(key) ? [{ recording, form, item, reference, states: ledger.statesOn(key) }] : [];
    }),
  );
}

function tally(task: TaskOutcomes, items: RuledItem[]): Omit<TaskRulings, 'blind' | 'notes'> {
  const found = { task: task.task, reviewed: 0, upheld: 0, overturned: 0, cannotTell: 0 };
  const differing: DifferingItem[] = [];
  const blamed: { asr: string; cause: string }[] = [];
  for (const ruled of items) {
    const { item, states } = ruled;
    const rulings = states.flatMap(({ current }) => current ?? []);
    const [first] = rulings;
    if (!first) continue;
    found.reviewed++;
    const outcome = outcomeOfRulings(task, ruled);
    if (outcome === 'differing') {
      const sides = rulings.map(({ reviewer, score, at }) => ({ reviewer, score, at }));
      differing.push({ recording: first.recording, item, rulings: sides });
    } else if (outcome) found[outcome]++;
    const given = rulings.flatMap(({ causes }) => causes);
    for (const { asr, cause } of uniqBy(given, (it) => it.asr)) {
      const unanimous = given.every((other) => other.asr !== asr || other.cause === cause);
      blamed.push({ asr, cause: unanimous ? cause : 'differing' });
    }
  }
  const causes = uniq(task.cells.map(({ asr }) => asr)).flatMap((asr) =>
    [...CAUSE_CODES, 'differing' as const].map((cause) => {
      return { asr, cause, items: blamed.filter((it) => it.asr === asr && it.cause === cause).length };
    }),
  );
  return { ...found, differing, causes: causes.filter((row) => row.items > 0) };
}

/** Each item counts with its first blind score. Rates come from the whole sample, even where the plan is filtered. */
function adjudicate(
  outcomes: TaskOutcomes,
  plan: Outcomes['plan'],
  items: RuledItem[],
  ledger: Ledger,
): { sample?: BlindSample; notes: string[] } {
  const { task } = outcomes;
  const firstOf = (states: ReviewerState[]): DrawnRuling[] =>
    states
      .map(({ blind }) => blind)
      .filter(isDrawn)
      .filter(({ recording, score }) => recording.task === task && score !== UNCERTAIN)
      .sort(byTime);
  const scored = ledger.ruledItems().map((key) => firstOf(ledger.statesOn(key)));
  const drawn = scored.flat().sort(byTime);
  const latestFirst = uniq(drawn.map(({ draw }) => draw.filters).reverse());
  const drawnWith = (filters: string): DrawnRuling[] => drawn.filter(({ draw }) => draw.filters === filters);
  const covering = latestFirst.includes('')
    ? ''
    : latestFirst.find((it) => covers(drawnWith(it), outcomes, plan.filters));
  const filters = covering ?? latestFirst[0];
  const usable = ({ draw }: DrawnRuling): boolean => draw.filters === filters;
  const used = scored.flatMap((rulings) => rulings.find(usable) ?? []).sort(byTime);

  const count = (test: (states: ReviewerState[]) => unknown): number => items.filter((it) => test(it.states)).length;
  const undone = count((all) => all.some(({ retracted }) => retracted));
  const seenBefore = count((all) => all.some(({ current, blind, retracted }) => current?.draw && !blind && !retracted));
  const untold = count((all) => all.some(({ blind }) => blind?.score === UNCERTAIN) && firstOf(all).length === 0);
  const elsewhere = scored.filter((rulings) => rulings.length > 0).length - used.length;
  const remarks: [number, string][] = [
    [undone, 'Blind rulings undone after the answers were shown, and left out'],
    [seenBefore, 'Items of the sample whose answers a reviewer had seen before, so that their ruling is not blind'],
    [untold, 'Items left out because the blind reviewer could not tell'],
    [count((all) => differ(firstOf(all))), 'Items on which blind reviewers differ, where the first ruling counts'],
    [elsewhere, 'Blind rulings left out because they were drawn from another part of the cohort'],
  ];
  const notes = remarks.filter(([number]) => number > 0).map(([number, remark]) => `${remark}: ${number}.`);
  const sizes = used.at(-1)?.draw.sizes;
  if (!sizes) return { notes };
  const isPartial = covering === undefined;
  if (filters) notes.push(`The sample was drawn with ${filters}, and describes those participants alone.`);
  if (isPartial) notes.push('It does not cover all the recordings evaluated, so adjudicated agreement is N/A.');
  if (used.some(({ draw }) => draw.sizes.agreed !== sizes.agreed || draw.sizes.disagreed !== sizes.disagreed)) {
    notes.push('The strata changed between samples. The weights use the latest sizes, so they are approximate.');
  }
  const recount = isPartial ? undefined : recountStrata(used, outcomes, plan);
  if (recount)
    notes.push(`${RECOUNTED}${recount.hasMoved ? ' Some have changed stratum, so the weights are approximate.' : ''}`);
  const counted = recount ? items.flatMap(({ states }) => firstOf(states).find(usable) ?? []) : used;
  const stratumOf = (stratum: Stratum): { size: number; rate?: number } => {
    const ruled = counted.filter(({ draw }) => draw.stratum === stratum).length;
    const size = Math.max((recount?.sizes ?? sizes)[stratum], ruled);
    return { size, rate: ruled > 0 ? ruled / size : undefined };
  };
  const rulings = items.flatMap(({ recording: { participant, visit }, form, item, states }) => {
    const ruling = firstOf(states).find(usable);
    if (!ruling) return [];
    const points = pointsOfRuling(form, ruling);
    return points === null ? [] : [{ participant, visit, item, stratum: ruling.draw.stratum, points }];
  });
  const strata = { disagreed: stratumOf('disagreed'), agreed: stratumOf('agreed') };
  return { sample: rulings.length > 0 ? { task, strata, isPartial, rulings } : undefined, notes };
}

function isDrawn(ruling: Ruling | undefined): ruling is DrawnRuling {
  return ruling?.draw !== undefined;
}

function countStale({ plan, tasks }: Outcomes, ledger: Ledger, counted: Set<Ruling>): number {
  const planned = tasks.flatMap(({ recordings }) => recordings.map(({ recording }) => recording));
  const known = new Set([...planned, ...plan.leftOut.oldTakes, ...plan.leftOut.unlisted].map(keyOf));
  const all = ledger.ruledItems().flatMap((key) => [...ledger.current(key), ...ledger.outdated(key)]);
  return all.filter((ruling) => !counted.has(ruling) && known.has(keyOf(ruling.recording))).length;
}
