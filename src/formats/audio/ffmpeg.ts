import type { Readable, Writable } from 'node:stream';
import { findFfmpeg } from './find-ffmpeg.js';

interface FfmpegJob {
  /** An absolute path, or a stream. */
  input: string | Readable;
  inputOptions: string[];
  output: string | Writable;
  outputOptions: string[];
  signal: AbortSignal;
  /** Gets each line of the log, which holds the file's path and tags and so is never shown. */
  onLog: (line: string) => void;
}

/** `stopped` means by a signal, ours or another's. */
export type FfmpegEnd = 'done' | 'failed' | 'stopped';

const GLOBAL_OPTIONS = ['-nostdin', '-hide_banner', '-nostats', '-loglevel', 'repeat+level+info'];
const NO_TAGS = ['-map_metadata', '-1', '-map_chapters', '-1', '-fflags', '+bitexact', '-flags:a', '+bitexact'];

/** Runs ffmpeg to its end. The only place that knows fluent-ffmpeg. */
export async function runFfmpeg(job: FfmpegJob): Promise<FfmpegEnd> {
  const [{ default: fluent }, { path }] = await Promise.all([import('fluent-ffmpeg'), findFfmpeg()]);
  const { signal } = job;
  // Without the prefix, a name with a colon in it is taken for a protocol.
  const local = <T>(place: string | T): string | T => (typeof place === 'string' ? `file:${place}` : place);
  const command = fluent({ stdoutLines: 2 })
    .setFfmpegPath(path)
    .input(local(job.input))
    .inputOptions(...GLOBAL_OPTIONS, ...job.inputOptions)
    .output(local(job.output))
    .outputOptions(...NO_TAGS, ...job.outputOptions);
  const stop = (): void => void command.kill('SIGKILL');
  signal.addEventListener('abort', stop);
  return new Promise<FfmpegEnd>((resolve) => {
    command
      .on('start', () => signal.aborted && stop())
      .on('stderr', job.onLog)
      .on('end', () => resolve('done'))
      // ffmpeg catches SIGINT and SIGTERM, and exits with 255.
      .on('error', ({ message }) =>
        resolve(/^ffmpeg (was killed|exited with code 255)/.test(message) ? 'stopped' : 'failed'),
      )
      .run();
  }).finally(() => signal.removeEventListener('abort', stop));
}
