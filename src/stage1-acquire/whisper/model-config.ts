import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { InputError, type ProblemInput } from '../../errors.js';
import { languageCode } from '../local/language.js';

export const CONFIG_FILES = [
  'config.json',
  'generation_config.json',
  'preprocessor_config.json',
  'tokenizer.json',
  'tokenizer_config.json',
];

const generationSchema = z.object({
  decoder_start_token_id: z.int(),
  eos_token_id: z.union([z.int(), z.tuple([z.int()], z.int()).transform(([first]) => first)]),
  no_timestamps_token_id: z.int(),
  suppress_tokens: z.array(z.int()).nullish(),
  begin_suppress_tokens: z.array(z.int()).nullish(),
  is_multilingual: z.boolean().optional(),
  lang_to_id: z.record(z.string(), z.int()).optional(),
  task_to_id: z.object({ transcribe: z.int() }).optional(),
});

export type GenerationConfig = z.infer<typeof generationSchema>;

export async function readGenerationConfig(dir: string, model: string): Promise<GenerationConfig> {
  try {
    return generationSchema.parse(JSON.parse(await readFile(join(dir, 'generation_config.json'), 'utf8')));
  } catch {
    throw new InputError({
      code: 'model-not-whisper',
      message: `The generation_config.json of ${model} is not that of a Whisper model with timestamps.`,
      cure: 'Name an ONNX export of Whisper for transformers.js.',
    });
  }
}

/** The tokens that start every pass: nothing but the language and the task. Whisper is given no prompt. */
export function startTokens(config: GenerationConfig, language: string | undefined): number[] {
  const problem = languageProblem(config, language);
  if (problem) throw new InputError(problem);
  if (!isMultilingual(config)) return [config.decoder_start_token_id];
  return [config.decoder_start_token_id, languageToken(config, language), config.task_to_id?.transcribe].filter(
    (token) => token !== undefined,
  );
}

export function languageProblem(config: GenerationConfig, language: string | undefined): ProblemInput | undefined {
  if (!isMultilingual(config)) {
    if (language === undefined || languageCode(language) === 'en') return undefined;
    const message = `This Whisper model knows English only, and the language is ${language}.`;
    return { code: 'language-unsupported', message, cure: 'Choose a multilingual model, whose name has no ".en".' };
  }
  if (language === undefined) {
    const cure = 'Set language in study.yaml, or for every recording in the cohort.';
    return { code: 'language-missing', message: 'A multilingual Whisper model needs a language.', cure };
  }
  if (languageToken(config, language) !== undefined) return undefined;
  const message = `This Whisper model has no language ${language}.`;
  return { code: 'language-unsupported', message, cure: 'Use a code such as en, es or zh.' };
}

function isMultilingual(config: GenerationConfig): boolean {
  return config.is_multilingual ?? config.lang_to_id !== undefined;
}

function languageToken(config: GenerationConfig, language = ''): number | undefined {
  return config.lang_to_id?.[`<|${languageCode(language)}|>`];
}
