import { checklistOf } from '../checklist.js';
import { methodsOf } from '../methods.js';
import { flowChart } from '../plots/flow.js';
import type { Report } from '../report.js';
import { html, withCode, type HtmlContent } from './html.js';
import { figure, htmlTable } from './parts.js';

export function methodsSection(report: Report): HtmlContent {
  return html`<p class="note">
      A draft, filled from the records. Check it, and add what only you know. Settings, versions and hashes are in the
      supplement.
    </p>
    <div class="methods">${methodsOf(report).map((paragraph) => html`<p>${paragraph}</p>`)}</div>
    ${figure(flowChart(report.flow), 'study')}`;
}

export function checklistSection(report: Report): HtmlContent {
  const rows = checklistOf(report).map(({ topic, state, where, numbers }) => [
    topic,
    state === 'author needed' ? html`<mark>${state}</mark>` : state,
    withCode(where),
    ...numbers,
  ]);
  const header = ['Topic', 'State', 'Where, or what is needed', 'GRRAS', 'TRIPOD-LLM', 'STARD-AI', 'MI-CLEAR-LLM'];
  const notes = [
    'This is an aid, and no statement that a paper meets any guideline. Check the item numbers against the guideline that your journal asks for. STARD-AI applies in full only where a score is used to diagnose.',
  ];
  return htmlTable({ label: 'Reporting checklist', header, rows, notes, prose: true });
}

const TERMS: [term: string, meaning: string][] = [
  [
    'Cell',
    'One ASR system, one scorer and one condition. A complete system is a cell whose transcripts no person made.',
  ],
  ['Coverage', 'The share of planned items that were decided.'],
  [
    'Agreement over all',
    'The share of items with a reference where the system gave the clinician’s points. An undecided item counts against it. This is the primary outcome.',
  ],
  [
    'Wrong decisions',
    'Decided items that differ from the reference. Agreement treats a guess and an abstention alike; this figure tells them apart.',
  ],
  ['Uncertain', 'The scorer kept the contract and said that it could not tell.'],
  ['Invalid', 'The reply broke the contract. It is never repaired or asked for again.'],
  [
    'Failed, missing',
    'The call was tried and gave nothing; or it was never tried, or had no source. Neither is an abstention or a zero.',
  ],
  [
    'Recogniser, scorer',
    'The scorer’s share is what it loses on a human transcript, and the recogniser’s is the paired difference. Each wrong decision is also labelled by what the other transcripts and scorers show. “Recogniser” means the whole ASR system, with its times and speakers.',
  ],
  [
    'Reference suspect',
    'The second rater gave the system’s points. Scorers that agree with each other are no evidence.',
  ],
  [
    'Kappa, AC1',
    'Agreement beyond chance among answered items. Where most answers are right, kappa runs low and AC1 high, so read both with sensitivity: the share of the clinician’s errors that the system also marks.',
  ],
  ['N/A', 'The figure cannot be worked out, for the reason given. It is never taken from a wider set.'],
];

export function termsSection(): HtmlContent {
  return html`<dl>
    ${TERMS.map(
      ([term, meaning]) =>
        html`<dt>${term}</dt>
          <dd>${meaning}</dd>`,
    )}
  </dl>`;
}
