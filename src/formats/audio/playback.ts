import { readFile } from 'node:fs/promises';
import type { AudioCut } from './decode.js';
import { withCutFile } from './encode.js';
import { SAMPLE_RATE } from './timeline.js';

const PEAKS_PER_SECOND = 50;

export interface PlayableClip {
  /** MP3 at a constant bit rate, in which every browser seeks exactly. */
  bytes: Buffer;
  mediaType: string;
  seconds: number;
  /** The loudest sample of each 20 ms, from 0 to 1. */
  peaks: number[];
}

/** What the recognisers heard, for a browser. Time 0 is the start of the cut, as it is in transcripts. */
export async function playableClip(cut: AudioCut, signal?: AbortSignal): Promise<PlayableClip> {
  const loudest: number[] = [];
  let position = 0;
  const observe = (samples: Int16Array): void => {
    for (const sample of samples) {
      const bin = Math.floor(position++ / (SAMPLE_RATE / PEAKS_PER_SECOND));
      loudest[bin] = Math.max(loudest[bin] ?? 0, Math.abs(sample));
    }
  };
  return withCutFile(cut, { format: 'mp3', signal, observe }, async (path, { seconds }) => ({
    bytes: await readFile(path),
    mediaType: 'audio/mpeg',
    seconds,
    peaks: loudest.map((peak) => Math.round(peak / 32.768) / 1000),
  }));
}
