import type { ReferenceSource } from '../schema.js';
import type { SheetLayout } from './layout.js';
import { long } from './long.js';
import { filePerParticipant, sheetPerParticipant } from './per-participant.js';
import { transposed } from './transposed.js';
import { wide } from './wide.js';

const LAYOUTS: Record<NonNullable<ReferenceSource['layout']>, SheetLayout> = {
  wide,
  long,
  transposed,
  'sheet-per-participant': sheetPerParticipant,
  'file-per-participant': filePerParticipant,
};

export function layoutOf({ layout, item }: ReferenceSource): SheetLayout {
  return LAYOUTS[layout ?? (item === undefined ? 'wide' : 'long')];
}
