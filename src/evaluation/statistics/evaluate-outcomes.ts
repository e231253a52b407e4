import type { Subgroup } from '../../study/subgroups.js';
import type { BlindSample, Evaluation, TaskEvaluation } from '../evaluation.js';
import type { Outcomes, TaskOutcomes } from '../outcomes/outcomes.js';
import { adjudicatedFigures } from './adjudicated.js';
import { byName, evaluateCell } from './cell-evaluation.js';
import { conclude } from './conclusion.js';
import { contrastsOf } from './contrasts.js';
import { crossingOf } from './crossing.js';
import { groupOf } from './group.js';
import { groupFigures } from './group-figures.js';
import { humanContrasts } from './human-contrasts.js';
import { subgroupContrasts } from './subgroup-contrasts.js';
import { evaluateSubgroups } from './subgroups.js';

export interface StatisticsOptions {
  /** Blind rulings, for the tasks that have some. */
  blind?: readonly BlindSample[];
  /** False skips the bootstrap, and so the intervals and non-inferiority. */
  intervals?: boolean;
}

/** Every figure and contrast of a table of item outcomes. */
export function evaluateOutcomes(outcomes: Outcomes, options: StatisticsOptions = {}): Evaluation {
  const parts = outcomes.tasks.map((task) => evaluateTask(task, outcomes.plan.subgroups, options));
  return {
    outcomes,
    figures: parts.flatMap(({ figures }) => figures),
    contrasts: parts.flatMap(({ contrasts }) => contrasts),
    tasks: parts.map(({ summary }) => summary),
  };
}

function evaluateTask(
  task: TaskOutcomes,
  subgroups: readonly Subgroup[],
  { blind, intervals = true }: StatisticsOptions,
): Pick<Evaluation, 'figures' | 'contrasts'> & { summary: TaskEvaluation } {
  const group = groupOf(task, task.recordings, intervals);
  const rulings = blind?.find((sample) => sample.task === task.task);
  const found = groupFigures(group, '', rulings && adjudicatedFigures(task, rulings));
  const crossing = crossingOf(group);
  const byLevel = evaluateSubgroups(task, subgroups, intervals);
  const cells = found.cells.map((figures) => ({
    ...figures.tally,
    evaluation: evaluateCell(group, figures, byLevel.ofCell(figures.tally.cell)),
  }));
  const contrasts = [...contrastsOf(group, cells, crossing), ...humanContrasts(group, cells)];
  const betweenLevels = subgroupContrasts(task, subgroups, intervals);
  return {
    figures: [...found.rows, ...byLevel.rows],
    contrasts: [...contrasts, ...betweenLevels.contrasts],
    summary: {
      task: task.task,
      outcomes: task,
      basis: task.basis,
      participants: group.sample.size,
      recordings: task.recordings.length,
      figures: byName(found.task),
      cells: cells.map(({ evaluation }) => evaluation),
      ...conclude(group, cells, contrasts),
      contrastNotes: [...crossing.notes, ...betweenLevels.notes],
    },
  };
}
