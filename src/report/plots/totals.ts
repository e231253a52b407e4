import * as Plot from '@observablehq/plot';
import { uniq } from 'es-toolkit/array/uniq';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { CellEvaluation, ScoreEvaluation } from '../../evaluation/evaluation.js';
import { exactly, mainScoreOf } from '../../evaluation/outcomes/outcomes.js';
import { counted, decimal, fraction, percent, sessionName } from '../../wording/figures.js';
import { featuredCells } from '../featured.js';
import { cellLabeller } from '../labels.js';
import type { ReportTask } from '../report.js';
import {
  type Chart,
  COLOURS,
  DIAGONAL,
  FAINT,
  type Layer,
  legend,
  margins,
  MUTED,
  plot,
  TITLED,
  WIDTH,
} from './canvas.js';
import { wrapLabels } from './text.js';

interface Panel {
  cell: CellEvaluation;
  score: ScoreEvaluation;
  fx: number;
  fy: number;
}

type Dot = Record<'fx' | 'fy' | 'x' | 'y', number> & { names: string[] };

const PANELS_ACROSS = 4;
const NAMES_IN_A_TIP = 4;
const FACET = { fx: 'fx', fy: 'fy' };

/** Each participant's main score against the reference. A total with unresolved items is drawn as its range. */
export function totalsChart(task: ReportTask, { cells, note } = featuredCells(task)): Chart | undefined {
  const title = 'Each participant’s total against the reference';
  const panels = panelsOf(cells);
  const [name] = task.outcomes.scores;
  const { recordings } = task.outcomes;
  const unplaced = recordings.filter((row) => exactly(mainScoreOf(row.referenceScores)) === null).length;
  if (unplaced === recordings.length) return undefined;
  const ends = panels.flatMap(({ score }) => score.totals.flatMap(({ scorer, reference }) => [scorer, reference]));
  const bounds = uniq(ends.flatMap((range) => (range ? [range.lower, range.upper] : []))).filter(Number.isFinite);
  const [least, most] = [Math.min(0, ...bounds), Math.max(1, ...bounds)];
  const clamp = (value: number): number => Math.max(least, Math.min(most, value));
  const ranges = panels.flatMap(({ score, fx, fy }) => {
    const lines = score.totals.flatMap(({ scorer, reference }) => {
      const x = exactly(reference);
      return scorer && !scorer.exact && x !== null
        ? { fx, fy, x, y1: clamp(scorer.lower), y2: clamp(scorer.upper) }
        : [];
    });
    return uniqBy(lines, (line) => JSON.stringify(line));
  });
  const ticks = Math.min(4, Math.ceil(most - least));
  const scale = { ...TITLED, domain: [least, most], inset: 7, ticks, tickFormat: tick };
  const openRange = { stroke: COLOURS.orange, strokeOpacity: 0.55, strokeWidth: 2 };
  const layer = drawPanels(task, panels, {
    x: { ...scale, label: `Clinician’s ${name}` },
    y: { ...scale, label: `System’s ${name}` },
    marks: [
      Plot.link(panels, { ...FACET, ...DIAGONAL, x1: least, y1: least, x2: most, y2: most }),
      Plot.ruleX(ranges, { ...FACET, ...openRange, x: 'x', y1: 'y1', y2: 'y2' }),
      dots(panels, (scorer, reference) => [reference, scorer]),
    ],
  });
  const keys = legend([
    { label: 'complete total (larger: more participants)', fill: COLOURS.blue, symbol: 'circle' },
    { label: 'range left open by undecided items', fill: COLOURS.orange },
  ]);
  const caption =
    `On the dashed line the two totals are equal. Nothing is imputed or prorated.${note}` +
    (unplaced > 0 ? ` Not drawn: ${counted(unplaced, 'recording')} whose reference total is not one number.` : '');
  return { name: 'totals', title, caption, layers: [keys, layer] };
}

