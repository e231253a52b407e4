import { InputError, type ProblemInput } from '../../errors.js';
import { assertWithinLimit, type ReadOptions, readSource, type SourceFacts } from './source.js';
import { type Frames, SAMPLE_RATE } from './timeline.js';

/** A file, or the files of one recording in order. */
export type AudioPath = string | readonly string[];

/** One file's place in a recording. */
export interface PartPlace {
  /** From 1. */
  number: number;
  of: number;
  /** The frames of the recording before it. */
  offset: number;
}

export type AudioPart = PartPlace & SourceFacts;

/** Decodes a recording's files as one sound, each by its own clock. It opens none that starts after `lastFrame`. */
export async function readParts(
  audio: AudioPath,
  take: (frames: Frames, place: PartPlace) => void | Promise<void>,
  { lastFrame = Infinity, ...options }: ReadOptions,
): Promise<AudioPart[]> {
  const paths = [audio].flat();
  const parts: AudioPart[] = [];
  for (const path of paths) {
    const place = { number: parts.length + 1, of: paths.length, offset: framesOf(parts) };
    if (parts.length > 0 && place.offset >= lastFrame) break;
    const takeShifted = (frames: Frames): void | Promise<void> => {
      const offset = place.offset + frames.offset;
      assertWithinLimit(offset / SAMPLE_RATE);
      return take({ ...frames, offset }, place);
    };
    const reading = { ...options, lastFrame: lastFrame - place.offset, toEndOfPicture: place.number < place.of };
    try {
      parts.push({ ...place, ...(await readSource(path, takeShifted, reading)) });
    } catch (error) {
      throw error instanceof InputError ? new InputError(error.problems.map((it) => inAudioPart(place, it))) : error;
    }
  }
  return parts;
}

export function framesOf(parts: readonly AudioPart[]): number {
  const last = parts.at(-1);
  return last ? last.offset + last.timeline.frames : 0;
}

/** Says which file a problem is in by its number, since messages are stored and so hold no path. */
export function inAudioPart<Found extends ProblemInput>({ number, of }: PartPlace, problem: Found): Found {
  return of === 1 ? problem : { ...problem, message: `File ${number} of ${of}: ${problem.message}` };
}
