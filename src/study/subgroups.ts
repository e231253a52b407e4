import type { Problem } from '../errors.js';
import { levelsOf, spellingWarnings } from './cohort/levels.js';
import type { Recording } from './recording.js';
import type { StudyFile } from './study-file.js';

/** A cohort column whose figures are reported level by level. */
export interface Subgroup {
  column: string;
  /** The labels over the whole cohort, in the order of the report, so that no task or filter renames one. */
  levels: string[];
}

interface CohortOfStudy {
  file: StudyFile;
  recordings: Recording[];
  columns: string[];
}

export function findSubgroups({ file, recordings, columns }: CohortOfStudy, problems: Problem[]): Subgroup[] {
  const included = recordings.filter(({ exclude }) => !exclude);
  return columns.map((column) => {
    const levels = levelsOf(included, column);
    problems.push(...spellingWarnings(levels, column, file.cohort));
    return { column, levels: levels.map(({ label }) => label) };
  });
}
