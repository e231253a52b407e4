import * as Plot from '@observablehq/plot';
import { chunk } from 'es-toolkit/array/chunk';
import { partition } from 'es-toolkit/array/partition';
import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { percent, whole } from '../../wording/figures.js';
import { closestCells, isScored, levelsOf, whyUnscored } from '../featured.js';
import { unitOf } from '../headline.js';
import type { ReportTask } from '../report.js';
import { subsetCaveat, subsetsOf } from '../subsets.js';
import {
  type Chart,
  COLOURS,
  fit,
  fitApart,
  INK,
  marginFor,
  margins,
  MUTED,
  plot,
  textWidth,
  WIDTH,
} from './canvas.js';

const MOST_COLUMNS = 9;
const WIDEST_COLUMN = 300;
const ROW_HEIGHT = 60;
const BLUES = ['#f3f7fb', '#e0ebf5', '#cadef0', '#b0cee7', '#91badc', '#3677af', '#2665a0', '#17538b', '#0b4070'];
const FIRST_DARK = 5;
const UNSCORED_FILL = '#e9e9e7';

/** ASR systems across and scorers down, with a block for each condition. */
export function gridChart(task: ReportTask): Chart {
  const [systems, scorers] = [levelsOf(task.cells, 'asr'), levelsOf(task.cells, 'scorer')];
  const conditions = levelsOf(task.cells, 'condition');
  const shade = shadeOf(task.cells);
  const ink = (cell: CellEvaluation): string => (BLUES.indexOf(shade(cell)) >= FIRST_DARK ? '#fff' : INK);
  const closest = closestCells(task);
  const across = Math.min(conditions.length, Math.max(1, Math.floor(MOST_COLUMNS / systems.length)));
  const labels = fitApart(scorers, 150);
  const marginLeft = marginFor(labels);
  const column = Math.min(WIDEST_COLUMN, (WIDTH - marginLeft - 4) / (across * systems.length));
  const isHuman = (name: string): boolean => task.outcomes.human.includes(name);
  const subset = (name: string): string[] =>
    subsetsOf(task).flatMap(({ asr, recordings, of }) => (asr === name ? `${recordings} of ${of}` : []));
  const lines = (name: string): string[] => [
    ...wrap(name, column - 6),
    ...(isHuman(name) ? ['(human)'] : []),
    ...subset(name),
  ];
  const heading = (name: string): string => lines(name).join('\n');
  const marginTop = 12 + 12 * Math.max(...systems.map((name) => lines(name).length)) + (conditions.length > 1 ? 22 : 0);
  const at = {
    x: ({ cell }: CellEvaluation) => cell.asr,
    y: ({ cell }: CellEvaluation) => cell.scorer,
    fx: ({ cell }: CellEvaluation) => cell.condition,
  };
  const band = { type: 'band', tickSize: 0, label: null, padding: 0 } as const;
  const agreementOf = ({ agreementAll }: CellEvaluation): string => percent(agreementAll.value);
  const box = { ...at, inset: 1.5, r: 3 };
  const headline = { ...at, dy: -14, fontWeight: 'bold' };

  const layers = chunk(conditions, across).map((panels) => {
    const cells = task.cells.filter(({ cell }) => panels.includes(cell.condition));
    const [scored, unscored] = partition(cells, isScored);
    const marginRight = WIDTH - marginLeft - column * systems.length * panels.length;
    return plot({
      height: marginTop + scorers.length * ROW_HEIGHT + 8,
      ...margins(marginTop, marginRight, 8, marginLeft),
      x: { ...band, domain: systems, axis: 'top', tickFormat: heading },
      y: { ...band, domain: scorers, tickFormat: (name: string) => labels[scorers.indexOf(name)] },
      fx: { domain: panels, axis: null, paddingInner: panels.length > 1 ? 0.04 : 0 },
      marks: [
        Plot.text(conditions.length > 1 ? panels : [], {
          fx: Plot.identity,
          frameAnchor: 'top',
          dy: 6 - marginTop,
          fontWeight: 'bold',
          fill: MUTED,
        }),
        Plot.cell(cells, { ...box, fill: shade }),
        Plot.cell(closest, { ...box, fill: 'none', stroke: COLOURS.orange, strokeWidth: 3 }),
        Plot.text(scored, { ...headline, text: agreementOf, fill: ink, fontSize: 16 }),
        Plot.text(unscored, { ...headline, text: whyUnscored, fontSize: 11.5 }),
        Plot.text(cells, {
          ...at,
          text: (cell: CellEvaluation) => smallPrint(cell, column),
          fill: ink,
          dy: 11,
          fontSize: column < 110 ? 10 : 12,
          lineHeight: 1.15,
        }),
      ],
    });
  });
  const caption =
    `Agreement with the clinician over all ${unitOf(task)}s that have a reference (darker is closer), with coverage and the ` +
    `number of wrong decisions. ASR systems run across and scorers down.${closest[0] ? ' The closest complete system is outlined, with any that tie.' : ''}` +
    subsetCaveat(task);
  return { name: 'grid', title: 'The grid', caption, layers };
}

/** On two lines where one is too short, broken after the hyphen or space that is nearest the middle. */
function wrap(name: string, width: number): string[] {
  const breaks = [...name.matchAll(/[-_ ./](?=.)/g)].map(({ index }) => index + 1);
  const [at] = breaks.sort((a, b) => Math.abs(2 * a - name.length) - Math.abs(2 * b - name.length));
  return (at && textWidth(name) > width ? [name.slice(0, at), name.slice(at)] : [name]).map((line) => fit(line, width));
}

function smallPrint({ coverage, wrong, transcribed }: CellEvaluation, column: number): string {
  if (transcribed?.recordings === 0) return 'no transcript';
  const mistakes = wrong.value === null ? 'no reference' : `${whole(wrong.numerator)} wrong`;
  return `${percent(coverage.value, column < 110 ? 0 : 1)} coverage\n${mistakes}`;
}

/**
 * Even steps from the least agreement to all, over at least 25 points so that small gaps look small. A cell that was
 * measured on fewer recordings is not on that scale.
 */
function shadeOf(cells: readonly CellEvaluation[]): (cell: CellEvaluation) => string {
  const comparable = cells.filter(({ transcribed }) => !transcribed);
  const least = Math.min(0.75, ...comparable.filter(isScored).map(({ agreementAll }) => agreementAll.value));
  return (cell) => {
    if (!isScored(cell) || cell.transcribed) return UNSCORED_FILL;
    const step = Math.floor((BLUES.length * (cell.agreementAll.value - least)) / (1 - least));
    return BLUES[Math.min(BLUES.length - 1, step)]!;
  };
}
