import { minBy } from 'es-toolkit/array/minBy';
import { range } from 'es-toolkit/math/range';
import { type PlannedBattery, type PlannedVisit, wholeBatteries } from '../../plan/plan.js';
import { type Battery, inputsOf } from '../../protocol/battery-input.js';
import { batteryScores, type TaskFacts } from '../../protocol/battery-scores.js';
import { UNCERTAIN } from '../../protocol/form.js';
import type { Known } from '../../protocol/marks.js';
import { knownOfMarks, type Mark } from '../../protocol/scores.js';
import type { References, TaskReferences } from '../../references/references.js';
import type { Cell } from '../../study/cell.js';
import { sessionKeyOf } from '../../study/recording.js';
import { attributeDisagreements } from '../attribution/attribute.js';
import { baselinesOf, repeatsOf } from './lookup.js';
import {
  type CallOutcome,
  exactly,
  type ItemOutcome,
  type ListEntry,
  mainScoreOf,
  type Outcomes,
  type PlannedItem,
  type RecordingOutcomes,
  type Result,
  type Status,
  type TaskOutcomes,
} from './outcomes.js';
import { totalInItemsPlace } from './reference.js';

/** Stands for a task that a visit or a cell lacks, or a number that nobody gave. No run would fill it. */
const NOT_THERE: CallOutcome = {
  status: 'missing',
  fault: { stage: 'scorer', reason: 'no-input', message: 'A task or a number that it needs is absent.', toRun: false },
};

/** An open total takes the first of these that it has a cause for. */
const GRAVEST_FIRST: Status[] = ['missing', 'failed', 'invalid', 'uncertain'];

/**
 * Each battery in the shape of a task that is compared by totals. Its results hold its tasks' own calls, so keep them
 * apart from the tasks wherever calls, cases or items are counted.
 */
export function batteryOutcomes({ plan, tasks }: Outcomes, references: References): TaskOutcomes[] {
  const recordings = new Map(
    tasks.flatMap((task) => task.recordings.map((row) => [sessionKeyOf(row.recording), row] as const)),
  );
  return wholeBatteries(plan).map((planned) => {
    const reference = references.tasks.get(planned.name);
    if (!reference) throw new Error(`The references were read without the battery ${planned.name}.`);
    const { cutoffs, margin, tolerance } = reference.settings;
    const outcomes: TaskOutcomes = {
      task: planned.name,
      planned: { ...planned, recordings: planned.recordings.map((visit) => ({ ...visit, results: [] })) },
      protocol: planned.protocol,
      cells: planned.cells,
      human: plan.asr.filter(({ human }) => human).map(({ name }) => name),
      repeats: plan.repeats,
      basis: 'totals',
      scale: { step: 1, max: 1 },
      scores: planned.protocol.scoreNames,
      facets: [],
      ...{ cutoffs, margin, tolerance },
      hasSparseReference: reference.isSparse,
      recordings: [],
    };
    for (const visit of planned.recordings) {
      const members = [...visit.forms.keys()].flatMap(
        (task) => recordings.get(sessionKeyOf({ ...visit.recording, task })) ?? [],
      );
      const row = visitOutcomes(planned, visit, members, reference, plan.repeats);
      attributeDisagreements(outcomes, row, {
        baselines: baselinesOf(plan),
        membersOf: (cell) => members.flatMap((member) => repeatsOf(member, cell).slice(0, 1)),
      });
      outcomes.recordings.push(row);
    }
    return outcomes;
  });
}

function visitOutcomes(
  { battery, cells }: PlannedBattery,
  { recording, form, numbers }: PlannedVisit,
  members: RecordingOutcomes[],
  reference: TaskReferences,
  repeats: number,
): RecordingOutcomes {
  const raters = reference.visitScores?.get(sessionKeyOf(recording));
  if (!raters) throw new Error(`The references were read for another plan than that of ${battery.name}.`);
  const total = totalInItemsPlace(raters);
  const visit = { battery, members, numbers, total };
  const results = cells.flatMap((cell) => range(1, repeats + 1).map((repeat) => visitResult(visit, cell, repeat)));
  return { recording, form, evidence: [], items: [], total, ...raters, results };
}

interface Visit extends Pick<PlannedVisit, 'numbers'> {
  battery: Battery;
  members: RecordingOutcomes[];
  total: PlannedItem;
}

function visitResult(visit: Visit, cell: Cell, repeat: number): Result {
  const { battery, members, numbers } = visit;
  const results = new Map<string, Result>();
  const tasks = new Map<string, TaskFacts>();
  for (const member of members) {
    const { form, recording } = member;
    const result = repeatsOf(member, cell).find((own) => own.repeat === repeat);
    if (result) results.set(recording.task, result);
    tasks.set(recording.task, { form, scores: result?.scores ?? new Map(), known: knownOf(result) });
  }
  const scores = batteryScores(battery, { tasks, numbers });
  const points = exactly(mainScoreOf(scores));
  const [first = NOT_THERE, ...later] = [...results.values()].flatMap(({ calls }) => calls);
  const calls: Result['calls'] = [first, ...later];
  const decided = { status: 'decided', call: calls.find(({ status }) => status === 'valid') ?? first } as const;
  const state = points === null ? (whyOpen(visit, results) ?? { ...decided, status: 'uncertain' }) : decided;
  const unquoted = { decision: null, heard: null, reason: null, confidence: null };
  const emptyTranscript = [...results.values()].some((result) => result.emptyTranscript);
  const total: ItemOutcome = { planned: visit.total, ...state, points, ...unquoted };
  return { cell, repeat, calls, items: [], total, scores, emptyTranscript };
}

type State = Pick<ItemOutcome, 'status' | 'call'>;

/** The gravest gap among the inputs of the main score. There is none where a divisor is 0. */
function whyOpen({ battery, numbers }: Visit, results: ReadonlyMap<string, Result>): State | undefined {
  const absent: State = { status: 'missing', call: NOT_THERE };
  const inputs = battery.scores.slice(0, 1).flatMap(({ formula }) => inputsOf(battery, formula));
  const gaps = inputs.flatMap((input): State[] => {
    if (input.kind !== 'score') return numbers.has(input.name) ? [] : [absent];
    const result = results.get(input.task);
    if (!result) return [absent];
    if (result.scores.get(input.score)?.exact) return [];
    return result.calls.map((call) => ({ status: call.status === 'valid' ? 'uncertain' : call.status, call }));
  });
  return minBy(gaps, ({ status }) => GRAVEST_FIRST.indexOf(status));
}

export function knownOf(result: Result | undefined): Known {
  if (!result?.entries) return knownOfMarks(result?.items.map(markOf) ?? []);
  const entries = result.entries.map((entry) => ({ target: entry.target, mark: markOf(entry) }));
  return { marks: [], entries, open: result.isListOpen ?? false };
}

export function markOf({ decision, facets }: ItemOutcome | ListEntry): Mark | undefined {
  if (decision === null || decision === UNCERTAIN) return undefined;
  const values = Object.entries(facets ?? {}).map(
    ([name, value]) => [name, value === null ? null : String(value)] as const,
  );
  return { label: decision, facets: Object.fromEntries(values) };
}
