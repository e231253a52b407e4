import * as Plot from '@observablehq/plot';
import { uniq } from 'es-toolkit/array/uniq';
import type { Contrast } from '../../evaluation/evaluation.js';
import { counted, points } from '../../wording/figures.js';
import { FAMILIES, isOfForm, OUTCOMES, type Effect } from '../effects.js';
import type { ReportTask } from '../report.js';
import { type Chart, COLOURS, INK, legend, type LegendKey, margins, MUTED, plot, TITLED } from './canvas.js';
import { LINE_HEIGHT, linesOf, marginFor } from './text.js';

const ROW_GAP = 5;
const OF_FORM: LegendKey = {
  label: '† holds a cell that is not scorable: no measure of judgement',
  stroke: COLOURS.orange,
  symbol: 'circle',
};

export function forestChart(task: ReportTask, all: readonly Effect[], omitted: number): Chart | undefined {
  const title = 'Paired effects';
  const effects = all.filter(({ notScorable }) => notScorable !== 'side');
  if (effects.length === 0) return undefined;
  let depth = 0;
  /** `row` is the distance of its middle from the top, since a long name takes more than one line. */
  const rowOf = (name: string, outcomes: Contrast[]): { row: number; lines: string[]; outcomes: Contrast[] } => {
    const lines = linesOf(name, 380);
    const height = lines.length * LINE_HEIGHT + ROW_GAP;
    depth += height;
    return { row: depth - height / 2, lines, outcomes };
  };
  const rows = uniq(effects.map(({ family }) => family)).flatMap((family) => [
    rowOf(FAMILIES[family], []),
    ...effects
      .filter((effect) => effect.family === family)
      .map(({ name, outcomes, notScorable }) => rowOf(notScorable ? `${name} †` : name, outcomes)),
  ]);
  const marks = rows.flatMap(({ outcomes, row }) =>
    outcomes.filter(({ delta }) => delta !== null).map((one) => ({ ...one, row, panel: OUTCOMES[one.outcome] })),
  );
  const ends = marks.flatMap(({ delta, lower, upper }) => [delta ?? 0, lower ?? 0, upper ?? 0]);
  const domain = [Math.min(-0.02, ...ends), Math.max(0.02, ...ends)];
  const labels = (headings: boolean): number[] =>
    rows.filter(({ outcomes }) => (outcomes.length === 0) === headings).map(({ row }) => row);
  const labelAt = new Map(rows.map(({ row, lines }) => [row, lines.join('\n')]));
  const axis = { tickFormat: (row: number) => labelAt.get(row), tickSize: 0, label: null };
  const at = { y: 'row', fx: 'panel' };
  const colour = (row: Contrast): string => (isOfForm(row) ? COLOURS.orange : row.shown ? COLOURS.blue : MUTED);
  const fill = (row: Contrast): string => (row.shown && !isOfForm(row) ? COLOURS.blue : '#fff');
  const tick = (delta: number): string => points(delta).replace(/\.0$/, '');
  const forest = plot({
    height: depth + 74,
    ...margins(28, 10, 46, marginFor(rows.flatMap(({ lines }) => lines)) + 8),
    x: { ...TITLED, domain, inset: 8, ticks: 3, label: 'First minus second, in percentage points', tickFormat: tick },
    y: { type: 'linear', domain: [depth, 0] },
    fx: { domain: Object.values(OUTCOMES), label: null },
    marks: [
      Plot.axisY(labels(true), { ...axis, fontWeight: 'bold' }),
      Plot.axisY(labels(false), axis),
      Plot.gridY(labels(false), { strokeOpacity: 0.07 }),
      Plot.ruleX([0], { stroke: INK, strokeOpacity: 0.6 }),
      Plot.ruleY(marks, { ...at, x1: 'lower', x2: 'upper', stroke: colour, strokeWidth: 1.5 }),
      Plot.dot(marks, { ...at, x: 'delta', r: 3.5, stroke: colour, fill }),
    ],
  });
  const keys = legend([
    { label: 'difference shown (Holm-adjusted p ≤ 0.05)', fill: COLOURS.blue, symbol: 'circle' },
    { label: 'no difference shown', stroke: MUTED, symbol: 'circle' },
    ...(effects.some(({ notScorable }) => notScorable) ? [OF_FORM] : []),
  ]);
  const caption = [
    'Each row compares the same participants; a main effect is averaged over the other factors. Bars are 95% intervals and are not adjusted: where a bar and the test disagree, the test governs.',
    effects.length < all.length ? 'Contrasts with a side that is not scorable are in the table alone.' : '',
    omitted > 0 ? `The workbook and contrasts.csv also have ${counted(omitted, 'finer contrast')}.` : '',
    ...task.contrastNotes.map((note) => `Note: ${note}.`),
  ];
  return { name: 'paired-effects', title, caption: caption.filter(Boolean).join(' '), layers: [keys, forest] };
}
