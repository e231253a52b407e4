import { type Form, type Item, NOT_SAID, type Tally } from './form.js';

/**
 * What is known of one item: a label, or points alone, as most workbooks have. A facet that is absent is unknown, and
 * one that is null does not apply. A mark with neither label nor points is unresolved.
 */
export interface Mark {
  label?: string;
  points?: number;
  facets?: Readonly<Record<string, string | null | undefined>>;
}

/** What is known of one recording. */
export interface Known {
  /** `marks[n - 1]` is item n, or what a score sheet says of target n. */
  marks: readonly (Mark | undefined)[];
  /** A list's entries, and whether more may have been said. */
  entries: { target: number | null; mark?: Mark }[];
  open: boolean;
}

/** One way in which an item or an entry could have been decided. */
export interface Filling {
  /** Absent where no label has a mark's points, and on a target that was not said. */
  label?: string;
  points: number;
  facets: Readonly<Record<string, string | null | undefined>>;
}

/** Every filling that agrees with a mark. Only the facets that these tallies read are told apart. */
export function fillingsOf(form: Form, mark: Mark | undefined, tallies: Tally[]): Filling[] {
  const { label, points, facets = {} } = mark ?? {};
  const labels = form.labels.filter((one) =>
    label === undefined ? (points ?? one.points) === one.points : one.name === label,
  );
  let fillings: Filling[] = labels.map((one) => ({ label: one.name, points: one.points, facets }));
  for (const { name, values } of form.facets) {
    const known = Object.hasOwn(facets, name) && facets[name] !== undefined;
    if (known || !tallies.some(({ where }) => where.facets.some(([used]) => used === name))) continue;
    const all = [null, ...values.map((value) => value.name)];
    fillings = fillings.flatMap((filling) =>
      all.map((value) => ({ ...filling, facets: { ...filling.facets, [name]: value } })),
    );
  }
  if (fillings.length > 0) return fillings;
  if (label !== undefined && label !== NOT_SAID) throw new RangeError(`The protocol "${form.test}" has no such label.`);
  return [{ points: points ?? 0, facets }];
}

/** What one decided item or entry gives to a tally. */
export function amountOf(tally: Tally, { label, points, facets }: Filling, item?: Item): number {
  const { where } = tally;
  if (where.labels && !where.labels.some((wanted) => wanted === label)) return 0;
  if (item && where.items && !where.items.includes(item.number)) return 0;
  if (!where.facets.every(([name, values]) => values.some((wanted) => wanted === facets[name]))) return 0;
  // A protocol is refused unless each item that a max selects has the attribute.
  if (tally.op === 'max') return item!.attrs.get(tally.attr)!;
  return tally.op === 'sum' ? points : 1;
}

/** Gives equal keys to marks that these tallies cannot tell apart, so that each of the few steps is made once. */
export function keyOfMarks(tallies: Tally[]): (mark: Mark | undefined) => string {
  const read = tallies.flatMap(({ where }) => where.facets.map(([name]) => name));
  return (mark) => {
    let key = mark?.label ?? `#${mark?.points}`;
    for (const name of read) key += `/${JSON.stringify(mark?.facets?.[name])}`;
    return key;
  };
}
