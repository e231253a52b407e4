import { sum } from 'es-toolkit/math/sum';
import { sumBy } from 'es-toolkit/math/sumBy';
import { fflate } from '../../formats/libraries.js';
import { escapeText } from '../page/html.js';

// The little of Office Open XML that paragraphs and tables need. Lengths are in twentieths of a point.

const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument';
const WORD = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
const MAIN_TYPE = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml';
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>';

/** A4, with margins of 2 cm. */
export const TEXT_WIDTH = 9638;
const PAGE =
  '<w:pgSz w:w="11906" w:h="16838"/>' +
  '<w:pgMar w:top="1134" w:right="1134" w:bottom="1134" w:left="1134" w:header="567" w:footer="567" w:gutter="0"/>';

export const CELL_MARGIN = 60;
const CELL_MARGINS = Object.entries({ top: 20, left: CELL_MARGIN, bottom: 20, right: CELL_MARGIN })
  .map(([side, width]) => `<w:${side} w:w="${width}" w:type="dxa"/>`)
  .join('');

export interface ParagraphStyle {
  bold?: boolean;
  italic?: boolean;
  points?: number;
  align?: 'left' | 'center' | 'right';
  /** The space below, in points. */
  after?: number;
  keepWithNext?: boolean;
  startsPage?: boolean;
}

export interface DocxCell {
  /** One paragraph or more. */
  content: string;
  borders?: ('top' | 'left' | 'bottom' | 'right')[];
  span?: number;
  /** A cell that is two rows tall starts in one, and continues in the next. */
  merge?: 'restart' | 'continue';
}

export function docxFile(body: readonly string[]): Uint8Array {
  const parts = {
    '[Content_Types].xml': `<Types xmlns="${PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/word/document.xml" ContentType="${MAIN_TYPE}"/></Types>`,
    '_rels/.rels': `<Relationships xmlns="${PACKAGE}/relationships"><Relationship Id="rId1" Type="${OFFICE}" Target="word/document.xml"/></Relationships>`,
    'word/document.xml': `<w:document xmlns:w="${WORD}"><w:body>${body.join('')}<w:sectPr>${PAGE}</w:sectPr></w:body></w:document>`,
  };
  const files = Object.entries(parts).map(([name, xml]) => [name, Buffer.from(DECLARATION + xml)] as const);
  // A zip file's dates are local, so this one gives the same bytes in every time zone.
  return fflate().zipSync(Object.fromEntries(files), { mtime: new Date(2000, 0, 2) });
}

/** A header row is repeated on each page. */
export function docxTable(widths: readonly number[], rows: readonly DocxCell[][], header?: DocxCell[]): string {
  const rowOf = (cells: readonly DocxCell[]): string => {
    const drawn = cells.map((cell, place) => {
      const start = sumBy(cells.slice(0, place), ({ span = 1 }) => span);
      return docxCell(cell, sum(widths.slice(start, start + (cell.span ?? 1))));
    });
    return `<w:tr><w:trPr><w:cantSplit/>${cells === header ? '<w:tblHeader/>' : ''}</w:trPr>${drawn.join('')}</w:tr>`;
  };
  const layout = `<w:tblW w:w="${sum(widths)}" w:type="dxa"/><w:tblLayout w:type="fixed"/><w:tblCellMar>${CELL_MARGINS}</w:tblCellMar>`;
  const grid = widths.map((width) => `<w:gridCol w:w="${width}"/>`).join('');
  const body = [...(header ? [header] : []), ...rows].map(rowOf).join('');
  return `<w:tbl><w:tblPr>${layout}</w:tblPr><w:tblGrid>${grid}</w:tblGrid>${body}</w:tbl>`;
}

function docxCell({ content, borders = [], span = 1, merge }: DocxCell, width: number): string {
  const extent = `<w:tcW w:w="${width}" w:type="dxa"/><w:gridSpan w:val="${span}"/>${merge ? `<w:vMerge w:val="${merge}"/>` : ''}`;
  const lines = borders.map((side) => `<w:${side} w:val="single" w:sz="6" w:color="000000"/>`).join('');
  return `<w:tc><w:tcPr>${extent}<w:tcBorders>${lines}</w:tcBorders><w:vAlign w:val="center"/></w:tcPr>${content}</w:tc>`;
}

export function paragraph(
  text: string,
  { bold, italic, points = 10, align = 'left', after = 0, keepWithNext, startsPage }: ParagraphStyle,
): string {
  const font = `<w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial"/>${bold ? '<w:b/>' : ''}${italic ? '<w:i/>' : ''}<w:sz w:val="${2 * points}"/></w:rPr>`;
  const breaks = `${keepWithNext ? '<w:keepNext/>' : ''}${startsPage ? '<w:pageBreakBefore/>' : ''}`;
  const layout = `${breaks}<w:spacing w:after="${20 * after}"/><w:jc w:val="${align}"/>`;
  return `<w:p><w:pPr>${layout}${font}</w:pPr><w:r>${font}<w:t xml:space="preserve">${escapeText(text)}</w:t></w:r></w:p>`;
}
