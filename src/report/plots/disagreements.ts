import * as Plot from '@observablehq/plot';
import { countBy } from 'es-toolkit/array/countBy';
import { range } from 'es-toolkit/math/range';
import { sumBy } from 'es-toolkit/math/sumBy';
import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { firstResult } from '../../evaluation/outcomes/lookup.js';
import { agrees, type ItemOutcome, type PlannedItem } from '../../evaluation/outcomes/outcomes.js';
import { wasNeverTranscribed } from '../../evaluation/outcomes/transcribed.js';
import { counted, percent } from '../../wording/figures.js';
import { cellLabeller } from '../labels.js';
import type { ReportTask } from '../report.js';
import { subsetCaveat } from '../subsets.js';
import { type Chart, INK, legend, margins, MUTED, plot, WIDTH } from './canvas.js';
import { itemHeading } from './item-labels.js';
import { marginFor, wrapLabels } from './text.js';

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
  /** One for each cell that decided the item at all. */
  squares: { row: number; wrong: number; referenced: number }[];
}

type Square = Record<'x' | 'y' | 'count' | 'step', number>;

/** Items across and cells down: a dark column is a hard item or a doubtful rule, and a dark row a weak cell. */
export function disagreementsChart(task: ReportTask): Chart | undefined {
  const title = 'Disagreements by item and cell';
  if (task.basis === 'totals') return undefined;
  const all = columnsOf(task);
  if (all.length === 0) return undefined;
  const share = ({ squares, referenced }: Column): number => sumBy(squares, ({ wrong }) => wrong) / referenced;
  const worst = new Set(all.toSorted((a, b) => share(b) - share(a)).slice(0, MOST_ITEMS));
  const columns = all.filter((column) => worst.has(column));
  const squares = columns.flatMap((column, x) =>
    column.squares.map(({ row, wrong, referenced }): Square => {
      return { x, y: row, count: wrong, step: STEPS.findIndex(({ upTo }) => wrong / referenced <= upTo) };
    }),
  );
  const name = cellLabeller(task);
  const names = task.cells.map(({ cell }) => name(cell));
  const { texts: rows, margin: marginLeft, height: labelHeight } = wrapLabels(names, 400);
  const width = Math.floor(Math.min(44, (WIDTH - marginLeft - 80) / columns.length));
  const height = labelHeight + (rows.length > 30 ? 1 : 6);
  const marginTop = Math.ceil(marginFor(columns.map(({ label }) => label)) * 0.85);
  const numbered = width >= 20 && rows.length <= 30;
  const aside = { frameAnchor: 'right', dx: 76, fill: MUTED, fontSize: 11 } as const;
  const heat = plot({
    height: marginTop + rows.length * height + 8,
    ...margins(marginTop, WIDTH - marginLeft - columns.length * width, 8, marginLeft),
    x: {
      type: 'band',
      domain: range(columns.length),
      padding: 0,
      axis: 'top',
      tickSize: 0,
      tickRotate: -55,
      label: null,
      tickFormat: (x: number) => columns[x]?.label,
    },
    y: { type: 'band', domain: range(rows.length), padding: 0 },
    marks: [
      Plot.axisY({ tickSize: 0, label: null, tickFormat: (y: number) => rows[y], fontSize: height < 16 ? 11 : 12 }),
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
        fill: ({ step }: Square) => (step > 3 ? '#fff' : INK),
      }),
      Plot.text(task.cells, {
        ...aside,
        y: range(rows.length),
        text: ({ coverage }: CellEvaluation) => percent(coverage.value, 0),
      }),
      Plot.text(['coverage'], { ...aside, frameAnchor: 'top-right', dy: -11 }),
    ],
  });
  const caption =
    `Wrong decisions, shaded as a share of the recordings with a reference for the item${numbered ? ' and counted in each square' : ''}. ` +
    'A square is blank where the cell never decided the item.' +
    (columns.length < all.length
      ? ` Of the ${counted(all.length, 'item')}, these ${columns.length} have the most disagreement.`
      : '') +
    subsetCaveat(task);
  return { name: 'item-disagreements', title, caption, layers: [legend(STEPS), heat] };
}

function columnsOf({ outcomes, protocol, cells }: ReportTask): Column[] {
  const isWrong = ({ points, planned: { reference } }: ItemOutcome): boolean =>
    points !== null && reference !== null && !agrees(outcomes, points, reference);
  return protocol.forms.flatMap((form) => {
    const recordings = outcomes.recordings.filter((row) => row.form.name === form.name);
    const referenced = recordings.flatMap(({ items }) => items.filter(isCompared));
    const tallies = cells.map(({ cell }) => {
      const results = recordings
        .map((row) => firstResult(row, cell))
        .filter((result) => !wasNeverTranscribed(outcomes, result));
      const compared = results.flatMap(({ items }) => items).filter(({ planned }) => isCompared(planned));
      const decided = compared.filter(({ points }) => points !== null);
      return {
        compared: countByItem(compared),
        decided: countByItem(decided),
        wrong: countByItem(decided.filter(isWrong)),
      };
    });
    const formName = protocol.forms.length > 1 ? `${form.name} ` : '';
    const columns = form.items.map(({ number, target }) => ({
      label: formName + itemHeading({ number, target }),
      referenced: referenced.filter(({ item }) => item === number).length,
      squares: tallies.flatMap(({ compared, decided, wrong }, row) =>
        decided[number] ? { row, wrong: wrong[number] ?? 0, referenced: compared[number] ?? 0 } : [],
      ),
    }));
    return columns.filter((column) => column.referenced > 0);
  });
}

function isCompared({ reference, leftOut }: PlannedItem): boolean {
  return reference !== null && !leftOut;
}

function countByItem(outcomes: readonly ItemOutcome[]): Record<string, number> {
  return countBy(outcomes, ({ planned }) => planned.item ?? 'total');
}
