import type { ProblemInput } from '../../errors.js';
import { warnOfLines } from '../reader.js';
import type { VoicedCue } from './voices.js';

/** A caption that is shown again follows the last with no more of a gap than this. */
const GAP_SECONDS = 0.1;

/** Word-highlighted, rolling and growing captions show the same speech in cue after cue. */
export function warnOfRedisplays(cues: readonly VoicedCue[]): ProblemInput[] {
  const repeats = cues.map((cue, position) => repeatsLast(cue, cues[position - 1]));
  // Someone may well say a sentence back, so it takes two in a row, or markup that moves over the same words.
  const redisplayed = cues.filter(
    (cue, n) => repeats[n] && (repeats[n - 1] || repeats[n + 1] || movesHighlight(cue, cues[n - 1])),
  );
  return warnOfLines(
    redisplayed.map(({ cue }) => cue.line),
    'captions-redisplayed',
    'These cues show the words of the cue before them again, as word-highlighted and rolling captions do. A view drops no cue, so the scorer will take each showing for a repetition.',
    "Export the captions without highlighting or rolling, or import the recogniser's JSON, before you freeze.",
  );
}

function repeatsLast(current: VoicedCue, last: VoicedCue | undefined): boolean {
  if (!last || current.cue.start - last.cue.end > GAP_SECONDS) return false;
  const [voice, lastVoice] = [current.runs[0]?.voice, last.runs[0]?.voice];
  if (voice && lastVoice && voice !== lastVoice) return false;
  const [lines, lastLines] = [linesOf(current), linesOf(last)];
  const [text, lastText] = [lines.join(' '), lastLines.join(' ')];
  if (lastText === '' || !/\s|\p{Lo}{4}/u.test(text + lastText)) return false;
  return `${text} `.startsWith(`${lastText} `) || lines[0] === lastLines.at(-1);
}

function movesHighlight(current: VoicedCue, last: VoicedCue | undefined): boolean {
  const written = (one?: VoicedCue): string => one?.cue.lines.map(({ text }) => text).join('\n') ?? '';
  return /<(?:u|b|font|span)\b/i.test(written(current) + written(last)) && written(current) !== written(last);
}

function linesOf({ runs }: VoicedCue): string[] {
  return runs.flatMap(({ text }) => text || []);
}
