/** Markup that is safe to place in the page as it is. */
export class Html {
  constructor(readonly markup: string) {}
}

export type HtmlContent = Html | string | number | false | null | undefined | readonly HtmlContent[];

/** Escapes whatever is placed in it, so that a study's own text stays text. Lines are joined, to keep the page small. */
export function html(parts: TemplateStringsArray, ...values: HtmlContent[]): Html {
  return new Html(parts.map((part, place) => part.replace(/\n\s*/g, ' ') + render(values[place])).join(''));
}

/** Shows what a message puts between backticks as code. */
export function withCode(text: string): Html {
  return html`${text.split('`').map((part, place) => (place % 2 ? html`<code>${part}</code>` : part))}`;
}

function render(content: HtmlContent): string {
  if (content instanceof Html) return content.markup;
  if (typeof content === 'string') return escapeText(content);
  if (typeof content === 'number') return String(content);
  return content ? content.map(render).join('') : '';
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Control characters become spaces, since a downloaded SVG could not hold them. */
export function escapeText(text: string): string {
  return text.replace(/[&<>"\p{Cc}]/gu, (character) => ENTITIES[character] ?? ' ');
}
