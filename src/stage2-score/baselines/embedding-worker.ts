import { answerAsModel } from '../../runtime/models/model-worker.js';
import { loadTransformers } from '../../runtime/models/transformers.js';
import type { Nearest } from './match.js';

export interface EmbeddingSetup {
  entry: string;
  dir: string;
  precision: 'q8' | 'fp32';
  pooling: 'mean' | 'cls';
}

export interface EmbeddingRequest {
  queries: string[];
  candidates: string[];
}

export interface EmbeddingReply {
  nearest: Nearest[];
  library: string;
}

const MOST_REMEMBERED = 20_000;

answerAsModel<EmbeddingSetup, EmbeddingRequest, EmbeddingReply>(async ({ entry, dir, precision, pooling }) => {
  const library = loadTransformers(entry);
  const session_options = { intraOpNumThreads: 1, interOpNumThreads: 1 };
  const extract = await library.pipeline('feature-extraction', dir, {
    dtype: precision,
    device: 'cpu',
    session_options,
  });
  const remembered = new Map<string, Float32Array>();

  // One text at a time: a quantised model's output depends on what else is in the batch.
  const embed = async (texts: string[]): Promise<Float32Array[]> => {
    if (remembered.size > MOST_REMEMBERED) remembered.clear();
    const vectors: Float32Array[] = [];
    for (const text of texts) {
      const vector = remembered.get(text) ?? ((await extract(text, { pooling, normalize: true })).data as Float32Array);
      remembered.set(text, vector);
      vectors.push(vector);
    }
    return vectors;
  };

  return async ({ queries, candidates }) => {
    const vectors = await embed(candidates);
    return { nearest: (await embed(queries)).map((query) => nearestTo(query, vectors)), library: library.env.version };
  };
});

function nearestTo(query: Float32Array, vectors: Float32Array[]): Nearest {
  let best = { index: 0, similarity: -Infinity };
  for (const [index, vector] of vectors.entries()) {
    let similarity = 0;
    for (let axis = 0; axis < query.length; axis++) similarity += query[axis]! * vector[axis]!;
    if (similarity > best.similarity) best = { index, similarity };
  }
  return best;
}
