import { InputError } from '../../errors.js';
import type { VisitScores } from '../../evaluation/score-sheet/settle-cohort.js';
import { type Study, STUDY_FILE } from '../../study/study.js';

/** One column of scores.csv after `participant` and `visit`. */
export interface ScoreColumn {
  name: string;
  /** A task or a battery. */
  task: string;
  score: string;
  holds: keyof typeof SUFFIXES;
}

const SUFFIXES = { value: '', lower: '_min', upper: '_max' };

/** Three for each score of each task that `use` scores, and of each battery that needs no other task. */
export function scoreColumnsOf({ use, protocols, batteries }: Study): ScoreColumn[] {
  const tasks = [...protocols].filter(([task]) => use?.has(task));
  const whole = batteries.filter(({ members }) => [...members.keys()].every((task) => use?.has(task)));
  const scored = [...tasks, ...whole.map(({ name, protocol }) => [name, protocol] as const)];
  const columns = scored.flatMap(([task, { scoreNames }]) =>
    scoreNames.flatMap((score) =>
      (['value', 'lower', 'upper'] as const).map((holds) => {
        return { name: `${task}_${score}${SUFFIXES[holds]}`, task, score, holds };
      }),
    ),
  );
  refuseSharedNames(columns);
  return columns;
}

/** Undefined where the score is unsettled, has no such bound, or is of a task that this visit lacks. */
export function valueIn({ task, score, holds }: ScoreColumn, { scores }: VisitScores): number | undefined {
  const range = scores.get(task)?.get(score);
  if (!range || (holds === 'value' && !range.exact)) return undefined;
  const value = holds === 'upper' ? range.upper : range.lower;
  return Number.isFinite(value) ? value : undefined;
}

function refuseSharedNames(columns: ScoreColumn[]): void {
  const byName = new Map<string, ScoreColumn>();
  for (const column of columns) {
    const twin = byName.get(column.name);
    byName.set(column.name, column);
    if (!twin) continue;
    const both = [twin, column].map(({ task, score }) => `"${score}" of ${task}`).join(' and ');
    const message = `The scores ${both} would share the column ${column.name} of the score sheet.`;
    throw new InputError({ code: 'column-clash', file: STUDY_FILE, message, cure: 'Rename one of the two scores.' });
  }
}
