import { readFileSync } from 'node:fs';
import { join } from 'node:path';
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

const SHORTCUTS: Record<'fp32' | 'q8', Shortcut[]> = {
  fp32: ['fused-attention'],
  q8: ['fused-attention', 'quantized-vocabulary'],
};

/** What each part of our engine saves against the library's own way, in CPU time on the demo's first three windows. */
export async function benchWhisperEngine(rounds: number): Promise<Row[]> {
  const context = { dir: '.', signal: new AbortController().signal, notify() {} };
  const entry = await findTransformers(context);
  const library = loadTransformers(entry);
  const windows = await firstWindows(3);
  const time = async (work: (samples: Int16Array) => unknown): Promise<number> => {
    let least = Infinity;
    for (let round = 0; round < rounds; round++) {
      const began = process.cpuUsage();
      for (const samples of windows) await work(samples);
      const { user, system } = process.cpuUsage(began);
      least = Math.min(least, (user + system) / 1000 / windows.length);
    }
    return least;
  };

  const rows: Row[] = [];
  for (const dtype of ['fp32', 'q8'] as const) {
    const [encoderFile, decoderFile] = [graphFile('encoder_model', dtype), graphFile('decoder_model_merged', dtype)];
    const { dir } = await getWeights('Xenova/whisper-tiny.en', [...CONFIG_FILES, encoderFile, decoderFile], context);
    const oursWith = async (shortcuts: Shortcut[]): Promise<number> => {
      const engine = await loadWhisper({ entry, dir, device: 'cpu', threads: 1, encoderFile, decoderFile, shortcuts });
      return time((samples) => engine.transcribe({ samples }));
    };
    const times: Record<string, number> = { earwitness: await oursWith(SHORTCUTS[dtype]) };
    for (const left of SHORTCUTS[dtype]) {
      times[`without ${left}`] = await oursWith(SHORTCUTS[dtype].filter((shortcut) => shortcut !== left));
    }
    const preprocessor = JSON.parse(readFileSync(join(dir, 'preprocessor_config.json'), 'utf8'));
    const extractor = new library.WhisperFeatureExtractor(preprocessor);
    const ownMel = await time(createMel(extractor.config.mel_filters));
    times['without own-mel'] = times.earwitness - ownMel + (await time((samples) => extractor(floatSamples(samples))));
    const session_options = { intraOpNumThreads: 1, interOpNumThreads: 1 };
    const pipeline = await library.pipeline('automatic-speech-recognition', dir, { dtype, session_options });
    times["the library's pipeline"] = await time((samples) =>
      pipeline(floatSamples(samples), { return_timestamps: true }),
    );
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

async function firstWindows(count: number): Promise<Int16Array[]> {
  const cutter = new WindowCutter(30);
  const windows: Int16Array[] = [];
  await decodeCut({ path: packagePath('demo', 'study', 'audio', 'P01.opus') }, (samples) => {
    for (const window of cutter.push(samples)) windows.push(window.samples);
  });
  return windows.slice(0, count);
}
