import type { Block } from './blocks.js';
import type { Container } from './container.js';

export const SAMPLE_RATE = 16_000;

/**
 * What a time in a recording counts. `file` is the file's own clock, as a player shows it. `samples` counts decoded
 * sound alone and so skips gaps, as version 0.1.0 did; it serves the transcripts that were frozen by it.
 */
export const CLOCKS = ['file', 'samples'] as const;
export type Clock = (typeof CLOCKS)[number];

/**
 * How many seconds a block may lie from its place, by encoder priming or rounded timestamps, and leave no gap. WAV and
 * bare frames store no times, so those that ffmpeg gives them are guesses. The WMA decoder drops its first frames.
 */
export const SLACK_SECONDS: Record<Container, number> = {
  wav: Infinity,
  frames: Infinity,
  dictation: Infinity,
  asf: 0.25,
  ogg: 0.1,
  other: 0.1,
};

/** A stretch of a recording. */
export interface Frames {
  /** Every channel, interleaved, at `SAMPLE_RATE`. */
  samples: Int16Array;
  channels: number;
  /** The frames before these. */
  offset: number;
}

/** Time in which a file holds no sound, in frames of its own clock. One at 0 is a late start. */
export interface Gap {
  offset: number;
  frames: number;
}

/** Lays a file's blocks on a clock. No sound is ever dropped, so blocks that overlap follow one another. */
export class Timeline {
  readonly gaps: Gap[] = [];
  channels = 0;
  /** The length so far, by the chosen clock. */
  frames = 0;
  /** The same by the file's own clock. */
  fileFrames = 0;
  /** The most by which overlapping blocks have put sound after its time. */
  overrunFrames = 0;

  constructor(
    private readonly clock: Clock,
    private readonly container: Container,
  ) {}

  /** Silence comes a second at a time, so that a long gap takes no memory. */
  *place(blocks: readonly Block[]): Generator<Frames> {
    const slack = SLACK_SECONDS[this.container] * SAMPLE_RATE;
    let run: Buffer[] = [];
    for (const { seconds, channels, bytes } of blocks) {
      this.channels = channels;
      const missing = Math.round(seconds * SAMPLE_RATE) - this.fileFrames;
      if (-missing > slack) this.overrunFrames = Math.max(this.overrunFrames, -missing);
      if (missing > slack) {
        yield* this.sound(run);
        run = [];
        yield* this.gap(missing);
      }
      run.push(bytes);
      this.fileFrames += bytes.length / 2 / channels;
    }
    yield* this.sound(run);
  }

  *silenceUntil(seconds: number): Generator<Frames> {
    const missing = Math.round(seconds * SAMPLE_RATE) - this.fileFrames;
    if (missing > SLACK_SECONDS[this.container] * SAMPLE_RATE) yield* this.gap(missing);
  }

  private *gap(frames: number): Generator<Frames> {
    this.gaps.push({ offset: this.fileFrames, frames });
    this.fileFrames += frames;
    if (this.clock === 'samples') return;
    for (let left = frames; left > 0; left -= SAMPLE_RATE) {
      yield this.next(new Int16Array(Math.min(left, SAMPLE_RATE) * this.channels));
    }
  }

  private *sound(run: readonly Buffer[]): Generator<Frames> {
    // A copy, since samples must start at an even address.
    const bytes = new Uint8Array(Buffer.concat(run));
    if (bytes.length > 0) yield this.next(new Int16Array(bytes.buffer));
  }

  private next(samples: Int16Array): Frames {
    const offset = this.frames;
    this.frames += samples.length / this.channels;
    return { samples, channels: this.channels, offset };
  }
}
