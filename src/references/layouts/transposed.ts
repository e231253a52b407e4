import type { SheetRow, Sheet } from '../../formats/sheet.js';
import type { SheetLayout } from './layout.js';
import { wide } from './wide.js';

/** A column per participant, and a row per item or total. */
export const transposed: SheetLayout = {
  read: (grid, reading) => wide.read({ ...grid, sheet: transpose(grid.sheet), flipped: true }, reading),
};

export function transpose(sheet: Sheet): Sheet {
  const rows: SheetRow[] = [];
  for (const { number, cells } of sheet.rows) {
    for (const [column, cell] of cells.entries()) {
      if (!cell) continue;
      const row = (rows[column] ??= { number: column + 1, cells: [], hidden: sheet.hiddenColumns?.has(column) });
      row.cells[number - 1] = cell.merged ? { ...cell, merged: cell.merged === 'down' ? 'across' : 'down' } : cell;
    }
  }
  const hiddenColumns = new Set(sheet.rows.filter(({ hidden }) => hidden).map(({ number }) => number - 1));
  return { name: sheet.name, hidden: sheet.hidden, hiddenColumns, rows: rows.filter(Boolean) };
}
