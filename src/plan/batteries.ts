import { compact } from 'es-toolkit/array/compact';
import { partition } from 'es-toolkit/array/partition';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { Battery, BatteryInput } from '../protocol/battery-input.js';
import { type Cell, isSameCell } from '../study/cell.js';
import { NO_VALUE } from '../study/cohort/cohort.js';
import { levelKey } from '../study/cohort/levels.js';
import { numberOfVisit, rowsByVisit, visitKeyOf } from '../study/cohort/visits.js';
import { bandOf, type Recording } from '../study/recording.js';
import { STUDY_FILE } from '../study/study.js';
import { findGaps } from './battery-gaps.js';
import type { OpenStudy } from './open-study.js';
import type { LeftOut, PlannedBattery, PlannedRecording, PlannedTask, PlannedVisit } from './plan.js';

/** Keeps a visit out of every level of a column on which its tasks differ, as their examiners may. */
const MIXED = '(mixed)';

interface Planned {
  /** The cohort's rows that stand, before the filters. */
  current: readonly Recording[];
  tasks: readonly PlannedTask[];
  /** Every cell that the filters leave, whichever tasks it can judge. */
  cells: readonly Cell[];
  unjudged: LeftOut['unjudged'];
}

/**
 * A battery has a visit wherever one of its tasks has a recording. Where a filter drops a task or one of a visit's
 * recordings, the battery or the visit is left out, since its score would not be the study's.
 */
export function planBatteries(opened: OpenStudy, { current, tasks, cells, unjudged }: Planned): PlannedBattery[] {
  const { batteries, recordings: allRows } = opened.study;
  const everyRow = rowsByVisit(allRows);
  const selected = new Map(tasks.flatMap(({ recordings }) => recordings.map((row) => [row.recording, row] as const)));
  return batteries.map((battery) => {
    const { name, protocol, members } = battery;
    const own = tasks.filter((task) => members.has(task.name));
    const droppedTasks = [...members.keys()].filter((task) => !own.some((one) => one.name === task));
    const visits = [...rowsByVisit(current.filter(({ task }) => members.has(task)))].map(([key, rows]) => {
      const left = rows.flatMap((row) => selected.get(row) ?? []);
      return { key, left, isWhole: droppedTasks.length === 0 && left.length === rows.length };
    });
    const [whole, others] = partition(visits, ({ isWhole }) => isWhole);
    const recordings = whole.flatMap(({ key, left }) => planVisit(opened, battery, left, everyRow.get(key) ?? []));
    const kept = new Set(whole.map(({ key }) => key));
    const ownCells = cells.filter((cell) => own.some((task) => task.cells.some((one) => isSameCell(one, cell))));
    const unjudgedHere = unjudged.filter(({ scorer }) => ownCells.some((cell) => cell.scorer === scorer));
    return {
      ...{ name, protocol, protocolFile: STUDY_FILE, cells: ownCells, recordings, battery, droppedTasks },
      partialVisits: others.filter(({ left }) => left.length > 0).length,
      unplanned: allRows
        .filter((row) => members.has(row.task) && !kept.has(visitKeyOf(row)))
        .map(({ participant, visit }) => ({ participant, task: name, visit, take: 1 })),
      gaps: findGaps(battery, recordings, unjudgedHere),
    };
  });
}

/** `planned` are the visit's recordings of the battery's tasks, and `all` its every row, excluded ones too. */
function planVisit(
  opened: OpenStudy,
  battery: Battery,
  planned: PlannedRecording[],
  all: Recording[],
): PlannedVisit | [] {
  const own = planned.map(({ recording }) => recording);
  const [first] = own;
  if (!first) return [];
  const numberOf = (input: BatteryInput): number | undefined => {
    if (input.kind === 'column') return numberOfVisit(all, input.column).value;
    const row = input.kind === 'minutes' && own.find(({ task }) => task === input.task);
    return row && !isUncutSession(row, all) ? minutesOf(opened, row) : undefined;
  };
  const numbers = [...battery.inputs.values()].flatMap((input) => {
    const number = numberOf(input);
    return number === undefined ? [] : [[input.name, number] as const];
  });
  const { participant, visit, place } = first;
  const level = (of: (row: Recording) => string | undefined): string =>
    sharedLevel(own.map(of)) || sharedLevel(all.map(of));
  const columns = Object.keys(first.columns).map((name) => [name, level((row) => row.columns[name])] as const);
  const bands = [...(first.bands?.keys() ?? [])].map((name) => [name, level((row) => bandOf(row, name))] as const);
  return {
    recording: {
      ...{ participant, task: battery.name, visit, take: 1, place },
      language: level((row) => row.language),
      form: level((row) => row.form),
      columns: Object.fromEntries(columns),
      ...(bands.length > 0 && { bands: new Map(bands) }),
    },
    form: battery.protocol.forms[0],
    evidence: [],
    forms: new Map(planned.map(({ recording, form }) => [recording.task, form])),
    numbers: new Map(numbers),
  };
}

/** The one value that some rows give, blanks aside. */
function sharedLevel(values: (string | undefined)[]): string {
  const given = values.flatMap((value) => (value && !NO_VALUE.test(value) ? value : []));
  const [level = '', other] = uniqBy(given.length > 0 ? given : compact(values), levelKey);
  return other === undefined ? level : MIXED;
}

/** Audio that holds other tasks too says nothing of how long this one took. */
function isUncutSession({ task, audio, start, end }: Recording, visit: readonly Recording[]): boolean {
  return start === undefined && end === undefined && visit.some((row) => row.task !== task && row.audio === audio);
}

/** A cut with no end runs to the end of the audio, which any ASR system that froze it has measured. */
function minutesOf({ asr, store }: OpenStudy, recording: Recording): number | undefined {
  const frozenEnd = (system: string): number[] => {
    const { source, decoded } = store.readFreeze(recording, system) ?? {};
    return source?.kind === 'audio' && decoded ? [(source.start ?? 0) + decoded.seconds] : [];
  };
  // A section's words do not show how long the task lasted, and the audio's length is the session's.
  if (recording.section !== undefined && recording.end === undefined) return undefined;
  const { start = 0, end = [...asr.keys()].flatMap(frozenEnd)[0] } = recording;
  return end !== undefined && end > start ? (end - start) / 60 : undefined;
}