export function blandAltmanChart(task: ReportTask, { cells, note } = featuredCells(task)): Chart | undefined {
  const title = 'Bland-Altman plots';
  const panels = panelsOf(cells);
  if (panels.every(({ score }) => completeTotals(score).length === 0)) {
    return undefined;
  }
  const rules = (figure: string, part: 'value' | 'lower' | 'upper'): object[] =>
    panels.map(({ score, fx, fy }) => ({ fx, fy, y: score.figures.get(figure)?.[part] }));
  const limits = [...rules('limitsOfAgreement', 'lower'), ...rules('limitsOfAgreement', 'upper')];
  const at = { ...FACET, y: 'y', stroke: COLOURS.vermillion };
  const axis = { ...TITLED, inset: 8, ticks: 4, tickFormat: tick };
  const layer = drawPanels(task, panels, {
    x: { ...axis, label: `Mean of the system’s and the clinician’s ${task.outcomes.scores[0]}` },
    y: { ...axis, label: 'System minus clinician' },
    marks: [
      Plot.ruleY([-1, 1], { stroke: 'none' }),
      Plot.ruleY([0], { stroke: MUTED, strokeOpacity: 0.5 }),
      Plot.ruleY(rules('bias', 'value'), { ...at, strokeWidth: 1.5 }),
      Plot.ruleY(limits, { ...at, strokeDasharray: '4 3' }),
      dots(panels, (scorer, reference) => [(scorer + reference) / 2, scorer - reference]),
    ],
  });
  const caption =
    'The solid line is the bias, and the dashed lines are the limits of agreement (bias ± 1.96 SD). Only totals that are ' +
    `complete on both sides are here; they are usually the easier ones, and differ between cells.${note}`;
  return { name: 'bland-altman', title, caption, layers: [layer] };
}

function panelsOf(cells: readonly CellEvaluation[]): Panel[] {
  const across = cells.length <= PANELS_ACROSS ? PANELS_ACROSS : Math.ceil(cells.length / 2);
  return cells.flatMap((cell, place) => {
    const [score] = cell.scores;
    return score ? { cell, score, fx: place % across, fy: Math.floor(place / across) } : [];
  });
}

function drawPanels(task: ReportTask, panels: Panel[], { marks = [], ...scales }: Plot.PlotOptions): Layer {
  const [across, down] = [uniq(panels.map(({ fx }) => fx)).length, uniq(panels.map(({ fy }) => fy)).length];
  const width = Math.min(290, (WIDTH - 60) / across);
  const side = Math.min(170, width - 18);
  const name = cellLabeller(task);
  const headings = wrapLabels(
    panels.map(({ cell }) => name(cell.cell)),
    width - 16,
  );
  const above = headings.height + 38;
  const at = { ...FACET, frameAnchor: 'top-left' } as const;
  const counts = ({ cell, score }: Panel): string =>
    `${fraction(score.figures.get('completePairs')!)} complete; ${percent(cell.coverage.value, 0)} coverage`;
  return plot({
    height: down * (side + above) + 40,
    ...margins(above - 12, WIDTH - 52 - across * width, 52, 52),
    fx: { axis: null, paddingInner: across > 1 ? 14 / width : 0 },
    fy: { axis: null, paddingInner: down > 1 ? above / (side + above) : 0 },
    ...scales,
    marks: [
      Plot.frame({ stroke: FAINT }),
      Plot.text(panels, {
        ...at,
        text: headings.texts,
        lineAnchor: 'bottom',
        dy: -21,
        fontWeight: 'bold',
        fontSize: 11,
      }),
      Plot.text(panels, { ...at, text: counts, dy: -16, fill: MUTED, fontSize: 11 }),
      ...marks,
    ],
  });
}

/** Participants with the same two totals share a dot. */
function dots(panels: Panel[], position: (scorer: number, reference: number) => [x: number, y: number]): Plot.Markish {
  const groups = panels.flatMap(({ score, fx, fy }) => {
    const found = new Map<string, Dot>();
    for (const { name, scorer, reference } of completeTotals(score)) {
      const [x, y] = position(scorer, reference);
      const dot = found.get(`${x} ${y}`) ?? { fx, fy, x, y, names: [] };
      dot.names.push(name);
      found.set(`${x} ${y}`, dot);
    }
    return [...found.values()];
  });
  const most = groups.reduce((size, { names }) => Math.max(size, names.length), 2);
  const radius = (count: number): number => 2.8 + Math.min(4.2, most / 1.5) * Math.sqrt((count - 1) / (most - 1));
  return Plot.dot(groups, {
    ...FACET,
    x: 'x',
    y: 'y',
    fill: COLOURS.blue,
    fillOpacity: 0.75,
    r: { value: ({ names }: Dot) => radius(names.length), scale: null },
    title: ({ names }: Dot) => (names.length > NAMES_IN_A_TIP ? counted(names.length, 'recording') : names.join(', ')),
  });
}

/** The totals that are one number on both sides. */
function completeTotals({ totals }: ScoreEvaluation): { name: string; scorer: number; reference: number }[] {
  return totals.flatMap((total) => {
    const [scorer, reference] = [exactly(total.scorer), exactly(total.reference)];
    return scorer === null || reference === null ? [] : { name: sessionName(total), scorer, reference };
  });
}

function tick(value: number): string {
  return decimal(value).replace(/\.?0+$/, '');
}
