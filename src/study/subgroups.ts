import { uniq } from 'es-toolkit/array/uniq';
import type { Problem } from '../errors.js';
import { suggest } from '../formats/nearest.js';
import { assignBands, bandLabels } from './bands.js';
import { levelsOf, spellingWarnings } from './cohort/levels.js';
import type { Recording } from './recording.js';
import type { StudyFile } from './study-file.js';

/** The standard columns by which it makes sense to describe a cohort. */
const STANDARD_GROUPINGS = ['visit', 'language', 'form'];

/** A cohort column whose figures are reported level by level. */
export interface Subgroup {
  column: string;
  /** The labels over the whole cohort, in the order of the report, so that no task or filter renames one. */
  levels: string[];
  /** The study file names it under `subgroups`, so its levels are tested against each other. */
  isDeclared?: true;
}

interface CohortOfStudy {
  file: StudyFile;
  recordings: Recording[];
  columns: string[];
  locate(...keys: (string | number)[]): Pick<Problem, 'file' | 'place'>;
}

/** Gives the rows their bands, and finds the subgroups: those declared, or else every column that is not standard. */
export function readSubgroups(study: CohortOfStudy, problems: Problem[]): Subgroup[] {
  const { file, recordings } = study;
  const known = [...study.columns, ...STANDARD_GROUPINGS];
  const headerOf = (name: string, ...keys: (string | number)[]): string | undefined => {
    const header = known.find((it) => it.toLowerCase() === name.toLowerCase());
    if (header !== undefined) return header;
    const message = `The cohort has no column "${name}" that can be a subgroup.`;
    const cure = suggest(name, known, 'columns');
    problems.push({ severity: 'error', code: 'unknown-column', ...study.locate(...keys), message, cure });
    return undefined;
  };

  const banded = new Map<string, string[]>();
  for (const [name, declared] of Object.entries(file.bands ?? {})) {
    const column = headerOf(name, 'bands', name);
    if (column === undefined) continue;
    problems.push(...assignBands(recordings, column, declared, file.cohort));
    banded.set(column, bandLabels(declared));
  }
  const chosen = file.subgroups?.flatMap((name, index) => headerOf(name, 'subgroups', index) ?? []);
  const included = recordings.filter(({ exclude }) => !exclude);
  const origin = chosen && ({ isDeclared: true } as const);
  return uniq(chosen ?? [...study.columns, ...banded.keys()]).map((column) => {
    const bands = banded.get(column);
    if (bands) return { column, levels: bands, ...origin };
    const levels = levelsOf(included, column);
    problems.push(...spellingWarnings(levels, column, file.cohort));
    return { column, levels: levels.map(({ label }) => label), ...origin };
  });
}
