import { readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type * as Onnx from 'onnxruntime-node';
import { loadRuntime } from '../../runtime/models/transformers.js';
import type { EngineSetup } from '../local/engine.js';
import { FRAMES } from './mel.js';
import { editModel, type Graph } from './onnx.js';
import { fuseAttention, HEAD_SIZE, keepVocabularyQuantized, type Shortcut, shortlistTokens } from './shortcuts.js';

export interface WhisperSetup extends EngineSetup {
  encoderFile: string;
  decoderFile: string;
  /** The edits to make, where a graph has the steps that they replace. */
  shortcuts: Shortcut[];
}

/** Feeds tokens to the decoder after those that it has had, and gives the logits of the next. */
export type DecoderStep = (tokens: readonly number[]) => Promise<Float32Array>;

export interface Graphs {
  runtimeVersion: string;
  /** The edits that were made. */
  shortcuts: Shortcut[];
  /** Encodes one window's features, and starts decoding them. */
  listen(features: Float32Array): Promise<DecoderStep>;
}

/** An edit holds several copies of the file in memory for a moment. */
const LARGEST_EDITED_BYTES = 2 ** 30;

type Feeds = Record<string, Onnx.Tensor>;

/** Whisper's two ONNX graphs, driven directly. */
export async function loadGraphs(setup: WhisperSetup, heads: number, firstSpecialToken: number): Promise<Graphs> {
  const { onnx, version } = loadRuntime(setup.entry);
  const { InferenceSession, Tensor } = onnx;
  const shortcuts: Shortcut[] = [];
  const load = async (
    file: string,
    name: Shortcut,
    edit: (graph: Graph) => boolean,
  ): Promise<Onnx.InferenceSession> => {
    const path = join(setup.dir, file);
    const options = { executionProviders: [setup.device], intraOpNumThreads: setup.threads, interOpNumThreads: 1 };
    const canEdit = setup.shortcuts.includes(name) && (await stat(path)).size <= LARGEST_EDITED_BYTES;
    const edited = canEdit ? editModel(await readFile(path), edit) : undefined;
    if (!edited) return InferenceSession.create(path, options);
    shortcuts.push(name);
    // A large graph keeps its tensors in files beside it.
    const extra = { session: { model_external_initializers_file_folder_path: dirname(path) } };
    return InferenceSession.create(edited, { ...options, extra });
  };
  const decoder = setup.shortcuts.includes('token-shortlist')
    ? await load(setup.decoderFile, 'token-shortlist', (graph) => shortlistTokens(graph, firstSpecialToken))
    : await load(setup.decoderFile, 'quantized-vocabulary', keepVocabularyQuantized);
  const encoder = await load(setup.encoderFile, 'fused-attention', (graph) => fuseAttention(graph, heads));
  const emptyCache: Feeds = {};
  for (const input of decoder.inputMetadata) {
    if (!input.isTensor || !input.name.startsWith('past_key_values.')) continue;
    const nothing = input.type === 'float16' ? new Uint16Array() : new Float32Array();
    emptyCache[input.name] = new Tensor(input.type, nothing, [1, heads, 0, HEAD_SIZE]);
  }
  const allOutputs = ['logits', ...Object.keys(emptyCache).map(outputOf)];
  // What attends to the audio is computed once, at the first step.
  const laterOutputs = allOutputs.filter((name) => !name.includes('.encoder.'));
  const longs = (values: readonly number[], dims: number[]): Onnx.Tensor =>
    new Tensor('int64', BigInt64Array.from(values, BigInt), dims);

  const listen = async (features: Float32Array): Promise<DecoderStep> => {
    const input = new Tensor('float32', features, [1, features.length / FRAMES, FRAMES]);
    const heard = await encoder.run({ input_features: input }, ['last_hidden_state']);
    const feeds: Feeds = { ...emptyCache, encoder_hidden_states: heard.last_hidden_state! };
    let position = 0;
    return async (tokens) => {
      const positions = tokens.map((_, index) => position + index);
      feeds.input_ids = longs(tokens, [1, tokens.length]);
      feeds.use_cache_branch = new Tensor('bool', [position > 0], [1]);
      if (decoder.inputNames.includes('cache_position')) feeds.cache_position = longs(positions, [tokens.length]);
      const outputs = await decoder.run(feeds, position > 0 ? laterOutputs : allOutputs);
      for (const name in emptyCache) feeds[name] = outputs[outputOf(name)] ?? feeds[name]!;
      position += tokens.length;
      const { data, dims } = outputs.logits!;
      if (!(data instanceof Float32Array)) throw new TypeError('The logits are not 32-bit floats.');
      return data.subarray(data.length - dims[2]!);
    };
  };
  return { runtimeVersion: version, shortcuts, listen };
}

function outputOf(cacheInput: string): string {
  return cacheInput.replace('past_key_values', 'present');
}
