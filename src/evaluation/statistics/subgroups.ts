import { uniq } from 'es-toolkit/array/uniq';
import type { Evaluation } from '../evaluation.js';
import type { RecordingOutcomes, TaskOutcomes } from '../outcomes/outcomes.js';
import { notAvailable } from './estimate.js';
import { groupOf } from './group.js';
import { NO_CELL, figureRow, groupFigures } from './group-figures.js';

/** A column with more is a measurement or free text, and its levels would each hold a few people. */
const MOST_LEVELS = 50;

/** Each level is resampled on its own, so its figures are those of an evaluation filtered to it. */
export function subgroupFigures(task: TaskOutcomes, column: string, intervals: boolean): Evaluation['figures'] {
  const levelOf = ({ recording: { columns } }: RecordingOutcomes): string =>
    (Object.hasOwn(columns, column) && columns[column]?.normalize()) || '';
  const levels = uniq(task.recordings.map(levelOf)).sort();
  if (levels.length > MOST_LEVELS) {
    const why = `the column has ${levels.length} values, and a subgroup column may have ${MOST_LEVELS}: group them into bands`;
    return [figureRow({ task: task.task, score: '', subgroup: column, ...NO_CELL, figure: 'n' }, notAvailable(why))];
  }
  return levels.flatMap((level) => {
    const recordings = task.recordings.filter((row) => levelOf(row) === level);
    return groupFigures(groupOf(task, recordings, intervals), `${column}=${level}`).rows;
  });
}
