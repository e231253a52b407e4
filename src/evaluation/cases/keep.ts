import pLimit from 'p-limit';
import { collectProblems, type Problem } from '../../errors.js';
import type { RecordFiles } from '../../metadata/record-files.js';
import type { Outcomes, RecordingOutcomes, TaskOutcomes } from '../outcomes/outcomes.js';
import { isUnkept, keepCases, readKeptCases, wrongDecisionsOn } from './case-log.js';

/** Enough for the disk to sync several logs together, and few enough that a large study's are never all in memory. */
const LOGS_AT_ONCE = 16;

/** Adds the wrong decisions that the log lacks. A log that is damaged or cannot be written to gives a warning. */
export async function keepWrongDecisions(files: RecordFiles, { plan, tasks }: Outcomes): Promise<Problem[]> {
  const rowsOf = new Map<string, [RecordingOutcomes, TaskOutcomes][]>();
  for (const task of tasks) {
    for (const row of task.recordings) {
      const { participant } = row.recording;
      (rowsOf.get(participant) ?? rowsOf.set(participant, []).get(participant)!).push([row, task]);
    }
  }
  // An attribution sets cells beside each other, so part of the grid must not replace what the whole of it gave.
  const partial = plan.leftOut.filtered.cells > 0;
  const keptAt = new Date().toISOString();
  const problems: Problem[] = [];
  await pLimit(LOGS_AT_ONCE).map(rowsOf, ([participant, rows]) =>
    collectProblems(problems, () => {
      const kept = readKeptCases(files, participant);
      const unkept = rows
        .flatMap(([row, task]) => wrongDecisionsOn(row, task, plan))
        .map((flag) => (partial ? { ...flag, attribution: (kept.get(flag.id) ?? flag).attribution } : flag))
        .filter((flag) => isUnkept(kept, flag));
      return keepCases(files, unkept, keptAt);
    }),
  );
  // The cause's own file is left out: its name stands for a participant, and this warning goes with shared reports too.
  return problems.slice(0, 1).map(({ message, cure }) => ({
    severity: 'warning',
    code: 'cases-not-kept',
    file: 'cases',
    message: `Some wrong decisions were not added to the log. ${message}`,
    cure,
  }));
}
