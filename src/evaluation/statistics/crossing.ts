import { difference } from 'es-toolkit/array/difference';
import { uniq } from 'es-toolkit/array/uniq';
import type { Cell } from '../../study/cell.js';
import { type Group, transcribedOf } from './group.js';

export const FACTORS = ['asr', 'scorer', 'condition'] as const;
export type Factor = (typeof FACTORS)[number];

/** The part of a task's grid in which every level meets every other. */
export interface Crossing {
  /** In declared order. */
  levels: Record<Factor, string[]>;
  /** What was left out, and why. */
  notes: string[];
}

/** Keeps the most ASR systems that share a condition, then the conditions and scorers that all of those have. */
export function crossingOf(group: Group): Crossing {
  const { task } = group;
  const partial = task.human.filter((asr) => transcribedOf(group, asr));
  const usable = task.cells.filter(({ asr }) => !partial.includes(asr));
  const named = (factor: Factor, test: (cell: Cell) => boolean = () => true): string[] =>
    uniq(usable.filter(test).map((cell) => cell[factor]));
  const systemsOf = (condition: string): string[] => named('asr', (cell) => cell.condition === condition);
  const [asr = []] = named('condition')
    .map(systemsOf)
    .sort((a, b) => b.length - a.length);
  const condition = named('condition').filter((name) => asr.every((system) => systemsOf(name).includes(system)));
  const inside = (cell: Cell): boolean => asr.includes(cell.asr) && condition.includes(cell.condition);
  const scorer = named('scorer').filter(
    (name) => usable.filter((cell) => cell.scorer === name && inside(cell)).length === asr.length * condition.length,
  );
  const levels = { asr, scorer, condition };
  const uncrossed = FACTORS.flatMap((factor) =>
    difference(named(factor), levels[factor]).map((level) => `${factor} ${level}`),
  );
  const notes = partial.map(
    (name) => `the human transcript ${name} is compared apart, since not every recording has one`,
  );
  if (uncrossed.length > 0) notes.push(`only fully crossed levels are used, which leaves out ${uncrossed.join(', ')}`);
  return { levels, notes };
}
