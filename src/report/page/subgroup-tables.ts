import { partition } from 'es-toolkit/array/partition';
import { uniq } from 'es-toolkit/array/uniq';
import type { CellEvaluation, Contrast, Figure } from '../../evaluation/evaluation.js';
import { TEST_SET } from '../../evaluation/lock/test-set.js';
import { describeCell, isSameCell } from '../../study/cell.js';
import {
  counted,
  decimal,
  fraction,
  interval,
  NOT_AVAILABLE,
  percent,
  points,
  probability,
  whole,
} from '../../wording/figures.js';
import { featuredCells } from '../featured.js';
import { biasedSubgroups } from '../findings/bias.js';
import { subgroupName } from '../findings/phrases.js';
import { cellLabeller } from '../labels.js';
import { numberWithInterval, shareWithInterval } from '../paper/main-table.js';
import type { Report, ReportTask } from '../report.js';
import { html, type HtmlContent } from './html.js';
import { folded, htmlTable, stack } from './parts.js';

const MOST_LEVELS_SHOWN = 10;

/** One cell in each subgroup. Where there are many, the biased ones and then the largest. */
export function biasTable(task: ReportTask, cell: CellEvaluation): HtmlContent {
  const { subgroups } = cell;
  if (subgroups.length === 0) return undefined;
  const largest = subgroups.toSorted((a, b) => b.participants - a.participants);
  const shown = uniq([...biasedSubgroups(cell), ...largest]).slice(0, MOST_LEVELS_SHOWN);
  const rows = subgroups
    .filter((one) => shown.includes(one))
    .map((one) => [
      subgroupName(one),
      whole(one.participants),
      percent(one.coverage.value),
      shareWithInterval(one.agreementAll),
      whole(one.bias.denominator),
      one.isBiased ? html`<mark>${numberWithInterval(one.bias)}</mark>` : numberWithInterval(one.bias),
      probability(one.biasPHolm),
    ]);
  const header = [
    'Subgroup',
    'Participants',
    'Coverage',
    'Agreement',
    'Complete totals',
    'Bias of totals',
    'Adjusted p',
  ];
  const notes = [
    'Bias is the system minus the clinician, and is marked where it is shown. Brackets hold 95% intervals, which need 10 participants.' +
      (shown.length < subgroups.length ? ` figures.csv has all ${counted(subgroups.length, 'subgroup')}.` : ''),
  ];
  const title = `In each subgroup: ${cellLabeller(task)(cell.cell)}`;
  return html`<div class="block">
    <h3>${title}</h3>
    ${htmlTable({ label: `${task.task}: ${title}`, header, rows, notes })}
  </div>`;
}

/** One cell between each two levels of the columns that the study names. */
export function levelContrastTable(
  task: ReportTask,
  { cell }: CellEvaluation,
  contrasts: readonly Contrast[],
): HtmlContent {
  const own = contrasts.filter((row) => row.task === task.task && row.between && isSameCell(row.between.cell, cell));
  const rows = own.flatMap(({ outcome, contrast, between }) => {
    if (outcome !== 'agreementAll' || !between) return [];
    const write = (wanted: Contrast['outcome'], format: typeof points): HtmlContent => {
      const row = own.find((other) => other.contrast === contrast && other.outcome === wanted);
      if (!row || row.delta === null) return NOT_AVAILABLE;
      return stack(
        format(row.delta),
        interval(row, format),
        `${row.shown ? 'shown' : 'no difference shown'}, p ${probability(row.pHolm)}`,
      );
    };
    return [
      [
        `${between.column}: ${between.first} − ${between.second}`,
        write('coverage', points),
        write('agreementAll', points),
        write('bias', decimal),
      ],
    ];
  });
  if (rows.length === 0) return undefined;
  const title = `Between subgroups: ${cellLabeller(task)(cell)}`;
  const header = ['Contrast', 'Coverage, in percentage points', 'Agreement, in percentage points', 'Bias of totals'];
  const notes = [
    'Permutation tests of whole participants, with Holm’s adjustment. contrasts.csv has them for every cell.',
  ];
  return folded(title, rows.length, htmlTable({ label: `${task.task}: ${title}`, header, rows, notes }));
}

export function subgroupTable(task: ReportTask, figures: Report['figures']): HtmlContent {
  const own = figures.filter(
    (row) => row.task === task.task && ![TEST_SET, ''].includes(row.subgroup) && row.score === '',
  ) as Figure[];
  const levels = own.filter(({ figure }) => figure === 'n');
  if (levels.length === 0) return undefined;
  const { cells, note } = featuredCells(task);
  const name = cellLabeller(task);
  const wanted = own.filter(({ figure }) => ['agreementAll', 'coverage', 'wrong', 'transcribed'].includes(figure));
  const found = new Map(wanted.map((row) => [`${row.figure} ${describeCell(row)} ${row.subgroup}`, row]));
  const [described, undescribed] = partition(levels, ({ value }) => value !== null);
  const rows = described.map(({ subgroup, value }) => [
    subgroup.endsWith('=') ? `${subgroup}(blank)` : subgroup,
    whole(value),
    ...cells.map(({ cell }) => {
      const of = (figure: string): Figure | undefined => found.get(`${figure} ${describeCell(cell)} ${subgroup}`);
      const transcribed = of('transcribed');
      return stack(
        percent(of('agreementAll')?.value),
        `${percent(of('coverage')?.value, 0)} coverage`,
        `${whole(of('wrong')?.numerator)} wrong`,
        transcribed && `on ${fraction(transcribed)}`,
      );
    }),
  ]);
  const notes = [
    `Agreement over all, with coverage and wrong decisions; ${NOT_AVAILABLE} where a subgroup has no reference. The workbook has every figure for each, with intervals.${note}`,
    ...undescribed.map((row) => `${row.subgroup}: ${NOT_AVAILABLE}, because ${row.note}.`),
  ];
  const header = ['Subgroup', 'Participants', ...cells.map(({ cell }) => name(cell))];
  return folded('Subgroups', rows.length, htmlTable({ label: `${task.task}: subgroups`, header, rows, notes }));
}
