import { escapeUTF8 } from 'entities';
import { InputError } from '../../errors.js';
import { type CellEdits, columnName, placeIn, tidyText } from '../sheet.js';
import { openPackage } from './package.js';
import { isFormula, rowsOf, type RowXml, withoutPrefixes } from './simplify.js';

const NAMESPACE = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';

/** Changes the one sheet's XML and nothing else, since exceljs would drop charts and more on saving. */
export async function editXlsx(bytes: Buffer, name: string, edits: CellEdits, shownAs: string): Promise<Buffer> {
  const { zip, sheets } = await openPackage(bytes, shownAs);
  const sheet = sheets.find((it) => tidyText(it.name) === name)!;
  const xml = withoutPrefixes(sheet.xml).replace(/<worksheet(?![^>]*\sxmlns=)/, `$& xmlns="${NAMESPACE}"`);
  const rows = new Map(rowsOf(xml).map((row) => [row.number, row]));
  for (const [number, values] of edits) {
    const row = rows.get(number) ?? { number, attributes: '', cells: [] };
    const formula = row.cells.find((cell) => values.has(cell.column) && isFormula(cell));
    if (formula) {
      throw new InputError({
        code: 'cell-formula',
        file: shownAs,
        place: placeIn({ name }, number, formula.column),
        message: 'The cell holds a formula, which is not overwritten.',
        cure: 'Clear it first.',
      });
    }
    const cells = [...row.cells.filter(({ column }) => !values.has(column)), ...[...values].flatMap(cellXml)];
    rows.set(number, { ...row, cells: cells.sort((a, b) => a.column - b.column) });
  }
  const data = [...rows.values()].sort((a, b) => a.number - b.number).map(rowXml);
  const [head, tail] = [xml.slice(0, xml.indexOf('<sheetData')), xml.slice(xml.indexOf('</sheetData>'))];
  zip.file(sheet.part, `${head.replace(/<dimension [^>]*\/>/, '')}<sheetData>${data.join('')}${tail}`);
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}

/** A new cell has no style, so that seconds are never shown as a time of day. */
function cellXml([column, value]: [number, string | number]): RowXml['cells'] {
  if (value === '') return [];
  if (typeof value === 'number') return [{ column, attributes: '', content: `<v>${value}</v>` }];
  return [{ column, attributes: ' t="inlineStr"', content: `<is><t>${escapeUTF8(value)}</t></is>` }];
}

function rowXml({ number, attributes, cells }: RowXml): string {
  const rest = (text: string): string => text.replace(/\s(r|spans)=("[^"]*"|'[^']*')/g, '');
  const xml = cells.map(
    (cell) => `<c r="${columnName(cell.column)}${number}"${rest(cell.attributes)}>${cell.content}</c>`,
  );
  return `<row r="${number}"${rest(attributes)}>${xml.join('')}</row>`;
}
