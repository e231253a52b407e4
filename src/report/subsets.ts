import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { CellEvaluation } from '../evaluation/evaluation.js';
import type { Transcribed } from '../evaluation/outcomes/transcribed.js';
import { levelLabel, type SystemLabels } from './labels.js';

type Cells = { cells: readonly Pick<CellEvaluation, 'cell' | 'transcribed'>[] };

/** The human transcripts that only some of a task's recordings have. */
export function subsetsOf({ cells }: Cells): (Transcribed & { asr: string })[] {
  const subsets = cells.flatMap(({ cell: { asr }, transcribed }) => (transcribed ? { asr, ...transcribed } : []));
  return uniqBy(subsets, ({ asr }) => asr);
}

/** To follow a caption. It is empty where every cell was measured on every recording. */
export function subsetCaveat(task: Cells & { labels: SystemLabels }): string {
  const sentences = subsetsOf(task).map(
    ({ asr, recordings, of }) =>
      ` The figures of ${levelLabel(task, 'asr', asr)} are on the ${recordings} of ${of} recordings that have that transcript, so compare it with others by the paired effects only.`,
  );
  return sentences.join('');
}
