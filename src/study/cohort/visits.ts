import type { ProblemInput } from '../../errors.js';
import { numberOf } from '../../formats/numbers.js';
import type { Recording } from '../recording.js';
import { NO_VALUE } from './cohort.js';

/** Beyond this a score's arithmetic could not tell it from having no bound. */
const LARGEST = 1e8;

/** A map key that the rows of one participant's visit share, whatever their tasks. */
export function visitKeyOf({ participant, visit }: Pick<Recording, 'participant' | 'visit'>): string {
  return JSON.stringify([participant, visit]);
}

/** The rows of each visit, in the cohort's order. */
export function rowsByVisit(rows: readonly Recording[]): Map<string, Recording[]> {
  const visits = new Map<string, Recording[]>();
  for (const row of rows) visits.set(visitKeyOf(row), [...(visits.get(visitKeyOf(row)) ?? []), row]);
  return visits;
}

/** The number that one visit's rows give in a column. It may stand on any of them, and must be the same on all. */
export function numberOfVisit(rows: readonly Recording[], column: string): { value?: number; faults: ProblemInput[] } {
  const faults: ProblemInput[] = [];
  let first: { value: number; place: string } | undefined;
  for (const { columns, place } of rows) {
    const text = columns[column] ?? '';
    if (text === '' || NO_VALUE.test(text)) continue;
    const value = numberOf({ text });
    if (typeof value !== 'number' || Math.abs(value) > LARGEST) {
      const fault = value === 'ambiguous' ? 'may be a decimal or a thousand and more' : 'is not a number';
      const message = `A battery uses the column "${column}", and its value here ${fault}.`;
      const cure = 'Write it like 12 or 2.5, or leave the cell blank where it is not known.';
      faults.push({ code: 'battery-value', place, message, cure });
    } else if (!first) first = { value, place };
    else if (first.value !== value) {
      const message = `The column "${column}" has another value in ${first.place}, which is of the same visit.`;
      const cure = 'A battery needs one value for each visit. Correct one, or leave it blank.';
      faults.push({ code: 'battery-conflict', place, message, cure });
    }
  }
  return { value: first?.value, faults };
}
