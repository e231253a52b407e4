import { createHash } from 'node:crypto';
import { counted } from '../../wording/figures.js';
import { NO_CAUSE } from '../headline.js';
import { paperOf } from '../paper/paper.js';
import type { Report } from '../report.js';
import { SCRIPT, STYLE } from './assets.js';
import { auditBanner } from './audit-section.js';
import { taskFinding } from './finding.js';
import { Html, html, type HtmlContent } from './html.js';
import { lockBanner } from './lock-section.js';
import { noticesOf } from './notices.js';
import { paperLinks } from './paper-parts.js';
import { mainSections, type Section, supplementSections, tasksOf } from './sections.js';

/** The page loads nothing, and runs no script but its own. */
const POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`;

/** The whole report as one HTML file that needs no other. */
export function renderPage(report: Report): string {
  const { title = 'Agreement with the clinician', software } = report.study;
  const sections = mainSections(report);
  const notices = noticesOf(report);
  const contents = [...sections, { id: 'supplement', heading: 'Supplement' }];
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="${POLICY}" />
        <title>${title}</title>
        ${new Html(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <header>
          <p class="kicker">Earwitness report ${paperLinks(paperOf(report, notices))}</p>
          <h1>${title}</h1>
          <p class="extent">${describeExtent(report)}</p>
          ${notices.map((text) => html`<p class="banner warn">${text}</p>`)} ${lockBanner(report)}
          ${auditBanner(report.audit)}
          ${report.shared && html`<p class="banner">A copy for sharing: it holds no speech, no participant ids and no restricted items.</p>`}
        </header>
        <main>
          <section id="findings" aria-label="Findings">
            ${tasksOf(report).map(({ id, task }) => taskFinding(task, id, report))}
            <p class="note">${NO_CAUSE}</p>
          </section>
          <nav aria-label="Contents">${contents.map(({ id, heading }) => html`<a href="#${id}">${heading}</a> `)}</nav>
          ${sections.map(
            ({ id, heading, content }) =>
              html`<section id="${id}">
                <h2>${heading}</h2>
                ${content}
              </section>`,
          )}
          ${supplement(supplementSections(report))}
        </main>
        <footer>
          Made by Earwitness ${software}. The supplement is in report.html. Every figure, at full precision or with the
          reason why it is N/A, is in report.xlsx and the CSV tables beside it.
        </footer>
        ${new Html(`<script type="module">${SCRIPT}</script>`)}
      </body>
    </html>`.markup;
}

function describeExtent({ participants, tasks, batteries, study }: Report): string {
  const counts = [
    counted(participants, 'participant'),
    counted(tasks.length, 'task'),
    ...(batteries.length > 0 ? [counted(batteries.length, 'battery', 'batteries')] : []),
    counted(study.asr.length, 'ASR system'),
    counted(study.scorers.length, 'scorer'),
    counted(study.conditions.length, 'condition'),
  ];
  return counts.join(' · ');
}

function supplement(sections: readonly Section[]): HtmlContent {
  const parts = sections.map(
    ({ id, heading, content }) =>
      html`<details class="part">
        <summary>${heading}</summary>
        <section id="${id}">${content}</section>
      </details>`,
  );
  return html`<section id="supplement">
    <h2>Supplement</h2>
    <p class="note hint">Only the parts that you open are printed. <button type="button">Open all</button></p>
    ${parts}
  </section>`;
}
