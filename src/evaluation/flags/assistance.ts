import { uniq } from 'es-toolkit/array/uniq';
import { omit } from 'es-toolkit/object/omit';
import type { PlannedBattery } from '../../plan/plan.js';
import { batteryScores } from '../../protocol/battery-scores.js';
import { type Cell, isSameCell } from '../../study/cell.js';
import { sessionKeyOf } from '../../study/recording.js';
import type { Use, UsedSystem } from '../../study/use.js';
import type { Estimate, Figure } from '../evaluation.js';
import type { TaskOutcomes } from '../outcomes/outcomes.js';
import { type Estimates, withNote } from '../statistics/estimate.js';
import { type Group, groupOf } from '../statistics/group.js';
import { figureRow, NO_CELL } from '../statistics/group-figures.js';
import { addSettlers, assistedFigures, assistRecording } from './assisted.js';
import { candidateRules, ruleSuffix, usedSystemOf } from './candidates.js';
import { describeRule, minutesOfListening, type SecondsOf, type Workload, workloadOf } from './workload.js';

/** What a clinician would have to do for each system of one task. It holds no id and no speech. */
export interface TaskAssistance {
  task: string;
  minutesByEar: Estimate;
  /** Each cell's rules to choose among, in the order of the cells. */
  rules: RuleWorkload[];
  /** The one that `use` declares, with intervals. */
  used?: RuleWorkload & { isChosenBeforehand: boolean };
}

export interface RuleWorkload extends Workload {
  system: UsedSystem;
}

export interface AssistanceSettings {
  use?: Use;
  secondsOf: SecondsOf;
  /** Whether the records show that a task's system and rule were fixed before anyone here was scored. */
  isChosenBeforehand(task: string): boolean;
  /** False leaves out the rules to choose among, as a test set is not for choosing. */
  candidates: boolean;
}

export const BEFOREHAND = 'the rule was locked before any of these participants was scored';
const AFTERWARDS = 'the rule may have been chosen on these same participants, which flatters it';
const TO_CHOOSE = 'a rule that is chosen by these figures will do worse on other participants';

/** A cell's plain figures are under the rule of `use` where it is that cell. Any other hands on only what it left undecided. */
export function taskAssistance(
  task: TaskOutcomes,
  settings: AssistanceSettings,
): { assistance: TaskAssistance; figures: Figure[] } {
  const { secondsOf } = settings;
  const whole = groupOf(task, task.recordings, true);
  const declared = usedSystemOf(task, settings.use);
  const assistance: TaskAssistance = { task: task.task, minutesByEar: minutesOfListening(whole, secondsOf), rules: [] };
  const figures = rowsOf(task, NO_CELL, '', { minutesByEar: assistance.minutesByEar });
  for (const cell of task.cells) {
    const system = ruleOf(cell, declared);
    if (system !== declared && task.human.includes(cell.asr)) continue;
    const group = whole.transcribedBy(cell.asr);
    const own = workloadOf(group, system, secondsOf, true);
    const isChosenBeforehand = settings.isChosenBeforehand(task.task);
    if (system === declared) assistance.used = { system, ...own, isChosenBeforehand };
    const notes = [
      describeRule(system),
      ...(system === declared ? [isChosenBeforehand ? BEFOREHAND : AFTERWARDS] : []),
    ];
    const assisted = group.members.map(({ recording }) => assistRecording(recording, system));
    figures.push(...rowsOf(task, cell, '', { ...own }, notes), ...totalRows(group, cell, assisted, notes));
    for (const rule of settings.candidates ? candidateRules(task, system) : []) {
      const found = workloadOf(group, rule, secondsOf, false);
      assistance.rules.push({ system: rule, ...found });
      const named = Object.entries(omit(found, ['wrongAmongUnflagged'])).map(
        ([name, estimate]) => [`${name}.${ruleSuffix(rule)}`, estimate] as const,
      );
      figures.push(...rowsOf(task, cell, '', Object.fromEntries(named), [TO_CHOOSE]));
    }
  }
  return { assistance, figures };
}

