import { uniq } from 'es-toolkit/array/uniq';
import { type Facet, type Item, type Label, NOT_SAID, UNCERTAIN } from './form.js';
import type { Complain, ProtocolKeys, ProtocolFile } from './schema.js';

const MAX_NAMES = 50;

/** A facet is a key of the reply, beside these. */
const REPLY_KEYS = ['item', 'heard', 'target', 'reason', 'decision', 'confidence'];

export function buildLabels({ labels, shape }: ProtocolFile, complain: Complain): Label[] {
  const built = Object.entries(labels).map(([name, { points, meaning = '' }]) => ({ name, points, meaning }));
  const least = shape === 'items' ? 2 : 1;
  if (built.length < least || built.length > MAX_NAMES) {
    const message = `Expected ${least} to ${MAX_NAMES} labels, and found ${built.length}.`;
    complain(['labels'], message, 'Declare each decision that a scorer may make.');
  } else if (built.every(({ points }) => points === 0)) {
    complain(['labels'], 'No label earns points.', 'Give points to the label for a right answer.');
  }
  const reserved = shape === 'list' ? [UNCERTAIN, NOT_SAID] : [UNCERTAIN];
  for (const { name } of built.filter(({ name }) => reserved.includes(name.toLowerCase()))) {
    const message = `"${name}" is a decision that this protocol already has.`;
    complain(['labels', name], message, 'Remove or rename the label.');
  }
  return built;
}

export function buildFacets({ facets = {} }: ProtocolFile, complain: Complain): Facet[] {
  return Object.entries(facets).map(([name, { meaning = '', values }]) => {
    const pairs = Array.isArray(values) ? uniq(values).map((value) => [value, ''] as const) : Object.entries(values);
    if (REPLY_KEYS.includes(name))
      complain(['facets', name], `"${name}" is already a key of the reply.`, 'Rename the facet.');
    if (pairs.length === 0 || pairs.length > MAX_NAMES) {
      const message = `Expected 1 to ${MAX_NAMES} values, and found ${pairs.length}.`;
      complain(['facets', name, 'values'], message, 'List the values that it can take.');
    }
    return { name, meaning, values: pairs.map(([value, sense]) => ({ name: value, meaning: sense })) };
  });
}

/** One name or several, as a key of the file gives them. */
type Written = string | number | (string | number)[];

/** The labels that a key of the file names, each checked. */
export function labelsNamed(
  written: Written | undefined,
  labels: Label[],
  path: ProtocolKeys,
  complain: Complain,
): string[] | undefined {
  return written === undefined ? undefined : chosenFrom(written, namesOf(labels), 'label', path, complain);
}

export function groupsNamed(written: Written, items: Item[], path: ProtocolKeys, complain: Complain): string[] {
  return chosenFrom(written, uniq(items.flatMap((item) => item.group ?? [])), 'group', path, complain);
}

export function chosenFrom(
  written: Written,
  known: string[],
  kind: string,
  path: ProtocolKeys,
  complain: Complain,
): string[] {
  const names = [written].flat().map(String);
  const cure = known.length > 0 ? `Use one of: ${known.join(', ')}.` : 'Declare it first.';
  for (const name of names) if (!known.includes(name)) complain(path, `There is no ${kind} "${name}".`, cure);
  return names;
}

export function namesOf(named: readonly { name: string }[]): string[] {
  return named.map(({ name }) => name);
}
