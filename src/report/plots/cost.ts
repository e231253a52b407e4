import * as Plot from '@observablehq/plot';
import { range } from 'es-toolkit/math/range';
import { duration, money } from '../../wording/figures.js';
import type { SystemLabels } from '../labels.js';
import type { Usage } from '../usage.js';
import { type Chart, COLOURS, legend, margins, MUTED, plot, TITLED, WIDTH } from './canvas.js';
import { textWidth, wrapLabels } from './text.js';

const STAGES = {
  asr: { label: 'ASR system, for each recording', fill: COLOURS.green },
  scorer: { fill: COLOURS.blue },
};

/** `cost` is that of 1,000 recordings. */
type Row = Record<'row' | 'median' | 'p95', number> & { fill: string; cost: number | null; timed: boolean };

export function costChart(usage: readonly Usage[], systemLabels: SystemLabels): Chart | undefined {
  const title = 'Each system’s latency and cost';
  const systems = usage.flatMap(({ name, stage, provider, perRecording, cost: total, priced, ...perCall }) => {
    const { latencyMs, cost } = perRecording ?? { ...perCall, cost: total === null ? null : total / priced };
    const isShown = provider !== 'import' && (latencyMs !== undefined || cost !== null);
    return isShown ? { name, stage, cost, latencyMs } : [];
  });
  if (systems.length === 0) return undefined;
  const rows = systems.map(({ stage, latencyMs, cost }, row): Row => {
    const { median = 0, p95 = 0 } = latencyMs ?? {};
    return {
      row,
      fill: STAGES[stage].fill,
      median,
      p95,
      timed: latencyMs !== undefined,
      cost: cost === null ? null : 1000 * cost,
    };
  });
  // A part's call would make a scorer look cheaper and quicker than one that takes a recording whole.
  const unit = usage.some(({ perRecording }) => perRecording) ? 'recording' : 'call';
  const names = systems.map(({ stage, name }) => systemLabels[stage].get(name) ?? name);
  const labels = wrapLabels(names, 260);
  const marginLeft = labels.margin;
  const highestCost = Math.max(0, ...rows.map(({ cost }) => cost ?? 0));
  const slowest = Math.max(1, ...rows.map(({ p95 }) => p95));
  const middle = highestCost > 0 ? (marginLeft + WIDTH) / 2 + 40 : WIDTH;
  const height = rows.length * (labels.height + 9) + 36;
  const y = { type: 'band', domain: range(rows.length), tickSize: 0, label: null, padding: 0.25 } as const;
  // Each bar has its own figure, so the axis needs no ticks: only room for the longest figure.
  const axisFor = (textOf: (row: Row) => string): Plot.ScaleOptions => {
    return { ...TITLED, ticks: [], insetRight: Math.max(...rows.map(textOf).map(textWidth)) + 8 };
  };
  const beside = { y: 'row', textAnchor: 'start', dx: 6, fontSize: 11, fill: MUTED } as const;
  const latency = plot({
    height,
    ...margins(8, WIDTH - middle + 20, 26, marginLeft),
    x: { ...axisFor(latencyOf), domain: [0, slowest], label: 'Latency: median (95th percentile)' },
    y: { ...y, tickFormat: (row: number) => labels.texts[row] },
    marks: [
      Plot.barX(rows, { x: 'median', y: 'row', fill: 'fill' }),
      Plot.ruleY(rows, { x1: 'median', x2: 'p95', y: 'row', stroke: 'fill' }),
      Plot.text(rows, { ...beside, x: 'p95', text: latencyOf }),
    ],
  });
  const chart = { name: 'cost-latency', title };
  const keys = legend([STAGES.asr, { ...STAGES.scorer, label: `scorer, for each ${unit}` }]);
  if (highestCost === 0) {
    const caption = 'From the records of this report’s calls, none of which has a cost.';
    return { ...chart, caption, layers: [keys, latency] };
  }
  const cost = plot({
    height,
    ...margins(8, 10, 26, middle + 10),
    x: { ...axisFor(costOf), domain: [0, highestCost], label: `Cost of 1,000 ${unit}s` },
    y: { ...y, axis: null },
    marks: [
      Plot.barX(rows, { x: 'cost', y: 'row', fill: 'fill' }),
      Plot.text(rows, { ...beside, x: (row: Row) => row.cost ?? 0, text: costOf }),
    ],
  });
  const caption =
    'From the records of this report’s calls. Costs use the prices in the study file, in its currency. Imported transcripts have neither.';
  // With no height of its own, the first panel shares its row with the second.
  return { ...chart, caption, layers: [keys, { ...latency, height: 0 }, cost] };
}

function latencyOf({ median, p95, timed }: Row): string {
  return timed ? `${duration(median)} (${duration(p95)})` : 'N/A: batch files';
}

function costOf({ cost }: Row): string {
  return cost === null ? 'no price' : money(cost);
}
