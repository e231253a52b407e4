import { fflate } from '../../formats/libraries.js';
import { FLOW_CAPTION, FLOW_TITLE, type FlowStep } from '../flow.js';
import { escapeText } from '../page/html.js';
import type { PaperTable } from './main-table.js';
import type { Paper } from './paper.js';

const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument';
const WORD = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
const MAIN_TYPE = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml';
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>';

/** In twentieths of a point. The page is A4, with margins of 2 cm. */
const [TEXT_WIDTH, LETTER_WIDTH, CELL_MARGINS, NARROWEST_NAMES] = [9638, 82, 130, 1400];
const PAGE = '<w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1134" w:right="1134" w:bottom="1134" w:left="1134"/>';
const FLOW_COLUMNS = [2300, 2300, 400, 4200];
const ALL_SIDES = ['top', 'left', 'bottom', 'right'];

interface Style {
  bold?: boolean;
  italic?: boolean;
  points?: number;
  align?: 'left' | 'center' | 'right';
  /** The space below, in points. */
  after?: number;
  keepWithNext?: boolean;
}

/** The methods, the flow diagram and the main tables, as a Word document that an author can edit. */
export function wordOf({ notices, methods, flow, tables }: Paper): Uint8Array {
  const title = { bold: true, after: 6, keepWithNext: true };
  const note = (text: string): string =>
    paragraph('', { points: 4, keepWithNext: true }) + paragraph(text, { points: 9, after: 18 });
  const body = [
    ...notices.map((notice) => paragraph(notice, { bold: true, after: 8 })),
    paragraph('Methods', { ...title, points: 13 }),
    ...methods.map((text) => paragraph(text, { after: 8 })),
    paragraph(`Figure 1. ${FLOW_TITLE}`, title) + flowTable(flow) + note(FLOW_CAPTION),
    ...tables.map(
      (one, place) => paragraph(`Table ${place + 1}. ${one.title}`, title) + figureTable(one) + note(one.note),
    ),
  ];
  const parts = {
    '[Content_Types].xml': `<Types xmlns="${PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="${MAIN_TYPE}"/></Types>`,
    '_rels/.rels': `<Relationships xmlns="${PACKAGE}/relationships"><Relationship Id="rId1" Type="${OFFICE}" Target="word/document.xml"/></Relationships>`,
    'word/document.xml': `<w:document xmlns:w="${WORD}"><w:body>${body.join('')}<w:sectPr>${PAGE}</w:sectPr></w:body></w:document>`,
  };
  const files = Object.entries(parts).map(([name, xml]) => [name, Buffer.from(DECLARATION + xml)] as const);
  // A zip file's dates are local, so this one gives the same bytes in every time zone.
  return fflate().zipSync(Object.fromEntries(files), { mtime: new Date(2000, 0, 2) });
}

function figureTable({ header, textColumns, groups }: PaperTable): string {
  const line = (values: string[], style: Style, sides: string[]): string[] =>
    values.map((value, place) =>
      cell([paragraph(value, { ...style, points: 8.5, align: place < textColumns ? 'left' : 'right' })], sides),
    );
  const last = groups.at(-1)?.rows.at(-1);
  const body = groups.flatMap(({ heading, rows }) => [
    row([cell([paragraph(heading, { italic: true, points: 8.5, keepWithNext: true })], [], header.length)]),
    ...rows.map((one) => row(line(one.values, { bold: one.isClosest }, one === last ? ['bottom'] : []))),
  ]);
  const texts = groups.flatMap(({ rows }) => rows.map(({ values }) => values));
  const widths = header.slice(1).map((title, place) => {
    const letters = [...title.split(' '), ...texts.map((values) => values[place + 1] ?? '')].map(
      ({ length }) => length,
    );
    return CELL_MARGINS + LETTER_WIDTH * (Math.max(...letters) + 1);
  });
  const names = Math.max(
    NARROWEST_NAMES,
    widths.reduce((left, width) => left - width, TEXT_WIDTH),
  );
  const head = row(line(header, { bold: true, keepWithNext: true }, ['top', 'bottom']), '<w:tblHeader/>');
  return table([names, ...widths], [head, ...body]);
}

/** Boxes are cells with borders, and the line between them is a border too, so that both grow with their text. */
function flowTable(steps: readonly FlowStep[]): string {
  const style = { points: 9.5, align: 'center', keepWithNext: true } as const;
  const box = (lines: string[], span: number): string =>
    cell(
      lines.map((text, place) => paragraph(text, { ...style, bold: place === 0 })),
      ALL_SIDES,
      span,
    );
  const blank = (sides: string[] = [], span = 1): string => cell([paragraph('', { ...style, points: 5 })], sides, span);
  const stem = row([blank(['right']), blank([], 3)]);
  const arrowhead = row([cell([paragraph('▼', { ...style, points: 7 })], [], 2), blank([], 2)]);
  const branch = cell([paragraph('────────────►', { ...style, align: 'right' })], [], 2);
  const rows = steps.flatMap(({ kept, left }, place) => [
    row([box(kept, 2), blank([], 2)]),
    ...(place < steps.length - 1
      ? [stem, left.length > 0 ? row([blank(['right']), branch, box(left, 1)]) : '', arrowhead]
      : []),
  ]);
  return table(FLOW_COLUMNS, rows);
}

function table(widths: readonly number[], rows: readonly string[]): string {
  const margins =
    '<w:tblCellMar><w:top w:w="20" w:type="dxa"/><w:left w:w="60" w:type="dxa"/><w:bottom w:w="20" w:type="dxa"/><w:right w:w="60" w:type="dxa"/></w:tblCellMar>';
  const grid = widths.map((width) => `<w:gridCol w:w="${width}"/>`).join('');
  return `<w:tbl><w:tblPr><w:tblLayout w:type="fixed"/>${margins}</w:tblPr><w:tblGrid>${grid}</w:tblGrid>${rows.join('')}</w:tbl>`;
}

function row(cells: readonly string[], properties = ''): string {
  return `<w:tr><w:trPr><w:cantSplit/>${properties}</w:trPr>${cells.join('')}</w:tr>`;
}

function cell(paragraphs: readonly string[], sides: readonly string[], span = 1): string {
  const borders = sides.map((side) => `<w:${side} w:val="single" w:sz="6" w:color="000000"/>`).join('');
  return `<w:tc><w:tcPr><w:gridSpan w:val="${span}"/><w:tcBorders>${borders}</w:tcBorders><w:vAlign w:val="center"/></w:tcPr>${paragraphs.join('')}</w:tc>`;
}

function paragraph(
  text: string,
  { bold, italic, points = 11, align = 'left', after = 0, keepWithNext }: Style,
): string {
  const font = `<w:rPr>${bold ? '<w:b/>' : ''}${italic ? '<w:i/>' : ''}<w:sz w:val="${2 * points}"/></w:rPr>`;
  const layout = `${keepWithNext ? '<w:keepNext/>' : ''}<w:spacing w:after="${20 * after}"/><w:jc w:val="${align}"/>`;
  return `<w:p><w:pPr>${layout}${font}</w:pPr><w:r>${font}<w:t xml:space="preserve">${escapeText(text)}</w:t></w:r></w:p>`;
}
