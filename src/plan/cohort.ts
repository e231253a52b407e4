import { uniqBy } from 'es-toolkit/array/uniqBy';
import { folderNameOf } from '../metadata/layout.js';
import { idOf, keyOf, type Recording, type RecordingId, sessionKeyOf, sortByKey } from '../study/recording.js';
import type { Study } from '../study/study.js';
import type { LeftOut } from './plan.js';

/** The cohort's rows, by what becomes of them. The rows of withdrawn participants are in none of these. */
interface SortedCohort {
  current: Recording[];
  excluded: (Recording & { exclude: string })[];
  /** Rows that a higher take replaces. */
  replaced: Recording[];
}

/** The highest take that is not excluded stands for its participant, task and visit. */
export function sortCohort(study: Study, withdrawn: ReadonlySet<string>): SortedCohort {
  const rows = study.recordings.filter((row) => !withdrawn.has(folderNameOf(row.participant)));
  const included = rows.filter((row) => !row.exclude);
  const highest = new Map<string, number>();
  for (const row of included) highest.set(sessionKeyOf(row), Math.max(row.take, highest.get(sessionKeyOf(row)) ?? 0));
  const isCurrent = (row: Recording): boolean => highest.get(sessionKeyOf(row)) === row.take;
  return {
    current: included.filter(isCurrent),
    excluded: rows.filter((row): row is Recording & { exclude: string } => Boolean(row.exclude)),
    replaced: included.filter((row) => !isCurrent(row)),
  };
}

/** Recordings that a higher take replaced, and frozen ones that the cohort no longer lists. */
export function findDeparted(cohort: SortedCohort, frozen: RecordingId[]): Pick<LeftOut, 'oldTakes' | 'unlisted'> {
  const listed = [...cohort.excluded, ...cohort.current];
  const listedKeys = new Set(listed.map(keyOf));
  const takes = new Map(listed.map((row) => [sessionKeyOf(row), row.take]));
  const others = [...cohort.replaced, ...frozen].filter((recording) => !listedKeys.has(keyOf(recording)));
  const departed = sortByKey(uniqBy(others, keyOf), keyOf).map(idOf);
  const isOldTake = (recording: RecordingId): boolean => recording.take < (takes.get(sessionKeyOf(recording)) ?? 0);
  return { oldTakes: departed.filter(isOldTake), unlisted: departed.filter((recording) => !isOldTake(recording)) };
}
