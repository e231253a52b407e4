import { mapKeys } from 'es-toolkit/object/mapKeys';
import type { Estimate } from '../evaluation.js';

/** Estimates by the names of their figures, in the order of their rows. */
export type Estimates = Record<string, Estimate>;

export function notAvailable(why: string): Estimate {
  return { value: null, lower: null, upper: null, numerator: null, denominator: null, note: why };
}

/** A figure with no interval. NaN, which formulas give where they are undefined, becomes N/A with the reason. */
export function valueOr(value: number, why: string): Estimate {
  return Number.isNaN(value) ? notAvailable(why) : { ...notAvailable(''), value };
}

export function countEstimate(value: number, outOf: number | null = null): Estimate {
  return { ...notAvailable(''), value, numerator: outOf === null ? null : value, denominator: outOf };
}

export function ratio(numerator: number, denominator: number, whyNone: string): Estimate {
  return { ...valueOr(divide(numerator, denominator), whyNone), numerator, denominator };
}

export function bounds(lower: number, upper: number): Estimate {
  const finite = (bound: number): number | null => (Number.isFinite(bound) ? bound : null);
  const note = Number.isFinite(upper - lower) ? '' : 'unbounded: an unresolved total has no greatest value';
  return { ...notAvailable(note), lower: finite(lower), upper: finite(upper) };
}

export function withNote<T extends { note: string }>(row: T, note: string): T {
  return { ...row, note: [row.note, note].filter(Boolean).join('; ') };
}

export function allNotAvailable(names: readonly string[], why: string): Estimates {
  return Object.fromEntries(names.map((name) => [name, notAvailable(why)]));
}

export function prefixed(prefix: string, estimates: Estimates): Estimates {
  return mapKeys(estimates, (_, name) => `${prefix}.${name}`);
}

/** NaN where the denominator is zero, rounding aside. */
export function divide(numerator: number, denominator: number): number {
  return Math.abs(denominator) < 1e-12 ? NaN : numerator / denominator;
}

/** Unlike es-toolkit's, it takes typed arrays. */
export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** With divisor count - 1. */
export function variance(values: readonly number[] | Float64Array): number {
  const mean = sum(values) / values.length;
  let squares = 0;
  for (const value of values) squares += (value - mean) ** 2;
  return squares / (values.length - 1);
}
