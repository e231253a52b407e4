import { html, type Html, type HtmlContent } from '../page/html.js';
import { INK } from './canvas.js';
import { LINE_HEIGHT } from './text.js';

// For diagrams that are laid out by hand, since they have no scale for Plot to work out.

export interface TextStyle {
  anchor?: 'start' | 'middle' | 'end';
  fill?: string;
  size?: number;
  bold?: boolean;
  /** Degrees clockwise, about its anchor. */
  turn?: number;
}

export type Box = Record<'x' | 'y' | 'width' | 'height', number>;

/** Lines of text, centred on `y`. */
export function svgText(x: number, y: number, text: string, { anchor, fill, size, bold, turn }: TextStyle = {}): Html {
  const lines = text.split('\n');
  const top = 4 - ((lines.length - 1) * LINE_HEIGHT) / 2;
  const attributes = [
    anchor && html` text-anchor="${anchor}"`,
    fill && html` fill="${fill}"`,
    size !== undefined && html` font-size="${size}"`,
    bold && html` font-weight="bold"`,
  ];
  const content =
    lines.length === 1
      ? text
      : lines.map((line, place) => html`<tspan x="0" y="${top + place * LINE_HEIGHT}">${line}</tspan>`);
  const transform = `translate(${tenths(x)},${tenths(y)})${turn ? ` rotate(${turn})` : ''}`;
  // prettier-ignore
  return html`<text transform="${transform}" y="${top}"${attributes}>${content}</text>`;
}

export function boxAt({ x, y, width, height }: Box, fill: string, { stroke = 'none', tip = '' } = {}): Html {
  const title: HtmlContent = tip && html`<title>${tip}</title>`;
  // prettier-ignore
  return html`<rect x="${tenths(x)}" y="${tenths(y)}" width="${tenths(width)}" height="${tenths(height)}" fill="${fill}" stroke="${stroke}">${title}</rect>`;
}

/** An arrow that points down or to the right. */
export function arrowAt(x: number, y: number, direction: 'down' | 'right', length: number): Html {
  const turn = direction === 'down' ? 90 : 0;
  const path = `M0,0H${length - 7}m0,-3.5l7,3.5l-7,3.5z`;
  return html`<path transform="translate(${x},${y}) rotate(${turn})" d="${path}" stroke="${INK}" />`;
}

function tenths(pixels: number): number {
  return Math.round(pixels * 10) / 10;
}
