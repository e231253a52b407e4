import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { counted, whole } from '../../wording/figures.js';
import { countOf, keyCells, unitOf } from '../featured.js';
import { hasSizeableSubgroup } from '../findings/bias.js';
import { compareEvidence } from '../findings/evidence.js';
import { mainTableOf } from '../paper/main-table.js';
import { gridChart } from '../plots/grid.js';
import { participantChart } from '../plots/participants.js';
import { blandAltmanChart } from '../plots/totals.js';
import type { Report, ReportBattery, ReportTask } from '../report.js';
import { batteryIntroduction } from './battery-section.js';
import { html, type HtmlContent } from './html.js';
import { paperTable } from './paper-parts.js';
import { figure } from './parts.js';
import { biasTable } from './subgroup-tables.js';
import { participantWordTable, wordTable } from './word-tables.js';

/** How many recordings the main report follows to their items, or to their words. */
export const MOST_FOLLOWED = { items: 20, totals: 8 };

/** What a paper would print of a task or a battery: about two pages. */
export function taskSection(task: ReportTask | ReportBattery, report: Report): HtmlContent {
  if (task.cells.length === 0 || task.recordings === 0) {
    const [kind, unit] = 'account' in task ? ['battery', 'visit'] : ['task', 'recording'];
    return html`<p>This ${kind} has no ${task.recordings === 0 ? unit : 'cell'} in this report.</p>`;
  }
  const cells = keyCells(task);
  const [closest] = cells;
  return [
    'account' in task ? batteryIntroduction(task) : html`<p>${describeTask(task)}</p>`,
    task.cells.length > 1 && countOf(task, 'R') > 0 && figure(gridChart(task), task.task),
    compareEvidence(task, report.contrasts, 'main').map((sentence) => html`<p>${sentence}</p>`),
    paperTable(mainTableOf(task)),
    closest && [figure(blandAltmanChart(task, { cells, note: '' }), task.task), closestSystem(task, closest)],
  ];
}

function closestSystem(task: ReportTask, cell: CellEvaluation): HtmlContent {
  return [
    hasSizeableSubgroup(cell) && biasTable(task, cell),
    figure(participantChart(task, cell, MOST_FOLLOWED.items), task.task),
    wordTable(task, cell),
    participantWordTable(task, cell, MOST_FOLLOWED.totals),
  ];
}

function describeTask(task: ReportTask): string {
  const { tolerance, scores, repeats } = task.outcomes;
  const unit = unitOf(task);
  return [
    `${task.protocol.name}: ${counted(task.recordings, 'recording')} of ${counted(task.participants, 'participant')}.`,
    `Each cell has ${counted(countOf(task, 'N'), `planned ${unit}`)}, of which ${whole(countOf(task, 'R'))} have a reference.`,
    task.basis === 'totals' &&
      `There are no items to compare, so each recording’s “${scores[0]}” agrees where it ${tolerance ? `is within ${tolerance} of` : 'equals'} the reference.`,
    countOf(task, 'ruleFilled') > 0 &&
      `A basal or stop rule filled in ${counted(countOf(task, 'ruleFilled'), 'more item')}, which count in totals and not in item figures.`,
    repeats > 1 && 'Figures use the first repeat, except for repeatability.',
  ]
    .filter(Boolean)
    .join(' ');
}
