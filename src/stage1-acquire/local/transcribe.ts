import { decodeCut, SAMPLE_RATE } from '../../formats/audio.js';
import type { AudioInput, Transcription } from '../provider.js';
import type { WindowOutput } from './engine.js';
import type { EnginePool } from './pool.js';
import { type Window, WindowCutter } from './windows.js';

export interface HeardWindow {
  /** Seconds from the start of the cut. */
  start: number;
  end: number;
  output: WindowOutput;
}

interface HeardCut extends Pick<Transcription, 'decoded' | 'engine' | 'resources'> {
  windows: HeardWindow[];
  /** The time that the model took over all of them. */
  modelSeconds: number;
}

/** Streams a cut through the pool. It holds no more audio than the pool can work on, however long the cut is. */
export async function transcribeCut(
  pool: EnginePool,
  cut: AudioInput,
  windowSeconds: number,
  outerSignal: AbortSignal,
): Promise<HeardCut> {
  const failed = new AbortController();
  const signal = AbortSignal.any([outerSignal, failed.signal]);
  const working = new Set<Promise<void>>();
  const heard: Omit<HeardCut, 'decoded'> = { windows: [], modelSeconds: 0 };
  const hear = async ({ offset, samples }: Window): Promise<void> => {
    const { output, engine, seconds, resources } = await pool.transcribe({ samples, language: cut.language }, signal);
    heard.windows.push({ start: offset / SAMPLE_RATE, end: (offset + samples.length) / SAMPLE_RATE, output });
    heard.modelSeconds += seconds;
    heard.engine = engine;
    if ((resources.peakMemoryBytes ?? 0) >= (heard.resources?.peakMemoryBytes ?? 0)) heard.resources = resources;
  };
  const send = async (ready: Iterable<Window>): Promise<void> => {
    for (const window of ready) {
      if (working.size > pool.size) await Promise.race(working);
      const work = hear(window)
        .catch((error: unknown) => failed.abort(error))
        .finally(() => working.delete(work));
      working.add(work);
    }
  };
  const cutter = new WindowCutter(windowSeconds);
  try {
    const decoded = await decodeCut(cut, (samples) => send(cutter.push(samples)), signal);
    await send(cutter.finish());
    await Promise.all(working);
    signal.throwIfAborted();
    heard.windows.sort((a, b) => a.start - b.start);
    return { ...heard, decoded };
  } catch (error) {
    failed.abort(error);
    throw error;
  }
}

/** Every window's chunks, in seconds from the start of the cut. */
export function chunksInCutTime(windows: HeardWindow[]): { start: number | null; end: number | null; text: string }[] {
  return windows.flatMap((window) => {
    const shift = (time: number | null): number | null =>
      time === null ? null : Math.round((window.start + time) * 100) / 100;
    return window.output.chunks.map(({ timestamp: [start, end], text }) => ({
      start: shift(start),
      end: shift(end),
      text,
    }));
  });
}
