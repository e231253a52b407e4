import { MOST_LEVELS } from '../../study/bands.js';
import { levelKey } from '../../study/cohort/levels.js';
import { bandOf, columnOf, type Recording } from '../../study/recording.js';
import type { Subgroup } from '../../study/subgroups.js';
import type { Evaluation } from '../evaluation.js';
import type { TaskOutcomes } from '../outcomes/outcomes.js';
import { notAvailable } from './estimate.js';
import { groupOf } from './group.js';
import { NO_CELL, figureRow, groupFigures } from './group-figures.js';

/** Each level is resampled on its own, so its figures are those of an evaluation filtered to it. */
export function subgroupFigures(task: TaskOutcomes, subgroup: Subgroup, intervals: boolean): Evaluation['figures'] {
  const { column } = subgroup;
  const levelOf = (recording: Recording): string => bandOf(recording, column) ?? columnOf(recording, column) ?? '';
  const keys = new Map(task.recordings.map((row) => [row, levelKey(levelOf(row.recording))]));
  const held = new Set(keys.values());
  const levels = subgroup.levels.filter((level) => held.has(levelKey(level)));
  if (levels.length > MOST_LEVELS) {
    const why = `the column has ${levels.length} values, and a subgroup column may have ${MOST_LEVELS}: group them into bands`;
    return [figureRow({ task: task.task, score: '', subgroup: column, ...NO_CELL, figure: 'n' }, notAvailable(why))];
  }
  return levels.flatMap((level) => {
    const key = levelKey(level);
    const recordings = task.recordings.filter((row) => keys.get(row) === key);
    return groupFigures(groupOf(task, recordings, intervals), `${column}=${level}`).rows;
  });
}
