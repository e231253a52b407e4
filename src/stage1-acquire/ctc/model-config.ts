import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../errors.js';
import { SAMPLE_RATE } from '../../formats/audio.js';

/** What a model can write. */
export interface Alphabet {
  tokens: ReadonlyMap<number, string>;
  /** The token for a frame in which it writes nothing. */
  blank: number;
}

const configSchema = z.object({
  model_type: z.string(),
  architectures: z.tuple([z.string().endsWith('ForCTC')], z.string()),
  pad_token_id: z.int(),
});
const preprocessorSchema = z.object({ feature_extractor_type: z.string(), sampling_rate: z.literal(SAMPLE_RATE) });
const idsSchema = z.record(z.string(), z.int());
const VOCABULARIES = {
  'vocab.json': idsSchema,
  'tokenizer.json': z.object({ model: z.object({ vocab: idsSchema }) }).transform(({ model }) => model.vocab),
};

export async function readAlphabet(dir: string, model: string): Promise<Alphabet> {
  const { pad_token_id: blank } = await readModelFile(dir, 'config.json', configSchema, model);
  await readModelFile(dir, 'preprocessor_config.json', preprocessorSchema, model);
  const file = await vocabularyFileOf(dir, model);
  const ids = await readModelFile(dir, file, VOCABULARIES[file], model);
  return { blank, tokens: new Map(Object.entries(ids).map(([token, id]) => [id, token])) };
}

/** Parakeet has no `vocab.json`, and an export of wav2vec2 may have no `tokenizer.json`. */
export async function vocabularyFileOf(dir: string, model: string): Promise<keyof typeof VOCABULARIES> {
  const { model_type: type } = await readModelFile(dir, 'config.json', configSchema, model);
  return type === 'parakeet_ctc' ? 'tokenizer.json' : 'vocab.json';
}

async function readModelFile<T>(dir: string, file: string, schema: z.ZodType<T>, model: string): Promise<T> {
  try {
    return schema.parse(JSON.parse(await readFile(join(dir, file), 'utf8')));
  } catch {
    throw new InputError({
      code: 'model-not-ctc',
      message: `The ${file} of ${model} is not that of a CTC model with one vocabulary, for audio at 16 kHz.`,
      cure: 'Name an ONNX export of wav2vec2, HuBERT, WavLM or Parakeet CTC that was trained to transcribe.',
    });
  }
}
