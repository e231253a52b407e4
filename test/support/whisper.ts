import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { findTransformers, loadTransformers } from '../../src/runtime/models/transformers.js';
import { whisperProvider } from '../../src/stage1-acquire/providers/whisper.js';
import { samplesOf } from './audio.js';
import { ROOT } from './study.js';

export const TINY = { provider: 'whisper', model: 'Xenova/whisper-tiny.en', language: 'en' };
export const DEMO = join(ROOT, 'demo/study');
export const context = { dir: ROOT, signal: new AbortController().signal, notify() {} };

export const defineWhisper = (settings = {}) =>
  whisperProvider.define(whisperProvider.schema.parse({ ...TINY, ...settings }));

/** The library's own pipeline, for one window of 16-bit samples. */
export async function plainLibrary() {
  const { pipeline } = loadTransformers(await findTransformers(context));
  const loaded = await pipeline('automatic-speech-recognition', await defineWhisper().pull(context), {
    dtype: 'fp32',
    session_options: { intraOpNumThreads: 1 },
  });
  const scale = (samples) => Float32Array.from(samples, (sample) => sample / 32_768);
  return {
    transcribe: (samples) => loaded(scale(samples), { return_timestamps: true }),
    features: async (samples) => (await loaded.processor(scale(samples))).input_features.data,
    filters: loaded.processor.feature_extractor.config.mel_filters,
  };
}

/** Node's arguments that make it print its peak memory as it exits, and the way to read that. */
export const REPORT_PEAK = [
  '--import',
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))',
];
export const peakMebibytes = (stderr) => Number(/peak (\d+)/.exec(stderr)[1]) / 1024;

/**
 * Gives the library's pipeline the windows of a study's artifacts. It goes on into the padding after a window's audio,
 * where we stop, so it may add to the end. Any other difference is a change.
 */
export async function compareWithLibrary(study, audioOf) {
  const library = await plainLibrary();
  const result = { windows: 0, identical: 0, added: [], changed: [] };
  for (const { asr, recording, source, outcome } of study.records('freeze')) {
    if (asr !== 'whisper') continue;
    const { samples } = await samplesOf({ ...source, path: study.path(audioOf(recording)) });
    const artifact = JSON.parse(study.read(study.list('artifacts').find((file) => file.includes(outcome.sha256))));
    for (const { start, end, output } of artifact.windows) {
      const theirs = await library.transcribe(samples.subarray(Math.round(start * 16_000), Math.round(end * 16_000)));
      result.windows++;
      if (isDeepStrictEqual(output, theirs)) result.identical++;
      else if (theirs.text.startsWith(output.text)) result.added.push(theirs.text.slice(output.text.length));
      else result.changed.push({ ours: output.text, theirs: theirs.text });
    }
  }
  console.log(result);
  return result;
}
