import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SAMPLE_RATE } from '../../formats/audio.js';
import { loadTransformers } from '../../runtime/models/transformers.js';
import type { Engine, WindowOutput } from '../local/engine.js';
import { decodeWindow } from './decoding.js';
import { loadGraphs, type WhisperSetup } from './graphs.js';
import { createMel } from './mel.js';
import { readGenerationConfig, startTokens } from './model-config.js';
import { HEAD_SIZE } from './shortcuts.js';

/** Loads Whisper into this process. The library gives the runtime, the mel filters and the reading of the tokens. */
export async function loadWhisper(setup: WhisperSetup): Promise<Engine> {
  const { WhisperFeatureExtractor, WhisperTokenizer, env } = loadTransformers(setup.entry);
  const json = async (file: string): Promise<object> =>
    JSON.parse(await readFile(join(setup.dir, file), 'utf8')) as object;
  const config = await readGenerationConfig(setup.dir, 'the model');
  const tokenizer = new WhisperTokenizer(await json('tokenizer.json'), await json('tokenizer_config.json'));
  const extractor = new WhisperFeatureExtractor(await json('preprocessor_config.json'));
  const { d_model: width } = (await json('config.json')) as { d_model: number };
  const graphs = await loadGraphs(setup, width / HEAD_SIZE, config.eos_token_id);
  const { mel_filters: filters } = extractor.config as { mel_filters: number[][] };
  const decoder = { graphs, mel: createMel(filters), config };
  const shortcuts = ['own-mel', 'own-decoding', ...graphs.shortcuts];
  return {
    description: { transformers: env.version, onnxruntime: graphs.runtimeVersion, shortcuts },
    async transcribe({ samples, language }) {
      const start = startTokens(config, language);
      const tokens = [...start, ...(await decodeWindow(decoder, samples, start)), config.eos_token_id];
      const [text, rest] = tokenizer._decode_asr(
        [{ tokens: tokens.map(BigInt), stride: [samples.length / SAMPLE_RATE, 0, 0] }],
        {
          time_precision: 0.02,
          return_timestamps: true,
          force_full_sequences: false,
        },
      );
      return { text, ...(rest as object) } as WindowOutput;
    },
  };
}
