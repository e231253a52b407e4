import { sum } from 'es-toolkit/math/sum';
import JSZip from 'jszip';
import { columnName, parseAddress, requireSize } from '../sheet.js';
import type { XlsxPackage } from './package.js';

/** Stands in a formula's cell where the file stores no result. */
export const UNCALCULATED = '#UNCALCULATED';

const LAST_ROW = 1_048_576;

export interface RowXml {
  number: number;
  attributes: string;
  cells: { column: number; attributes: string; content: string }[];
}

/**
 * Rebuilds a workbook from its values and styles alone. exceljs fails or stalls on comments, tables, charts,
 * whole-column drop-downs, prefixed XML, cells with no address and a sheet named "History", and loses a formula's 0.
 */
export async function simplify(book: XlsxPackage, shownAs: string): Promise<ArrayBuffer> {
  const zip = new JSZip();
  const numbers = book.sheets.map((_, index) => index + 1);
  const tabs = numbers.map((n) => `<sheet name="s${n}" sheetId="${n}" r:id="r${n}"/>`).join('');
  const relations = numbers.map((n) => `<Relationship Id="r${n}" Target="worksheets/sheet${n}.xml"/>`).join('');
  zip.file('xl/workbook.xml', `<workbook><workbookPr/><sheets>${tabs}</sheets></workbook>`);
  zip.file('xl/_rels/workbook.xml.rels', `<Relationships>${relations}</Relationships>`);
  const strings = elementsOf(withoutPrefixes(book.sharedStrings ?? ''), 'si');
  const plainStrings = strings.map(([, xml]) => `<si><t>${plainText(xml)}</t></si>`).join('');
  zip.file('xl/sharedStrings.xml', `<sst>${plainStrings}</sst>`);
  // exceljs drops the backslash of a format such as `0\s`, and then takes the number for a time.
  if (book.styles) zip.file('xl/styles.xml', withoutPrefixes(book.styles).replace(/\\([a-z])/gi, '&quot;$1&quot;'));

  const sheets = book.sheets.map(({ xml }) => rowsOf(withoutPrefixes(xml)));
  const widths = sheets
    .flat()
    .map(({ cells }) => cells.reduce((most, it) => (it.content ? Math.max(most, it.column + 1) : most), 0));
  const widest = widths.reduce((a, b) => Math.max(a, b), 0);
  requireSize(widest, sum(widths), shownAs);
  // Some libraries store 0 for every formula, and leave the calculating to whoever opens the file.
  const formulas = book.awaitsCalculation ? sheets.flat().flatMap(({ cells }) => cells.filter(isFormula)) : [];
  const zerosAreFalse = formulas.length > 2 && formulas.every(({ content }) => content.includes('<v>0</v>'));
  for (const [index, rows] of sheets.entries()) {
    const data = rows.map((row) => simplifyRow(row, zerosAreFalse, book.styles !== undefined)).join('');
    zip.file(`xl/worksheets/sheet${index + 1}.xml`, `<worksheet><sheetData>${data}</sheetData></worksheet>`);
  }
  return zip.generateAsync({ type: 'arraybuffer', compression: 'STORE' });
}

export function rowsOf(xml: string): RowXml[] {
  let number = 0;
  return elementsOf(xml, 'row').map(([attributes, content]) => {
    number = Number(attributeOf(attributes, 'r') ?? number + 1);
    if (!(number >= 1 && number <= LAST_ROW)) throw new Error('A row has no place on a sheet');
    let column = -1;
    const cells = elementsOf(content, 'c').map(([attributes, content]) => {
      column = parseAddress(attributeOf(attributes, 'r') ?? '')?.column ?? column + 1;
      return { column, attributes, content };
    });
    return { number, attributes, cells };
  });
}

/** The attributes and content of each element of a name that does not nest, in one pass. */
export function elementsOf(xml: string, name: string): [attributes: string, content: string][] {
  const elements: [string, string][] = [];
  const opening = new RegExp(`<${name}(?=[\\s/>])([^<>]*)>`, 'g');
  for (let match = opening.exec(xml); match; match = opening.exec(xml)) {
    const [, attributes = ''] = match;
    const end = attributes.endsWith('/') ? opening.lastIndex : xml.indexOf(`</${name}>`, opening.lastIndex);
    if (end < 0) throw new Error('An element is not closed');
    elements.push([attributes.replace(/\/$/, ''), xml.slice(opening.lastIndex, end)]);
    opening.lastIndex = end;
  }
  return elements;
}

const ATTRIBUTES = {
  r: /\sr=["']([^"']*)/,
  s: /\ss=["']([^"']*)/,
  t: /\st=["']([^"']*)/,
  ref: /\sref=["']([^"']*)/,
  min: /\smin=["']([^"']*)/,
  max: /\smax=["']([^"']*)/,
  hidden: /\shidden=["'](1|true)/,
};

export function attributeOf(attributes: string, name: keyof typeof ATTRIBUTES): string | undefined {
  return ATTRIBUTES[name].exec(attributes)?.[1];
}

export function withoutPrefixes(xml: string): string {
  const prefix = /<(\w+):(worksheet|sst|styleSheet)\b/.exec(xml.slice(0, 1000))?.[1];
  return prefix ? xml.replaceAll(`<${prefix}:`, '<').replaceAll(`</${prefix}:`, '</') : xml;
}

function simplifyRow({ number, attributes, cells }: RowXml, zerosAreFalse: boolean, hasStyles: boolean): string {
  let xml = '';
  for (const cell of cells) {
    let type = attributeOf(cell.attributes, 't') ?? 'n';
    let value = elementsOf(cell.content, 'v')[0]?.[1] ?? '';
    if (type === 'inlineStr' && cell.content.includes('<is')) value = plainText(cell.content);
    if (isFormula(cell) && (zerosAreFalse || (value === '' && !(type === 'str' && cell.content.includes('<v'))))) {
      [type, value] = ['e', UNCALCULATED];
    }
    if (value.trim() === '') continue;
    if (type === 'd') value = value.replace(/T00:00:00[.0]*Z?$/, '');
    if (type === 'b') value = /^(1|true)$/i.test(value) ? '1' : '0';
    if (type === 'd' || type === 'inlineStr') type = 'str';
    const style = (hasStyles && attributeOf(cell.attributes, 's')) || '0';
    xml += `<c r="${columnName(cell.column)}${number}" s="${style}" t="${type}"><v>${value}</v></c>`;
  }
  return xml && `<row r="${number}"${attributeOf(attributes, 'hidden') ? ' hidden="1"' : ''}>${xml}</row>`;
}

export function isFormula({ content }: RowXml['cells'][number]): boolean {
  return /<f[\s/>]/.test(content);
}

/** Joins the runs of rich text, less the reading that Japanese Excel stores beside them. */
function plainText(xml: string): string {
  const [head = '', ...rest] = xml.split('<rPh');
  const written = head + rest.map((part) => part.slice(part.indexOf('</rPh>') + 1)).join('');
  return elementsOf(written, 't')
    .map(([, text]) => text)
    .join('');
}
