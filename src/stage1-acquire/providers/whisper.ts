import { z } from 'zod';
import { modelIdentity } from '../../runtime/models/weights.js';
import { packagePath } from '../../runtime/package.js';
import { languageCode } from '../local/language.js';
import type { LocalModel } from '../local/model.js';
import {
  graphFile,
  localLanguageSetting,
  localSettings,
  type Precision,
  precisionSetting,
  windowSetting,
} from '../local/settings.js';
import { localSystem } from '../local/system.js';
import { chunksInCutTime, type HeardWindow } from '../local/transcribe.js';
import type { AsrProvider } from '../provider.js';
import { CONFIG_FILES, languageProblem, readGenerationConfig } from '../whisper/model-config.js';
import type { Shortcut } from '../whisper/shortcuts.js';

/** Raise it with any change to where windows end or to how a token is chosen. */
const METHOD = 'pause-windows-greedy-1';

const EIGHT_BITS: Precision[] = ['q8', 'int8', 'uint8'];

const schema = z.strictObject({
  provider: z.literal('whisper'),
  ...localSettings,
  language: localLanguageSetting.describe(
    "The language spoken, which a multilingual model needs. The cohort's language column overrides it.",
  ),
  precision: z
    .union([precisionSetting, z.strictObject({ encoder: precisionSetting, decoder: precisionSetting })], {
      error: `Expected one of ${precisionSetting.options.join(', ')}, or an encoder and a decoder with one each`,
    })
    .optional()
    .describe('The precision of the weights, for both graphs or for each. The default is fp32.'),
  windowSeconds: windowSetting.describe('The longest window. The default is 30, all that Whisper can take.'),
});

type Settings = z.infer<typeof schema>;

/** Whisper on this machine, through @huggingface/transformers. */
export const whisperProvider: AsrProvider<Settings> = {
  schema,
  define(settings) {
    const model = whisperModel(settings);
    return {
      ...localSystem(model),
      identity: {
        provider: 'whisper',
        model: modelIdentity(settings.model),
        language: settings.language === undefined ? null : languageCode(settings.language),
        device: settings.device ?? 'cpu',
        precision: model.precision,
        windowSeconds: model.windowSeconds,
        method: METHOD,
      },
      format: 'whisper-windows',
      views: ['native', 'text'],
    };
  },
};

function whisperModel(settings: Settings): LocalModel {
  const precision = precisionOf(settings);
  const encoderFile = graphFile('encoder_model', precision.encoder);
  const decoderFile = graphFile('decoder_model_merged', precision.decoder);
  return {
    settings,
    precision,
    windowSeconds: settings.windowSeconds ?? 30,
    padsWindows: true,
    worker: packagePath('dist', 'stage1-acquire', 'whisper', 'worker.js'),
    setup: { encoderFile, decoderFile, shortcuts: shortcutsFor(settings) },
    files: () => Promise.resolve([...CONFIG_FILES, encoderFile, decoderFile]),
    async inspect(dir) {
      const config = await readGenerationConfig(dir, modelIdentity(settings.model));
      return (language) => languageProblem(config, language);
    },
    artifactOf,
  };
}

function precisionOf({ precision = 'fp32' }: Settings): Record<'encoder' | 'decoder', Precision> {
  return typeof precision === 'string' ? { encoder: precision, decoder: precision } : precision;
}

/** The edits are made for graphs of 32 and 8 bits, on a CPU. */
function shortcutsFor(settings: Settings): Shortcut[] {
  if ((settings.device ?? 'cpu') !== 'cpu') return [];
  const { encoder, decoder } = precisionOf(settings);
  const shortcuts: Shortcut[] = [];
  if (encoder === 'fp32' || EIGHT_BITS.includes(encoder)) shortcuts.push('fused-attention');
  if (EIGHT_BITS.includes(decoder)) shortcuts.push('quantized-vocabulary');
  if (decoder === 'fp32') shortcuts.push('token-shortlist');
  return shortcuts;
}

/** Each window's output untouched, and the same segments again in seconds from the start of the cut. */
function artifactOf(windows: HeardWindow[]): object {
  const text = windows.map(({ output }) => output.text).join('');
  const segments = chunksInCutTime(windows).map((chunk) => ({ ...chunk, speaker: null }));
  return { text, segments, windows };
}
