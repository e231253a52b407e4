import * as Plot from '@observablehq/plot';
import { chunk } from 'es-toolkit/array/chunk';
import { percent } from '../../wording/figures.js';
import { isScored, factorLevels, type ScoredCell } from '../featured.js';
import { asrLabel, cellLabeller, scorerLabel } from '../labels.js';
import type { ReportTask } from '../report.js';
import { subsetCaveat } from '../subsets.js';
import {
  type Chart,
  DIAGONAL,
  INK,
  legend,
  margins,
  panelHeadings,
  percentTick,
  plot,
  SERIES,
  TITLED,
  WIDTH,
} from './canvas.js';

const SYMBOLS: Plot.SymbolName[] = ['circle', 'triangle', 'square', 'diamond', 'star', 'cross', 'wye'];
const MOST_INTERVALS_IN_A_PANEL = 12;

/** Whether a cell loses its items by abstaining or by being wrong. */
export function tradeOffChart(task: ReportTask): Chart | undefined {
  const title = 'Agreement against coverage';
  const cells = task.cells.filter(isScored);
  if (cells.every(({ coverage }) => coverage.value === 1)) return undefined;
  const [systems, scorers] = [factorLevels(task.cells, 'asr'), factorLevels(task.cells, 'scorer')];
  const conditions = factorLevels(cells, 'condition');
  const colourOf = (scorer: string): string => SERIES[scorers.indexOf(scorer) % SERIES.length]!;
  const symbolOf = (asr: string): Plot.SymbolName => SYMBOLS[systems.indexOf(asr) % SYMBOLS.length]!;
  const floor = (shares: number[]): number => Math.floor(Math.min(0.9, ...shares) * 10) / 10;
  const intervals = cells.length <= MOST_INTERVALS_IN_A_PANEL * conditions.length;
  const left = floor(cells.map(({ coverage }) => coverage.value));
  const bottom = floor(cells.map(({ agreementAll: { lower, value } }) => (intervals ? lower : null) ?? value));
  const name = cellLabeller(task);
  const at = { x: (one: ScoredCell) => one.coverage.value, fx: (one: ScoredCell) => one.cell.condition };
  const colour = ({ cell }: ScoredCell): string => colourOf(cell.scorer);
  const axis = { ...TITLED, tickFormat: percentTick, grid: true, inset: 10 };

  const panels = chunk(conditions, 3).map((shown) => {
    const here = cells.filter(({ cell }) => shown.includes(cell.condition));
    const radius = (one: ScoredCell, place: number): number =>
      5 + 2.5 * Math.min(2, here.slice(place + 1).filter((other) => coincide(one, other)).length);
    const { marginTop, fx } = panelHeadings(shown, WIDTH - 80);
    return plot({
      height: 294 + marginTop,
      ...margins(marginTop, shown.length > 1 ? 20 : WIDTH - 620, 46, 60),
      x: { ...axis, domain: [left, 1], label: 'Coverage', ticks: 4 },
      y: { ...axis, domain: [bottom, 1], label: 'Agreement over all', ticks: 6 },
      fx: { ...fx, axis: conditions.length > 1 ? 'top' : null },
      marks: [
        Plot.line([Math.max(left, bottom), 1], { ...DIAGONAL, x: Plot.identity, y: Plot.identity }),
        Plot.ruleX(intervals ? here : [], {
          ...at,
          y1: (one: ScoredCell) => one.agreementAll.lower,
          y2: (one: ScoredCell) => one.agreementAll.upper,
          stroke: colour,
          strokeOpacity: 0.6,
        }),
        Plot.dot(here, {
          ...at,
          fill: colour,
          stroke: '#fff',
          strokeWidth: 0.7,
          r: { value: radius, scale: null },
          sort: null,
          y: (one: ScoredCell) => one.agreementAll.value,
          symbol: ({ cell }: ScoredCell) => symbolOf(cell.asr),
          title: (one: ScoredCell) =>
            `${name(one.cell)}: ${percent(one.agreementAll.value)} agreement at ${percent(one.coverage.value)} coverage`,
        }),
      ],
    });
  });
  const keys = [
    factorLevels(cells, 'scorer').map((scorer) => ({ label: scorerLabel(task, scorer), fill: colourOf(scorer) })),
    factorLevels(cells, 'asr').map((asr) => ({ label: asrLabel(task, asr), stroke: INK, symbol: symbolOf(asr) })),
  ];
  const caption =
    `Colour is the scorer and shape the ASR system${intervals ? '; bars are 95% intervals' : ''}. Where everything has a reference, ` +
    'a cell that is never wrong lies on the dashed line: distance below it is wrong decisions, and distance to the left is what went undecided.' +
    subsetCaveat(task);
  return { name: 'agreement-coverage', title, caption, layers: [...keys.map(legend), ...panels] };
}

/** A mark that a later one would hide is drawn larger, and shows as a rim. */
function coincide(a: ScoredCell, b: ScoredCell): boolean {
  const near = (figure: 'coverage' | 'agreementAll'): boolean => Math.abs(a[figure].value - b[figure].value) < 0.002;
  return a.cell.condition === b.cell.condition && near('coverage') && near('agreementAll');
}
