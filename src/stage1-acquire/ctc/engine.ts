import { z } from 'zod';
import { SAMPLE_RATE } from '../../formats/audio.js';
import { loadRuntime, loadTransformers } from '../../runtime/models/transformers.js';
import { type Engine, type EngineSetup, floatSamples, type WindowOutput } from '../local/engine.js';
import type { Precision } from '../local/settings.js';
import { bestPath, type SpeltWord, spellWords } from './decoding.js';
import { readAlphabet } from './model-config.js';

interface CtcSetup extends EngineSetup {
  precision: Precision;
}

/** The first layers cannot take less than a frame or two, so a cut's last scrap is padded with silence to this. */
const FEWEST_SAMPLES = SAMPLE_RATE / 10;

const logitsSchema = z.object({
  data: z.instanceof(Float32Array),
  dims: z.tuple([z.literal(1), z.int(), z.int()]),
});

/** Loads a CTC model into this process. The library gives the features and the logits, but no times. */
export async function loadCtc({ entry, dir, device, threads, precision }: CtcSetup): Promise<Engine> {
  const { AutoFeatureExtractor, AutoModelForCTC, env } = loadTransformers(entry);
  const alphabet = await readAlphabet(dir, 'the model');
  const extract = await AutoFeatureExtractor.from_pretrained(dir);
  const model = await AutoModelForCTC.from_pretrained(dir, {
    device,
    dtype: precision,
    // Windows differ in length, and a plan of memory for each length would pile up.
    session_options: { intraOpNumThreads: threads, interOpNumThreads: 1, enableMemPattern: false },
  });
  return {
    description: { transformers: env.version, onnxruntime: loadRuntime(entry).version },
    async transcribe({ samples }) {
      const audio = new Float32Array(Math.max(samples.length, FEWEST_SAMPLES));
      audio.set(floatSamples(samples));
      const { logits } = z.object({ logits: logitsSchema }).parse(await model(await extract(audio)));
      const [, frames, tokensPerFrame] = logits.dims;
      const words = spellWords(bestPath(logits.data, tokensPerFrame), alphabet);
      return outputOf(words, audio.length / SAMPLE_RATE / frames);
    },
  };
}

function outputOf(words: SpeltWord[], frameSeconds: number): WindowOutput {
  const timeOf = (frame: number): number => Math.round(frame * frameSeconds * 100) / 100;
  return {
    text: words.map(({ text }) => text).join(' '),
    chunks: words.map(({ text, from, to }) => ({ timestamp: [timeOf(from), timeOf(to)], text })),
  };
}