/** A battery's totals with a clinician on its tasks' flagged items, for each cell and for the mix that `use` declares. */
export function batteryAssistance(
  { outcomes, planned }: { outcomes: TaskOutcomes; planned: PlannedBattery },
  tasks: readonly TaskOutcomes[],
  settings: AssistanceSettings,
): Figure[] {
  const members = tasks.filter(({ task }) => planned.battery.members.has(task));
  const recordings = new Map(
    members.flatMap((task) => task.recordings.map((row) => [sessionKeyOf(row.recording), row])),
  );
  const numbers = new Map(planned.recordings.map((visit) => [sessionKeyOf(visit.recording), visit.numbers]));
  const group = groupOf(outcomes, outcomes.recordings, true);
  return systemsOfBattery(outcomes, members, settings.use).flatMap(({ cell, systems, hasUsed }) => {
    const assisted = group.members.map(({ recording: { recording: visit } }) => {
      const facts = [...systems].flatMap(([task, system]) => {
        const recording = recordings.get(sessionKeyOf({ ...visit, task }));
        return recording ? [[task, assistRecording(recording, system)] as const] : [];
      });
      const scores = batteryScores(planned.battery, {
        tasks: new Map(facts),
        numbers: numbers.get(sessionKeyOf(visit)) ?? new Map(),
      });
      return { scores, settledBy: addSettlers(facts.map(([, { settledBy }]) => settledBy)) };
    });
    const isBeforehand = members.every(({ task }) => settings.isChosenBeforehand(task));
    const notes = uniq([...systems.values()].map(describeRule));
    return totalRows(group, cell, assisted, hasUsed ? [...notes, isBeforehand ? BEFOREHAND : AFTERWARDS] : notes);
  });
}

interface BatterySystem {
  cell: Cell;
  /** By task. */
  systems: Map<string, UsedSystem>;
  hasUsed: boolean;
}

/** Where `use` gives the tasks different cells, their names are joined by a slash. */
function systemsOfBattery(
  { cells, human }: TaskOutcomes,
  members: readonly TaskOutcomes[],
  use?: Use,
): BatterySystem[] {
  const declared = new Map(
    members.flatMap((task) => {
      const system = usedSystemOf(task, use);
      return system ? [[task.task, system] as const] : [];
    }),
  );
  const used = [...declared.values()].map(({ cell }) => cell);
  const ofCells = cells.flatMap((cell): BatterySystem | [] => {
    const hasUsed = used.some((own) => isSameCell(own, cell));
    if (!hasUsed && human.includes(cell.asr)) return [];
    const judged = members.filter((task) => task.cells.some((own) => isSameCell(own, cell)));
    return { cell, hasUsed, systems: new Map(judged.map(({ task }) => [task, ruleOf(cell, declared.get(task))])) };
  });
  const joined = (factor: keyof Cell): string => uniq(used.map((cell) => cell[factor])).join('/');
  const mixed = { asr: joined('asr'), scorer: joined('scorer'), condition: joined('condition') };
  const isMixed = used.some((cell) => !isSameCell(cell, mixed));
  return isMixed ? [...ofCells, { cell: mixed, systems: declared, hasUsed: true }] : ofCells;
}

function ruleOf(cell: Cell, declared: UsedSystem | undefined): UsedSystem {
  return declared && isSameCell(declared.cell, cell) ? declared : { cell };
}

/** There are none where no total has anything to be compared with. */
function totalRows(
  group: Group,
  cell: Cell,
  assisted: Parameters<typeof assistedFigures>[2],
  notes: string[],
): Figure[] {
  const { task } = group;
  if (group.referenced.total === 0) return [];
  return task.scores.flatMap((score) => rowsOf(task, cell, score, assistedFigures(group, score, assisted), notes));
}

function rowsOf(
  { task }: TaskOutcomes,
  cell: Cell,
  score: string,
  estimates: Estimates,
  notes: string[] = [],
): Figure[] {
  return Object.entries(estimates).map(([figure, estimate]) =>
    figureRow({ task, score, subgroup: '', ...cell, figure }, withNote(estimate, notes.join('; '))),
  );
}
