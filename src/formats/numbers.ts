import type { SheetCell } from './sheet.js';

type DecimalMark = '.' | ',';

/** Such as 1,234 or 1.234: a thousand and more in one country, little more than one in another. */
const THOUSANDS_OR_DECIMAL = /^[1-9]\d{0,2}([.,])\d{3}$/;

/** A cell's number, typed with a decimal point or a decimal comma. `mark` is what the rest of the file uses. */
export function numberOf(cell: SheetCell, mark?: DecimalMark): number | 'ambiguous' | undefined {
  if (cell.number !== undefined) return cell.number;
  if (cell.kind) return undefined;
  const text = cell.text.normalize('NFKC').replace(/^'/, '').replace(/^[−–]/, '-');
  const doubtful = THOUSANDS_OR_DECIMAL.exec(text)?.[1];
  if (doubtful && doubtful !== (mark ?? '.')) return mark ? Number(text.replace(doubtful, '')) : 'ambiguous';
  if (/^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?$/i.test(text)) return Number(text.replace(',', '.')) + 0;
  const [, whole, separator, point, fraction = '0'] = /^(\d{1,3}(?:([,.' ])\d{3})+)(?:([.,])(\d+))?$/.exec(text) ?? [];
  return !whole || separator === point ? undefined : Number(`${whole.replace(/\D/g, '')}.${fraction}`);
}

/** The decimal mark that these cells show beyond doubt, if they show one. */
export function decimalMarkOf(cells: readonly SheetCell[]): DecimalMark | undefined {
  const typed = cells.filter(({ text, number }) => number === undefined && !THOUSANDS_OR_DECIMAL.test(text));
  const marks = new Set(typed.flatMap(({ text }) => /\d([.,])\d+$/.exec(text)?.[1] ?? []));
  return marks.size === 1 ? (marks.has(',') ? ',' : '.') : undefined;
}
