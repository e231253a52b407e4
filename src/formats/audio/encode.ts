import { once } from 'node:events';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { InputError } from '../../errors.js';
import { type AudioCut, decodeCut, type Decoding } from './decode.js';
import { runFfmpeg } from './ffmpeg.js';
import { withScratchFolder } from './scratch.js';
import { SAMPLE_RATE } from './timeline.js';

/** All are 16 kHz mono. A minute takes 1.9 MB as `wav`, about half that as `flac`, and 0.36 MB as `opus` or `mp3`. */
const FORMATS = {
  wav: { name: 'audio.wav', options: ['-c:a', 'pcm_s16le'] },
  flac: { name: 'audio.flac', options: ['-c:a', 'flac'] },
  opus: { name: 'audio.ogg', options: ['-c:a', 'libopus', '-b:a', '48k', '-vbr', 'constrained'] },
  mp3: { name: 'audio.mp3', options: ['-c:a', 'libmp3lame', '-b:a', '48k', '-id3v2_version', '0'] },
};

export type AudioFormat = keyof typeof FORMATS;

interface EncodeOptions {
  format: AudioFormat;
  signal?: AbortSignal;
  /** Sees the samples on their way to the encoder. */
  observe?: (samples: Int16Array) => void;
}

/**
 * Lends a cut as a neutrally named file, alone in a private folder that `use` may write to and that is then removed.
 * It is made from the samples alone, so no tag can reach it.
 */
export function withCutFile<T>(
  cut: AudioCut,
  options: EncodeOptions,
  use: (path: string, decoded: Decoding) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (folder) => {
    const path = join(folder, FORMATS[options.format].name);
    return use(path, await writeCut(cut, path, options));
  });
}

async function writeCut(cut: AudioCut, path: string, { format, signal, observe }: EncodeOptions): Promise<Decoding> {
  const input = new PassThrough();
  const stop = new AbortController();
  let complaints = 0;
  const encoding = runFfmpeg({
    input,
    inputOptions: ['-f', 's16le', '-ar', String(SAMPLE_RATE), '-ac', '1'],
    output: path,
    outputOptions: FORMATS[format].options,
    signal: stop.signal,
    // Some versions exit with 0 when the disk fills as they finish.
    onLog: (line) => (complaints += Number(/\[(error|fatal)\]/.test(line))),
  });
  const release = (): void => stop.abort();
  encoding.then(release, release);
  const write = async (samples: Int16Array): Promise<void> => {
    observe?.(samples);
    if (input.write(Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength))) return;
    await once(input, 'drain', { signal: stop.signal }).catch(() => Promise.reject(cannotEncode(format)));
  };
  try {
    const decoded = await decodeCut(cut, write, signal);
    input.end();
    if ((await encoding) !== 'done' || complaints > 0) throw cannotEncode(format);
    return decoded;
  } finally {
    stop.abort();
    await encoding;
    signal?.throwIfAborted();
  }
}

function cannotEncode(format: AudioFormat): InputError {
  return new InputError({
    code: 'audio-encoding-failed',
    message: `ffmpeg could not write the cut as ${format}.`,
    cure: 'Check that the temporary folder has room, and that this ffmpeg has that encoder.',
  });
}
