import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { Problem, ProblemInput } from '../errors.js';
import { suggest } from '../formats/nearest.js';
import { buildBatteries } from '../protocol/battery.js';
import type { Battery } from '../protocol/battery-input.js';
import type { Protocol } from '../protocol/protocol.js';
import { numberOfVisit, rowsByVisit } from './cohort/visits.js';
import type { Recording } from './recording.js';
import type { StudyFile } from './study-file.js';

interface StudySoFar {
  file: StudyFile;
  protocols: ReadonlyMap<string, Protocol>;
  recordings: readonly Recording[];
  locate(...keys: (string | number)[]): Pick<Problem, 'file' | 'place'>;
}

/** The batteries that can be built. `columns` are the cohort's own, where it could be read. */
export function readBatteries(study: StudySoFar, columns: string[] | undefined, problems: Problem[]): Battery[] {
  const tasks = new Map(Object.keys(study.file.tasks).map((task) => [task, study.protocols.get(task)]));
  const found: ProblemInput[] = [];
  const batteries = buildBatteries(study.file.batteries ?? {}, { tasks, columns, suggest }, (path, message, cure) =>
    found.push({ code: 'bad-battery', ...study.locate('batteries', ...path), message, cure }),
  );
  found.push(...batteries.flatMap((battery) => valueFaults(study, battery)));
  // One mistake is met once for each score and battery that is built on it.
  for (const problem of uniqBy(found, (one) => JSON.stringify(one))) problems.push({ severity: 'error', ...problem });
  return batteries;
}

function valueFaults({ file, recordings }: StudySoFar, { inputs, members }: Battery): ProblemInput[] {
  const columns = [...inputs.values()].flatMap((input) => (input.kind === 'column' ? input.column : []));
  return [...rowsByVisit(recordings).values()]
    .filter((rows) => rows.some(({ task, exclude }) => members.has(task) && !exclude))
    .flatMap((rows) => columns.flatMap((column) => numberOfVisit(rows, column).faults))
    .map((fault) => ({ ...fault, file: file.cohort }));
}
