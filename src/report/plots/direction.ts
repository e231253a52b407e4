import * as Plot from '@observablehq/plot';
import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { percent, whole } from '../../wording/figures.js';
import { isScored, whyUnscored, unitOf } from '../featured.js';
import type { ReportTask } from '../report.js';
import { subsetCaveat } from '../subsets.js';
import { type Chart, COLOURS, legend, MUTED, TITLED } from './canvas.js';
import { plotByCell } from './cell-rows.js';
import { textWidth } from './text.js';

const SIDES = [
  { figure: 'wrong.harsh', sign: -1, fill: COLOURS.blue, label: 'harsh: fewer points than the clinician' },
  { figure: 'wrong.lenient', sign: 1, fill: COLOURS.orange, label: 'lenient: more points than the clinician' },
];

const COVERAGE_ROOM = 36;
const ASIDE = { y: 'row', fx: 'panel', fill: MUTED, fontSize: 11, textAnchor: 'end' } as const;

const coverageOf = ({ coverage }: CellEvaluation): string => percent(coverage.value, 0);

export function directionChart(task: ReportTask): Chart | undefined {
  const title = 'The direction of errors';
  const errorsOf = (cell: CellEvaluation, figure: string): number => cell.figures.get(figure)?.numerator ?? 0;
  const counts = task.cells.filter(isScored).flatMap((cell) => SIDES.map(({ figure }) => errorsOf(cell, figure)));
  const most = Math.max(0, ...counts);
  if (most === 0) return undefined;
  const countRoom = textWidth(whole(most)) + 8;
  const layers = plotByCell(task, (cells) => ({
    x: {
      ...TITLED,
      domain: [-most, most],
      insetLeft: countRoom,
      insetRight: countRoom + COVERAGE_ROOM,
      ticks: 2,
      tickFormat: (count: number) => (Number.isInteger(count) ? whole(Math.abs(count)) : ''),
      label: `Wrong decisions, of ${whole(task.figures.get('R')?.value)} ${unitOf(task)}s with a reference`,
    },
    marks: [
      SIDES.map(({ figure, sign, fill }) => {
        const at = { x: (cell: CellEvaluation) => sign * errorsOf(cell, figure), y: 'row', fx: 'panel' };
        const text = (cell: CellEvaluation): string => whole(errorsOf(cell, figure));
        const scored = cells.filter(isScored);
        const label = { text, dx: 4 * sign, textAnchor: sign > 0 ? 'start' : 'end', fontSize: 11 } as const;
        return [Plot.barX(scored, { ...at, fill }), Plot.text(scored, { ...at, ...label })];
      }),
      Plot.ruleX([0]),
      Plot.text(
        cells.filter((cell) => !isScored(cell)),
        { ...ASIDE, x: 0, text: whyUnscored, dx: 4, textAnchor: 'start' },
      ),
      Plot.text(cells, { ...ASIDE, frameAnchor: 'right', text: coverageOf }),
    ],
  }));
  const caption =
    'Harsh errors make a participant look more impaired, and lenient ones hide impairment. Abstentions are not errors, so read each row with its coverage, at the right.' +
    subsetCaveat(task);
  return { name: 'error-direction', title, caption, layers: [legend(SIDES), ...layers] };
}
