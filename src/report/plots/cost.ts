import * as Plot from '@observablehq/plot';
import { duration, money } from '../../wording/figures.js';
import type { Usage } from '../usage.js';
import {
  COLOURS,
  fitApart,
  legend,
  marginFor,
  MUTED,
  places,
  plot,
  TITLED,
  WIDTH,
  type Chart,
  type NoChart,
} from './canvas.js';

const STAGES = {
  asr: { label: 'ASR system, for each recording', fill: COLOURS.green },
  scorer: { label: 'scorer, for each call', fill: COLOURS.blue },
};

export function costChart(usage: readonly Usage[]): Chart | NoChart {
  const title = 'Each system’s latency and cost';
  const systems = usage.filter(({ calls, provider }) => calls > 0 && provider !== 'import');
  if (systems.length === 0) return { title, why: 'no call is on record' };
  const rows = systems.map(({ stage, latencyMs, cost, priced }, row) => ({
    ...{ row, fill: STAGES[stage].fill, ...latencyMs! },
    cost: cost === null ? null : (1000 * cost) / priced,
  }));
  const labels = fitApart(
    systems.map(({ name }) => name),
    180,
  );
  const marginLeft = marginFor(labels);
  const dearest = Math.max(0, ...rows.map(({ cost }) => cost ?? 0));
  const middle = dearest > 0 ? (marginLeft + WIDTH) / 2 + 40 : WIDTH;
  const frame = { height: rows.length * 22 + 56, marginTop: 8, marginBottom: 46 };
  const y = { type: 'band', domain: places(rows.length), tickSize: 0, label: null, padding: 0.25 } as const;
  const x = { ...TITLED, ticks: 4, insetRight: 96, grid: true };
  const beside = { y: 'row', textAnchor: 'start', dx: 6, fontSize: 11, fill: MUTED } as const;
  const latency = plot({
    ...{ ...frame, marginLeft, marginRight: WIDTH - middle + 20 },
    x: {
      ...x,
      domain: [0, Math.max(1, ...rows.map(({ p95 }) => p95))],
      tickFormat: duration,
      label: 'Latency: median (95th percentile)',
    },
    y: { ...y, tickFormat: (row: number) => labels[row]! },
    marks: [
      Plot.barX(rows, { x: 'median', y: 'row', fill: 'fill' }),
      Plot.ruleY(rows, { x1: 'median', x2: 'p95', y: 'row', stroke: 'fill' }),
      Plot.text(rows, { ...beside, x: 'p95', text: ({ median, p95 }) => `${duration(median)} (${duration(p95)})` }),
    ],
  });
  const chart = { name: 'cost-latency', title };
  const keys = legend(Object.values(STAGES));
  if (dearest === 0)
    return {
      ...chart,
      caption: 'From the records of this report’s calls, none of which has a cost.',
      layers: [keys, latency],
    };
  const cost = plot({
    ...{ ...frame, marginLeft: middle + 10, marginRight: 10 },
    x: { ...x, domain: [0, dearest], tickFormat: money, label: 'Cost of 1,000 calls' },
    y: { ...y, axis: null },
    marks: [
      Plot.barX(rows, { x: 'cost', y: 'row', fill: 'fill' }),
      Plot.text(rows, {
        ...beside,
        x: (row) => row.cost ?? 0,
        text: (row) => (row.cost === null ? 'no price' : money(row.cost)),
      }),
    ],
  });
  const caption =
    'From the records of this report’s calls. Costs use the prices in the study file, in its currency. Imported transcripts have neither.';
  // With no height of its own, the first panel shares its row with the second.
  return { ...chart, caption, layers: [keys, { ...latency, height: 0 }, cost] };
}
