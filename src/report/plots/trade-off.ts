import * as Plot from '@observablehq/plot';
import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { cellNamer, percent } from '../../wording/figures.js';
import { isScored, levelsOf } from '../featured.js';
import type { ReportTask } from '../report.js';
import {
  chunks,
  fit,
  INK,
  legend,
  MUTED,
  percentTick,
  plot,
  SERIES,
  TITLED,
  WIDTH,
  type Chart,
  type NoChart,
} from './canvas.js';

const SYMBOLS: Plot.SymbolName[] = ['circle', 'triangle', 'square', 'diamond', 'star', 'cross', 'wye'];
const MOST_INTERVALS_IN_A_PANEL = 12;

/** Whether a cell loses its items by abstaining or by being wrong. */
export function tradeOffChart(task: ReportTask): Chart | NoChart {
  const title = 'Agreement against coverage';
  const cells = task.cells.filter(isScored);
  if (cells.length === 0) return { title, why: 'no cell has both scorable replies and a reference' };
  const [systems, scorers] = [levelsOf(task.cells, 'asr'), levelsOf(task.cells, 'scorer')];
  const conditions = levelsOf(cells, 'condition');
  const colourOf = (scorer: string): string => SERIES[scorers.indexOf(scorer) % SERIES.length]!;
  const symbolOf = (asr: string): Plot.SymbolName => SYMBOLS[systems.indexOf(asr) % SYMBOLS.length]!;
  const floor = (shares: number[]): number => Math.floor(Math.min(0.9, ...shares) * 10) / 10;
  const intervals = cells.length <= MOST_INTERVALS_IN_A_PANEL * conditions.length;
  const left = floor(cells.map(({ coverage }) => coverage.value!));
  const bottom = floor(cells.map(({ agreementAll: { lower, value } }) => (intervals ? lower : null) ?? value!));
  const name = cellNamer(task.outcomes.cells);
  const at = { x: (one: CellEvaluation) => one.coverage.value, fx: (one: CellEvaluation) => one.cell.condition };
  const colour = ({ cell }: CellEvaluation): string => colourOf(cell.scorer);
  const axis = { ...TITLED, tickFormat: percentTick, grid: true, inset: 10 };

  const panels = chunks(conditions, 3).map((shown) => {
    const here = cells.filter(({ cell }) => shown.includes(cell.condition));
    return plot({
      ...{
        height: 320,
        marginTop: 26,
        marginLeft: 60,
        marginBottom: 46,
        marginRight: shown.length > 1 ? 20 : WIDTH - 620,
      },
      x: { ...axis, domain: [left, 1], label: 'Coverage', ticks: 4 },
      y: { ...axis, domain: [bottom, 1], label: 'Agreement over all', ticks: 6 },
      fx: { domain: shown, label: null, axis: conditions.length > 1 ? 'top' : null },
      marks: [
        Plot.line([Math.max(left, bottom), 1], {
          x: (share) => share,
          y: (share) => share,
          stroke: MUTED,
          strokeDasharray: '3 4',
          strokeWidth: 1,
        }),
        Plot.ruleX(intervals ? here : [], {
          ...at,
          y1: (one) => one.agreementAll.lower,
          y2: (one) => one.agreementAll.upper,
          stroke: colour,
          strokeOpacity: 0.6,
        }),
        Plot.dot(here, {
          ...{ ...at, fill: colour, stroke: '#fff', strokeWidth: 0.7 },
          r: {
            value: (one: CellEvaluation, place: number) =>
              5 + 2.5 * Math.min(2, here.slice(place + 1).filter((other) => coincide(one, other)).length),
            scale: null,
          },
          sort: null,
          y: (one: CellEvaluation) => one.agreementAll.value,
          symbol: ({ cell }: CellEvaluation) => symbolOf(cell.asr),
          title: (one: CellEvaluation) =>
            `${name(one.cell)}: ${percent(one.agreementAll.value)} agreement at ${percent(one.coverage.value)} coverage`,
        }),
      ],
    });
  });
  const keys = [
    levelsOf(cells, 'scorer').map((scorer) => ({ label: fit(scorer, 400), fill: colourOf(scorer) })),
    levelsOf(cells, 'asr').map((asr) => ({ label: fit(asr, 400), stroke: INK, symbol: symbolOf(asr) })),
  ];
  const caption =
    `Colour is the scorer and shape the ASR system${intervals ? '; bars are 95% intervals' : ''}. Where everything has a reference, ` +
    'a cell that is never wrong lies on the dashed line: distance below it is wrong decisions, and distance to the left is what went undecided.';
  return { name: 'agreement-coverage', title, caption, layers: [...keys.map(legend), ...panels] };
}

/** A mark that a later one would hide is drawn larger, and shows as a rim. */
function coincide(a: CellEvaluation, b: CellEvaluation): boolean {
  const near = (figure: 'coverage' | 'agreementAll'): boolean => Math.abs(a[figure].value! - b[figure].value!) < 0.002;
  return a.cell.condition === b.cell.condition && near('coverage') && near('agreementAll');
}
