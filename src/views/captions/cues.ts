import { secondsOfClock } from '../clock.js';
import { unreadable } from '../unreadable.js';
import { paddingFor } from './teams-times.js';

/** One cue of a WebVTT or SRT file, without its id or settings. */
export interface Cue {
  /** The number of its timing line. */
  line: number;
  /** As written, but for Teams' padding. */
  from: string;
  to: string;
  start: number;
  end: number;
  lines: { number: number; text: string }[];
}

const TIMING = /^([\d:.,]+)[ \t]*-->[ \t]*([\d:.,]+)(?:[ \t]|$)/;
const BROKEN_TIMING = /^[\d:.,-]{4,20}[ \t]{0,9}[-–—]{1,3}[ \t]?>/;
const VTT_ASIDE = /^(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)/;

export function isTiming(line: string): boolean {
  return TIMING.test(line.trim());
}

/** Reads every cue. Text that belongs to no cue is refused: it could be speech, or it could be a note. */
export function parseCues(source: string, format: 'vtt' | 'srt'): Cue[] {
  const raw = source.split('\n');
  const lines = raw.map((line) => line.trim());
  const padded = paddingFor(lines.flatMap((line) => TIMING.exec(line)?.slice(1) ?? []));
  const cues: Cue[] = [];
  let within: 'cue' | 'aside' | 'gap' = 'gap';
  let lastId = 0;
  for (const [index, line] of lines.entries()) {
    const place = `line ${index + 1}`;
    const cue = cues.at(-1);
    if (line === '') {
      // YouTube opens a cue with a line that holds one space.
      if (raw[index] === '' || within !== 'cue' || cue?.lines.length !== 0) within = 'gap';
    } else if (TIMING.test(line) || (within !== 'aside' && BROKEN_TIMING.test(line))) {
      cues.push(cueOf(line, index + 1, padded));
      within = 'cue';
    } else if (format === 'vtt' && VTT_ASIDE.test(line) && !lines[index - 1]) {
      within = 'aside';
    } else if (isId(line, lines[index + 1] ?? '', !lines[index - 1], lastId, format)) {
      lastId = Number(line);
    } else if (within === 'cue' || (format === 'srt' && cue)) {
      cue?.lines.push({ number: index + 1, text: line });
    } else if (within === 'gap') {
      throw unreadable('This text belongs to no cue.', { place, cure: STRAY_CURE[format] });
    }
  }
  return cues;
}

const STRAY_CURE = {
  vtt: 'Remove the blank line above it if it is speech, or start it with NOTE if it is not.',
  srt: 'Remove it, or give it a timing line.',
};

/** A number above a timing line can be the last answer of a digit span, where a file has no blank lines. */
function isId(line: string, next: string, afterBlank: boolean, lastId: number, format: 'vtt' | 'srt'): boolean {
  if (!TIMING.test(next) && !BROKEN_TIMING.test(next)) return false;
  if (afterBlank) return format === 'vtt' || /^\d+$/.test(line);
  return lastId > 0 && line === String(lastId + 1);
}

function cueOf(timing: string, line: number, padded: (clock: string) => string): Cue {
  const [from = '', to = ''] = TIMING.exec(timing)?.slice(1).map(padded) ?? [];
  const [start, end] = [secondsOfClock(from), secondsOfClock(to)];
  if (start === undefined || end === undefined) {
    const cure = 'Write it as 00:01:02.000 --> 00:01:04.500.';
    throw unreadable('This timing line cannot be read.', { place: `line ${line}`, cure });
  }
  return { line, from, to, start, end, lines: [] };
}
