import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { z } from 'zod';
import { withCutFile } from '../../formats/audio.js';
import type { DecodedAudio } from '../../metadata/records.js';
import { CallFailure } from '../../runtime/failure.js';
import { parseJsonReply } from '../../runtime/http/failures.js';
import { apiKeyEnvSetting, baseUrlSetting, hostOf } from '../../runtime/http/hosts.js';
import { exchange } from '../../runtime/http/http.js';
import { OPENAI_URL, openAiClients, openAiKeyVariable } from '../../runtime/http/openai-client.js';
import { limitSettings, limitsOf } from '../../runtime/scheduler/limits.js';
import { isRecord, type JsonRecord } from '../../views/json.js';
import type { AsrProvider, AudioInput, Recogniser } from '../provider.js';
import { assertViewable, readKey } from './hosted.js';
import { allowList, because, CARRIES_KEY, languageSetting } from './options.js';

/** OpenAI takes 25 MiB for the whole request; this leaves room for the form around the file. */
const MAX_UPLOAD_BYTES = 25 * 2 ** 20 - 8192;
/** What is sure to fit in that, whatever the sound. FLAC of noise is no smaller than WAV. */
const MAX_SECONDS = { auto: 4000, opus: 4000, flac: 810, wav: 810 };
const MEDIA_TYPES = { flac: 'audio/flac', wav: 'audio/wav', opus: 'audio/ogg' };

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
      .describe('For verbose_json. The default is both.'),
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
      .describe('How the audio is sent. The default, auto, is FLAC, or Opus where that is over 25 MiB.'),
    baseUrl: baseUrlSetting.optional().describe(`The server, with /v1. The default is ${OPENAI_URL}.`),
    apiKeyEnv: apiKeyEnvSetting.optional(),
    pricePerMinute: z.number().nonnegative().optional().describe('The price of a minute of audio.'),
    ...limitSettings,
  },
  REFUSED,
).refine(({ model, options }) => !options?.timestamp_granularities || formatOf(model, options) === 'verbose_json', {
  path: ['options', 'timestamp_granularities'],
  error: 'Only response_format verbose_json has timestamps to choose from',
});

type Settings = z.infer<typeof schema>;
type Options = z.infer<typeof options>;

export const openaiProvider: AsrProvider<Settings> = {
  schema,
  define(settings) {
    const { model, language, upload = 'auto', baseUrl = OPENAI_URL } = settings;
    const chosen = withDefaults(model, settings.options);
    return {
      kind: 'recogniser',
      identity: { provider: 'openai', model, language, upload, options: chosen },
      format: 'openai',
      views: chosen.timestamp_granularities?.includes('word') ? ['native', 'words', 'text'] : ['native', 'text'],
      untimed: chosen.response_format === 'json',
      human: false,
      local: false,
      url: baseUrl,
      keyVariable: openAiKeyVariable(settings),
      pricePerMinute: settings.pricePerMinute,
      maxSeconds: hostOf(baseUrl) === hostOf(OPENAI_URL) ? MAX_SECONDS[upload] : undefined,
      limits: limitsOf(settings, { concurrency: 4, timeoutSeconds: 900, retries: 4 }),
      open: () => openTranscriber(settings, chosen),
    };
  },
};

function formatOf(model: string, given?: Options): NonNullable<Options['response_format']> {
  if (given?.response_format) return given.response_format;
  if (model.includes('diarize')) return 'diarized_json';
  return model.startsWith('gpt-') ? 'json' : 'verbose_json';
}

function withDefaults(model: string, given?: Options): Options {
  const response_format = formatOf(model, given);
  return {
    response_format,
    ...(response_format === 'verbose_json' && { timestamp_granularities: ['segment', 'word'] }),
    ...(response_format === 'diarized_json' && { chunking_strategy: 'auto' }),
    ...given,
  };
}

async function openTranscriber(settings: Settings, chosen: Options): Promise<Recogniser> {
  const { model, upload = 'auto', baseUrl = OPENAI_URL } = settings;
  const keyVariable = openAiKeyVariable(settings);
  const clientFor = await openAiClients({ baseUrl, apiKey: keyVariable && readKey(keyVariable) });
  const limit = hostOf(baseUrl) === hostOf(OPENAI_URL) ? MAX_UPLOAD_BYTES : Infinity;
  return {
    async transcribe(audio, context) {
      const lossless = upload === 'auto' ? await encode(audio, 'flac', MAX_UPLOAD_BYTES, context.signal) : undefined;
      const encoded = lossless ?? (await encode(audio, upload === 'auto' ? 'opus' : upload, limit, context.signal));
      if (!encoded) {
        throw new CallFailure('final', 'too-large', "The upload is over OpenAI's limit of 25 MiB. Cut the recording.");
      }
      const request = { model, ...chosen, ...languageField(model, audio.language ?? settings.language) };
      const bytes = await exchange(context, (fetch) =>
        clientFor(fetch)
          .audio.transcriptions.create({ ...request, file: encoded.file })
          .asResponse(),
      );
      parseJsonReply(bytes, (value): value is JsonRecord => isRecord(value) && typeof value.text === 'string');
      assertViewable('openai', bytes);
      // This API does not say which version of the model answered.
      return { bytes, decoded: encoded.decoded, modelVersion: null, engine: { upload: encoded.format } };
    },
    close: () => Promise.resolve(),
  };
}

/** Undefined where the file is over the limit, in which case it is never read into memory. */
function encode(
  audio: AudioInput,
  format: keyof typeof MEDIA_TYPES,
  limit: number,
  signal: AbortSignal,
): Promise<{ file: File; format: string; decoded: DecodedAudio } | undefined> {
  return withCutFile(audio, { format, signal }, async (path, decoded) => {
    if ((await stat(path)).size > limit) return undefined;
    return { file: new File([await readFile(path)], basename(path), { type: MEDIA_TYPES[format] }), format, decoded };
  });
}

/** The API takes a language without its region, and gpt-transcribe takes a list. */
function languageField(model: string, tag?: string): { language?: string; languages?: string[] } {
  const language = tag?.split(/[-_]/)[0]?.toLowerCase();
  if (!language) return {};
  return model.startsWith('gpt-transcribe') ? { languages: [language] } : { language };
}
