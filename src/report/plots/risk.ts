import * as Plot from '@observablehq/plot';
import { orderedCells } from '../featured.js';
import { cellLabeller } from '../labels.js';
import type { ReportTask } from '../report.js';
import { subsetCaveat } from '../subsets.js';
import { type Chart, legend, margins, percentTick, plot, SERIES, TITLED } from './canvas.js';

/** Yellow, the last of the series, is too faint for a line. */
const MOST_CURVES = SERIES.length - 1;

export function riskChart(task: ReportTask): Chart | undefined {
  const title = 'Risk against coverage';
  const confident = orderedCells(task).filter(({ riskCoverage }) => riskCoverage.length > 0);
  if (confident.length === 0) return undefined;
  const name = cellLabeller(task);
  const curves = confident.slice(0, MOST_CURVES).map(({ cell, riskCoverage }, place) => ({
    label: name(cell),
    fill: SERIES[place],
    riskCoverage,
  }));
  const highest = Math.max(0.05, ...curves.flatMap(({ riskCoverage }) => riskCoverage.map(({ risk }) => risk)));
  const axis = { ...TITLED, tickFormat: percentTick, grid: true };
  const at = { x: 'coverage', y: 'risk' };
  const lines = plot({
    height: 280,
    ...margins(12, 24, 46, 60),
    x: { ...axis, domain: [0, 1], label: 'Coverage: decisions accepted, most confident first' },
    y: { ...axis, domain: [0, highest], nice: true, ticks: 5, insetBottom: 6, label: 'Risk: wrong among accepted' },
    marks: curves
      .toReversed()
      .flatMap(({ fill, riskCoverage }) => [
        Plot.line(riskCoverage, { ...at, stroke: fill, strokeWidth: 1.8 }),
        Plot.dot(riskCoverage.length <= 12 ? riskCoverage : riskCoverage.slice(-1), { ...at, fill, r: 3 }),
      ]),
  });
  const caption =
    'How often a decision would be wrong if only those above some confidence were accepted. A curve that stays ' +
    'low until late belongs to a scorer that knows when it is unsure.' +
    (curves.length < confident.length
      ? ` Of the ${confident.length} cells that give confidences, these are the first ${curves.length}.`
      : '') +
    subsetCaveat(task);
  return { name: 'risk-coverage', title, caption, layers: [legend(curves), lines] };
}
