import { uniq } from 'es-toolkit/array/uniq';
import { InputError } from '../../errors.js';
import { readOutcomes } from '../../evaluation/outcomes/read.js';
import { MOST_PARTICIPANTS } from '../../evaluation/sample-size/precision.js';
import { sampleSizeOf, type SampleSizeWishes, type TaskSampleSize } from '../../evaluation/sample-size/sample-size.js';
import { suggest } from '../../formats/nearest.js';
import type { ScorePlan } from '../../plan/plan.js';
import { readReferences } from '../../references/read.js';

export type { SampleSizeWishes };

export interface SampleSizes {
  precision?: number;
  /** No size is sought beyond this. */
  mostParticipants: number;
  tasks: TaskSampleSize[];
}

/** Evaluates what a plan has scored so far as a pilot. It opens the references, and writes nothing. */
export async function sampleSizesOf(plan: ScorePlan, wishes: SampleSizeWishes): Promise<SampleSizes> {
  refuseBadWishes(wishes);
  const outcomes = await readOutcomes(plan, await readReferences(plan));
  const tasks = outcomes.tasks.map((task) => sampleSizeOf(task, wishes));
  const { contrast, precision } = wishes;
  if (contrast !== undefined && tasks.some(({ note }) => !note) && !tasks.some((task) => task.contrast)) {
    const names = uniq(tasks.flatMap(({ contrasts }) => contrasts));
    const message = `--contrast names "${contrast}", which the pilot does not have.`;
    throw new InputError({ code: 'bad-option', message, cure: suggest(contrast, names, 'contrasts') });
  }
  return { precision, mostParticipants: MOST_PARTICIPANTS, tasks };
}

function refuseBadWishes({ precision, contrast, difference, power }: SampleSizeWishes): void {
  const isOutside = (value: number | undefined, most: number): boolean =>
    value !== undefined && !(value > 0 && value < most);
  const messages = [
    isOutside(precision, 0.5) && '--precision expects a share between 0 and 0.5, such as 0.03 for 3 points either way.',
    isOutside(difference, 1) && '--difference expects a share between 0 and 1, such as 0.05 for 5 points.',
    isOutside(power, 1) && '--power expects a chance between 0 and 1, such as 0.9.',
    contrast === undefined && (difference ?? power) !== undefined && '--difference and --power need --contrast.',
  ].filter((message) => message !== false);
  if (messages.length > 0) throw new InputError(messages.map((message) => ({ code: 'bad-option', message })));
}
