import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SAMPLE_RATE } from '../../formats/audio.js';
import { loadTransformers } from '../../runtime/models/transformers.js';
import { decodeWindow } from './decoding.js';
import { loadGraphs, type WhisperSetup } from './graphs.js';
import { createMel } from './mel.js';
import { HEAD_SIZE } from './shortcuts.js';

export interface WindowRequest {
  samples: Int16Array;
  start: number[];
}

/** What the library's speech recognition pipeline gives for one window. */
export interface WindowOutput {
  text: string;
  chunks: { timestamp: [number | null, number | null]; text: string }[];
}

export interface WindowReply {
  output: WindowOutput;
  engine: { transformers: string; onnxruntime: string; shortcuts: string[] };
}

/** Loads Whisper into this process. The library gives the runtime, the mel filters and the reading of the tokens. */
export async function loadWhisper(setup: WhisperSetup): Promise<(request: WindowRequest) => Promise<WindowReply>> {
  const { WhisperFeatureExtractor, WhisperTokenizer, env } = loadTransformers(setup.entry);
  const json = async (file: string): Promise<object> =>
    JSON.parse(await readFile(join(setup.dir, file), 'utf8')) as object;
  const tokenizer = new WhisperTokenizer(await json('tokenizer.json'), await json('tokenizer_config.json'));
  const extractor = new WhisperFeatureExtractor(await json('preprocessor_config.json'));
  const { d_model: width } = (await json('config.json')) as { d_model: number };
  const graphs = await loadGraphs(setup, width / HEAD_SIZE);
  const { mel_filters: filters } = extractor.config as { mel_filters: number[][] };
  const decoder = { graphs, mel: createMel(filters), config: setup.config };
  const engine = { transformers: env.version, onnxruntime: graphs.runtimeVersion, shortcuts: graphs.editedFiles };
  return async ({ samples, start }) => {
    const tokens = [...start, ...(await decodeWindow(decoder, samples, start)), setup.config.eos_token_id];
    const [text, rest] = tokenizer._decode_asr(
      [{ tokens: tokens.map(BigInt), stride: [samples.length / SAMPLE_RATE, 0, 0] }],
      {
        time_precision: 0.02,
        return_timestamps: true,
        force_full_sequences: false,
      },
    );
    return { output: { text, ...(rest as object) } as WindowOutput, engine };
  };
}
