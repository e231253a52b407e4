import * as Plot from '@observablehq/plot';
import type { CellEvaluation, ScoreEvaluation } from '../../evaluation/evaluation.js';
import { exactly } from '../../evaluation/outcomes/outcomes.js';
import { cellNamer, counted, decimal, distinct, fraction, percent, sessionName } from '../../wording/figures.js';
import { featuredCells } from '../featured.js';
import type { ReportTask } from '../report.js';
import {
  COLOURS,
  FAINT,
  fit,
  legend,
  MUTED,
  plot,
  textWidth,
  TITLED,
  WIDTH,
  type Chart,
  type Layer,
  type NoChart,
} from './canvas.js';

type Total = ScoreEvaluation['totals'][number];

interface Panel {
  cell: CellEvaluation;
  score: ScoreEvaluation;
  fx: number;
  fy: number;
}

const PANELS_ACROSS = 4;
const HEADING = 62;
const NAMES_IN_A_TIP = 4;
const FACET = { fx: 'fx', fy: 'fy' };

/** Each participant's main score against the reference. A total with unresolved items is drawn as its range. */
export function totalsChart(task: ReportTask): Chart | NoChart {
  const title = 'Each participant’s total against the reference';
  const { panels, note } = panelsOf(task);
  const { totals, score: name } = panels[0]!.score;
  const unplaced = totals.filter(({ reference }) => exactly(reference) === null).length;
  if (unplaced === totals.length) return { title, why: 'no recording has a complete reference total' };
  const ends = panels.flatMap(({ score }) => score.totals.flatMap(({ scorer, reference }) => [scorer, reference]));
  const bounds = distinct(ends.flatMap((range) => (range ? [range.lower, range.upper] : []))).filter(Number.isFinite);
  const [least, most] = [Math.min(0, ...bounds), Math.max(1, ...bounds)];
  const clamp = (value: number): number => Math.max(least, Math.min(most, value));
  const ranges = panels.flatMap(({ score, fx, fy }) => {
    const lines = score.totals
      .filter(({ scorer, reference }) => scorer && exactly(scorer) === null && exactly(reference) !== null)
      .map(({ scorer, reference }) => ({
        fx,
        fy,
        x: reference!.lower,
        y1: clamp(scorer!.lower),
        y2: clamp(scorer!.upper),
      }));
    return [...new Map(lines.map((line) => [JSON.stringify(line), line])).values()];
  });
  const scale = {
    ...TITLED,
    domain: [least, most],
    inset: 7,
    ticks: Math.min(4, Math.ceil(most - least)),
    tickFormat: tick,
  };
  const layer = drawPanels(task, panels, {
    x: { ...scale, label: `Clinician’s ${name}` },
    y: { ...scale, label: `System’s ${name}` },
    marks: [
      Plot.link(panels, {
        ...FACET,
        x1: least,
        y1: least,
        x2: most,
        y2: most,
        stroke: MUTED,
        strokeDasharray: '3 4',
        strokeWidth: 1,
      }),
      Plot.ruleX(ranges, {
        ...FACET,
        x: 'x',
        y1: 'y1',
        y2: 'y2',
        stroke: COLOURS.orange,
        strokeOpacity: 0.55,
        strokeWidth: 2,
      }),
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

export function blandAltmanChart(task: ReportTask): Chart | NoChart {
  const title = 'Bland-Altman plots';
  const { panels, note } = panelsOf(task);
  if (!panels.some(({ score }) => score.totals.some(isComplete))) {
    return { title, why: 'no total is complete on both sides' };
  }
  const rules = (figure: string, part: 'value' | 'lower' | 'upper'): object[] =>
    panels.map(({ score, fx, fy }) => ({ fx, fy, y: score.figures.get(figure)?.[part] }));
  const at = { ...FACET, y: 'y', stroke: COLOURS.vermillion };
  const axis = { ...TITLED, inset: 8, ticks: 4, tickFormat: tick };
  const layer = drawPanels(task, panels, {
    x: { ...axis, label: `Mean of the system’s and the clinician’s ${panels[0]!.score.score}` },
    y: { ...axis, label: 'System minus clinician' },
    marks: [
      Plot.ruleY([-1, 1], { stroke: 'none' }),
      Plot.ruleY([0], { stroke: MUTED, strokeOpacity: 0.5 }),
      Plot.ruleY(rules('bias', 'value'), { ...at, strokeWidth: 1.5 }),
      Plot.ruleY([...rules('limitsOfAgreement', 'lower'), ...rules('limitsOfAgreement', 'upper')], {
        ...at,
        strokeDasharray: '4 3',
      }),
      dots(panels, (scorer, reference) => [(scorer + reference) / 2, scorer - reference]),
    ],
  });
  const caption =
    'The solid line is the bias, and the dashed lines are the limits of agreement (bias ± 1.96 SD). Only totals that are ' +
    `complete on both sides are here; they are usually the easier ones, and differ between cells.${note}`;
  return { name: 'bland-altman', title, caption, layers: [layer] };
}

function panelsOf(task: ReportTask): { panels: Panel[]; note: string } {
  const { cells, note } = featuredCells(task);
  const across = cells.length <= PANELS_ACROSS ? PANELS_ACROSS : Math.ceil(cells.length / 2);
  const panels = cells.map((cell, place) => ({
    cell,
    score: cell.scores[0]!,
    fx: place % across,
    fy: Math.floor(place / across),
  }));
  return { panels, note };
}

function drawPanels(task: ReportTask, panels: Panel[], { marks = [], ...scales }: Plot.PlotOptions): Layer {
  const [across, down] = [distinct(panels.map(({ fx }) => fx)).length, distinct(panels.map(({ fy }) => fy)).length];
  const width = Math.min(290, (WIDTH - 60) / across);
  const side = Math.min(220, width - 18);
  const name = cellNamer(task.outcomes.cells);
  const heading = ({ cell: { cell } }: Panel): string =>
    textWidth(name(cell)) < width - 10
      ? name(cell)
      : `${fit(cell.asr, width - 24)} +\n${fit(name(cell).slice(cell.asr.length + 3), width)}`;
  const at = { ...FACET, frameAnchor: 'top-left' } as const;
  const counts = ({ cell, score }: Panel): string =>
    `${fraction(score.figures.get('completePairs')!)} complete; ${percent(cell.coverage.value, 0)} coverage`;
  return plot({
    height: down * (side + HEADING) + 40,
    ...{ marginTop: HEADING - 12, marginLeft: 52, marginBottom: 52, marginRight: WIDTH - 52 - across * width },
    fx: { axis: null, paddingInner: across > 1 ? 14 / width : 0 },
    fy: { axis: null, paddingInner: down > 1 ? HEADING / (side + HEADING) : 0 },
    ...scales,
    marks: [
      Plot.frame({ stroke: FAINT }),
      Plot.text(panels, {
        ...at,
        text: heading,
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
    const found = new Map<string, { fx: number; fy: number; x: number; y: number; names: string[] }>();
    for (const pair of score.totals.filter(isComplete)) {
      const [x, y] = position(pair.scorer!.lower, pair.reference!.lower);
      const key = `${x} ${y}`;
      if (!found.has(key)) found.set(key, { fx, fy, x, y, names: [] });
      found.get(key)!.names.push(sessionName(pair));
    }
    return [...found.values()];
  });
  const most = groups.reduce((size, { names }) => Math.max(size, names.length), 2);
  return Plot.dot(groups, {
    ...{ ...FACET, x: 'x', y: 'y', fill: COLOURS.blue, fillOpacity: 0.75 },
    r: {
      value: ({ names }) => 2.8 + Math.min(4.2, most / 1.5) * Math.sqrt((names.length - 1) / (most - 1)),
      scale: null,
    },
    title: ({ names }) => (names.length > NAMES_IN_A_TIP ? counted(names.length, 'recording') : names.join(', ')),
  });
}

function isComplete({ scorer, reference }: Total): boolean {
  return exactly(scorer) !== null && exactly(reference) !== null;
}

function tick(value: number): string {
  return decimal(value).replace(/\.?0+$/, '');
}
