import * as Plot from '@observablehq/plot';
import { firstResults, outcomesByItem } from '../../evaluation/outcomes/lookup.js';
import { agrees } from '../../evaluation/outcomes/outcomes.js';
import { cellNamer, counted, percent } from '../../wording/figures.js';
import type { ReportTask } from '../report.js';
import {
  fit,
  fitApart,
  INK,
  legend,
  marginFor,
  MUTED,
  places,
  plot,
  WIDTH,
  type Chart,
  type NoChart,
} from './canvas.js';

const MOST_ITEMS = 40;
const STEPS = [
  { upTo: 0, fill: '#eef0f3', label: 'none' },
  { upTo: 0.05, fill: '#fde6c8', label: 'up to 5%' },
  { upTo: 0.1, fill: '#f9c285', label: 'to 10%' },
  { upTo: 0.2, fill: '#ec9245', label: 'to 20%' },
  { upTo: 0.4, fill: '#bd4f06', label: 'to 40%' },
  { upTo: 1, fill: '#6f2a02', label: 'over 40%' },
];

interface Column {
  label: string;
  referenced: number;
  /** By cell. */
  wrong: number[];
  answered: number[];
}

/** Items across and cells down: a dark column is a hard item or a doubtful rule, and a dark row a weak cell. */
export function disagreementsChart(task: ReportTask): Chart | NoChart {
  const title = 'Disagreements by item and cell';
  if (task.basis === 'totals') return { title, why: 'only totals are compared' };
  const all = columnsOf(task);
  if (all.length === 0) return { title, why: 'no item has a reference' };
  const share = ({ wrong, referenced }: Column): number => wrong.reduce((sum, count) => sum + count) / referenced;
  const worst = new Set(all.toSorted((a, b) => share(b) - share(a)).slice(0, MOST_ITEMS));
  const columns = all.filter((column) => worst.has(column));
  const squares = columns.flatMap(({ wrong, answered, referenced }, x) =>
    wrong.flatMap((count, y) =>
      answered[y] ? { x, y, count, step: STEPS.findIndex(({ upTo }) => count / referenced <= upTo) } : [],
    ),
  );
  const name = cellNamer(task.outcomes.cells);
  const rows = fitApart(
    task.cells.map(({ cell }) => name(cell)),
    340,
  );
  const marginLeft = marginFor(rows);
  const width = Math.floor(Math.min(44, (WIDTH - marginLeft - 70) / columns.length));
  const height = rows.length > 30 ? 13 : 22;
  const marginTop = Math.ceil(marginFor(columns.map(({ label }) => label)) * 0.85);
  const numbered = width >= 20 && rows.length <= 30;
  const aside = { frameAnchor: 'right', dx: 58, fill: MUTED, fontSize: 11 } as const;
  const heat = plot({
    height: marginTop + rows.length * height + 8,
    ...{ marginLeft, marginTop, marginBottom: 8, marginRight: WIDTH - marginLeft - columns.length * width },
    x: {
      type: 'band',
      domain: places(columns.length),
      padding: 0,
      axis: 'top',
      tickSize: 0,
      tickRotate: -55,
      label: null,
      tickFormat: (x: number) => columns[x]!.label,
    },
    y: { type: 'band', domain: places(rows.length), padding: 0 },
    marks: [
      Plot.axisY({ tickSize: 0, label: null, tickFormat: (y: number) => rows[y]!, fontSize: height < 16 ? 11 : 12 }),
      STEPS.map(({ fill }, step) =>
        Plot.cell(
          squares.filter((square) => square.step === step),
          { x: 'x', y: 'y', fill, inset: 0.5 },
        ),
      ),
      Plot.text(numbered ? squares.filter(({ count }) => count > 0) : [], {
        x: 'x',
        y: 'y',
        text: 'count',
        fontSize: 11,
        fill: ({ step }) => (step > 3 ? '#fff' : INK),
      }),
      Plot.text(task.cells, { ...aside, y: (_, y) => y, text: ({ coverage }) => percent(coverage.value, 0) }),
      Plot.text(['coverage'], { ...aside, frameAnchor: 'top-right', dy: -13 }),
    ],
  });
  const caption =
    `Wrong decisions, shaded as a share of the recordings with a reference for the item${numbered ? ' and counted in each square' : ''}. ` +
    'A square is blank where the cell never decided the item.' +
    (columns.length < all.length
      ? ` Of the ${counted(all.length, 'item')}, these ${columns.length} have the most disagreement.`
      : '');
  return { name: 'item-disagreements', title, caption, layers: [legend(STEPS), heat] };
}

function columnsOf({ outcomes, protocol }: ReportTask): Column[] {
  const zeros = (): number[] => outcomes.cells.map(() => 0);
  const forms = new Map(
    protocol.forms.map(({ name, items }) => [
      name,
      items.map(({ number, target }): Column => {
        const label =
          `${protocol.forms.length > 1 ? `${fit(name, 50)} ` : ''}${number}${target && ':'} ${fit(target, 100)}`.trim();
        return { label, referenced: 0, wrong: zeros(), answered: zeros() };
      }),
    ]),
  );
  for (const recording of outcomes.recordings) {
    const byItem = outcomesByItem(recording.items, firstResults(recording));
    for (const [{ item, reference, leftOut }, ofCells] of byItem) {
      if (item === null || reference === null || leftOut) continue;
      const column = forms.get(recording.form.name)![item - 1]!;
      column.referenced++;
      for (const [cell, { outcome }] of ofCells.entries()) {
        const { points } = outcome;
        if (points === null) continue;
        column.answered[cell]!++;
        if (!agrees(outcomes, points, reference)) column.wrong[cell]!++;
      }
    }
  }
  return [...forms.values()].flat().filter(({ referenced }) => referenced > 0);
}
