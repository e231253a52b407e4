import { z } from 'zod';
import type { Problem } from '../errors.js';
import { listSome } from '../formats/nearest.js';
import { decimalMarkOf, numberOf } from '../formats/numbers.js';
import { NO_VALUE } from './cohort/cohort.js';
import { levelKey } from './cohort/levels.js';
import { columnOf, type Recording } from './recording.js';

/** A column with more is a measurement or free text, and its levels would each hold a few people. */
export const MOST_LEVELS = 50;
const NOT_A_NUMBER = 'not a number';

/** The numbers from `from`, up to but not including the next band's. */
interface Band {
  label: string;
  from: number;
}

type DeclaredBands = number[] | Record<string, number>;

export const bandsSchema = z
  .union([z.array(z.number()), z.record(z.string(), z.number())])
  .superRefine((declared, context) => {
    const message = faultOfBands(declared);
    if (message) context.addIssue({ code: 'custom', message });
  })
  .describe('The number at which each band starts, as in [60, 70], or by its label, as in { low: 0, high: 13 }.');

/** Every level that a banded column can have, in order. A blank is last. */
export function bandLabels(declared: DeclaredBands): string[] {
  return [...bandsOf(declared).map(({ label }) => label), NOT_A_NUMBER, ''];
}

/** Gives each row its band of a column, and leaves the cell as it is. It warns of cells that are no number. */
export function assignBands(recordings: Recording[], column: string, declared: DeclaredBands, file: string): Problem[] {
  const bands = bandsOf(declared);
  const cells = recordings.map((recording) => ({ recording, text: columnOf(recording, column) ?? '' }));
  const mark = decimalMarkOf(cells);
  const unread: string[] = [];
  for (const { recording, text } of cells) {
    const number = numberOf({ text }, mark);
    const band = typeof number === 'number' ? bands.findLast(({ from }) => from <= number) : undefined;
    const label = band?.label ?? (text === '' || NO_VALUE.test(text) ? '' : NOT_A_NUMBER);
    recording.bands = new Map(recording.bands).set(column.toLowerCase(), label);
    if (label === NOT_A_NUMBER && !recording.exclude) unread.push(recording.place);
  }
  if (unread.length === 0) return [];
  const message = `"${column}" has bands, and these rows fall under "${NOT_A_NUMBER}": ${listSome(unread)}.`;
  const cure = 'Write a plain number in each, or leave it blank.';
  return [{ severity: 'warning', code: 'cohort-band-value', file, message, cure }];
}

/** What lies under the first edge is a band too, so that every number has one. */
function bandsOf(declared: DeclaredBands): Band[] {
  const bands = Array.isArray(declared)
    ? declared.map((from, index) => ({ from, label: describeBand(from, declared[index + 1]) }))
    : Object.entries(declared).map(([label, from]) => ({ from, label }));
  return bands[0] ? [{ label: `under ${bands[0].from}`, from: -Infinity }, ...bands] : [];
}

function describeBand(from: number, next: number | undefined): string {
  return next === undefined ? `${from} and over` : `${from} to under ${next}`;
}

function faultOfBands(declared: DeclaredBands): string | undefined {
  const edges = Object.values(declared);
  const labels = bandLabels(declared);
  if (edges.length === 0) return 'Expected the number at which each band starts, as in [60, 70, 80]';
  if (labels.length > MOST_LEVELS) return `Expected at most ${MOST_LEVELS - 3} bands`;
  if (labels.some((text) => numberOf({ text }) !== undefined))
    return 'Expected a label and then its number, as in { low: 0 }. A label cannot be a number';
  if (edges.some((edge, index) => edge <= (edges[index - 1] ?? -Infinity)))
    return 'Expected each band to start at a higher number than the one before it';
  if (new Set(labels.map(levelKey)).size < labels.length) return 'Expected each band to have a label of its own';
  return undefined;
}
