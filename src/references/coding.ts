import type { ProblemInput } from '../errors.js';
import { listSome, suggest } from '../formats/nearest.js';
import { numberOf } from '../formats/numbers.js';
import { type SheetCell, faultOf, headerKey, tidyText } from '../formats/sheet.js';
import { type Form, NOT_SAID, pointsOf } from '../protocol/form.js';
import type { DeclaredCoding } from './schema.js';

/** REDCap's label exports write a choice as `95 = Physical problem`. */
const CODE_WITH_LABEL = /^(-?\d+)\s*=\s*\p{L}/u;

export type DecodedScore = { points: number; label?: string } | { points: null; missing: string };

/** What the values of one column mean. Nothing that is not declared is given a meaning, but a number as its points. */
export class Coding {
  private readonly values?: CodeMap<string | number>;
  private readonly missing: CodeMap<string>;

  constructor(
    readonly declared: DeclaredCoding,
    /** The keys of `columns` that it was made from. */
    readonly names: readonly string[] = [],
  ) {
    const { values, missing = [] } = declared;
    this.values = values && new CodeMap(Object.entries(values));
    this.missing = new CodeMap(
      Array.isArray(missing) ? missing.map((code) => [String(code), String(code)]) : Object.entries(missing),
    );
  }

  knows(cell: SheetCell): boolean {
    return (this.missing.get(cell) ?? this.values?.get(cell) ?? numberOf(cell)) !== undefined;
  }

  missingReason(cell: SheetCell): string | undefined {
    return this.missing.get(cell);
  }

  item(cell: SheetCell, form: Form): DecodedScore | ProblemInput {
    const missing = this.missing.get(cell);
    if (missing !== undefined) return { points: null, missing };
    const meaning = this.values ? this.values.get(cell) : plainNumber(cell);
    const decoded = meaning === undefined ? undefined : decodeMeaning(meaning, form);
    if (decoded) return decoded;
    const known = this.declared.values
      ? `The declared values are ${listSome(Object.keys(this.declared.values))}.`
      : `The protocol's points are ${allowedPoints(form).join(', ')}.`;
    return unknown(cell, `${known} Correct the cell, or declare it under "values" or "missing".`);
  }

  total(cell: SheetCell): DecodedScore | ProblemInput {
    const missing = this.missing.get(cell);
    if (missing !== undefined) return { points: null, missing };
    const points = this.values?.get(cell) ?? plainNumber(cell);
    if (typeof points === 'number') return { points };
    return unknown(cell, 'A total is a number. Correct the cell, or declare it under "missing".');
  }

  /** The facet's value, or null where the cell says that it has none. */
  facet(cell: SheetCell, choices: string[]): string | null | ProblemInput {
    if (this.missing.get(cell) !== undefined) return null;
    const typed = String(this.values?.get(cell) ?? cell.text);
    const cure = `${suggest(typed, choices, "facet's values")} Declare other codes under "columns".`;
    return choices.find((choice) => headerKey(choice) === headerKey(typed)) ?? unknown(cell, cure);
  }
}

/** A declared label or number of points, if the form has it. */
export function decodeMeaning(meaning: string | number, form: Form): DecodedScore | undefined {
  if (typeof meaning === 'string') {
    const points = pointsOf(form, meaning);
    if (points !== undefined) return { points, label: meaning };
    return /^\d+(\.\d+)?$/.test(meaning) ? decodeMeaning(Number(meaning), form) : undefined;
  }
  const labels = form.labels.filter(({ points }) => points === meaning).map(({ name }) => name);
  if (form.shape === 'list' && meaning === 0) labels.push(NOT_SAID);
  if (labels.length === 0) return undefined;
  return labels.length === 1 ? { points: meaning, label: labels[0] } : { points: meaning };
}

export function allowedPoints(form: Form): number[] {
  const points = [...form.labels.map((label) => label.points), ...(form.shape === 'list' ? [0] : [])];
  return [...new Set(points)].sort((a, b) => a - b);
}

function plainNumber(cell: SheetCell): number | undefined {
  const number = cell.text === '½' ? 0.5 : numberOf(cell);
  return typeof number === 'number' ? number : undefined;
}

/** A long entry is not repeated, since it may be what the participant said. */
function unknown(cell: SheetCell, cure: string): ProblemInput {
  const isDate = cell.kind === 'date' || cell.kind === 'time';
  const shown = cell.text.length <= 12 ? `"${cell.text}"` : 'The text in this cell';
  const message = `${isDate ? `The date or time "${cell.text}"` : shown} has no declared meaning.`;
  return faultOf(cell) ?? { code: 'reference-value', message, cure };
}

/** Finds a code however it is spelt: `1`, `1.0` and `1,0` are one, and so are `na` and `NA` unless both are declared. */
class CodeMap<T> {
  private readonly exact = new Map<string, T>();
  private readonly loose = new Map<string, T | undefined>();

  constructor(entries: [string, T][]) {
    for (const [code, value] of entries) {
      const key = looseCode({ text: tidyText(code) });
      this.exact.set(tidyText(code), value);
      this.loose.set(key, this.loose.has(key) && this.loose.get(key) !== value ? undefined : value);
    }
  }

  get(cell: SheetCell): T | undefined {
    if (this.exact.size === 0) return undefined;
    const code = (): string => CODE_WITH_LABEL.exec(cell.text)?.[1] ?? '\n';
    return this.exact.get(cell.text) ?? this.loose.get(looseCode(cell)) ?? this.loose.get(code());
  }
}

export function looseCode(cell: SheetCell): string {
  const number = plainNumber(cell);
  if (number !== undefined) return String(number);
  return cell.text
    .toLowerCase()
    .replace(/\s+|\uFE0E|\uFE0F/g, '')
    .replace(/[−–—]/g, '-')
    .replace(/[✔√]/g, '✓')
    .replace(/[✘✕✖×]/g, '✗');
}
