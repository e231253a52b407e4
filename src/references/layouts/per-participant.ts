import type { SheetLayout } from './layout.js';
import { long } from './long.js';
import { wide } from './wide.js';

/** One person's score sheet: items down the page, or else across it. The id is in the file's name or in a cell. */
export const filePerParticipant: SheetLayout = {
  read: (grid, reading) => (reading.source.item === undefined ? wide : long).read(grid, reading),
};

/** The same, on each sheet of a workbook. The id is the tab's name, unless the mapping names a cell. */
export const sheetPerParticipant: SheetLayout = {
  complete: (source) => ({ ...source, sheet: source.sheet ?? (source.participant ? '*' : '{participant}') }),
  read: filePerParticipant.read,
};
