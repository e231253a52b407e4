import { describeProblem } from '../../errors.js';
import { counted, duration, listed, money, NOT_AVAILABLE, whole } from '../../wording/figures.js';
import { costChart } from '../plots/cost.js';
import { systemLabelsOf } from '../labels.js';
import { describeEarlierVersions, type PromptVersion } from '../prompt-versions.js';
import type { Report } from '../report.js';
import type { Usage } from '../usage.js';
import { html, type HtmlContent } from './html.js';
import { bullets, figure, folded, remarks, stack, htmlTable, type TableContent } from './parts.js';

export function costSection({ usage, study }: Report): HtmlContent {
  const labels = systemLabelsOf(study);
  const rows = usage.map((system) => {
    const { name, stage, calls, retried, fromFiles = 0, latencyMs, cost, priced, tokens, resources } = system;
    const cached = tokens.cached ? ` (${whole(tokens.cached)} cached)` : '';
    return [
      stack(labels[stage].get(name), stage === 'asr' ? 'ASR system' : 'scorer'),
      stack(
        whole(calls),
        retried > 0 && `${whole(retried)} retried`,
        fromFiles > 0 && `${whole(fromFiles)} from batch files`,
      ),
      latencyMs && system.provider !== 'import'
        ? stack(duration(latencyMs.median), `95th percentile ${duration(latencyMs.p95)}`)
        : NOT_AVAILABLE,
      tokens.prompt === null
        ? NOT_AVAILABLE
        : stack(`${whole(tokens.prompt)} in${cached}`, `${whole(tokens.completion)} out`),
      cost === null ? NOT_AVAILABLE : stack(money(cost), priced < calls && `${whole(priced)} calls priced`),
      resources.loadSeconds === undefined ? NOT_AVAILABLE : duration(resources.loadSeconds * 1000),
      resources.peakMemoryBytes === undefined ? NOT_AVAILABLE : `${whole(resources.peakMemoryBytes / 2 ** 20)} MiB`,
    ];
  });
  const shortfall = ({ name, shortfalls }: Usage): HtmlContent =>
    shortfalls > 0 &&
    `On ${counted(shortfalls, 'call')}, the server of ${name} counted far fewer prompt tokens than were sent. It may have cut the evidence.`;
  const inParts = ({ name, perRecording }: Usage): HtmlContent =>
    perRecording?.latencyMs &&
    `${name} scored in parts, so its row is of single calls. A recording’s calls together took a median of ${duration(perRecording.latencyMs.median)}${perRecording.cost === null ? '' : `, and cost ${money(perRecording.cost)} on average`}.`;
  const header = ['System', 'Calls', 'Median latency', 'Tokens', 'Cost', 'Load time', 'Peak memory'];
  const notes = [
    `${NOT_AVAILABLE} where the records hold no such figure. Load time and memory are of a local model’s own process.`,
    ...usage.map(inParts),
    ...usage.map(shortfall),
  ];
  return [
    figure(costChart(usage, labels), 'study'),
    htmlTable(withoutEmptyColumns({ label: 'Cost and latency', header, rows, notes })),
  ];
}

function withoutEmptyColumns(table: TableContent): TableContent {
  const isFilled = (_: HtmlContent, column: number): boolean => table.rows.some((row) => row[column] !== NOT_AVAILABLE);
  return { ...table, header: table.header.filter(isFilled), rows: table.rows.map((row) => row.filter(isFilled)) };
}

export function scopeSection(report: Report): HtmlContent {
  const { filtered, omissions, promptVersions, workbooks, referenceGaps, warnings } = report;
  const files = workbooks.map(({ file, sha256 }) => [file, html`<code>${sha256}</code>`]);
  const hashes = htmlTable({ label: 'Reference files', header: ['File', 'SHA-256'], rows: files, prose: true });
  return html`<h3>What left the plan</h3>
    ${filtered && html`<p>${filtered}</p>`}
    ${omissions.length > 0 ? remarks(omissions) : html`<p>No participant, take, cell or prompt version has left the plan.</p>`}
    <h3>Prompt versions</h3>
    ${promptVersions.length > 0 ? promptTable(promptVersions) : html`<p>No prompt has been answered yet.</p>`}
    <h3>What reached a prompt</h3>
    ${firewall(report)}
    <h3>References</h3>
    ${files.length === 0 ? html`<p>The study has no references yet.</p>` : files.length > 12 ? folded(counted(files.length, 'file'), files.length, hashes) : hashes}
    ${remarks(referenceGaps)}
    ${warnings.length > 0 && [html`<h3>Warnings</h3>`, folded(counted(warnings.length, 'warning'), warnings.length, bullets(warnings.map(describeProblem)))]}`;
}

function promptTable(versions: readonly PromptVersion[]): HtmlContent {
  const earlier = describeEarlierVersions(versions);
  const rows = versions.map(({ task, version, current, conditions, calls, participants, triedOn }) => [
    task,
    html`<code>${version.slice(0, 12)}</code>`,
    current ? 'in this report' : 'tried earlier',
    conditions.join(', '),
    whole(calls),
    triedOn.length > 0
      ? folded(counted(participants, 'participant'), triedOn.length, triedOn.join(', '))
      : counted(participants, 'participant'),
  ]);
  const header = ['Task', 'Hash', 'Use', 'Conditions', 'Calls', 'Tried on'];
  const content = htmlTable({ label: 'Prompt versions', header, rows, prose: true });
  return [
    html`<p>
      ${earlier ? `The records hold ${earlier}. Figures on the people that a prompt was tuned on are optimistic.` : 'The records hold no earlier version of the prompt.'}
      One version has a row for each task, form and view.
    </p>`,
    earlier && rows.length <= 12 ? content : folded('Every version', rows.length, content),
  ];
}

function firewall({ tasks, probes, blindingDoubts }: Report): HtmlContent {
  const context = tasks
    .filter(({ protocol }) => protocol.context.length > 0)
    .map(({ task, protocol }) => `${task} is given ${listed(protocol.context)}`);
  return [
    html`<p>
      Earwitness fills the study’s template with the protocol and a view of the transcript, and adds no id, path,
      setting or reference score.
      ${blindingDoubts.length > 0 && `That scorers were blind is for the author to confirm, since ${listed(blindingDoubts)}.`}
      The firewall has two declared exceptions:
    </p>`,
    bullets([
      html`<b>Context columns.</b>
        ${context.length > 0 ? `From the cohort, ${context.join('; ')}.` : 'No protocol names any.'}`,
      html`<b>Probes.</b> ${
          probes > 0
            ? `The records hold ${counted(probes, 'probe or replay', 'probes and replays')}: calls made to study a wrong decision, some on an edited transcript. None enters a figure.`
            : 'None has been made.'
        }`,
    ]),
  ];
}
