import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom/worker';
import { escapeText, Html, html } from '../page/html.js';
import { FONT_SIZE, LINE_HEIGHT, linesOf, textWidth, wrapLabels } from './text.js';

/** Printed across a page, 12 px text at this width is about 7 pt. */
export const WIDTH = 880;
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
    const lines = linesOf(key.label, WIDTH - 40);
    const width = lines.length > 1 ? WIDTH : textWidth(key.label) + 30;
    if (x > 8 && x + width > WIDTH) [x, y] = [8, y + 20];
    const place = { x, y };
    [x, y] = [x + width, y + (lines.length - 1) * LINE_HEIGHT];
    return { ...key, ...place, label: lines.join('\n') };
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
      Plot.text(placed, { ...at, text: 'label', dx: 11, dy: -4.5, textAnchor: 'start', lineAnchor: 'top' }),
    ],
  });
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

/** The axis that heads each panel of a plot with its condition, and the room that it needs. */
export function panelHeadings(panels: readonly string[], width: number): { marginTop: number; fx: Plot.ScaleOptions } {
  const { texts, height } = wrapLabels(panels, width / panels.length - 24);
  const tickFormat = (panel: string): string | undefined => texts[panels.indexOf(panel)];
  return { marginTop: height + 13, fx: { domain: panels, label: null, axis: 'top', tickFormat } };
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
