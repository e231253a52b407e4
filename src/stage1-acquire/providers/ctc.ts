import { z } from 'zod';
import type { ProblemInput } from '../../errors.js';
import { modelIdentity } from '../../runtime/models/weights.js';
import { packagePath } from '../../runtime/package.js';
import { readAlphabet, vocabularyFileOf } from '../ctc/model-config.js';
import { languageCode } from '../local/language.js';
import type { LocalModel } from '../local/model.js';
import { graphFile, localLanguageSetting, localSettings, precisionSetting, windowSetting } from '../local/settings.js';
import { localSystem } from '../local/system.js';
import { chunksInCutTime, type HeardWindow } from '../local/transcribe.js';
import type { AsrProvider } from '../provider.js';

/** Raise it with any change to where windows end or to how tokens become words. */
const METHOD = 'pause-windows-best-path-1';

const schema = z.strictObject({
  provider: z.literal('ctc'),
  ...localSettings,
  language: localLanguageSetting.describe('The language that the model knows. A recording in another is refused.'),
  precision: precisionSetting.optional().describe('The precision of the weights. The default is fp32.'),
  windowSeconds: windowSetting.describe('The longest window. The default is 15; longer ones take more memory.'),
});

type Settings = z.infer<typeof schema>;

/** wav2vec2 and its kin on this machine, which write what they hear with no language model. */
export const ctcProvider: AsrProvider<Settings> = {
  schema,
  define(settings) {
    const model = ctcModel(settings);
    return {
      ...localSystem(model),
      // The model is not told the language, so that changes no transcript.
      identity: {
        provider: 'ctc',
        model: modelIdentity(settings.model),
        device: settings.device ?? 'cpu',
        precision: model.precision,
        windowSeconds: model.windowSeconds,
        method: METHOD,
      },
      format: 'ctc-windows',
      views: ['native', 'words', 'text'],
    };
  },
};

function ctcModel(settings: Settings): LocalModel {
  const { precision = 'fp32', windowSeconds = 15 } = settings;
  const name = modelIdentity(settings.model);
  return {
    settings,
    precision,
    windowSeconds,
    padsWindows: false,
    worker: packagePath('dist', 'stage1-acquire', 'ctc', 'worker.js'),
    setup: { precision },
    async files(dir) {
      const vocabulary = dir === undefined ? [] : [await vocabularyFileOf(dir, name)];
      return ['config.json', 'preprocessor_config.json', ...vocabulary, graphFile('model', precision)];
    },
    async inspect(dir) {
      await readAlphabet(dir, name);
      return (spoken) => otherLanguageProblem(settings.language, spoken);
    },
    artifactOf,
  };
}

function otherLanguageProblem(known: string | undefined, spoken: string | undefined): ProblemInput | undefined {
  if (known === undefined || spoken === undefined || languageCode(known) === languageCode(spoken)) return undefined;
  return {
    code: 'language-unsupported',
    message: `This model is declared to know ${known}, and the cohort has a recording in ${spoken}.`,
    cure: `Freeze the rest with --where language=${known}. If the model knows both, remove its language.`,
  };
}

/** Each window's output untouched, and the same words again in seconds from the start of the cut. */
function artifactOf(windows: HeardWindow[]): object {
  const words = chunksInCutTime(windows).map(({ start, end, text }) => ({ start, end, word: text }));
  return { text: words.map(({ word }) => word).join(' '), words, windows };
}
