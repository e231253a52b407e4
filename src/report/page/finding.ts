import { findingsOf } from '../headline.js';
import { lossChart } from '../plots/losses.js';
import type { Report, ReportTask } from '../report.js';
import { html, type HtmlContent } from './html.js';
import { figure } from './parts.js';

/** Brackets that hold an interval, a test or a denominator, with the mark that follows them. */
const SMALL_PRINT = /(\([^()]*(?:95% CI|adjusted p|coverage|complete)[^()]*\)[.,]?)/;

/** One task on the first screen: the answer, a picture, and a line for each question that a lab has next. */
export function taskFinding(task: ReportTask, id: string, report: Report): HtmlContent {
  const { answer, lines } = findingsOf(task, report);
  const answers = lines.map(({ topic, sentences: [first = '', ...rest] }) => {
    return html`<dt>${topic}</dt>
      <dd>
        <p>${withSmallPrint(first)} <span class="more">${rest.join(' ')}</span></p>
      </dd>`;
  });
  return html`<div class="finding">
    <h2><a href="#${id}">${task.task}</a></h2>
    <p class="answer">${answer}</p>
    ${figure(lossChart(task), task.task)}
    <dl>${answers}</dl>
  </div>`;
}

function withSmallPrint(sentence: string): HtmlContent {
  return sentence.split(SMALL_PRINT).map((part, place) => (place % 2 ? html`<span class="more">${part}</span>` : part));
}
