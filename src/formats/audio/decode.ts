import { createHash } from 'node:crypto';
import { InputError } from '../../errors.js';
import { channelProblem, type Cut, extentProblem, frameRange, samplesIn, toMono } from './cut.js';
import { findFfmpeg } from './find-ffmpeg.js';
import { type AudioPath, readParts } from './parts.js';
import { type Clock, type Frames, SAMPLE_RATE } from './timeline.js';

export interface AudioCut extends Cut {
  path: AudioPath;
  /** Absent: the file's own. */
  clock?: Clock;
}

/** What the decoder made of a cut, as its record keeps it. */
export interface Decoding {
  decoder: string;
  /** Of the 16 kHz mono 16-bit little-endian samples. */
  pcmSha256: string;
  seconds: number;
}

/**
 * Streams a cut as 16 kHz mono, no faster than `take` returns. It decodes from the start of the file, since seeking
 * lands on different samples in different formats. A cut that the file does not wholly hold throws, possibly after
 * `take` has had part of it.
 */
export async function decodeCut(
  cut: AudioCut,
  take: (samples: Int16Array) => void | Promise<void>,
  signal?: AbortSignal,
): Promise<Decoding> {
  const digest = createHash('sha256');
  let count = 0;
  const takeFrames = async (frames: Frames): Promise<void> => {
    const samples = samplesIn(cut, frames);
    if (samples.length === 0) return;
    const problem = channelProblem(cut, frames.channels);
    if (problem) throw new InputError(problem);
    const mono = toMono(samples, frames.channels, cut.channel);
    digest.update(mono);
    count += mono.length;
    await take(mono);
  };
  const parts = await readParts(cut.path, takeFrames, { signal, clock: cut.clock, lastFrame: frameRange(cut)[1] });
  const problem = extentProblem(cut, parts);
  if (problem) throw new InputError(problem);
  return { decoder: (await findFfmpeg()).version, pcmSha256: digest.digest('hex'), seconds: count / SAMPLE_RATE };
}
