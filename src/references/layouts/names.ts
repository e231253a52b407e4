import type { Captures } from '../../formats/name-pattern.js';
import type { ReferenceSource } from '../schema.js';
import type { ColumnMeaning, ItemName } from './layout.js';

/** One header or pattern of the mapping, and what its cells hold. */
export interface NamedColumn extends Pick<ColumnMeaning, 'role' | 'name'> {
  pattern: string;
  /** The item, where the mapping and not the header says which it is. */
  item?: string | number;
  /** Its columns are the items in order. */
  isOrdered?: boolean;
}

export function itemNames({ items }: ReferenceSource): NamedColumn[] {
  if (items === undefined) return [];
  if (typeof items === 'string' || Array.isArray(items)) {
    return [items].flat().map((pattern) => ({ role: 'score', pattern, isOrdered: !namesAnItem(pattern) }));
  }
  return Object.entries(items).map(([pattern, item]) => ({ role: 'score', pattern, item }));
}

export function totalNames({ totals = {} }: ReferenceSource): NamedColumn[] {
  if (typeof totals === 'string') return [{ role: 'total', pattern: totals }];
  return Object.entries(totals).map(([name, pattern]) => ({ role: 'total', name, pattern }));
}

/** What a clinician writes beside a score. */
export function remarkNames({ response, note, facets = {} }: ReferenceSource): NamedColumn[] {
  return [
    ...(response === undefined ? [] : [{ role: 'response', pattern: response } as const]),
    ...(note === undefined ? [] : [{ role: 'note', pattern: note } as const]),
    ...Object.entries(facets).map(([name, pattern]) => ({ role: 'facet', name, pattern }) as const),
  ];
}

export function namesAnItem(pattern: string): boolean {
  return /\{(n|target)\}/.test(pattern);
}

export function itemOf(shown: string, captures: Captures, given?: string | number): ItemName {
  if (given !== undefined) return typeof given === 'number' ? { number: given, shown } : { target: given, shown };
  return { number: captures.n === undefined ? undefined : Number(captures.n), target: captures.target, shown };
}
