import { access, constants, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { codeOf, InputError } from '../../errors.js';
import { readBlocks } from './blocks.js';
import { type ContainerFault, containerOf, findContainerFault } from './container.js';
import { DecoderLog } from './decoder-log.js';
import { type FfmpegEnd, runFfmpeg } from './ffmpeg.js';
import { type Clock, type Frames, SAMPLE_RATE, Timeline } from './timeline.js';

const MAX_RECORDING_SECONDS = 12 * 3600;

/** Playlists and other formats that name further files or URLs are left out. */
const CONTAINERS =
  'wav,w64,mp3,mov,flac,ogg,asf,matroska,aac,aiff,amr,caf,au,avi,dss,mpeg,mpegts,flv,ac3,nistsphere,wv';

const INPUT_OPTIONS = [
  ...['-protocol_whitelist', 'file', '-format_whitelist', CONTAINERS],
  // ffmpeg would otherwise close up an Ogg or MPEG file's gaps of over 10 s.
  ...['-dts_delta_threshold', String(MAX_RECORDING_SECONDS)],
];
const OUTPUT_OPTIONS = ['-map', '0:a:0', '-ar', String(SAMPLE_RATE), '-c:a', 'pcm_s16le', '-f', 'matroska'];

/** What is known of a file once it has been read, to its end or as far as was wanted. */
export interface SourceFacts {
  timeline: Timeline;
  fault?: ContainerFault;
  log: DecoderLog;
}

export interface ReadOptions {
  signal?: AbortSignal;
  lastFrame?: number;
  clock?: Clock;
  /** Adds silence where a video's sound ends early, so that what follows it starts when a player says. */
  toEndOfPicture?: boolean;
}

/** Decodes a file's first audio stream, no faster than `take` returns, until it ends or `lastFrame` has been reached. */
export async function readSource(
  path: string,
  take: (frames: Frames) => void | Promise<void>,
  { signal, lastFrame = Infinity, clock = 'file', toEndOfPicture }: ReadOptions,
): Promise<SourceFacts> {
  signal?.throwIfAborted();
  await assertReadable(path);
  const container = await containerOf(path);
  const timeline = new Timeline(clock, container);
  const log = new DecoderLog();
  // fluent-ffmpeg reports an error if its output closes before ffmpeg has exited.
  const output = new PassThrough({ autoDestroy: false, emitClose: false });
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  signal?.addEventListener('abort', abort);
  const running = runFfmpeg({
    input: resolve(path),
    inputOptions: INPUT_OPTIONS,
    output,
    outputOptions: OUTPUT_OPTIONS,
    signal: stop.signal,
    onLog: (line) => log.read(line),
  });
  const endOutput = (): void => void output.end();
  running.then((end) => end === 'done' || endOutput(), endOutput);
  /** False once there is enough. */
  const pass = async (stretches: Iterable<Frames>): Promise<boolean> => {
    for (const frames of stretches) {
      signal?.throwIfAborted();
      assertWithinLimit(Math.max(log.declaredSeconds ?? 0, timeline.fileFrames / SAMPLE_RATE));
      await take(frames);
      if (timeline.frames >= lastFrame) return false;
    }
    return true;
  };
  try {
    for await (const blocks of readBlocks(output.iterator({ destroyOnReturn: false }))) {
      if (!(await pass(timeline.place(blocks)))) return { timeline, log };
    }
    const end = await running;
    signal?.throwIfAborted();
    const fault = (await findContainerFault(path)) ?? (stopsShort(timeline, log) ? 'short' : undefined);
    if (end === 'stopped') throw refusal('decoder-stopped', 'ffmpeg was stopped before it had finished.', 'Run again.');
    if (timeline.frames === 0 || (end === 'failed' && !fault)) {
      throw container === 'dictation' ? dictationFile() : unusable(end, log);
    }
    if (toEndOfPicture && log.hasVideo && !fault) await pass(timeline.silenceUntil(log.declaredSeconds ?? 0));
    return { timeline, log, fault };
  } finally {
    signal?.removeEventListener('abort', abort);
    stop.abort();
    output.on('error', () => {}).resume();
    await running;
  }
}

/** A video's declared length is its longest stream's, and lossy codecs pad, so neither proves that sound is missing. */
function stopsShort({ fileFrames }: Timeline, log: DecoderLog): boolean {
  if (log.endedEarly) return true;
  if (log.declaredSeconds === undefined || log.hasVideo || log.audioStreams > 1) return false;
  return log.declaredSeconds - fileFrames / SAMPLE_RATE > 0.5 + log.declaredSeconds / 500;
}

async function assertReadable(path: string): Promise<void> {
  let isFile: boolean;
  try {
    isFile = (await stat(path)).isFile();
    await access(path, constants.R_OK);
  } catch (error) {
    const code = codeOf(error);
    throw code === 'ENOENT' || code === 'ENOTDIR'
      ? refusal(
          'audio-missing',
          'There is no such audio file.',
          "Correct the path, which starts at the study folder. If the recording is lost, give a reason in the row's exclude column.",
        )
      : refusal('audio-unreadable', `The audio file cannot be opened (${code}).`, 'Check its permissions.');
  }
  if (!isFile) throw refusal('audio-missing', 'The audio path is not a file.', 'Name one recording.');
}

function unusable(end: FfmpegEnd, log: DecoderLog): InputError {
  const again = 'Copy it again from the recorder, or give a reason in the exclude column.';
  if (log.missingIndex) {
    return refusal('audio-truncated', 'The file is truncated: its index is missing, so it cannot be decoded.', again);
  }
  if (log.opened && log.audioStreams === 0) {
    return refusal('audio-no-stream', 'The file has no audio stream.', 'Name the file that holds the sound.');
  }
  if (end === 'done') return refusal('audio-empty', 'The file holds no audio samples.', again);
  return refusal('audio-undecodable', 'The file cannot be decoded: it is damaged, or is not a recording.', again);
}

function dictationFile(): InputError {
  return refusal(
    'audio-dictation-format',
    'This is a DS2 or DSS dictaphone file, of a kind that ffmpeg cannot decode.',
    "Convert it to WAV with the recorder's own program, such as Olympus DSS Player or Philips SpeechExec, and name that file.",
  );
}

export function assertWithinLimit(seconds: number): void {
  if (seconds <= MAX_RECORDING_SECONDS) return;
  const message = `The recording is over the limit of ${MAX_RECORDING_SECONDS / 3600} hours.`;
  throw refusal('audio-too-long', message, 'Split it into shorter recordings.');
}

function refusal(code: string, message: string, cure: string): InputError {
  return new InputError({ code, message, cure });
}
