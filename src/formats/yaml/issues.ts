import { minBy } from 'es-toolkit/array/minBy';
import { sumBy } from 'es-toolkit/math/sumBy';
import type { z } from 'zod';
import { listSome, nearest, suggest } from '../nearest.js';
import type { Mistake } from './syntax.js';
import type { Built, KeyPath, YamlEntry } from './value.js';

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys with values',
  null: 'null',
};

const UNITS: Record<string, string> = { string: 'characters', array: 'entries' };

/** Words what the schema found for the person who typed the file. */
export function describeIssues(issues: readonly Issue[], built: Built, base: KeyPath = []): Mistake[] {
  return issues.flatMap((issue): Mistake[] => {
    const path = [...base, ...issue.path];
    const entry = built.entryAt(path);
    const line = built.lineOf(path);
    if (entry?.faulty) return [];
    if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => unknownKey([...path, key], built));
    if (issue.code === 'invalid_key') return [invalidKey(issue, path, built)];
    if (issue.code === 'custom' || !isStockMessage(issue)) {
      return [{ line, code: 'yaml-value', message: `${nameOf(path)}: ${sentence(issue.message)}` }];
    }
    if (entry?.value === undefined) return missingKey(path, built, issue);
    if (issue.code === 'invalid_union') {
      const branch = closestBranch(issue.errors);
      if (branch) return describeIssues(branch, built, path);
    }
    return [{ line, code: 'yaml-value', ...wrongValue(issue, nameOf(path), entry) }];
  });
}

function unknownKey(path: KeyPath, built: Built): Mistake {
  const key = String(path.at(-1));
  const parent = path.slice(0, -1);
  const keys = built.entryAt(parent)?.shape.keys ?? [];
  const outer = parent.findLastIndex((_, end) => built.entryAt(parent.slice(0, end))?.shape.keys.includes(key));
  const isMisplaced = outer >= 0 && nearest(key, keys) === undefined;
  return {
    line: built.lineOf(path),
    code: 'yaml-unknown-key',
    message: `Unknown key "${key}"${parent.length > 0 ? ` in ${nameOf(parent)}` : ''}.`,
    cure: `${isMisplaced ? 'It may be indented too far. ' : ''}${suggest(key, keys, 'keys here')}`,
  };
}

function invalidKey(issue: z.core.$ZodIssueInvalidKey, path: KeyPath, built: Built): Mistake {
  const [reason] = issue.issues;
  if (!reason || reason.code === 'invalid_value') return unknownKey(path, built);
  const message = `"${String(path.at(-1))}" cannot be a name in ${nameOf(path.slice(0, -1))}: ${sentence(reason.message)}`;
  return { line: built.lineOf(path), code: 'yaml-key', message };
}

function missingKey(path: KeyPath, built: Built, issue: Issue): Mistake[] {
  const key = String(path.at(-1));
  const parentPath = path.slice(0, -1);
  const parent = built.entryAt(parentPath);
  const keys = parent?.shape.keys ?? [];
  const misspelt = [...(parent?.children.keys() ?? [])].find((it) => !keys.includes(it) && nearest(it, keys) === key);
  // Without the key that chooses among alternatives, the schema looks at no other key, and so misses the misspelling.
  const isChooser = issue.code === 'invalid_union' && issue.errors.length === 0;
  if (misspelt) return isChooser ? [unknownKey([...parentPath, misspelt], built)] : [];
  const shape = built.entryAt(path)?.shape ?? parent?.shape.member(key);
  const choices = shape?.values.length ? `It takes ${shape.values.join(', ')}.` : shape?.description;
  const message = built.entryAt(path)
    ? `${nameOf(path)} has no value.`
    : `${nameOf(parentPath)} lacks the key "${key}".`;
  return [{ line: built.lineOf(path), code: 'yaml-missing-key', message, cure: choices && sentence(choices) }];
}

/** Of a union's alternatives, the one of the right kind that has least wrong with it. */
function closestBranch(branches: readonly Issue[][]): Issue[] | undefined {
  const isWrongKind = (issue: Issue): boolean =>
    issue.path.length === 0 &&
    (issue.code === 'invalid_union' ? !closestBranch(issue.errors) : /^invalid_(type|value)$/.test(issue.code));
  const weight = (issue: Issue): number => (issue.code === 'unrecognized_keys' ? issue.keys.length : 1);
  const ofRightKind = branches.filter((branch) => !branch.some(isWrongKind));
  return minBy(ofRightKind, (branch) => sumBy(branch, weight));
}

function wrongValue(issue: Issue, name: string, { shape, value }: YamlEntry): Pick<Mistake, 'message' | 'cure'> {
  if (issue.code === 'too_small' || issue.code === 'too_big') return { message: `${name} ${describeBound(issue)}.` };
  if (issue.code === 'invalid_format') {
    const cure = issue.format === 'url' ? 'Write it in full, from http:// or https://.' : shape.description;
    return { message: `${name} is not in the form that it needs.`, cure: cure && sentence(cure) };
  }
  const isScalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  if (shape.values.length > 0 && isScalar) {
    const cure = suggest(String(value), shape.values, 'choices');
    return { message: `${name} cannot be ${describeValue(value)}.`, cure };
  }
  const expected = shape.types.map((type) => TYPE_NAMES[type] ?? type).join(' or ');
  if (!expected) return { message: `${name}: ${sentence(issue.message)}` };
  return { message: `${name} takes ${expected}, not ${describeValue(value)}.`, cure: cureForType(shape, value) };
}

function cureForType({ types, keys }: YamlEntry['shape'], value: unknown): string | undefined {
  if (typeof value === 'string' && /^-?\d+,\d+$/.test(value)) return 'Write a decimal with a point, as in 0.5.';
  if (types.includes('array')) return 'Write a list in square brackets, as in [a, b], or start each entry with "- ".';
  if (types.includes('string') && typeof value === 'object') return 'Put text that holds ": " or brackets in quotes.';
  if (!types.includes('object') || typeof value !== 'string') return undefined;
  const choices = keys.length > 0 ? ` The keys here are ${listSome(keys, 10)}.` : '';
  return `Write "key: value", with a space after the colon.${choices}`;
}

function describeBound(issue: z.core.$ZodIssueTooSmall | z.core.$ZodIssueTooBig): string {
  const [bound, inclusive, exclusive] =
    issue.code === 'too_small' ? [issue.minimum, 'at least', 'more than'] : [issue.maximum, 'at most', 'less than'];
  const unit = UNITS[issue.origin];
  if (unit && issue.code === 'too_small' && bound === 1) return 'cannot be empty';
  return unit ? `needs ${inclusive} ${bound} ${unit}` : `must be ${issue.inclusive ? inclusive : exclusive} ${bound}`;
}

/** Long text is not repeated: it could be a key pasted in the wrong place. */
function describeValue(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object' && value !== null) return 'keys with values';
  return typeof value !== 'string' ? String(value) : value.length > 24 ? 'this text' : `"${value}"`;
}

function isStockMessage({ message }: Issue): boolean {
  return /^(Invalid|Too (small|big)|Unrecognized)/.test(message);
}

function nameOf(path: KeyPath): string {
  const parts = path.map((key) => (typeof key === 'number' ? ` (entry ${key + 1})` : `.${String(key)}`));
  return parts.join('').replace(/^[. ]/, '') || 'The file';
}

function sentence(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}
