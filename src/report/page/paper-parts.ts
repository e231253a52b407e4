import { latexOf } from '../paper/latex.js';
import type { PaperTable } from '../paper/main-table.js';
import type { Paper } from '../paper/paper.js';
import { wordOf } from '../paper/word.js';
import { html, type Html } from './html.js';

const WORD_TYPE = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';

/** The files lie inside the page, so that they go wherever it does and can replace no manuscript beside it. */
export function paperLinks(paper: Paper): Html {
  const address = (type: string, content: Uint8Array | string): string =>
    `data:${type};base64,${Buffer.from(content).toString('base64')}`;
  return html`<span class="paper">
    For a paper:
    <a download="for-paper.docx" href="${address(WORD_TYPE, wordOf(paper))}">Word</a>
    <a download="for-paper.tex" href="${address('application/x-tex', latexOf(paper))}">LaTeX</a>
  </span>`;
}

export function paperTable({ title, header, textColumns, groups, note }: PaperTable): Html {
  const side = (place: number): string => (place < textColumns ? 'name' : 'figure');
  const bodies = groups.map(
    ({ heading, rows }) =>
      html`<tbody>
        <tr>
          <th scope="rowgroup" colspan="${header.length}">${heading}</th>
        </tr>
        ${rows.map(
          ({ values: [head, ...values], isClosest }) =>
            html`<tr class="${isClosest ? 'closest' : 'other'}">
              <th scope="row">${head}</th>
              ${values.map((value, place) => html`<td class="${side(place + 1)}">${value}</td>`)}
            </tr>`,
        )}
      </tbody>`,
  );
  return html`<h3>${title}</h3>
    <div class="table main" role="group" aria-label="${title}" tabindex="0">
      <table>
        <thead>
          <tr>
            ${header.map((text, place) => html`<th scope="col" class="${side(place)}">${text}</th>`)}
          </tr>
        </thead>
        ${bodies}
      </table>
    </div>
    <p class="note">${note}</p>`;
}
