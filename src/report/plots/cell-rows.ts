import type * as Plot from '@observablehq/plot';
import { chunk } from 'es-toolkit/array/chunk';
import { uniq } from 'es-toolkit/array/uniq';
import { range } from 'es-toolkit/math/range';
import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { factorLevels } from '../featured.js';
import { asrLabel, scorerLabel } from '../labels.js';
import type { ReportTask } from '../report.js';
import { type Layer, panelHeadings, plot, WIDTH } from './canvas.js';
import { wrapLabels } from './text.js';

export type PlottedCell = CellEvaluation & { row: number; panel: string };

const ROW_GAP = 6;
const PANELS_ACROSS = 2;
const WIDEST_LABEL = 340;
const ROW_AXIS = { type: 'band', tickSize: 0, label: null, padding: 0.18 } as const;

/** Draws a row for each ASR system and scorer, in a panel for each condition. */
export function plotByCell(task: ReportTask, draw: (cells: PlottedCell[]) => Plot.PlotOptions): Layer[] {
  const conditions = factorLevels(task.cells, 'condition');
  return chunk(conditions, PANELS_ACROSS).map((panels) => {
    const cells = task.cells.filter(({ cell }) => panels.includes(cell.condition));
    const nameOf = ({ cell }: CellEvaluation): string =>
      `${asrLabel(task, cell.asr)} + ${scorerLabel(task, cell.scorer)}`;
    const rows = uniq(cells.map(nameOf));
    const labels = wrapLabels(rows, WIDEST_LABEL);
    const headings = panelHeadings(panels, WIDTH - labels.margin);
    const marginTop = conditions.length > 1 ? headings.marginTop : 6;
    const gap = panels.length > 1 ? 0.05 : 0;
    return plot({
      height: marginTop + rows.length * (labels.height + ROW_GAP) + 46,
      marginTop,
      marginBottom: 46,
      marginLeft: labels.margin,
      y: { ...ROW_AXIS, domain: range(rows.length), tickFormat: (row: number) => labels.texts[row] },
      fx: { ...headings.fx, axis: conditions.length > 1 ? 'top' : null, paddingInner: gap },
      ...draw(cells.map((one) => ({ ...one, row: rows.indexOf(nameOf(one)), panel: one.cell.condition }))),
    });
  });
}
