import { counted, listed, whole } from '../../wording/figures.js';
import { effectsOf } from '../effects.js';
import { countOf } from '../featured.js';
import { compareEvidence } from '../headline.js';
import { forestChart } from '../plots/forest.js';
import { gridChart } from '../plots/grid.js';
import { blandAltmanChart, totalsChart } from '../plots/totals.js';
import type { Report, ReportBattery } from '../report.js';
import { furtherTables, mainTable, statusTables } from './cell-tables.js';
import { clinicianTable, effectTable, subgroupTable } from './comparison-tables.js';
import { html, type HtmlContent } from './html.js';
import { bullets, figure, htmlTable } from './parts.js';
import { totalTables } from './total-tables.js';

export function batterySection(battery: ReportBattery, report: Report): HtmlContent {
  if (battery.cells.length === 0 || battery.recordings === 0) {
    return html`<p>This battery has ${battery.recordings === 0 ? 'no visit' : 'no cell'} in this report.</p>`;
  }
  const show = (chart: Parameters<typeof figure>[0]): HtmlContent => figure(chart, battery.task);
  const { effects, omitted } = effectsOf(battery, report.contrasts);
  const { formulas, gaps } = battery.account;
  const rows = formulas.map(({ score, words }) => [score, words]);
  return [
    html`<p>${describeBattery(battery)}</p>`,
    htmlTable({ label: `${battery.task}: its scores`, header: ['Score', 'Worked out as'], rows, prose: true }),
    gaps.length > 0 && [html`<p>These are unresolved, and never counted as zero:</p>`, bullets(gaps)],
    show(gridChart(battery)),
    compareEvidence(battery, report.contrasts).map((sentence) => html`<p>${sentence}</p>`),
    mainTable(battery),
    show(totalsChart(battery)),
    show(blandAltmanChart(battery)),
    totalTables(battery),
    statusTables(battery),
    show(forestChart(battery, effects, omitted)),
    effectTable(battery, effects),
    html`<h3>Further figures</h3>`,
    clinicianTable(battery),
    furtherTables(battery),
    subgroupTable(battery, report.figures),
  ];
}

function describeBattery(battery: ReportBattery): string {
  const { task, protocol, account, recordings, participants } = battery;
  const { tolerance, scores, repeats } = battery.outcomes;
  const referenced = countOf(battery, 'R');
  return [
    protocol.name !== task && `${protocol.name}.`,
    `A battery of ${listed(account.members)}: ${counted(recordings, 'visit')} of ${counted(participants, 'participant')}.`,
    `A visit’s “${scores[0]}” agrees where it ${tolerance ? `is within ${tolerance} of` : 'equals'} the reference.`,
    `The reference is a workbook’s own total for ${counted(account.typed, 'visit')}, and is worked out from the clinicians’ scores of the tasks for ${whole(referenced - account.typed)}.`,
    'It makes no calls of its own.',
    repeats > 1 && 'Figures use the first repeat, except for repeatability.',
  ]
    .filter(Boolean)
    .join(' ');
}
