import type { CellEvaluation } from '../../evaluation/evaluation.js';
import { counted, percent } from '../../wording/figures.js';
import { effectsOf } from '../effects.js';
import { keyCells } from '../featured.js';
import { hasSizeableSubgroup } from '../findings/bias.js';
import { compareEvidence } from '../findings/evidence.js';
import { cellLabeller } from '../labels.js';
import type { Chart } from '../plots/canvas.js';
import { directionChart } from '../plots/direction.js';
import { disagreementsChart } from '../plots/disagreements.js';
import { forestChart } from '../plots/forest.js';
import { itemOutcomesChart } from '../plots/item-outcomes.js';
import { participantChart } from '../plots/participants.js';
import { riskChart } from '../plots/risk.js';
import { blandAltmanChart, totalsChart } from '../plots/totals.js';
import { tradeOffChart } from '../plots/trade-off.js';
import type { Report, ReportBattery, ReportTask } from '../report.js';
import { differingRecordings } from '../scored-recordings.js';
import { errorRateTable } from './audit-section.js';
import { countsTable, furtherTables, statusTables } from './cell-tables.js';
import { clinicianTable, effectTable } from './comparison-tables.js';
import { html, type HtmlContent } from './html.js';
import { bullets, figure, folded } from './parts.js';
import { biasTable, levelContrastTable, subgroupTable } from './subgroup-tables.js';
import { MOST_FOLLOWED } from './task-section.js';
import { totalTables } from './total-tables.js';
import { participantWordTable } from './word-tables.js';

const MOST_RECORDINGS = 100;

/** Every other plot and table of a task. A battery makes no calls, so it has none of the plots about them. */
export function taskSupplement(task: ReportTask | ReportBattery, report: Report): HtmlContent {
  if (task.cells.length === 0 || task.recordings === 0) return undefined;
  const show = (chart: Chart | undefined): HtmlContent => figure(chart, task.task);
  const { effects, omitted } = effectsOf(task, report.contrasts);
  const hasCalls = !('account' in task);
  const cells = keyCells(task);
  const [closest] = cells;
  return [
    hasCalls && [show(itemOutcomesChart(task)), show(tradeOffChart(task))],
    show(forestChart(task, effects, omitted)),
    compareEvidence(task, report.contrasts, 'supplement').map((sentence) => html`<p>${sentence}</p>`),
    show(totalsChart(task)),
    task.cells.length > cells.length && show(blandAltmanChart(task)),
    hasCalls && [show(disagreementsChart(task)), show(directionChart(task)), show(riskChart(task))],
    closest && !hasSizeableSubgroup(closest) && biasTable(task, closest),
    html`<h3>Tables</h3>`,
    countsTable(task),
    notScorable(task),
    statusTables(task),
    effectTable(task, effects),
    totalTables(task),
    cells.map((cell) => followedRecordings(task, cell, cell === closest ? MOST_FOLLOWED[task.basis] : 0)),
    hasCalls && errorRateTable(task, report),
    clinicianTable(task),
    furtherTables(task),
    subgroupTable(task, report.figures),
    closest && levelContrastTable(task, closest, report.contrasts),
  ];
}

function followedRecordings(task: ReportTask, cell: CellEvaluation, inMainReport: number): HtmlContent {
  const { length } = differingRecordings(task, cell.cell);
  if (length <= inMainReport) return undefined;
  const content = [
    figure(participantChart(task, cell, MOST_RECORDINGS), task.task),
    participantWordTable(task, cell, MOST_RECORDINGS),
  ];
  return folded(`Recordings that differ: ${cellLabeller(task)(cell.cell)}`, length, content);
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
