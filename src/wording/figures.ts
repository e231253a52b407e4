export const NOT_AVAILABLE = 'N/A';

/** Why a cell is not ranked, as a table says it. */
export const UNRANKED_LABELS = {
  human: 'human transcript',
  'not-scorable': 'not scorable',
  'no-replies': 'no replies',
};

type Maybe = number | null | undefined;

export interface CellNames {
  asr: string;
  scorer: string;
  condition: string;
}

/** A share as a percentage. Only all is 100% and only none is 0%, however near the rest come. */
export function percent(share: Maybe, digits = 1): string {
  if (share === null || share === undefined) return NOT_AVAILABLE;
  if (share === 0 || share === 1) return `${share * 100}%`;
  const step = 10 ** -digits;
  if (share > 0 && share * 100 < step / 2) return `<${decimal(step, digits)}%`;
  if (share < 1 && share * 100 >= 100 - step / 2) return `>${decimal(100 - step, digits)}%`;
  return `${decimal(share * 100, digits)}%`;
}

export function decimal(value: Maybe, digits = 2): string {
  if (value === null || value === undefined) return NOT_AVAILABLE;
  const text = Math.abs(value).toFixed(digits);
  return value < 0 && Number(text) > 0 ? `−${text}` : text;
}

/** A difference between two shares, in percentage points. */
export function points(difference: Maybe): string {
  return decimal(difference === null || difference === undefined ? null : difference * 100, 1);
}

export function whole(count: Maybe): string {
  if (count === null || count === undefined) return NOT_AVAILABLE;
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${whole(count)} ${count === 1 ? one : many}`;
}

/** Empty where there is no interval. */
export function interval(
  { lower, upper }: Record<'lower' | 'upper', number | null>,
  format: (bound: Maybe) => string,
): string {
  return lower === null && upper === null ? '' : `${format(lower)} to ${format(upper)}`;
}

/** Empty where the figure is no ratio. */
export function fraction({ numerator, denominator }: Record<'numerator' | 'denominator', number | null>): string {
  return numerator === null || denominator === null ? '' : `${whole(numerator)} of ${whole(denominator)}`;
}

export function probability(p: Maybe): string {
  return typeof p === 'number' && p < 0.001 ? '< 0.001' : decimal(p, 3);
}

/** A total, or the range that its unresolved items leave open. */
export function total(range: { lower: number; upper: number; exact?: boolean } | null): string {
  if (range === null) return NOT_AVAILABLE;
  const lower = Number(range.lower.toFixed(2));
  const upper = Number(range.upper.toFixed(2));
  if (range.lower === -Infinity) return range.upper === Infinity ? 'any' : `${upper} or less`;
  if (range.upper === Infinity) return `${lower} or more`;
  if (range.lower < range.upper) return `${lower} to ${upper}`;
  return range.exact === false ? `${lower} or N/A` : String(lower);
}

export function listed(words: readonly string[]): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} and ${words.at(-1)}`;
}

/** Names the cells of one task, leaving the condition out where there is only one. */
export function cellNamer(cells: readonly CellNames[]): (cell: CellNames) => string {
  const several = new Set(cells.map(({ condition }) => condition)).size > 1;
  return ({ asr, scorer, condition }) => `${asr} + ${scorer}${several ? ` (${condition})` : ''}`;
}

/** A name, with "k of n" where it is about the recordings that a person transcribed, and not all. */
export function withSubset(name: string, subset: { recordings: number; of: number } | undefined): string {
  return subset ? `${name} (${whole(subset.recordings)} of ${whole(subset.of)})` : name;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(milliseconds < 10 ? 1 : 0))} ms`;
  return milliseconds < 120_000
    ? `${Number((milliseconds / 1000).toFixed(1))} s`
    : `${Number((milliseconds / 60_000).toFixed(1))} min`;
}

/** Seconds as `m:ss`. */
export function clock(seconds: number, digits = 0): string {
  const rounded = Math.floor(Math.max(0, seconds) * 10 ** digits + 1e-6) / 10 ** digits;
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(digits).padStart(digits ? digits + 3 : 2, '0')}`;
}

/** Prices are in whatever currency the study file uses. */
export function money(amount: number): string {
  return amount === 0 || amount >= 0.1 ? decimal(amount) : String(Number(amount.toPrecision(2)));
}

export function partName({ first, last }: { first: number; last: number }): string {
  return first === last ? `item ${first}` : `items ${first} to ${last}`;
}

export function sessionName({ participant, visit }: { participant: string; visit: string }): string {
  return visit ? `${participant} visit ${visit}` : participant;
}
