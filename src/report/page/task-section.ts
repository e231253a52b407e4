import { counted, percent, whole } from '../../wording/figures.js';
import { effectsOf } from '../effects.js';
import { countOf } from '../featured.js';
import { compareEvidence, unitOf } from '../headline.js';
import { directionChart } from '../plots/direction.js';
import { disagreementsChart } from '../plots/disagreements.js';
import { forestChart } from '../plots/forest.js';
import { gridChart } from '../plots/grid.js';
import { itemOutcomesChart } from '../plots/item-outcomes.js';
import { riskChart } from '../plots/risk.js';
import { blandAltmanChart, totalsChart } from '../plots/totals.js';
import { tradeOffChart } from '../plots/trade-off.js';
import type { Report, ReportTask } from '../report.js';
import { cellLabeller, subsetCaveat } from '../subsets.js';
import { errorRateTable } from './audit-section.js';
import { furtherTables, mainTable, statusTables } from './cell-tables.js';
import { clinicianTable, effectTable, subgroupTable } from './comparison-tables.js';
import { html, type HtmlContent } from './html.js';
import { bullets, figure, folded } from './parts.js';
import { totalTables } from './total-tables.js';

export function taskSection(task: ReportTask, report: Report): HtmlContent {
  if (task.cells.length === 0 || task.recordings === 0) {
    return html`<p>This task has ${task.recordings === 0 ? 'no recording' : 'no cell'} in this report.</p>`;
  }
  const show = (chart: Parameters<typeof figure>[0]): HtmlContent => figure(chart, task.task);
  const { effects, omitted } = effectsOf(task, report.contrasts);
  return [
    html`<p>${describeTask(task)}</p>`,
    show(gridChart(task)),
    notScorable(task),
    compareEvidence(task, report.contrasts).map((sentence) => html`<p>${sentence}</p>`),
    mainTable(task),
    show(tradeOffChart(task)),
    show(itemOutcomesChart(task)),
    statusTables(task),
    show(forestChart(task, effects, omitted)),
    effectTable(task, effects),
    show(totalsChart(task)),
    show(blandAltmanChart(task)),
    totalTables(task),
    show(disagreementsChart(task)),
    show(directionChart(task)),
    errorRateTable(task, report),
    show(riskChart(task)),
    html`<h3>Further figures</h3>`,
    clinicianTable(task),
    furtherTables(task),
    subgroupTable(task, report.figures),
  ];
}

function describeTask(task: ReportTask): string {
  const { tolerance, scores, repeats } = task.outcomes;
  const unit = unitOf(task);
  return [
    `${task.protocol.name}: ${counted(task.recordings, 'recording')} of ${counted(task.participants, 'participant')}.`,
    `Each cell has ${counted(countOf(task, 'N'), `planned ${unit}`)}, of which ${whole(countOf(task, 'R'))} have a reference.`,
    subsetCaveat(task).trim(),
    task.basis === 'totals' &&
      `There are no items to compare, so each recording’s “${scores[0]}” agrees where it ${tolerance ? `is within ${tolerance} of` : 'equals'} the reference.`,
    countOf(task, 'ruleFilled') > 0 &&
      `A basal or stop rule filled in ${counted(countOf(task, 'ruleFilled'), 'more item')}, which count in totals and not in item figures.`,
    repeats > 1 && 'Figures use the first repeat, except for repeatability.',
  ]
    .filter(Boolean)
    .join(' ');
}

function notScorable(task: ReportTask): HtmlContent {
  const name = cellLabeller(task);
  const lines = task.cells.flatMap(({ cell, unranked, coverage }) =>
    unranked?.why === 'not-scorable'
      ? `${name(cell)}, at ${percent(coverage.value)} coverage: ${unranked.message}`
      : [],
  );
  if (lines.length === 0) return undefined;
  const why = 'Their items stay in every denominator. A broken format says nothing of how well a model judges.';
  const content = [bullets(lines), html`<p class="note">${why}</p>`];
  return folded(`Not scorable: ${counted(lines.length, 'cell')}`, lines.length, content);
}
