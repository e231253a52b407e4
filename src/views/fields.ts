import { clockLike, secondsOfClock } from './clock.js';
import { durationLike, secondsOfDuration } from './durations.js';
import { unreadable } from './unreadable.js';

/** A `duration` is the length of what a `start` opens. */
export type FieldRole = 'text' | 'start' | 'end' | 'duration' | 'speaker' | 'channel' | 'turn';

/** An allow-list: the keys that may be shown, in the order shown, each with what it holds. */
export type Fields = Readonly<Record<string, FieldRole>>;

export type FieldValue = string | number | boolean | null;

const EXPECTED: Record<FieldRole, string> = {
  text: 'something other than text',
  start: 'something other than a time',
  end: 'something other than a time',
  duration: 'something other than a time',
  speaker: 'neither a label nor a number',
  channel: 'neither a label nor a number',
  turn: 'neither true nor false',
};

/** Refuses a value that is not what its field holds, so that nothing else gets into a view under an allowed key. */
export function checkField(key: string, role: FieldRole, value: unknown): FieldValue {
  if (holds(role, value)) return value;
  throw unreadable(`A "${key}" field holds ${EXPECTED[role]}.`);
}

/** A bare number counts the format's units. A clock or a duration names its own. */
export function secondsOfField(time: string | number, unitsPerSecond: number): number {
  const named = typeof time === 'string' ? (secondsOfClock(time) ?? secondsOfDuration(time)) : undefined;
  return named ?? Number(time) / unitsPerSecond;
}

/** Seconds, with the type and unit of `like`. */
export function timeLike(like: FieldValue, seconds: number, unitsPerSecond: number): FieldValue {
  const units = Number((seconds * unitsPerSecond).toFixed(3));
  if (typeof like !== 'string') return units;
  if (like.includes(':')) return clockLike(like, seconds);
  return secondsOfDuration(like) === undefined ? String(units) : durationLike(like, seconds);
}

function holds(role: FieldRole, value: unknown): value is FieldValue {
  if (value === null) return true;
  if (role === 'text') return typeof value === 'string';
  if (role === 'turn') return typeof value === 'boolean';
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'string') return false;
  if (role === 'speaker' || role === 'channel') return true;
  return /^-?\d{1,12}(?:\.\d+)?$/.test(value) || (secondsOfClock(value) ?? secondsOfDuration(value)) !== undefined;
}
