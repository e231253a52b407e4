import type { Figure } from '../../evaluation/evaluation.js';
import { BEST_CASE } from '../../evaluation/flags/assisted.js';
import type { Cell } from '../../study/cell.js';
import { NOT_AVAILABLE } from '../../wording/figures.js';
import type { FigureFinder } from '../figure-finder.js';
import { cellLabeller } from '../labels.js';
import type { ReportTask } from '../report.js';
import { AS } from './figure-table.js';
import type { HtmlContent } from './html.js';
import { htmlTable, stack } from './parts.js';

type Column = [title: string, figure: string, write: (row: Figure) => HtmlContent];

const OF_TOTALS: Column[] = [
  ['Coverage: complete pairs', 'completePairs', AS.outOf],
  ['Bias', 'bias', AS.number],
  ['Mean absolute error', 'mae', AS.number],
  ['ICC(2,1)', 'icc', AS.number],
];
const OF_CUTOFF: Column[] = [
  ['Coverage of the cut\u2011off', 'cutoff.coverage', AS.share],
  ['Agreement at the cut\u2011off', 'cutoff.agreementAll', AS.share],
];

/** The main score of each cell, alone and then with a clinician on its flagged items. */
export function assistedTable(
  task: ReportTask,
  { find }: FigureFinder,
  cells: readonly Cell[],
  label: string,
): HtmlContent {
  const [score = ''] = task.outcomes.scores;
  const columns = task.outcomes.cutoffs.has(score) ? [...OF_TOTALS, ...OF_CUTOFF] : OF_TOTALS;
  const name = cellLabeller(task);
  const isBestCase = (cell: Cell): boolean => find(cell, 'assisted.icc', score)?.note.includes(BEST_CASE) ?? false;
  const rowOf = (cell: Cell, prefix: string, remark: string): HtmlContent[][] => {
    if (!find(cell, `${prefix}completePairs`, score)) return [];
    const values = columns.map(([, figure, write]) => {
      const row = find(cell, `${prefix}${figure}`, score);
      return row ? write(row) : NOT_AVAILABLE;
    });
    return [[stack(name(cell), remark), ...values]];
  };
  const rows = cells.flatMap((cell) => [
    ...rowOf(cell, '', 'alone'),
    ...rowOf(cell, 'assisted.', `with a clinician${isBestCase(cell) ? `, ${BEST_CASE}` : ''}`),
  ]);
  if (rows.length === 0) return undefined;
  const notes = [
    'A flagged item takes the second rater’s score, and the total is then worked out again, stop rules and all.',
    cells.some(isBestCase) &&
      'A best case: where no independent second rater scored the item, it took a score that the reference is made from. A real clinician would sometimes differ.',
  ];
  return htmlTable({
    label: `${task.task}: ${label}`,
    header: [`“${score}”`, ...columns.map(([title]) => title)],
    rows,
    notes: [notes.filter(Boolean).join(' ')],
  });
}
