import { omit } from 'es-toolkit/object/omit';
import { headerKey } from '../../formats/sheet.js';
import type { StudyFile } from '../study-file.js';
import { type Cohort, NO_VALUE } from './cohort.js';

/** Makes `section` a part of each row's cut. In a study where nothing covers a session, it is a subgroup like any other. */
export function withSections(cohort: Cohort, file: StudyFile): Cohort {
  const header = cohort.columns.find(isSectionHeader);
  if (header === undefined || !readsSections(file)) return cohort;
  const recordings = cohort.recordings.map((row) => {
    const section = row.columns[header];
    return { ...row, ...(section && !NO_VALUE.test(section) && { section }), columns: omit(row.columns, [header]) };
  });
  return { ...cohort, recordings, columns: cohort.columns.filter((name) => name !== header) };
}

export function readsSections({ asr }: StudyFile): boolean {
  return Object.values(asr).some(({ covers }) => covers);
}

export function isSectionHeader(header: string): boolean {
  return headerKey(header) === 'section';
}
