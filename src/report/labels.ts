import type { Plan } from '../plan/plan.js';
import type { CellEvaluation } from '../evaluation/evaluation.js';
import type { Cell } from '../study/cell.js';
import { cellNamer, withSubset } from '../wording/figures.js';

/** What the report calls each ASR system and scorer, by its name in the study. */
export type SystemLabels = Record<'asr' | 'scorer', ReadonlyMap<string, string>>;

interface Labelled {
  cells: readonly Pick<CellEvaluation, 'cell' | 'transcribed'>[];
  labels: SystemLabels;
}

export function systemLabelsOf({ asr, scorers }: Pick<Plan, 'asr' | 'scorers'>): SystemLabels {
  const byName = (systems: { name: string; label?: string }[]): Map<string, string> =>
    new Map(systems.map(({ name, label }) => [name, label ?? name]));
  return { asr: byName(asr), scorer: byName(scorers) };
}

/** A condition goes by its name. */
export function levelLabel({ labels }: Pick<Labelled, 'labels'>, factor: keyof Cell, name: string): string {
  return factor === 'condition' ? name : (labels[factor].get(name) ?? name);
}

/** A transcript that only some of the recordings have says how many. */
export function asrLabel(task: Labelled, asr: string): string {
  return withSubset(levelLabel(task, 'asr', asr), task.cells.find(({ cell }) => cell.asr === asr)?.transcribed);
}

export function scorerLabel(task: Pick<Labelled, 'labels'>, scorer: string): string {
  return levelLabel(task, 'scorer', scorer);
}

export function cellLabeller(task: Labelled): (cell: Cell) => string {
  const name = cellNamer(task.cells.map(({ cell }) => cell));
  return ({ asr, scorer, condition }) =>
    name({ asr: asrLabel(task, asr), scorer: scorerLabel(task, scorer), condition });
}
