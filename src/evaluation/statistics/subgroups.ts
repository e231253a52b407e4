import type { Figure, NonInferiorityVerdict } from '../evaluation.js';
import type { RecordingOutcomes, TaskOutcomes } from '../outcomes/outcomes.js';
import { notAvailable } from './estimate.js';
import { groupOf } from './group.js';
import { NO_CELL, figureRow, groupFigures } from './group-figures.js';

/** A column with more is a measurement or free text, and its levels would each hold a few people. */
const MOST_LEVELS = 50;

/** Each level is resampled on its own, so its figures are those of an evaluation filtered to it. */
export function subgroupFigures(
  task: TaskOutcomes,
  column: string,
  intervals: boolean,
): Figure<number | NonInferiorityVerdict>[] {
  const levels = new Map<string, RecordingOutcomes[]>();
  for (const row of task.recordings) {
    const { columns } = row.recording;
    const level = Object.hasOwn(columns, column) ? columns[column]!.normalize() : '';
    (levels.get(level) ?? levels.set(level, []).get(level)!).push(row);
  }
  if (levels.size > MOST_LEVELS) {
    const why = `the column has ${levels.size} values, and a subgroup column may have ${MOST_LEVELS}: group them into bands`;
    return [figureRow({ task: task.task, score: '', subgroup: column, ...NO_CELL, figure: 'n' }, notAvailable(why))];
  }
  return [...levels.keys()]
    .sort()
    .flatMap((level) => groupFigures(groupOf(task, levels.get(level)!, intervals), `${column}=${level}`).rows);
}
