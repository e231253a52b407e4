import { sum } from 'es-toolkit/math/sum';
import { FLOW_CAPTION, FLOW_TITLE, type FlowStep } from '../flow.js';
import { FONT_SIZE, textWidth } from '../plots/text.js';
import { CELL_MARGIN, type DocxCell, docxFile, docxTable, paragraph, type ParagraphStyle, TEXT_WIDTH } from './docx.js';
import type { PaperTable } from './main-table.js';
import type { Paper } from './paper.js';

const TABLE_POINTS = 8;
/** From a width in a plot to one in a table. */
const TO_TABLE_WIDTH = (20 * TABLE_POINTS) / FONT_SIZE;
const NARROWEST_NAMES = 1400;
const FLOW_COLUMNS = [2400, 2400, 400, 4400];

/** The methods, the flow diagram and the main tables, as a Word document that an author can edit. */
export function wordOf({ notices, methods, flow, tables }: Paper): Uint8Array {
  const heading = { bold: true, after: 6, keepWithNext: true };
  const captioned = (title: string, table: string, note: string): string[] => [
    paragraph(title, { ...heading, startsPage: true }),
    table,
    paragraph('', { points: 4, keepWithNext: true }),
    paragraph(note, { points: TABLE_POINTS, after: 18 }),
  ];
  return docxFile([
    ...notices.map((notice) => paragraph(notice, { bold: true, after: 8 })),
    paragraph('Methods', { ...heading, points: 13 }),
    ...methods.map((text) => paragraph(text, { after: 8 })),
    ...captioned(`Figure 1. ${FLOW_TITLE}`, flowTable(flow), FLOW_CAPTION),
    ...tables.flatMap((one, place) => captioned(`Table ${place + 1}. ${one.title}`, resultsTable(one), one.note)),
  ]);
}

function resultsTable(table: PaperTable): string {
  const { header, textColumns, groups } = table;
  const line = (values: string[], style: ParagraphStyle, borders: DocxCell['borders']): DocxCell[] =>
    values.map((value, place) => {
      const align = place < textColumns ? 'left' : 'right';
      return { content: paragraph(value, { ...style, points: TABLE_POINTS, align }), borders };
    });
  const last = groups.at(-1)?.rows.at(-1);
  const body = groups.flatMap(({ heading, rows }) => [
    [{ content: paragraph(heading, { italic: true, points: TABLE_POINTS, keepWithNext: true }), span: header.length }],
    ...rows.map((row) => line(row.values, { bold: row.isClosest }, row === last ? ['bottom'] : [])),
  ]);
  return docxTable(columnWidths(table), body, line(header, { bold: true, keepWithNext: true }, ['top', 'bottom']));
}

/** No figure wraps. The names do, in the room that is left. */
function columnWidths({ header, textColumns, groups }: PaperTable): number[] {
  const rows = groups.flatMap((group) => group.rows);
  const widths = header.slice(1).map((title, place) => {
    const values = rows.map((row) => row.values[place + 1] ?? '');
    const unbroken = place + 1 < textColumns ? values.flatMap((value) => value.split(/[ -]/)) : values;
    const widest = Math.max(...[...title.split(' '), ...unbroken].map(textWidth));
    return Math.ceil(widest * TO_TABLE_WIDTH) + 3 * CELL_MARGIN;
  });
  return [Math.max(NARROWEST_NAMES, TEXT_WIDTH - sum(widths)), ...widths];
}

/** Boxes are cells with borders, and the lines between them are borders too, so that all grow with their text. */
function flowTable(steps: readonly FlowStep[]): string {
  const style = { points: 9, align: 'center', keepWithNext: true } as const;
  const box = (lines: string[]): DocxCell => ({
    content: lines.map((text, place) => paragraph(text, { ...style, bold: place === 0 })).join(''),
    borders: ['top', 'left', 'bottom', 'right'],
  });
  const blank = (span: number, ...borders: NonNullable<DocxCell['borders']>): DocxCell => {
    return { content: paragraph('', { ...style, points: 5 }), borders, span };
  };
  const stem = blank(1, 'right');
  const branch = (lines: string[]): DocxCell[][] => {
    const halfHeight = { ...stem, content: stem.content.repeat(lines.length) };
    return [
      [halfHeight, blank(2, 'bottom'), { ...box(lines), merge: 'restart' }],
      [halfHeight, blank(2), { ...box(['']), merge: 'continue' }],
    ];
  };
  const descent = (left: string[]): DocxCell[][] => [
    [stem, blank(3)],
    ...(left.length > 0 ? branch(left) : []),
    [{ content: paragraph('▼', { ...style, points: 7 }), span: 2 }, blank(2)],
  ];
  const rows = steps.flatMap(({ kept, left }, place) => [
    [{ ...box(kept), span: 2 }, blank(2)],
    ...(place < steps.length - 1 ? descent(left) : []),
  ]);
  return docxTable(FLOW_COLUMNS, rows);
}
