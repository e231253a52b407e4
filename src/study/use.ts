import { uniqBy } from 'es-toolkit/array/uniqBy';
import { z } from 'zod';
import type { Problem } from '../errors.js';
import { suggest } from '../formats/nearest.js';
import { type Cell, isSameCell } from './cell.js';

const cellSchema = z.strictObject({
  asr: z.string().describe('The ASR system, by its name in this study.'),
  scorer: z.string().describe('The scorer, by its name in this study.'),
  condition: z.string().optional().describe('The condition. Optional where only one applies to the ASR system.'),
});

const THRESHOLD = 'Expected a confidence from 0 to 1, such as 0.8';

/** A key that is `false` does not apply. That is how a task drops one that the others share. */
const systemSchema = cellSchema.extend({
  reviewBelow: z
    .union([z.number().min(0, THRESHOLD).max(1, THRESHOLD), z.literal(false)])
    .optional()
    .describe('A decision with a lower confidence, or with none, goes to a clinician.'),
  checkWith: z
    .union([z.literal(false), z.string(), cellSchema.partial()])
    .optional()
    .describe('A second system, by what differs from the first. Where it disagrees, the item goes to a clinician.'),
});

const taskSchema = systemSchema.partial();

export const useSchema = systemSchema.extend({
  tasks: z
    .union([z.array(z.string()).min(1), z.record(z.string(), taskSchema)])
    .optional()
    .describe('A list of the only tasks that it scores, or a map of what differs for some tasks.'),
});

/** The system that scores one task, and the rule by which its items go to a clinician. */
export interface UsedSystem {
  cell: Cell;
  reviewBelow?: number;
  checkWith?: Cell;
}

/** By task, in declared order. A task that is absent is not scored by any system. */
export type Use = ReadonlyMap<string, UsedSystem>;

type WrittenUse = z.output<typeof useSchema>;
type WrittenSystem = z.output<typeof taskSchema>;
type Keys = string[];
type Complain = (keys: Keys, message: string, cure: string) => void;

/** The names that study.yaml declares. */
interface Grid {
  tasks: Record<string, unknown>;
  asr: Record<string, unknown>;
  scorers: Record<string, unknown>;
  conditions: Record<string, { asr?: string[] }>;
}

interface StudySoFar {
  file: Grid & { use?: WrittenUse };
  locate(...keys: Keys): Pick<Problem, 'file' | 'place'>;
}

/** `use`, with every default filled in for each task. A task whose system has a mistake is left out. */
export function readUse(study: StudySoFar, problems: Problem[]): Use | undefined {
  const { file } = study;
  if (!file.use) return undefined;
  const { tasks = {}, ...common } = file.use;
  const found: Problem[] = [];
  const complain: Complain = (keys, message, cure) =>
    found.push({ severity: 'error', code: 'bad-use', ...study.locate('use', ...keys), message, cure });

  const declared = Object.keys(file.tasks);
  const named = Array.isArray(tasks) ? tasks : Object.keys(tasks);
  for (const task of named.filter((name) => !declared.includes(name))) {
    complain(['tasks', task], `The study has no task "${task}".`, suggest(task, declared, 'tasks'));
  }
  const overrides = new Map(Array.isArray(tasks) ? [] : Object.entries(tasks));
  const use = new Map<string, UsedSystem>();
  for (const task of declared.filter((name) => !Array.isArray(tasks) || tasks.includes(name))) {
    const own = overrides.get(task) ?? {};
    const system = resolveSystem(file, { ...common, ...own }, ([key = '', ...inner], message, cure) => {
      complain(key in own ? ['tasks', task, key, ...inner] : [key, ...inner], message, cure);
    });
    if (system) use.set(task, system);
  }
  // A mistake in what the tasks share is met once for each.
  problems.push(...uniqBy(found, (problem) => JSON.stringify(problem)));
  return use;
}

/** The cell that scores, and the one that checks it. */
export function cellsUsedBy({ cell, checkWith }: UsedSystem): Cell[] {
  return checkWith ? [cell, checkWith] : [cell];
}

function resolveSystem(grid: Grid, written: WrittenSystem, complain: Complain): UsedSystem | undefined {
  const cell = resolveCell(grid, written, complain);
  if (!cell) return undefined;
  const system = { cell, ...(typeof written.reviewBelow === 'number' && { reviewBelow: written.reviewBelow }) };
  if (written.checkWith === undefined || written.checkWith === false) return system;

  const complainOfCheck: Complain = (keys, message, cure) => complain(['checkWith', ...keys], message, cure);
  const differs =
    typeof written.checkWith === 'string' ? levelNamed(grid, written.checkWith, complainOfCheck) : written.checkWith;
  if (!differs) return undefined;
  const keepsCondition = conditionsOn(grid, differs.asr ?? cell.asr).includes(cell.condition);
  const inherited = { ...cell, condition: keepsCondition ? cell.condition : undefined };
  const checkWith = resolveCell(grid, { ...inherited, ...differs }, complainOfCheck);
  if (checkWith && isSameCell(cell, checkWith)) {
    complainOfCheck([], 'The system would be checked with itself.', 'Name another scorer, ASR system or condition.');
    return undefined;
  }
  return checkWith && { ...system, checkWith };
}

function resolveCell(grid: Grid, written: Partial<Cell>, complain: Complain): Cell | undefined {
  const isKnown = (key: keyof Cell, declared: object, noun: string): boolean => {
    const name = written[key];
    if (name === undefined || Object.hasOwn(declared, name)) return true;
    complain([key], `The study has no ${noun} "${name}".`, suggest(name, Object.keys(declared), `${noun}s`));
    return false;
  };
  const known = [
    isKnown('asr', grid.asr, 'ASR system'),
    isKnown('scorer', grid.scorers, 'scorer'),
    isKnown('condition', grid.conditions, 'condition'),
  ];
  const { asr, scorer } = written;
  if (asr === undefined || scorer === undefined || known.includes(false)) return undefined;

  const applying = conditionsOn(grid, asr);
  const { condition = applying.length === 1 ? applying[0] : undefined } = written;
  if (condition !== undefined && applying.includes(condition)) return { asr, scorer, condition };
  const message =
    condition === undefined
      ? `It does not say under which condition "${asr}" is scored.`
      : `The condition "${condition}" does not apply to the ASR system "${asr}".`;
  const cure =
    applying.length > 0 ? `Set condition to one of ${applying.join(', ')}.` : `Add a condition that applies to it.`;
  complain(['condition'], message, cure);
  return undefined;
}

/** `checkWith: NAME` stands for the one scorer or ASR system of that name. */
function levelNamed({ asr, scorers }: Grid, name: string, complain: Complain): Partial<Cell> | undefined {
  const [isAsr, isScorer] = [Object.hasOwn(asr, name), Object.hasOwn(scorers, name)];
  if (isAsr !== isScorer) return isAsr ? { asr: name } : { scorer: name };
  if (isAsr) {
    complain([], `"${name}" is both an ASR system and a scorer.`, `Write { asr: ${name} } or { scorer: ${name} }.`);
  } else {
    const cure = suggest(name, Object.keys({ ...scorers, ...asr }), 'scorers and ASR systems');
    complain([], `The study has no scorer or ASR system "${name}".`, cure);
  }
  return undefined;
}

function conditionsOn({ conditions }: Grid, asr: string): string[] {
  return Object.entries(conditions).flatMap(([name, condition]) =>
    condition.asr?.includes(asr) === false ? [] : name,
  );
}
