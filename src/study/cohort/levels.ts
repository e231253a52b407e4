import type { Problem } from '../../errors.js';
import { listSome } from '../../formats/nearest.js';
import { tidyText } from '../../formats/sheet.js';
import { bandOf, columnOf, type Recording } from '../recording.js';

/** One value of a cohort column, as it is most often written, and the other ways in which it is. */
interface Level {
  label: string;
  otherSpellings: string[];
}

/** What the spellings of one value share, whatever their case, spacing and Unicode form. `1 2` is still not `12`. */
export function levelKey(value: string): string {
  const folded = tidyText(value).normalize('NFKC').toLowerCase().toUpperCase();
  return folded.replace(/\s+/g, ' ').replace(/(?<!\d) | (?!\d)/g, '');
}

/** Whether a row has one of these values or bands in a column, however either is spelt. */
export function hasLevel(recording: Recording, column: string, values: readonly string[]): boolean {
  const held = [columnOf(recording, column) ?? '', bandOf(recording, column) ?? []].flat().map(levelKey);
  return values.some((value) => held.includes(levelKey(value)));
}

/** A column's levels in the order of their labels, which the order of the rows does not change. */
export function levelsOf(recordings: readonly Recording[], column: string): Level[] {
  const counts = new Map<string, number>();
  for (const recording of recordings) {
    const value = (columnOf(recording, column) ?? '').normalize();
    counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const levels = new Map<string, Level>();
  for (const [value] of [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || (a < b ? -1 : 1))) {
    const level = levels.get(levelKey(value));
    if (level) level.otherSpellings.push(value);
    else levels.set(levelKey(value), { label: value, otherSpellings: [] });
  }
  return [...levels.values()].sort((a, b) => (a.label < b.label ? -1 : 1));
}

export function spellingWarnings(levels: Level[], column: string, file: string): Problem[] {
  const merged = levels.flatMap(({ label, otherSpellings }) => otherSpellings.map((it) => `"${it}" as "${label}"`));
  if (merged.length === 0) return [];
  const message = `Values of "${column}" that differ only in case or spacing are read as one: ${listSome(merged)}.`;
  const cure = 'Spell them alike, or, if they are different groups, give them different names.';
  return [{ severity: 'warning', code: 'cohort-level-spelling', file, message, cure }];
}
