import { SAMPLE_RATE } from '../../formats/audio.js';

export interface Window {
  /** The samples of the cut before this window. */
  offset: number;
  samples: Int16Array;
}

/** The models' times are multiples of 20 ms, and so are the cuts. */
const STEP = SAMPLE_RATE / 50;
/** The quiet steps on each side of a short pause, as between words. A long one, as between turns, has twice as many. */
const SIDE = 12;
/** A pause has an energy within 3 dB of the quietest stretch, or no more than rounding noise. */
const TOLERANCE = 2;
const NEGLIGIBLE_ENERGY = 4;
const SHORTEST_SHARE = 0.6;

/** Splits a stream into windows that end in pauses. Every sample is in exactly one. */
export class WindowCutter {
  private readonly buffer: Int16Array;
  private filled = 0;
  private offset = 0;

  constructor(longestSeconds: number) {
    this.buffer = new Int16Array(longestSeconds * SAMPLE_RATE);
  }

  *push(samples: Int16Array): Generator<Window> {
    for (let at = 0; at < samples.length;) {
      if (this.filled === this.buffer.length) yield this.take(findPause(this.buffer));
      const part = samples.subarray(at, at + this.buffer.length - this.filled);
      this.buffer.set(part, this.filled);
      this.filled += part.length;
      at += part.length;
    }
  }

  *finish(): Generator<Window> {
    if (this.filled > 0) yield this.take(this.filled);
  }

  private take(length: number): Window {
    const window = { offset: this.offset, samples: this.buffer.slice(0, length) };
    this.buffer.copyWithin(0, length, this.filled);
    this.filled -= length;
    this.offset += length;
    return window;
  }
}

/** The last long pause, or else the last short one, so that an answer stays whole and the window is full. */
function findPause(samples: Int16Array): number {
  const cumulative = [0];
  for (let at = 0, sum = 0; at < samples.length; at++) {
    // The difference of neighbours ignores hum and a recorder's offset, and hears a soft "s" or "f".
    const change = samples[at]! - samples[Math.max(0, at - 1)]!;
    sum += change * change;
    if ((at + 1) % STEP === 0) cumulative.push(sum);
  }
  const first = Math.round((SHORTEST_SHARE * samples.length) / STEP);
  const energies = cumulative
    .slice(first + SIDE)
    .map((sum, index) => (sum - cumulative[first + index - SIDE]!) / (2 * SIDE * STEP));
  const threshold = Math.max(Math.min(...energies) * TOLERANCE, NEGLIGIBLE_ENERGY);
  const isPause = (index: number): boolean => (energies[index] ?? Infinity) <= threshold;
  const long = energies.findLastIndex((_, index) => isPause(index - SIDE) && isPause(index) && isPause(index + SIDE));
  return (first + (long >= 0 ? long : energies.findLastIndex((_, index) => isPause(index)))) * STEP;
}
