import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { RuleWorkload, TaskAssistance } from '../../evaluation/flags/assistance.js';
import { ruleSuffix } from '../../evaluation/flags/candidates.js';
import { type Cell, describeCell, isSameCell } from '../../study/cell.js';
import type { UsedSystem } from '../../study/use.js';
import { decimal, fraction, NOT_AVAILABLE, percent } from '../../wording/figures.js';
import { countOf, isScored, orderedCells } from '../featured.js';
import { figureFinder } from '../figure-finder.js';
import { cellLabeller } from '../labels.js';
import { workloadChart } from '../plots/workload.js';
import type { Report, ReportTask } from '../report.js';
import { assistedTable } from './assisted-table.js';
import { html, type HtmlContent } from './html.js';
import { figure, folded, htmlTable, stack } from './parts.js';

interface AssistedTask {
  task: ReportTask;
  assistance: TaskAssistance;
  /** The used system first, and then the others from the closest on. */
  cells: Cell[];
}

/** For choosing a rule: each task's plot, and the tables of the system that is used or that came closest. */
export function workloadSection(report: Report): HtmlContent {
  const tasks = assistedTasks(report);
  const parts = tasks.flatMap(({ task, assistance, cells }) => {
    const [first] = cells;
    if (!first) return [];
    return html`${tasks.length + report.batteries.length > 1 && html`<h3>${task.task}</h3>`}
      <p>${describeChoice(task, assistance)}</p>
      ${figure(workloadChart(task, assistance, cells), task.task)} ${ruleTable(task, assistance, first)}
      ${assistedTable(task, figureFinder(report, task.task), [first], 'totals with a clinician')}`;
  });
  const batteries = report.batteries.flatMap((battery) => {
    const finder = figureFinder(report, battery.task);
    const isUsed = (cell: Cell): boolean =>
      report.assistance.some(
        ({ task, used }) => battery.account.members.includes(task) && used && isSameCell(used.system.cell, cell),
      );
    const mixed = finder.cells.find((cell) => !battery.cells.some((own) => isSameCell(own.cell, cell)));
    const cell = mixed ?? finder.cells.find(isUsed) ?? orderedCells(battery).find(isScored)?.cell;
    const table = cell && assistedTable(battery, finder, [cell], 'totals with a clinician');
    return table
      ? html`<h3>${battery.task}</h3>
          ${table}`
      : [];
  });
  return parts.length > 0 && [parts, batteries];
}

/** The same tables for every system. */
export function workloadSupplement(report: Report): HtmlContent {
  const parts = assistedTasks(report).flatMap(({ task, assistance, cells }) => {
    if (cells.length < 2) return [];
    const name = cellLabeller(task);
    return html`<h3>${task.task}</h3>
      ${cells.slice(1).map((cell) => folded(`The rules for ${name(cell)}`, assistance.rules.length / cells.length, ruleTable(task, assistance, cell)))}
      ${folded('Totals with a clinician, for every system', 2 * cells.length, [
        html`<p>Apart from the one in use, each system hands on only what it left undecided.</p>`,
        assistedTable(task, figureFinder(report, task.task), cells, 'totals of every system with a clinician'),
      ])}`;
  });
  return parts.length > 0 && parts;
}

/** While calls are still to run, their items would count as a clinician's work. */
function assistedTasks({ tasks, assistance: all }: Report): AssistedTask[] {
  return tasks.flatMap((task) => {
    const assistance = all.find((one) => one.task === task.task);
    if (!assistance || countOf(task, 'R') === 0 || task.callsToRun > 0) return [];
    const ranked = orderedCells(task)
      .filter((cell) => !cell.unranked)
      .map(({ cell }) => cell);
    const cells = uniqBy([assistance.used?.system.cell ?? [], ranked].flat(), describeCell);
    return { task, assistance, cells };
  });
}

function describeChoice(task: ReportTask, { used, minutesByEar }: TaskAssistance): string {
  if (!used) {
    return 'No system here is in use yet. A rule that is chosen by these figures will do worse on other participants, so set it under “use”, lock the study, and measure it on new ones.';
  }
  const { system, workload, wrongUnflagged, minutesFlagged } = used;
  return [
    `In use, ${cellLabeller(task)(system.cell)} hands a clinician ${fraction(workload)} ${task.basis} (${percent(workload.value)}), and lets ${fraction(wrongUnflagged)} through that are wrong (${percent(wrongUnflagged.value)}).`,
    minutesByEar.value !== null &&
      `That is about ${decimal(minutesFlagged.value, 1)} minutes of listening, against ${decimal(minutesByEar.value, 1)} to hear everything.`,
    used.isChosenBeforehand
      ? 'The rule was locked before any of these participants was scored.'
      : 'The rule may have been chosen on these same participants, which flatters it.',
  ]
    .filter(Boolean)
    .join(' ');
}

const PAST_THE_STOP =
  'Items that the clinician’s basal or stop rule filled in are not counted. With no clinician’s scores to go by, a reviewer is asked some of those too.';

function ruleTable(task: ReportTask, { rules, used, minutesByEar }: TaskAssistance, cell: Cell): HtmlContent {
  const name = cellLabeller(task);
  const isUsed = ({ system }: RuleWorkload): boolean =>
    used !== undefined && isSameCell(used.system.cell, system.cell) && ruleSuffix(used.system) === ruleSuffix(system);
  const own = rules.filter(({ system }) => isSameCell(system.cell, cell));
  // A threshold that flags nothing more than the one before it says nothing.
  const telling = own.filter((rule, place) => {
    const before = own[place - 1];
    return isUsed(rule) || rule.system.reviewBelow === undefined || rule.workload.value !== before?.workload.value;
  });
  const hasMinutes = minutesByEar.value !== null;
  const rows = telling.map((rule) => [
    isUsed(rule) ? html`<mark>${nameRule(rule.system, name)} (in use)</mark>` : nameRule(rule.system, name),
    `${percent(rule.workload.value)} (${fraction(rule.workload)})`,
    `${percent(rule.wrongUnflagged.value)} (${fraction(rule.wrongUnflagged)})`,
    ...(hasMinutes ? [decimal(rule.minutesFlagged.value, 1)] : []),
  ]);
  const byEar = ['Everything, scored by ear', percent(1), NOT_AVAILABLE, decimal(minutesByEar.value, 1)];
  const header = [
    stack('Flagged for a clinician', name(cell)),
    'Workload',
    'Wrong and not flagged',
    ...(hasMinutes ? ['Minutes of listening'] : []),
  ];
  const minutes = hasMinutes
    ? `Minutes are an estimate${minutesByEar.note && `, ${minutesByEar.note}`}: each flagged item gets an even share of its recording, heard once.`
    : `There are no minutes of listening, since ${minutesByEar.note}.`;
  return htmlTable({
    label: `${task.task}: rules for ${name(cell)}`,
    header,
    rows: hasMinutes ? [...rows, byEar] : rows,
    notes: countOf(task, 'ruleFilled') > 0 ? [minutes, PAST_THE_STOP] : [minutes],
  });
}

function nameRule({ reviewBelow, checkWith }: UsedSystem, name: (cell: Cell) => string): string {
  const reasons = [
    'Undecided',
    reviewBelow !== undefined && `confidence under ${reviewBelow}`,
    checkWith && `not confirmed by ${name(checkWith)}`,
  ];
  return reasons.filter(Boolean).join(', or ');
}
