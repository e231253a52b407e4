import * as Plot from '@observablehq/plot';
import { chunk } from 'es-toolkit/array/chunk';
import { partition } from 'es-toolkit/array/partition';
import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { decimal, percent, whole } from '../../wording/figures.js';
import { closestCells, hasMostTotals, isScored, factorLevels, totalFigure, whyUnscored } from '../featured.js';
import { levelLabel, scorerLabel } from '../labels.js';
import type { ReportTask } from '../report.js';
import { subsetCaveat, subsetsOf } from '../subsets.js';
import { type Chart, COLOURS, INK, margins, MUTED, plot, WIDTH } from './canvas.js';
import { LINE_HEIGHT, linesOf, wrapLabels } from './text.js';

const MOST_COLUMNS = 7;
const WIDEST_COLUMN = 300;
/** A column this wide holds coverage and wrong decisions on one line. */
const ONE_LINE_COLUMN = 150;
const DARKEST = '#0b4070';
const BLUES = ['#f3f7fb', '#e0ebf5', '#cadef0', '#b0cee7', '#91badc', '#3677af', '#2665a0', '#17538b', DARKEST];
const FIRST_DARK = 5;
/** The shades span at least this much disagreement, or this error in a total, so that small gaps look small. */
const LEAST_SPAN = { items: 0.25, totals: 2 };
const UNSCORED_FILL = '#e9e9e7';

const MEASURES = {
  items:
    'Agreement with the clinician over all items that have a reference, with coverage and the number of wrong decisions.',
  totals:
    'The mean absolute error of the totals that are complete on both sides, where most are, with coverage and the ICC.',
};

