import { totalmem } from 'node:os';
import { z } from 'zod';
import { collectProblems, InputError, type Problem } from '../../errors.js';
import type { OpenContext } from '../../runtime/call.js';
import { findTransformers } from '../../runtime/models/transformers.js';
import { getWeights, locateWeights, modelIdentity, modelSetting } from '../../runtime/models/weights.js';
import { availableCores, limitSettings, limitsOf } from '../../runtime/scheduler/limits.js';
import type { AsrProvider, Recogniser } from '../provider.js';
import {
  CONFIG_FILES,
  languageCode,
  languageProblem,
  readGenerationConfig,
  startTokens,
} from '../whisper/model-config.js';

/** Raise it with any change to the windows or the decoding that can change a transcript. */
const METHOD = 'pause-windows-greedy-1';

/** The end of a graph's file name at each precision. */
const SUFFIXES = {
  fp32: '',
  fp16: '_fp16',
  q8: '_quantized',
  int8: '_int8',
  uint8: '_uint8',
  q4: '_q4',
  bnb4: '_bnb4',
};
const precision = z.enum(Object.keys(SUFFIXES) as (keyof typeof SUFFIXES)[]);

const schema = z.strictObject({
  provider: z.literal('whisper'),
  model: modelSetting,
  language: z
    .string()
    .regex(/^[A-Za-z]{2,}([-_]\w+)*$/, 'Expected a language code such as en, es or zh')
    .optional()
    .describe("The language spoken, which a multilingual model needs. The cohort's language column overrides it."),
  device: z.enum(['cpu', 'cuda']).optional().describe('Where the model runs. The default is cpu.'),
  precision: z
    .union([precision, z.strictObject({ encoder: precision, decoder: precision })], {
      error: `Expected one of ${precision.options.join(', ')}, or an encoder and a decoder with one each`,
    })
    .optional()
    .describe('The precision of the weights, for both graphs or for each. The default is fp32.'),
  windowSeconds: z
    .int()
    .min(5)
    .max(30)
    .optional()
    .describe('The longest window. The default is 30, all that Whisper can take.'),
  threads: z.int().min(1).max(256).optional().describe('Threads in each process. By default the cores are shared out.'),
  ...limitSettings,
  concurrency: limitSettings.concurrency.describe('Model processes. By default one a core, as far as memory allows.'),
});

type Settings = z.infer<typeof schema>;

/** Whisper on this machine, through @huggingface/transformers. */
export const whisperProvider: AsrProvider<Settings> = {
  schema,
  define: (settings) => ({
    kind: 'recogniser',
    identity: {
      provider: 'whisper',
      model: modelIdentity(settings.model),
      language: settings.language === undefined ? null : languageCode(settings.language),
      device: settings.device ?? 'cpu',
      precision: precisionOf(settings),
      windowSeconds: settings.windowSeconds ?? 30,
      method: METHOD,
    },
    format: 'whisper-windows',
    views: ['native', 'text'],
    human: false,
    local: true,
    limits: limitsOf(settings, { concurrency: availableCores(), timeoutSeconds: 86_400, retries: 2 }),
    check: (context, languages) => check(settings, context, languages),
    pull: async (context) => {
      await findTransformers(context);
      return (await getWeights(settings.model, filesOf(settings), context)).dir;
    },
    open: (context) => open(settings, context),
  }),
};

/** It downloads nothing, so the languages of a model that is not here yet are checked when it is opened. */
async function check(settings: Settings, context: OpenContext, languages: readonly string[]): Promise<Problem[]> {
  const problems: Problem[] = [];
  await collectProblems(problems, async () => {
    const { dir, absent, problem } = locateWeights(settings.model, filesOf(settings), context.dir);
    if (problem) throw new InputError(problem);
    if (absent.includes('generation_config.json')) return;
    const config = await readGenerationConfig(dir, modelIdentity(settings.model));
    const spoken = new Set(settings.language || languages.length === 0 ? [settings.language, ...languages] : languages);
    const found = [...spoken].flatMap((language) => languageProblem(config, language) ?? []);
    if (found.length > 0) throw new InputError(found);
  });
  return problems;
}

async function open(settings: Settings, context: OpenContext): Promise<Recogniser> {
  const { WhisperPool } = await import('../whisper/pool.js');
  const { transcribeCut } = await import('../whisper/transcribe.js');
  const { dir, version, bytes } = await getWeights(settings.model, filesOf(settings), context);
  const config = await readGenerationConfig(dir, modelIdentity(settings.model));
  const entry = await findTransformers(context);
  const { device = 'cpu', windowSeconds = 30 } = settings;
  const processes = settings.concurrency ?? (device === 'cuda' ? 1 : processesThatFit(bytes, settings.threads));
  const threads = settings.threads ?? Math.max(1, Math.floor(availableCores() / processes));
  const pool = new WhisperPool(processes, { entry, dir, ...graphFiles(settings), device, threads, config });
  return {
    async transcribe(audio, { signal }) {
      const start = startTokens(config, audio.language ?? settings.language);
      const { engine, ...heard } = await transcribeCut(pool, audio, { start, windowSeconds }, signal);
      const how = { device, precision: precisionOf(settings), processes, threads };
      return { ...heard, modelVersion: version, engine: { ...engine, ...how } };
    },
    close: () => pool.close(),
  };
}

/** A process takes about three times its weights and 400 MiB more. Together they may have half of the memory. */
function processesThatFit(weightBytes: number, threads = 1): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const fit = memory / 2 / (3 * weightBytes + 400 * 2 ** 20);
  return Math.max(1, Math.floor(Math.min(fit, availableCores() / threads)));
}

function precisionOf({ precision = 'fp32' }: Settings): Record<'encoder' | 'decoder', keyof typeof SUFFIXES> {
  return typeof precision === 'string' ? { encoder: precision, decoder: precision } : precision;
}

function graphFiles(settings: Settings): { encoderFile: string; decoderFile: string } {
  const { encoder, decoder } = precisionOf(settings);
  return {
    encoderFile: `onnx/encoder_model${SUFFIXES[encoder]}.onnx`,
    decoderFile: `onnx/decoder_model_merged${SUFFIXES[decoder]}.onnx`,
  };
}

function filesOf(settings: Settings): string[] {
  return [...CONFIG_FILES, ...Object.values(graphFiles(settings))];
}
