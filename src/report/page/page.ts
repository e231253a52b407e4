import { createHash } from 'node:crypto';
import { sumBy } from 'es-toolkit/math/sumBy';
import { counted, listed } from '../../wording/figures.js';
import { headlineOf, NO_CAUSE } from '../headline.js';
import type { Report, ReportTask } from '../report.js';
import { SCRIPT, STYLE } from './assets.js';
import { auditBanner, auditSection } from './audit-section.js';
import { batterySection } from './battery-section.js';
import { Html, html, type HtmlContent } from './html.js';
import { checklistSection, methodsSection, termsSection } from './methods-section.js';
import { reviewSection } from './review-section.js';
import { costSection, scopeSection } from './study-sections.js';
import { taskSection } from './task-section.js';

/** The page loads nothing, and runs no script but its own. */
const POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`;

/** The whole report as one HTML file that needs no other. */
export function renderPage(report: Report): string {
  const { title = 'Agreement with the clinician', software } = report.study;
  const sections: { id: string; heading: string; content: HtmlContent }[] = [
    ...report.tasks.map((task, place) => ({
      id: `task-${place + 1}`,
      heading: task.task,
      content: taskSection(task, report),
    })),
    ...report.batteries.map((battery, place) => ({
      id: `battery-${place + 1}`,
      heading: battery.task,
      content: batterySection(battery, report),
    })),
    { id: 'audit', heading: 'Audit', content: auditSection(report) },
    { id: 'review', heading: 'Clinicians’ review', content: reviewSection(report) },
    { id: 'cost', heading: 'Cost and latency', content: costSection(report) },
    { id: 'scope', heading: 'What is in, and what is out', content: scopeSection(report) },
    { id: 'methods', heading: 'Methods', content: methodsSection(report) },
    { id: 'checklist', heading: 'Reporting checklist', content: checklistSection(report) },
    { id: 'terms', heading: 'Terms', content: termsSection() },
  ];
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
          <p class="kicker">Earwitness report</p>
          <h1>${title}</h1>
          <p class="extent">${describeExtent(report)}</p>
          ${banners(report)}
        </header>
        <main>
          <section id="findings" aria-label="Findings">
            ${[report.tasks.map((task, place) => finding(task, `task-${place + 1}`)), report.batteries.map((battery, place) => finding(battery, `battery-${place + 1}`))]}
            <p class="note">${NO_CAUSE}</p>
          </section>
          <nav aria-label="Contents">${sections.map(({ id, heading }) => html`<a href="#${id}">${heading}</a> `)}</nav>
          ${sections.map(
            ({ id, heading, content }) =>
              html`<section id="${id}">
                <h2>${heading}</h2>
                ${content}
              </section>`,
          )}
        </main>
        <footer>
          Made by Earwitness ${software}. The same numbers, at full precision, are in report.xlsx and the CSV tables
          beside this file.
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

function banners({ study, shared, filtered, tasks, audit }: Report): HtmlContent {
  const waiting = tasks.filter(({ callsToRun }) => callsToRun > 0);
  const toRun = sumBy(waiting, ({ callsToRun }) => callsToRun);
  const warnings = [
    study.notice,
    toRun > 0 &&
      `Unfinished: ${counted(toRun, 'call is', 'calls are')} still to run, in ${listed(waiting.map(({ task }) => task))}. The figures will change.`,
    filtered,
  ];
  return [
    warnings.filter(Boolean).map((text) => html`<p class="banner warn">${text}</p>`),
    auditBanner(audit),
    shared &&
      html`<p class="banner">A copy for sharing: it holds no speech, no participant ids and no restricted items.</p>`,
  ];
}

function finding(task: ReportTask, id: string): HtmlContent {
  const [answer, ...sentences] = headlineOf(task).sentences;
  return html`<div class="finding">
    <h2><a href="#${id}">${task.task}</a></h2>
    <div>
      <p><strong>${answer}</strong></p>
      ${sentences.map((sentence) => html`<p>${sentence}</p>`)}
    </div>
  </div>`;
}
