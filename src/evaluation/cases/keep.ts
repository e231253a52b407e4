import pLimit from 'p-limit';
import { collectProblems, type Problem } from '../../errors.js';
import type { RecordFiles } from '../../metadata/record-files.js';
import type { Outcomes, RecordingOutcomes, TaskOutcomes } from '../outcomes/outcomes.js';
import { addCase, appendCases, isUnkept, type KeptCase, readKeptCases, wrongDecisionsOn } from './case-log.js';
import type { Tag } from './valid-input.js';

/** Enough for the disk to sync several logs together, and few enough that a large study's are never all in memory. */
const LOGS_AT_ONCE = 16;

/** Everyone's cases in memory, for a command that lists them. */
export interface WholeLog {
  kept: Map<string, KeptCase>;
  /** The tag of each of today's wrong decisions, by id. */
  tagsToday: Map<string, Tag>;
}

/** Adds the wrong decisions that the log lacks. A log that is damaged or cannot be written to gives a warning. */
export async function keepWrongDecisions(files: RecordFiles, outcomes: Outcomes): Promise<Problem[]> {
  const problems = await updateLog(files, outcomes);
  // The cause's own file is left out: its name stands for a participant, and this warning goes with shared reports too.
  return problems.map(({ message, cure }) => ({
    severity: 'warning',
    code: 'cases-not-kept',
    file: 'cases',
    message: `Some wrong decisions were not added to the log. ${message}`,
    cure,
  }));
}

/** Returns the first problem met. `whole` is brought up to date even where the files cannot be. */
export async function updateLog(files: RecordFiles, { plan, tasks }: Outcomes, whole?: WholeLog): Promise<Problem[]> {
  // An attribution sets cells beside each other, so part of the grid must not replace what the whole of it gave.
  const partial = plan.leftOut.filtered.cells > 0;
  const keptAt = new Date().toISOString();
  const problems: Problem[] = [];
  await pLimit(LOGS_AT_ONCE).map(rowsByParticipant(tasks), ([participant, rows]) =>
    collectProblems(problems, async () => {
      const kept = whole?.kept ?? readKeptCases(files, participant);
      const today = rows.flatMap(([row, task]) => wrongDecisionsOn(row, task, plan.validInput));
      const unkept = today
        .map((wrong) => (partial ? { ...wrong, attribution: (kept.get(wrong.id) ?? wrong).attribution } : wrong))
        .filter((wrong) => isUnkept(kept, wrong));
      if (whole) {
        for (const { id, tag } of today) whole.tagsToday.set(id, tag);
        for (const wrong of unkept) addCase(kept, wrong, keptAt);
      }
      if (unkept.length > 0) await appendCases(files, participant, unkept, keptAt);
    }),
  );
  return problems.slice(0, 1);
}

function rowsByParticipant(tasks: TaskOutcomes[]): Map<string, [RecordingOutcomes, TaskOutcomes][]> {
  const rows = new Map<string, [RecordingOutcomes, TaskOutcomes][]>();
  for (const task of tasks) {
    for (const row of task.recordings) {
      const { participant } = row.recording;
      rows.set(participant, [...(rows.get(participant) ?? []), [row, task]]);
    }
  }
  return rows;
}
