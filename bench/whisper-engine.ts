import { decodeCut } from '../src/formats/audio.js';
import { findTransformers, loadTransformers } from '../src/runtime/models/transformers.js';
import { getWeights } from '../src/runtime/models/weights.js';
import { packagePath } from '../src/runtime/package.js';
import { floatSamples } from '../src/stage1-acquire/local/engine.js';
import { graphFile } from '../src/stage1-acquire/local/settings.js';
import { WindowCutter } from '../src/stage1-acquire/local/windows.js';
import { loadWhisper } from '../src/stage1-acquire/whisper/engine.js';
import { createMel } from '../src/stage1-acquire/whisper/mel.js';
import { CONFIG_FILES } from '../src/stage1-acquire/whisper/model-config.js';
import type { Shortcut } from '../src/stage1-acquire/whisper/shortcuts.js';
import type { Row } from './measure.js';

type Work = (samples: Int16Array) => unknown;

const SHORTCUTS: Record<'fp32' | 'q8', Shortcut[]> = {
  fp32: ['fused-attention', 'token-shortlist'],
  q8: ['fused-attention', 'quantized-vocabulary'],
};

/** What each part of our engine saves against the library's own way, in CPU time on the demo's first three windows. */
export async function benchWhisperEngine(rounds: number): Promise<Row[]> {
  const context = { dir: '.', signal: new AbortController().signal, notify() {} };
  const entry = await findTransformers(context);
  const library = loadTransformers(entry);
  const windows = await firstWindows(3);
  const rows: Row[] = [];
  for (const dtype of ['fp32', 'q8'] as const) {
    const [encoderFile, decoderFile] = [graphFile('encoder_model', dtype), graphFile('decoder_model_merged', dtype)];
    const { dir } = await getWeights('Xenova/whisper-tiny.en', [...CONFIG_FILES, encoderFile, decoderFile], context);
    const oursWith = async (shortcuts: Shortcut[]): Promise<Work> => {
      const engine = await loadWhisper({ entry, dir, device: 'cpu', threads: 1, encoderFile, decoderFile, shortcuts });
      return (samples) => engine.transcribe({ samples });
    };
    const works: Record<string, Work> = { earwitness: await oursWith(SHORTCUTS[dtype]) };
    for (const left of SHORTCUTS[dtype]) {
      works[`without ${left}`] = await oursWith(SHORTCUTS[dtype].filter((shortcut) => shortcut !== left));
    }
    const session_options = { intraOpNumThreads: 1, interOpNumThreads: 1 };
    const pipeline = await library.pipeline('automatic-speech-recognition', dir, { dtype, session_options });
    const extractor = pipeline.processor.feature_extractor;
    works["the library's pipeline"] = (samples) => pipeline(floatSamples(samples), { return_timestamps: true });
    works.ownMel = createMel(extractor.config.mel_filters);
    works.libraryMel = (samples) => extractor(floatSamples(samples));
    const { ownMel, libraryMel, ...times } = await leastTimes(works, windows, rounds);
    times['without own-mel'] = times.earwitness - ownMel + libraryMel;
    for (const [who, milliseconds] of Object.entries(times)) {
      const ratio = `${(times.earwitness / milliseconds).toFixed(2)}× its CPU`;
      rows.push({
        work: `a window of Whisper tiny.en at ${dtype}`,
        who,
        result: `${milliseconds.toFixed(0)} ms`,
        ratio,
      });
    }
  }
  return rows;
}

/** Each one's CPU milliseconds a window. They take turns, so that a slow minute falls on all alike. */
async function leastTimes(
  works: Record<string, Work>,
  windows: Int16Array[],
  rounds: number,
): Promise<Record<string, number>> {
  const times: Record<string, number> = {};
  for (const samples of windows) {
    const least: Record<string, number> = {};
    for (let round = 0; round < rounds; round++) {
      for (const [who, work] of Object.entries(works)) {
        const began = process.cpuUsage();
        await work(samples);
        const { user, system } = process.cpuUsage(began);
        least[who] = Math.min(least[who] ?? Infinity, (user + system) / 1000);
      }
    }
    for (const [who, time] of Object.entries(least)) times[who] = (times[who] ?? 0) + time / windows.length;
  }
  return times;
}

async function firstWindows(count: number): Promise<Int16Array[]> {
  const cutter = new WindowCutter(30);
  const windows: Int16Array[] = [];
  await decodeCut({ path: packagePath('demo', 'study', 'audio', 'P01.opus') }, (samples) => {
    for (const window of cutter.push(samples)) windows.push(window.samples);
  });
  return windows.slice(0, count);
}
