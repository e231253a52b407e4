import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { CellEvaluation } from '../evaluation/evaluation.js';
import type { Transcribed } from '../evaluation/outcomes/transcribed.js';
import type { Cell } from '../study/cell.js';
import { cellNamer, withSubset } from '../wording/figures.js';

type Cells = { cells: readonly Pick<CellEvaluation, 'cell' | 'transcribed'>[] };

/** The human transcripts that only some of a task's recordings have. */
export function subsetsOf({ cells }: Cells): (Transcribed & { asr: string })[] {
  const subsets = cells.flatMap(({ cell: { asr }, transcribed }) => (transcribed ? { asr, ...transcribed } : []));
  return uniqBy(subsets, ({ asr }) => asr);
}

export function asrLabel({ cells }: Cells, asr: string): string {
  return withSubset(asr, cells.find(({ cell }) => cell.asr === asr)?.transcribed);
}

/** Names a task's cells. Those that were measured on some of the recordings say on how many. */
export function cellLabeller(task: Cells): (cell: Cell) => string {
  const name = cellNamer(task.cells.map(({ cell }) => cell));
  return (cell) => name({ ...cell, asr: asrLabel(task, cell.asr) });
}

/** To follow a caption. It is empty where every cell was measured on every recording. */
export function subsetCaveat(task: Cells): string {
  const sentences = subsetsOf(task).map(
    ({ asr, recordings, of }) =>
      ` The figures of ${asr} are on the ${recordings} of ${of} recordings that have that transcript, so compare it with others by the paired effects only.`,
  );
  return sentences.join('');
}
