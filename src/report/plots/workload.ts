import * as Plot from '@observablehq/plot';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { RuleWorkload, TaskAssistance } from '../../evaluation/flags/assistance.js';
import { type Cell, isSameCell } from '../../study/cell.js';
import { cellLabeller } from '../labels.js';
import type { ReportTask } from '../report.js';
import { type Chart, INK, legend, type LegendKey, margins, percentTick, plot, SERIES, TITLED } from './canvas.js';

/** More lines than this cannot be followed where they cross. */
const MOST_SYSTEMS = 5;
/** As a share of each axis: a threshold that lies nearer than this to a labelled one has no label. */
const LABEL_ROOM = 0.045;

/** `cells` are in the order of interest. The first has its thresholds labelled. */
export function workloadChart(task: ReportTask, { rules, used }: TaskAssistance, cells: readonly Cell[]): Chart {
  const name = cellLabeller(task);
  const systems = cells.slice(0, MOST_SYSTEMS).map((cell, place) => {
    const own = rules.filter(({ system }) => isSameCell(system.cell, cell)).map(pointOf);
    const [alone, checked] = [own.filter(({ isChecked }) => !isChecked), own.filter(({ isChecked }) => isChecked)];
    return { label: name(cell), fill: SERIES[place], alone, checked };
  });
  const all = systems.flatMap(({ alone, checked }) => [...alone, ...checked]);
  const [right, top] = [Math.max(0.05, ...all.map(({ x }) => x)), Math.max(0.02, ...all.map(({ y }) => y))];
  const labelled = uniqBy(
    systems[0]?.alone.filter(({ threshold }) => threshold !== undefined) ?? [],
    ({ x, y }) => `${Math.round(x / right / LABEL_ROOM)} ${Math.round(y / top / LABEL_ROOM / 2)}`,
  );
  const axis = { ...TITLED, tickFormat: percentTick, grid: true, nice: true, inset: 10 };
  const at = { x: 'x', y: 'y' };
  const points = plot({
    height: 300,
    ...margins(16, 24, 46, 60),
    x: { ...axis, domain: [0, right], label: `Workload: ${task.basis} that go to a clinician` },
    y: { ...axis, domain: [0, top], ticks: 5, label: 'Wrong and not flagged' },
    marks: [
      ...systems
        .toReversed()
        .flatMap(({ fill, alone, checked }) => [
          Plot.line(alone, { ...at, stroke: fill, strokeWidth: 1.8 }),
          Plot.dot(alone, { ...at, fill, r: 3.5 }),
          Plot.dot(checked, { ...at, stroke: fill, symbol: 'diamond2', r: 4 }),
        ]),
      Plot.text(labelled, {
        ...at,
        text: ({ threshold }: Point) => String(threshold),
        dx: 5,
        dy: -10,
        textAnchor: 'start',
      }),
      Plot.dot(used ? [pointOf(used)] : [], { ...at, stroke: INK, r: 8.5 }),
    ],
  });
  const keys: LegendKey[] = [
    ...systems,
    ...(all.some(({ isChecked }) => isChecked)
      ? [{ label: 'checked with a second system', stroke: INK, symbol: 'diamond2' } as const]
      : []),
    ...(used ? [{ label: 'the rule in use', stroke: INK, symbol: 'circle' } as const] : []),
  ];
  const caption =
    'Nearer the lower left corner is better. A system’s first dot is where only what it left undecided is flagged.' +
    (systems.some(({ alone }) => alone.length > 1) ? ' Its line moves right as the confidence threshold rises.' : '') +
    (cells.length > systems.length
      ? ` These are the first ${systems.length} of ${cells.length} systems; the supplement has all.`
      : '');
  return {
    name: 'workload',
    title: 'A clinician’s workload against the errors that remain',
    caption,
    layers: [legend(keys), points],
  };
}

interface Point {
  x: number;
  y: number;
  threshold?: number;
  isChecked: boolean;
}

function pointOf({ system, workload, wrongUnflagged }: RuleWorkload): Point {
  const [x, y] = [workload.value ?? 0, wrongUnflagged.value ?? 0];
  return { x, y, threshold: system.reviewBelow, isChecked: system.checkWith !== undefined };
}
