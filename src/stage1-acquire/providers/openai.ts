import { z } from 'zod';
import { apiKeyEnvSetting, baseUrlSetting, hostOf } from '../../runtime/http/hosts.js';
import { OPENAI_URL, openAiKeyVariable } from '../../runtime/http/openai-client.js';
import { portableProgram } from '../../runtime/processes/program-identity.js';
import { checkServe, serveSettings } from '../../runtime/processes/serve-settings.js';
import { limitSettings, limitsOf } from '../../runtime/scheduler/limits.js';
import type { AsrProvider } from '../provider.js';
import { unknownLanguages } from './languages.js';
import { endOfServiceWarnings, longestCutOf } from './openai-models.js';
import { allowList, because, CARRIES_KEY, languageSetting, refusedFlags } from './options.js';
import { whisperServerFaults } from './whisper-server.js';

const HOSTED_LIMITS = { concurrency: 4, timeoutSeconds: 900, retries: 4 };
const SERVED_LIMITS = { concurrency: 1, timeoutSeconds: 7200, retries: 1 };

const NAMES_SPEAKERS = "telling the examiner from the participant is the scorer's job";
const REFUSED = new Map([
  ...because(CARRIES_KEY, 'prompt', 'initial_prompt', 'keywords', 'hotwords', 'prefix'),
  ...because(NAMES_SPEAKERS, 'known_speaker_names', 'known_speaker_references'),
  ...because('an artifact is one whole reply', 'stream'),
]);

const options = allowList(
  {
    response_format: z
      .enum(['verbose_json', 'diarized_json', 'json'])
      .optional()
      .describe('The default is the richest that the model gives.'),
    timestamp_granularities: z
      .array(z.enum(['segment', 'word']))
      .min(1)
      .optional()
      .describe('For verbose_json. The default is both, and with serve, segment.'),
    chunking_strategy: z.literal('auto').optional().describe('The default for diarized_json.'),
    temperature: z.number().min(0).max(1).optional(),
  },
  REFUSED,
);

const schema = allowList(
  {
    provider: z.literal('openai'),
    model: z.string().min(1).describe("The server's name for the model."),
    language: languageSetting.optional(),
    options: options.optional().describe("The API's own options, from an allow-list."),
    upload: z
      .enum(['auto', 'flac', 'wav', 'opus'])
      .optional()
      .describe(
        'How the audio is sent. The default, auto, is FLAC, or Opus where that is over 25 MiB; with serve, wav.',
      ),
    baseUrl: baseUrlSetting.optional().describe(`The server, with /v1. The default is ${OPENAI_URL}.`),
    apiKeyEnv: apiKeyEnvSetting.optional(),
    ...serveSettings,
    pricePerMinute: z.number().nonnegative().optional().describe('The price of a minute of audio.'),
    ...limitSettings,
  },
  REFUSED,
)
  .refine(({ model, options }) => !options?.timestamp_granularities || formatOf(model, options) === 'verbose_json', {
    path: ['options', 'timestamp_granularities'],
    error: 'Only response_format verbose_json has timestamps to choose from',
  })
  .superRefine(checkServe)
  .superRefine(({ serve = [], options }, context) => {
    const refuse = (message: string, ...path: number[]): void =>
      context.addIssue({ code: 'custom', path: ['serve', ...path], message });
    for (const { index, message } of refusedFlags(serve)) refuse(message, index);
    for (const fault of whisperServerFaults(serve, options?.timestamp_granularities?.includes('word') ?? false))
      refuse(fault);
  });

type Settings = z.infer<typeof schema>;
type Options = z.infer<typeof options>;

export const openaiProvider: AsrProvider<Settings> = {
  schema,
  define(settings) {
    const { model, language, serve, upload = serve ? 'wav' : 'auto' } = settings;
    const chosen = withDefaults(settings);
    const url = serve ? undefined : (settings.baseUrl ?? OPENAI_URL);
    const isOpenAi = url !== undefined && hostOf(url) === hostOf(OPENAI_URL);
    const keyVariable = serve ? settings.apiKeyEnv : openAiKeyVariable(settings);
    return {
      kind: 'recogniser',
      identity: {
        provider: 'openai',
        model,
        language,
        upload,
        options: chosen,
        ...(serve && { serve: portableProgram(serve) }),
      },
      format: 'openai',
      views: chosen.timestamp_granularities?.includes('word') ? ['native', 'words', 'text'] : ['native', 'text'],
      untimed: chosen.response_format === 'json',
      human: false,
      local: serve !== undefined,
      url,
      keyVariable,
      program: serve,
      pricePerMinute: settings.pricePerMinute,
      maxSeconds: isOpenAi ? longestCutOf(model, upload) : undefined,
      limits: limitsOf(settings, serve ? SERVED_LIMITS : HOSTED_LIMITS),
      check: (_, languages) =>
        Promise.resolve([
          ...unknownLanguages([language, ...languages]),
          ...(isOpenAi ? endOfServiceWarnings(model) : []),
        ]),
      async open(context) {
        const { openTranscriber } = await import('./openai-transcriber.js');
        return openTranscriber({ ...settings, upload, keyVariable, options: chosen }, context);
      },
    };
  },
};

function formatOf(model: string, given?: Options): NonNullable<Options['response_format']> {
  if (given?.response_format) return given.response_format;
  if (model.includes('diarize')) return 'diarized_json';
  return model.startsWith('gpt-') ? 'json' : 'verbose_json';
}

/** Not every server that a lab runs gives words, and whisper.cpp's calls parts of words by that name. */
function withDefaults({ model, serve, options: given }: Settings): Options {
  const response_format = formatOf(model, given);
  return {
    response_format,
    ...(response_format === 'verbose_json' && { timestamp_granularities: serve ? ['segment'] : ['segment', 'word'] }),
    ...(response_format === 'diarized_json' && { chunking_strategy: 'auto' }),
    ...given,
  };
}