/** ASR systems across and scorers down, with a block for each condition. */
export function gridChart(task: ReportTask): Chart {
  const [systems, scorers] = [factorLevels(task.cells, 'asr'), factorLevels(task.cells, 'scorer')];
  const conditions = factorLevels(task.cells, 'condition');
  const shade = shadeOf(task);
  const ink = (cell: CellEvaluation): string => (BLUES.indexOf(shade(cell)) >= FIRST_DARK ? '#fff' : INK);
  const closest = closestCells(task);
  const across = Math.min(conditions.length, Math.max(1, Math.floor(MOST_COLUMNS / systems.length)));
  const labels = wrapLabels(
    scorers.map((name) => scorerLabel(task, name)),
    200,
  );
  const marginLeft = labels.margin;
  const column = Math.min(WIDEST_COLUMN, (WIDTH - marginLeft - 4) / (across * systems.length));
  const isHuman = (name: string): boolean => task.outcomes.human.includes(name);
  const subset = (name: string): string[] =>
    subsetsOf(task).flatMap(({ asr, recordings, of }) => (asr === name ? `${recordings} of ${of}` : []));
  const lines = (name: string): string[] => [
    ...linesOf(levelLabel(task, 'asr', name), column - 6),
    ...(isHuman(name) ? ['(human)'] : []),
    ...subset(name),
  ];
  const heading = (name: string): string => lines(name).join('\n');
  const headingHeight = 8 + LINE_HEIGHT * Math.max(...systems.map((name) => lines(name).length));
  const isNarrow = column < ONE_LINE_COLUMN;
  const rowHeight = Math.max(isNarrow ? 52 : 40, labels.height + 4);
  const at = {
    x: ({ cell }: CellEvaluation) => cell.asr,
    y: ({ cell }: CellEvaluation) => cell.scorer,
    fx: ({ cell }: CellEvaluation) => cell.condition,
  };
  const band = { type: 'band', tickSize: 0, label: null, padding: 0 } as const;
  const mainFigure = (cell: CellEvaluation): string => {
    if (task.basis === 'items') return percent(cell.agreementAll.value);
    return hasMostTotals(cell) ? decimal(totalFigure(cell, 'mae')?.value) : 'too few';
  };
  const box = { ...at, inset: 1.5, r: 3 };
  const headline = { ...at, dy: isNarrow ? -13 : -7, fontWeight: 'bold' };

  const layers = chunk(conditions, across).map((panels) => {
    const cells = task.cells.filter(({ cell }) => panels.includes(cell.condition));
    const [scored, unscored] = partition(cells, isScored);
    const marginRight = WIDTH - marginLeft - column * systems.length * panels.length;
    const titles = wrapLabels(panels, column * systems.length - 30);
    const marginTop = headingHeight + (conditions.length > 1 ? titles.height + 8 : 0);
    return plot({
      height: marginTop + scorers.length * rowHeight + 8,
      ...margins(marginTop, marginRight, 8, marginLeft),
      x: { ...band, domain: systems, axis: 'top', tickFormat: heading },
      y: { ...band, domain: scorers, tickFormat: (name: string) => labels.texts[scorers.indexOf(name)] },
      fx: { domain: panels, axis: null, paddingInner: panels.length > 1 ? 0.04 : 0 },
      marks: [
        Plot.text(conditions.length > 1 ? panels : [], {
          fx: Plot.identity,
          text: titles.texts,
          frameAnchor: 'top',
          dy: 6 - marginTop,
          fontWeight: 'bold',
          fill: MUTED,
        }),
        Plot.cell(cells, { ...box, fill: shade }),
        Plot.cell(closest, { ...box, fill: 'none', stroke: COLOURS.orange, strokeWidth: 3 }),
        Plot.text(scored, { ...headline, text: mainFigure, fill: ink, fontSize: 14 }),
        Plot.text(unscored, { ...headline, text: whyUnscored, fontSize: 11.5 }),
        Plot.text(cells, {
          ...at,
          text: (cell: CellEvaluation) => smallPrint(task, cell).join(isNarrow ? '\n' : ', '),
          fill: ink,
          dy: 8,
          fontSize: column < 90 ? 9.5 : 11,
          lineHeight: 1.1,
        }),
      ],
    });
  });
  const hasSubset = task.cells.some(({ transcribed }) => transcribed);
  const caption =
    `${MEASURES[task.basis]} Darker is closer${hasSubset ? ', but a cell that is measured on fewer recordings is grey' : ''}. ASR systems run across and scorers down.${closest[0] ? ' The closest complete system is outlined, with any that tie.' : ''}` +
    subsetCaveat(task);
  return { name: 'grid', title: 'The grid', caption, layers };
}

function smallPrint(task: ReportTask, cell: CellEvaluation): string[] {
  const { coverage, wrong, transcribed } = cell;
  if (transcribed?.recordings === 0) return ['no transcript'];
  const covered = `${percent(coverage.value)} coverage`;
  if (wrong.value === null) return [covered, 'no reference'];
  if (task.basis === 'items') return [covered, `${whole(wrong.numerator)} wrong`];
  return hasMostTotals(cell) ? [covered, `ICC ${decimal(totalFigure(cell, 'icc')?.value)}`] : [covered];
}

/** Even steps from the furthest cell to a perfect one. A cell that was measured on fewer recordings is not on that scale. */
function shadeOf(task: ReportTask): (cell: CellEvaluation) => string {
  const distanceOf = (cell: CellEvaluation): number | null | undefined => {
    if (!isScored(cell) || cell.transcribed) return undefined;
    if (task.basis === 'items') return 1 - cell.agreementAll.value;
    return hasMostTotals(cell) ? totalFigure(cell, 'mae')?.value : undefined;
  };
  const furthest = Math.max(LEAST_SPAN[task.basis], ...task.cells.map((cell) => distanceOf(cell) ?? 0));
  return (cell) => {
    const distance = distanceOf(cell);
    if (typeof distance !== 'number') return UNSCORED_FILL;
    return BLUES[Math.floor(BLUES.length * (1 - distance / furthest))] ?? DARKEST;
  };
}
