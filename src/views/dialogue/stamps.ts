import { clockLike } from '../clock.js';
import { CERTAIN_STAMP } from '../labels/openings.js';

const CLOCKS = /\d[\d:.,]*/g;
const LEADING_STAMP = new RegExp(String.raw`^(${CERTAIN_STAMP})[\s|:–-]*`, 'u');

/** The seconds in `[0:04]`, `75:10` or `00:00:04 - 00:00:09`. */
export function timesOf(stamp: string): { start?: number; end?: number } {
  const [start, end] = (stamp.match(CLOCKS) ?? []).map((clock) =>
    clock.split(':').reduce((seconds, field) => seconds * 60 + Number(field.replace(',', '.')), 0),
  );
  return end === undefined ? { start } : { start, end };
}

export function splitLeadingStamp(text: string): { stamp?: string; text: string } {
  const [written = '', stamp] = LEADING_STAMP.exec(text) ?? [];
  return { stamp, text: text.slice(written.length) };
}

/** The times are as the file wrote them, unless a probe moved them. */
export function printStamp(stamp: string, start: number): string {
  const later = start - (timesOf(stamp).start ?? start);
  const clocks = (stamp.match(CLOCKS) ?? []).map((clock) =>
    later === 0 ? clock : clockLike(clock, (timesOf(clock).start ?? 0) + later),
  );
  return `[${clocks.join(' - ')}]`;
}
