// The lists in test/fixtures/release-0.1.0 were recorded from that release, and are NEVER regenerated. A later release
// may add to what they name, and may not remove, rename or retype any of it. Where a test fails, mend the product.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ROOT } from '../support/study.js';

/** The names at each place, such as the flags of each command. A key is `name:type`, once for each of its types. */
export type Names = Record<string, string[]>;

/** What the release had that is not among the names found now. A key that had a type need not also be null. */
export function lostSinceRelease(list: string, found: Names) {
  const isOrNull = (name, names) =>
    name.endsWith(':null') && names.some((other) => other !== name && other.startsWith(name.replace(/null$/, '')));
  return Object.entries(pinned(list)).flatMap(([place, names]) =>
    names.filter((name) => !found[place]?.includes(name) && !isOrNull(name, names)).map((name) => `${place}: ${name}`),
  );
}

/** The release's keys that now hold a type that they did not hold. Null says nothing of a key's type. */
export function retypedSinceRelease(list: string, found: Names) {
  const keyOf = (name) => name.split(':')[0];
  const isTyped = (name) => !name.endsWith(':null');
  return Object.entries(pinned(list)).flatMap(([place, names]) => {
    const keys = new Set(names.filter(isTyped).map(keyOf));
    const retyped = (found[place] ?? []).filter(
      (name) => keys.has(keyOf(name)) && isTyped(name) && !names.includes(name),
    );
    return retyped.map((name) => `${place}: ${name}`);
  });
}

/** The places where the release's names no longer stand in the release's order. */
export function reorderedSinceRelease(list: string, found: Names) {
  return Object.entries(pinned(list)).flatMap(([place, names]) => {
    const now = (found[place] ?? []).filter((name) => names.includes(name));
    const then = names.filter((name) => now.includes(name));
    return now.join() === then.join() ? [] : [`${place}: ${now.join(' ')}`];
  });
}

/** In a list, spaces part the names of a place, and `name:number|null` stands for `name:number` and `name:null`. */
function pinned(list: string): Names {
  const lines: Record<string, string> = parse(
    readFileSync(join(ROOT, `test/fixtures/release-0.1.0/${list}.yaml`), 'utf8'),
  );
  const withEachType = (word) => {
    const [name, types] = word.split(':');
    return types ? types.split('|').map((type) => `${name}:${type}`) : [name];
  };
  return Object.fromEntries(
    Object.entries(lines).map(([place, line]) => [place, line.split(' ').flatMap(withEachType)]),
  );
}
