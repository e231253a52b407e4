import { uniqBy } from 'es-toolkit/array/uniqBy';
import type { Audit } from '../../evaluation/audit/audit.js';
import type { AuditFinding, Example } from '../../evaluation/audit/findings.js';
import { describeRecording } from '../../study/recording.js';
import { counted, NOT_AVAILABLE, percent, whole } from '../../wording/figures.js';
import { unitOf } from '../featured.js';
import { cellLabeller } from '../labels.js';
import type { Report, ReportTask } from '../report.js';
import { html, type HtmlContent, withCode } from './html.js';
import { bullets, folded, htmlTable, stack } from './parts.js';

const EXAMPLES_SHOWN = 3;

export function auditBanner({ verdict, summary }: Audit): HtmlContent {
  return html`<p class="banner ${verdict}">
    <a href="#audit"><b>Audit:</b></a> ${summary}
  </p>`;
}

export function auditSection({ audit }: Report): HtmlContent {
  const tripped = uniqBy(audit.findings, ({ code }) => code).map(({ code, cure }) => {
    const findings = audit.findings.filter((finding) => finding.code === code);
    const summary = `${code}: ${counted(findings.length, 'finding')}`;
    return folded(summary, findings.length, [html`<p>${withCode(cure)}</p>`, bullets(findings.map(describeFinding))]);
  });
  const rows = audit.checks.map(({ code, title, status }) => [
    code,
    title,
    status === 'tripped' ? html`<mark>${status}</mark>` : status,
  ]);
  const checks = htmlTable({ label: 'Audit checks', header: ['Code', 'Passes where', 'Result'], rows, prose: true });
  return [
    html`<p>
      ${audit.summary} The audit passes made-up replies through this study’s own protocols and references, and looks for
      the known signs of a false result. <code>earwitness audit</code> also verifies every hash, seal and source.
    </p>`,
    tripped,
    folded('Every check', rows.length, checks),
  ];
}

function describeFinding({ task, message, examples }: AuditFinding): HtmlContent {
  const where = examples.slice(0, EXAMPLES_SHOWN).map(describeExample).filter(Boolean);
  const more =
    examples.length > where.length && where.length > 0 ? `, and ${whole(examples.length - where.length)} more` : '';
  const finding = html`${task && html`<b>${task}.</b> `}${message}`;
  return stack(finding, where.length > 0 && `See ${where.join('; ')}${more}.`);
}

function describeExample({ recording, item, file }: Example): string {
  return recording ? `${describeRecording(recording)}${item ? `, item ${item}` : ''}` : (file ?? '');
}

/** How often each cell is wrong on the inputs that the study declared valid. */
export function errorRateTable(task: ReportTask, { errorRates: { cells, domain, threshold } }: Report): HtmlContent {
  const own = cells.filter((cell) => cell.task === task.task);
  if (!task.figures.get('R')?.value) return undefined;
  const name = cellLabeller(task);
  const rows = own.map((cell) => [
    name(cell),
    percent(cell.coverage),
    stack(percent(cell.wrongRate), `${whole(cell.wrong)} of ${whole(cell.items)}`),
    cell.confidentRate === null
      ? NOT_AVAILABLE
      : stack(percent(cell.confidentRate), `${whole(cell.confident)} of ${whole(cell.items)}`),
    ...[cell.withoutConfidence, cell.outOfDomain, cell.adversarial].map(whole),
  ]);
  const inNoRate = ['Wrong, out of domain', 'Wrong, adversarial'];
  const header = ['Cell', 'Coverage', 'Wrong', 'Wrong and confident', 'Wrong, with no confidence', ...inNoRate];
  const notes = [
    `Valid input: ${domain}`,
    `Confident means ${threshold.value} or more${threshold.declared ? ', the declared threshold for review' : '; the study declares no threshold of its own'}. ` +
      `${NOT_AVAILABLE} where no valid ${unitOf(task)} has a reference, or the cell states no confidence. The last two columns are in no rate.`,
  ];
  const title = 'Wrong decisions on valid input';
  return folded(title, rows.length, htmlTable({ label: `${task.task}: ${title}`, header, rows, notes }));
}
