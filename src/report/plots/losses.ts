import * as Plot from '@observablehq/plot';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import { range } from 'es-toolkit/math/range';
import { sumBy } from 'es-toolkit/math/sumBy';
import type { ReportTask } from '../report.js';
import { scoreUnit } from '../findings/phrases.js';
import { type Chart, legend, margins, MUTED, percentTick, plot, TITLED } from './canvas.js';
import { type LossRow, lossRows } from './loss-rows.js';
import { textWidth, wrapLabels } from './text.js';

/** The axis spans at least this much disagreement, or this error in a total, so that a small loss looks small. */
const LEAST_SPAN = { items: 0.1, totals: 1 };
/** A bar is numbered where it is at least this share of the axis. */
const LEAST_NUMBERED = 0.07;

/** The picture of the first screen: what the closest system lost and to whom, beside the next and the clinicians. */
export function lossChart(task: ReportTask): Chart | undefined {
  const rows = lossRows(task);
  if (rows.length === 0) return undefined;
  const segments = rows.flatMap(({ segments: own }, row) =>
    own.map((segment, place) => {
      const start = sumBy(own.slice(0, place), ({ size }) => size);
      return { ...segment, row, start, middle: start + segment.size / 2, end: start + segment.size };
    }),
  );
  const most = Math.max(LEAST_SPAN[task.basis], ...segments.map(({ end }) => end));
  const labels = wrapLabels(
    rows.map(({ label }) => label),
    330,
  );
  const isCount = task.basis === 'totals';
  const title = isCount
    ? `Mean absolute error${scoreUnit(task) && `, in ${scoreUnit(task)}`}`
    : 'Items lost, as a share of those with a reference';
  const bars = plot({
    height: rows.length * (labels.height + 8) + 38,
    ...margins(2, Math.max(...rows.map(({ figures }) => textWidth(figures))) + 16, 36, labels.margin),
    x: { ...TITLED, domain: [0, most], ticks: 4, grid: true, label: title, tickFormat: isCount ? String : percentTick },
    y: {
      type: 'band',
      domain: range(rows.length),
      tickSize: 0,
      label: null,
      padding: 0.2,
      tickFormat: (row: number) => labels.texts[row],
    },
    marks: [
      Plot.barX(segments, { x1: 'start', x2: 'end', y: 'row', fill: 'fill' }),
      Plot.text(
        segments.filter(({ size }) => size >= LEAST_NUMBERED * most),
        { x: 'middle', y: 'row', text: 'text', fontSize: 11 },
      ),
      Plot.ruleX([0], { stroke: MUTED }),
      Plot.text(rows, {
        x: most,
        y: range(rows.length),
        text: ({ figures }: LossRow) => figures,
        textAnchor: 'start',
        dx: 12,
      }),
    ],
  });
  const keys = legend(
    uniqBy(
      segments.filter(({ size }) => size > 0),
      ({ label }) => label,
    ),
  );
  return { name: 'lost-points', title: 'Where the points went', caption: '', layers: [keys, bars] };
}
