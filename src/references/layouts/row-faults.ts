import { isEqual } from 'es-toolkit/predicate/isEqual';
import type { ProblemInput } from '../../errors.js';
import { filledCells, headerKey, type SheetRow } from '../../formats/sheet.js';
import { isHeaderLike, OTHER_HEADER, repeats } from '../../formats/table.js';
import { looseId } from '../../study/cohort/ids.js';
import type { Header } from './header.js';
import { columnLabel, type Grid, type NamedColumns, sourceOf } from './layout.js';

/** The first header further down that differs from the table's own, in any of its rows. */
export function findOtherHeader(
  grid: Grid,
  { anchor, last }: Header,
  keyColumn: number | undefined,
): { row: number; fault: ProblemInput } | undefined {
  const { rows } = grid.sheet;
  const first = rows[anchor];
  if (!first || keyColumn === undefined) return undefined;
  const textsOf = (row: SheetRow): string[] =>
    filledCells(row)
      .map(({ text }) => headerKey(text))
      .sort();
  const [heading, lowest] = [rows[anchor - 1], rows[last]];
  const other = rows.find((row, index) => {
    if (index <= last || !isHeaderLike(row, first, keyColumn)) return false;
    if (lowest && last > anchor && repeats(row, lowest)) return false;
    const isSame = rows.slice(anchor, last + 1).every((own, offset) => repeats(rows[index + offset] ?? own, own));
    const above = rows[index - 1];
    return !isSame || (heading && above && isEqual(textsOf(above), textsOf(heading)) && !repeats(above, heading));
  });
  return other && { row: other.number, fault: { ...sourceOf(grid, { row: other.number }), ...OTHER_HEADER } };
}

/** Only the first of the columns that share a key's header is read, so the others must say the same or nothing. */
export function twinFault(grid: Grid, { name, columns }: NamedColumns, row: SheetRow): ProblemInput | undefined {
  const [first, ...others] = columns;
  if (first === undefined) return undefined;
  const keyOf = (column: number): string => looseId(row.cells[column]?.text ?? '');
  const twin = others.find((column) => row.cells[column] && keyOf(column) !== keyOf(first));
  if (twin === undefined) return undefined;
  const [a, b] = [columnLabel(grid, first), columnLabel(grid, twin)];
  return {
    code: 'reference-twin-columns',
    ...sourceOf(grid, { row: row.number, column: twin }),
    message: `"${name}" heads both ${grid.flipped ? 'row' : 'column'} ${a} and ${b}, and their values differ.`,
    cure: `Name the one that is meant by its place, as in $${b}. Tables that stand side by side need a source each.`,
  };
}
