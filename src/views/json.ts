import { memoize } from 'es-toolkit/function/memoize';
import { unreadable } from './unreadable.js';

export type JsonRecord = Record<string, unknown>;

/** Parses JSON as recognisers write it. Python's writers put `NaN` and `Infinity` where a number is missing. */
export function parseTranscriptJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    try {
      return JSON.parse(withoutNaN(text));
    } catch {
      return undefined;
    }
  }
}

function withoutNaN(text: string): string {
  let inString = false;
  return text.replace(/\\.|"|NaN|-?Infinity/g, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || token.startsWith('\\') ? token : 'null';
  });
}

export function isRecord(value: unknown): value is JsonRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The object under a key, or an empty one where it is absent or null. */
export function recordAt(parent: JsonRecord, key: string): JsonRecord {
  const value = parent[key] ?? {};
  if (!isRecord(value)) throw unreadable(`"${key}" is not an object.`);
  return value;
}

/** The objects listed under a key, or none where it is absent or null. */
export function listAt(parent: JsonRecord, key: string): JsonRecord[] {
  const value = parent[key] ?? [];
  if (!Array.isArray(value) || !value.every(isRecord)) throw unreadable(`"${key}" is not a list of objects.`);
  return value;
}

/** The text under a key, or none where it is absent or null. */
export function textAt(parent: JsonRecord, key: string): string {
  const value = parent[key] ?? '';
  if (typeof value !== 'string') throw unreadable(`"${key}" is not text.`);
  return value;
}

/** Makes a function that respells an object's own keys. A file has few keys and repeats them for every word. */
export function keyRespeller(spell: (key: string) => string): (record: JsonRecord) => JsonRecord {
  const spellOnce = memoize(spell);
  return (record) => Object.fromEntries(Object.entries(record).map(([key, value]) => [spellOnce(key), value]));
}
