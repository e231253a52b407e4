import * as Plot from '@observablehq/plot';
import { memoize } from 'es-toolkit/function/memoize';
import { parseHTML } from 'linkedom/worker';
import { escapeText, Html, html } from '../page/html.js';

/** Printed across a page, 12 px text at this width is about 7 pt. */
export const WIDTH = 880;
const FONT_SIZE = 12;
export const INK = '#1d2733';
export const MUTED = '#56616e';
export const FAINT = '#d8dde3';

/** Okabe and Ito's colours, which stay apart under the common kinds of colour blindness. */
export const COLOURS = {
  blue: '#0072b2',
  orange: '#e69f00',
  green: '#009e73',
  purple: '#cc79a7',
  sky: '#56b4e9',
  vermillion: '#d55e00',
  black: '#000000',
  yellow: '#f0e442',
};
export const SERIES = Object.values(COLOURS);

/** An axis whose title is centred, as journals print it. */
export const TITLED = { labelAnchor: 'center', labelArrow: false } as const;

/** The dashed line on which two axes are equal. */
export const DIAGONAL = { stroke: MUTED, strokeDasharray: '3 4', strokeWidth: 1 };

/** A piece of SVG, to be stacked with others. */
export interface Layer {
  markup: Html;
  height: number;
}

/** One plot of the page. */
export interface Chart {
  /** For the name of its file. */
  name: string;
  title: string;
  caption: string;
  layers: Layer[];
}

/** A plot that cannot be drawn, and why. */
export interface NoChart {
  title: string;
  why: string;
}

/** The little of a DOM node that is read here. */
interface SvgNode {
  nodeType: number;
  localName: string;
  textContent: string;
  attributes: Iterable<{ name: string; value: string }>;
  childNodes: SvgNode[];
}

const TEXT_NODE = 3;
const { document } = parseHTML('<!doctype html><html></html>') as unknown as { document: object };

export function plot(options: Plot.PlotOptions & { height: number }): Layer {
  const defaults = { document, width: WIDTH, figure: false, color: { type: 'identity' } } as const;
  const svg = Plot.plot({ ...defaults, ...options }) as unknown as SvgNode;
  const marks = svg.childNodes.filter(({ localName }) => localName !== 'style');
  return { markup: new Html(marks.map(serialise).join('')), height: options.height };
}

/** One SVG that stands alone: its legend, font and background are inside it, so a download looks the same. */
export function svgOf({ title, layers }: Chart): Html {
  let height = 0;
  const stacked = layers.map((layer) => {
    const top = height;
    height += layer.height;
    return html`<g transform="translate(0,${top})">${layer.markup}</g>`;
  });
  return html`<svg
    xmlns="http://www.w3.org/2000/svg"
    role="img"
    aria-label="${title}"
    viewBox="0 0 ${WIDTH} ${height}"
    width="${WIDTH}"
    height="${height}"
    color="${INK}"
    fill="currentColor"
    font-family="Helvetica, Arial, sans-serif"
    font-size="${FONT_SIZE}"
    text-anchor="middle"
  >
    <rect width="${WIDTH}" height="${height}" fill="#fff" />
    ${stacked}
  </svg>`;
}

export interface LegendKey {
  label: string;
  fill?: string;
  stroke?: string;
  symbol?: Plot.SymbolName;
}

/** Plot's own legends are HTML, and would be lost from a downloaded SVG. */
export function legend(keys: readonly LegendKey[]): Layer {
  let [x, y] = [8, 12];
  const placed = keys.map((key) => {
    const width = textWidth(key.label) + 30;
    if (x > 8 && x + width > WIDTH) [x, y] = [8, y + 20];
    x += width;
    return { ...key, x: x - width, y };
  });
  const at = { x: 'x', y: 'y' };
  return plot({
    height: y + 14,
    x: { type: 'identity', axis: null },
    y: { type: 'identity', axis: null },
    marks: [
      Plot.dot(placed, {
        ...at,
        r: 5.5,
        symbol: (key: LegendKey) => key.symbol ?? 'square',
        fill: (key: LegendKey) => key.fill ?? 'none',
        stroke: (key: LegendKey) => key.stroke ?? 'none',
      }),
      Plot.text(placed, { ...at, text: 'label', dx: 11, textAnchor: 'start' }),
    ],
  });
}

/** A guess, since nothing lays text out here. East Asian letters are about twice as wide. */
export function textWidth(text: string): number {
  return Array.from(text).reduce((width, letter) => width + (letter > '\u2e7f' ? 1 : 0.53) * FONT_SIZE, 0);
}

/** The room around a plot's frame, in the order of CSS. */
export function margins(
  marginTop: number,
  marginRight: number,
  marginBottom: number,
  marginLeft: number,
): Plot.PlotOptions {
  return { marginTop, marginRight, marginBottom, marginLeft };
}

/** The margin that these labels need at the left of a plot. */
export function marginFor(labels: readonly string[]): number {
  return Math.ceil(Math.max(...labels.map(textWidth))) + 22;
}

/** Shortens a name from its middle, since the names of one family of models differ at their ends. */
export function fit(text: string, width: number): string {
  const letters = Array.from(text.replace(/\s+/g, ' '));
  if (textWidth(text) <= width) return letters.join('');
  const keep = Math.max(2, Math.floor((letters.length * width) / textWidth(text)) - 1);
  return `${letters.slice(0, Math.ceil(keep / 2)).join('')}…${letters.slice(-Math.floor(keep / 2)).join('')}`;
}

/** Shortens names that are shown together. Those that would then read the same may take half of the page. */
export function fitApart(names: readonly string[], width: number): string[] {
  const fitted = memoize((name: string) => fit(name, width));
  const clashes = (name: string): boolean => names.some((other) => other !== name && fitted(other) === fitted(name));
  return names.map((name) => (clashes(name) ? fit(name, WIDTH / 2) : fitted(name)));
}

/** Breaks a label at its spaces, so that only a single name that is too wide is shortened. */
export function linesOf(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(/\s+/)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(fit(word, width));
  }
  return lines;
}

export function percentTick(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}

/** Escapes text as the page does, and rounds coordinates, which halves the size. */
function serialise(node: SvgNode): string {
  if (node.nodeType === TEXT_NODE) return escapeText(node.textContent);
  let attributes = '';
  for (const { name, value } of node.attributes) {
    if (!name.startsWith('aria-'))
      attributes += ` ${name}="${escapeText(value.replace(/(\.\d\d)\d+(?![\de])/g, '$1'))}"`;
  }
  const children = node.childNodes.map(serialise).join('');
  return `<${node.localName}${attributes}${children ? `>${children}</${node.localName}>` : '/>'}`;
}
