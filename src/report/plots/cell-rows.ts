import type * as Plot from '@observablehq/plot';
import { chunk } from 'es-toolkit/array/chunk';
import { uniq } from 'es-toolkit/array/uniq';
import { range } from 'es-toolkit/math/range';
import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { levelsOf } from '../featured.js';
import type { ReportTask } from '../report.js';
import { asrLabel } from '../subsets.js';
import { fitApart, type Layer, marginFor, plot } from './canvas.js';

export type PlottedCell = CellEvaluation & { row: number; panel: string };

const ROW_HEIGHT = 19;
const PANELS_ACROSS = 3;
const WIDEST_LABEL = 280;
const ROW_AXIS = { type: 'band', tickSize: 0, label: null, padding: 0.18 } as const;

/** Draws a row for each ASR system and scorer, in a panel for each condition, so that 63 cells take 21 rows. */
export function plotByCell(task: ReportTask, draw: (cells: PlottedCell[]) => Plot.PlotOptions): Layer[] {
  const conditions = levelsOf(task.cells, 'condition');
  return chunk(conditions, PANELS_ACROSS).map((panels) => {
    const cells = task.cells.filter(({ cell }) => panels.includes(cell.condition));
    const nameOf = ({ cell }: CellEvaluation): string => `${asrLabel(task, cell.asr)} + ${cell.scorer}`;
    const rows = uniq(cells.map(nameOf));
    const labels = fitApart(rows, WIDEST_LABEL);
    const marginTop = conditions.length > 1 ? 26 : 6;
    const gap = panels.length > 1 ? 0.08 : 0;
    return plot({
      height: marginTop + rows.length * ROW_HEIGHT + 46,
      marginTop,
      marginBottom: 46,
      marginLeft: marginFor(labels),
      y: { ...ROW_AXIS, domain: range(rows.length), tickFormat: (row: number) => labels[row] },
      fx: { domain: panels, label: null, axis: conditions.length > 1 ? 'top' : null, paddingInner: gap },
      ...draw(cells.map((one) => ({ ...one, row: rows.indexOf(nameOf(one)), panel: one.cell.condition }))),
    });
  });
}
