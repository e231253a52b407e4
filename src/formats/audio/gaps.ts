import { sumBy } from 'es-toolkit/math/sumBy';
import type { ProblemInput } from '../../errors.js';
import { containerOf } from './container.js';
import { readSource } from './source.js';
import { type Gap, SAMPLE_RATE, SLACK_SECONDS, type Timeline } from './timeline.js';

const GAPS_LISTED = 3;
const TOLERATED_OVERRUN_FRAMES = 0.5 * SAMPLE_RATE;

/** The second at which a file's two clocks part, or Infinity where they never do. */
export async function firstGapAt(path: string, signal?: AbortSignal): Promise<number> {
  if (SLACK_SECONDS[await containerOf(path)] === Infinity) return Infinity;
  const { timeline } = await readSource(path, () => undefined, { signal });
  return (timeline.gaps[0]?.offset ?? Infinity) / SAMPLE_RATE;
}

/** Says where a file's sound and its clock do not keep step. */
export function timingWarnings({ gaps, overrunFrames }: Timeline): ProblemInput[] {
  const warnings: ProblemInput[] = [];
  if (gaps.length > 0) {
    warnings.push({
      severity: 'warning',
      code: 'audio-gaps',
      message: `The sound ${describeGaps(gaps)}. That time is read as silence, so times are those that a player shows.`,
      cure: 'Listen for lost answers. Check any cut that was set in a program that skips gaps, as `mark` did in version 0.1.0.',
    });
  }
  if (overrunFrames > TOLERATED_OVERRUN_FRAMES) {
    warnings.push({
      severity: 'warning',
      code: 'audio-overlaps',
      message: `The file holds more sound than its clock has time for. All is kept, so it runs up to ${inSeconds(overrunFrames)} later than in a player.`,
      cure: 'Set its cuts with `earwitness mark`.',
    });
  }
  return warnings;
}

function describeGaps(gaps: readonly Gap[]): string {
  const listed = gaps
    .slice(0, GAPS_LISTED)
    .map(({ offset, frames }) =>
      offset === 0 ? `starts ${inSeconds(frames)} late` : `has a gap of ${inSeconds(frames)} at ${inSeconds(offset)}`,
    );
  const rest = gaps.slice(GAPS_LISTED);
  if (rest.length > 0) listed.push(`lacks ${inSeconds(sumBy(rest, ({ frames }) => frames))} more after that`);
  return listed.join(', and ');
}

function inSeconds(frames: number): string {
  return `${(frames / SAMPLE_RATE).toFixed(1)} s`;
}
