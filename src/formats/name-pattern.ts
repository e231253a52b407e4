import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { memoize } from 'es-toolkit/function/memoize';
import { escapeRegExp } from 'es-toolkit/string/escapeRegExp';

const PLACEHOLDER = /\{\w+\}/g;
const MAX_NAME_LENGTH = 400;
const WORD = '[\\p{L}\\p{M}\\p{N}]';
const MOST_WORDS = 8;

export type Captures = Partial<Record<string, string>>;

/** Tells, for some placeholders, whether a text is one of their values. */
export type KnownValues = Record<string, (text: string) => boolean>;

interface PatternOptions {
  forms?: Captures;
  any?: string;
  space?: string;
}

export function placeholdersOf(pattern: string): string[] {
  return [...pattern.matchAll(PLACEHOLDER)].map(([placeholder]) => placeholder.slice(1, -1));
}

/**
 * Matches names against a pattern such as `{participant}_{task}`, in any case; `*` stands for anything.
 * `forms` gives a placeholder its own regular expression. `space` is what a space or underscore stands for.
 */
export function compilePattern(
  pattern: string,
  { forms = {}, any = '.', space }: PatternOptions = {},
): (name: string) => Captures | undefined {
  const seen = new Set<string>();
  const parts = pattern.normalize().split(/(\{[A-Za-z]+\}|\*+|[\s_]+)/);
  const source = parts.map((part) => {
    const name = /^\{([A-Za-z]+)\}$/.exec(part)?.[1];
    if (part.startsWith('*')) return `${any}*?`;
    if (space && /^[\s_]+$/.test(part)) return space;
    if (!name) return escapeRegExp(part);
    if (seen.size === seen.add(name).size) return `\\k<${name}>`;
    return `(?<${name}>${(Object.hasOwn(forms, name) && forms[name]) || `${any}+?`})`;
  });
  const expression = new RegExp(`^${source.join('')}$`, 'isu');
  return (name) => {
    const match = name.length > MAX_NAME_LENGTH ? null : expression.exec(name.normalize());
    return match ? { ...match.groups } : undefined;
  };
}

/**
 * The same, where a name such as `P-01-digit-span` can be split in several ways. It takes the way in which every
 * placeholder of `known` has a known value, or else one of them does, the earlier first.
 */
export function compileKnownPattern(
  pattern: string,
  known: KnownValues,
  options: PatternOptions = {},
): (name: string) => Captures | undefined {
  const plain = compilePattern(pattern, options);
  const placeholders = Object.entries(known).filter(([key]) => placeholdersOf(pattern).includes(key));
  if (placeholders.length === 0 || pattern.split(/\*+|\{/).length <= 2) return plain;
  // A long table repeats each id on many rows, and a split compiles several expressions.
  return memoize((name: string) => {
    const fallback = plain(name);
    if (!fallback) return undefined;
    const runs = runsOfWords(name.normalize());
    const present = placeholders
      .map(([key, isKnown]) => ({ key, values: runs.filter(isKnown) }))
      .filter(({ values }) => values.length > 0);
    if (present.every(({ key, values }) => values[0] === fallback[key])) return fallback;
    for (const chosen of [present, ...present.map((one) => [one])]) {
      const forms = { ...options.forms };
      for (const { key, values } of chosen)
        forms[key] = `(?<!${WORD})(?:${values.map(escapeRegExp).join('|')})(?!${WORD})`;
      const found = compilePattern(pattern, { ...options, forms })(name);
      if (found) return found;
    }
    return fallback;
  });
}

/** Each stretch of a few whole words, the longest first. */
function runsOfWords(name: string): string[] {
  const words = [...name.matchAll(new RegExp(`${WORD}+`, 'gu'))];
  const runs = words.flatMap((first, at) =>
    words.slice(at, at + MOST_WORDS).map((last) => name.slice(first.index, last.index + last[0].length)),
  );
  return runs.sort((a, b) => b.length - a.length);
}

/** The files under a folder, sorted, with forward slashes. Hidden files and Office's lock files are left out. */
export async function listFiles(folder: string, depth: number): Promise<string[]> {
  const files: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (/^(\.|~\$)/.test(entry.name)) continue;
    const path = join(folder, entry.name);
    const kind = entry.isSymbolicLink() ? await stat(path).catch(() => undefined) : entry;
    if (kind?.isFile()) files.push(entry.name);
    if (!kind?.isDirectory() || depth <= 1) continue;
    for (const file of await listFiles(path, depth - 1)) files.push(`${entry.name}/${file}`);
  }
  return files.sort(new Intl.Collator('en', { numeric: true }).compare);
}
