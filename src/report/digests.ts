import { sha256 } from '../artifacts/hash.js';
import type { PlannedBattery, PlannedTask } from '../plan/plan.js';
import type { Rating, TaskReferences } from '../references/references.js';
import { keyOf } from '../study/recording.js';

/** Hashes of one task's inputs, by which `compare` tells which task an edited file touched. */
export interface TaskDigests {
  /** The raters' scores as they were read. A label stands for its points, so changing those leaves it alone. */
  reference: string;
  /** The task's recordings and their subgroups. */
  cohort: string;
}

export function digestsOf({ recordings }: PlannedTask, references: TaskReferences | undefined): TaskDigests {
  const scoresOf = (rating: Rating | undefined): unknown =>
    rating && [
      rating.items.map((item) => [item?.label ?? item?.points, item?.facets]),
      [...rating.totals].map(([score, { points }]) => [score, points]),
    ];
  const sessions = [...(references?.sessions ?? [])];
  return {
    reference: digestOf(
      sessions.map(([key, { primary, second, agreement }]) => [
        key,
        ...[primary, second, ...(agreement ? [agreement.first] : [])].map(scoresOf),
      ]),
    ),
    cohort: digestOf(recordings.map(({ recording }) => [keyOf(recording), Object.entries(recording.columns).sort()])),
  };
}

/** A battery's own inputs: its typed totals, and each visit's tasks, cohort values and lengths. */
export function batteryDigests(planned: PlannedBattery, references: TaskReferences | undefined): TaskDigests {
  const { reference, cohort } = digestsOf(planned, references);
  const given = planned.recordings.map(({ recording, forms, numbers }) => [
    keyOf(recording),
    [...forms.keys()].sort(),
    [...numbers].sort(),
  ]);
  return { reference, cohort: digestOf([cohort, ...given]) };
}

/** The order of a file's rows moves no figure. */
function digestOf(rows: unknown[]): string {
  const lines = rows.map((row) => JSON.stringify(row));
  return sha256(lines.sort().join('\n'));
}
