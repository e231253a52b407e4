import { counted } from '../../wording/figures.js';
import { svgOf, type Chart } from '../plots/canvas.js';
import type { Remark } from '../scope.js';
import { html, type HtmlContent, type Html } from './html.js';

/** A folded part with more rows than this stays folded on paper, unless the reader has opened it. */
const MOST_PRINTED_ROWS = 64;
const MOST_DETAILS = 200;

export interface TableContent {
  /** Says what the table is to a screen reader. */
  label: string;
  header: HtmlContent[];
  /** The first value of each row heads it. */
  rows: HtmlContent[][];
  /** The values are words, and not numbers. */
  prose?: boolean;
  notes?: HtmlContent[];
}

export function htmlTable({ label, header, rows, prose, notes = [] }: TableContent): Html {
  const body = rows.map(
    ([head, ...values]) =>
      html`<tr>
        <th scope="row">${head}</th>
        ${values.map((value) => html`<td>${value}</td>`)}
      </tr>`,
  );
  return html`<div class="${prose ? 'table prose' : 'table'}" role="group" aria-label="${label}" tabindex="0">
      <table>
        <thead>
          <tr>
            ${header.map((title) => html`<th scope="col">${title}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${body}
        </tbody>
      </table>
    </div>
    ${notes.filter(Boolean).map((note) => html`<p class="note">${note}</p>`)}`;
}

/** A value, with its interval and counts in small print beneath it. */
export function stack(value: HtmlContent, ...smallPrint: HtmlContent[]): Html {
  return html`${value}${smallPrint.filter(Boolean).map((line) => html`<small>${line}</small>`)}`;
}

export function folded(summary: string, rows: number, content: HtmlContent): Html {
  return html`<details class="${rows <= MOST_PRINTED_ROWS ? 'short' : 'long'}">
    <summary>${summary}</summary>
    ${content}
  </details>`;
}

/** Nothing where the plot does not apply. One with no caption stands among sentences that explain it, and has no heading. */
export function figure(chart: Chart | undefined, filePrefix: string): HtmlContent {
  if (!chart) return undefined;
  const file = `${filePrefix}-${chart.name}.svg`.replace(/[^\p{L}\p{N}.-]+/gu, '-');
  return html`<figure>
    ${chart.caption && html`<h3>${chart.title}</h3>`}
    <a class="download" href="#" download="${file}" aria-label="Download as SVG: ${chart.title}">SVG</a>
    <div class="plot">${svgOf(chart)}</div>
    ${chart.caption && html`<figcaption>${chart.caption}</figcaption>`}
  </figure>`;
}

export function bullets(lines: readonly HtmlContent[]): Html {
  const more = lines.length - MOST_DETAILS;
  return html`<ul>
    ${lines.slice(0, MOST_DETAILS).map((line) => html`<li>${line}</li>`)}
    ${more > 0 && html`<li>And ${counted(more, 'more', 'more')}, which <code>evaluate --json</code> lists.</li>`}
  </ul>`;
}

export function remarks(list: readonly Remark[]): Html {
  return html`${list.map(({ text, details }) => (details.length > 0 ? folded(text, details.length, bullets(details)) : html`<p class="remark">${text}</p>`))}`;
}
