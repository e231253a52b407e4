import { createHash } from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { getWeights } from '../../src/runtime/models/weights.js';
import { cachePath } from '../../src/runtime/package.js';
import { ROOT } from './study.js';

const GRAPH = join(ROOT, 'test/fixtures/wav2vec2-base-960h.onnx');
const CONFIGS = ['config.json', 'preprocessor_config.json', 'vocab.json'];

/**
 * The settings of facebook/wav2vec2-base-960h, as an ONNX export in the cache. Its graph is PyTorch's own export less
 * the weights (`scripts/onnx/weightless.py`), and those are the published ones, which are fetched once.
 */
export async function wav2vec2() {
  const name = createHash('sha256').update(readFileSync(GRAPH)).digest('hex').slice(0, 12);
  const model = cachePath('exports', name, 'wav2vec2-base-960h');
  if (!existsSync(model)) await assemble(model);
  return { provider: 'ctc', model };
}

async function assemble(model: string) {
  const context = { dir: ROOT, signal: new AbortController().signal, notify() {} };
  const { dir } = await getWeights('facebook/wav2vec2-base-960h', [...CONFIGS, 'model.safetensors'], context);
  mkdirSync(dirname(model), { recursive: true });
  const partial = mkdtempSync(`${model}-`);
  try {
    mkdirSync(join(partial, 'onnx'));
    for (const file of CONFIGS) copyFileSync(join(dir, file), join(partial, file));
    // An export names its feature extractor, which the checkpoint is too old to do.
    const preprocessor = JSON.parse(readFileSync(join(dir, 'preprocessor_config.json'), 'utf8'));
    const named = { ...preprocessor, feature_extractor_type: 'Wav2Vec2FeatureExtractor' };
    writeFileSync(join(partial, 'preprocessor_config.json'), JSON.stringify(named));
    copyFileSync(GRAPH, join(partial, 'onnx/model.onnx'));
    copyFileSync(join(dir, 'model.safetensors'), join(partial, 'onnx/model.onnx_data'));
    renameSync(partial, model);
  } catch (error) {
    // Another test file may have finished first.
    if (!existsSync(model)) throw error;
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}
