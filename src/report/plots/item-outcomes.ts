import * as Plot from '@observablehq/plot';
import { sum } from 'es-toolkit/math/sum';
import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { percent, whole } from '../../wording/figures.js';
import { countOf, unitOf } from '../featured.js';
import type { ReportTask } from '../report.js';
import { subsetCaveat, subsetsOf } from '../subsets.js';
import { type Chart, COLOURS, legend, percentTick, TITLED } from './canvas.js';
import { plotByCell } from './cell-rows.js';

/** They add up to the planned items. The decided ones come first, so the bar reads as agreement and then coverage. */
const ITEM_OUTCOMES: { label: string; fill: string; count: (cell: CellEvaluation) => number }[] = [
  { label: 'agreed', fill: '#cfdfed', count: (cell) => countOf(cell, 'G') },
  { label: 'decided, no reference', fill: COLOURS.green, count: (cell) => cell.counts.decided - countOf(cell, 'A') },
  { label: 'wrong: recogniser', fill: COLOURS.sky, count: ({ lost }) => lost.recogniser },
  { label: 'wrong: scorer', fill: COLOURS.orange, count: ({ lost }) => lost.scorer },
  { label: 'wrong: reference suspect', fill: COLOURS.purple, count: ({ lost }) => lost.referenceSuspect },
  { label: 'wrong: undetermined', fill: COLOURS.yellow, count: ({ lost }) => lost.undetermined },
  { label: 'uncertain', fill: COLOURS.vermillion, count: ({ counts }) => counts.uncertain },
  { label: 'invalid', fill: COLOURS.blue, count: ({ counts }) => counts.invalid },
  { label: 'failed', fill: COLOURS.black, count: ({ counts }) => counts.failed },
  { label: 'missing', fill: '#9aa2ab', count: ({ counts }) => counts.missing },
];

/** The room at the right of each bar for its two figures, in pixels. */
const LABEL_ROOM = 76;

export function itemOutcomesChart(task: ReportTask): Chart {
  const planned = countOf(task, 'N');
  const label = `Share of the ${subsetsOf(task).length > 0 ? 'cell’s' : whole(planned)} planned ${unitOf(task)}s`;
  const figures = ({ agreementAll, coverage }: CellEvaluation): string =>
    `${percent(agreementAll.value, 0)} | ${percent(coverage.value, 0)}`;
  const layers = plotByCell(task, (cells) => {
    const parts = cells.flatMap((cell) => {
      const own = sum(Object.values(cell.counts));
      let end = 0;
      return ITEM_OUTCOMES.filter(({ count }) => count(cell) > 0).map(({ label, fill, count }) => {
        const start = end;
        end += count(cell) / own;
        return { row: cell.row, panel: cell.panel, start, end, fill, title: `${label}: ${whole(count(cell))}` };
      });
    });
    return {
      marginRight: 4,
      x: { ...TITLED, label, domain: [0, 1], insetRight: LABEL_ROOM, ticks: [0, 0.5, 1], tickFormat: percentTick },
      marks: [
        Plot.barX(parts, { x1: 'start', x2: 'end', y: 'row', fx: 'panel', fill: 'fill', title: 'title' }),
        Plot.text(cells, { x: 1, y: 'row', fx: 'panel', text: figures, textAnchor: 'start', dx: 5, fontSize: 11 }),
      ],
    };
  });
  return {
    name: 'planned-items',
    title: `Where every planned ${unitOf(task)} went`,
    caption:
      'Beside each bar: agreement | coverage. A wrong decision is labelled by whether another transcript or another ' +
      'scorer mends it. The label says where to look first, and proves no cause.' +
      subsetCaveat(task),
    layers: [legend(ITEM_OUTCOMES.filter(({ count }) => task.cells.some((cell) => count(cell) > 0))), ...layers],
  };
}
