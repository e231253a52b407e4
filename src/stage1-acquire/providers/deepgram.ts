import { openAsBlob } from 'node:fs';
import { uniq } from 'es-toolkit/array/uniq';
import { z } from 'zod';
import { withCutFile } from '../../formats/audio.js';
import { parseJsonReply } from '../../runtime/http/failures.js';
import { apiKeyEnvSetting, baseUrlSetting, isLoopback } from '../../runtime/http/hosts.js';
import { exchange } from '../../runtime/http/http.js';
import { limitSettings, limitsOf } from '../../runtime/scheduler/limits.js';
import { deepgram } from '../../views/formats/deepgram.js';
import { isRecord, type JsonRecord } from '../../views/json.js';
import { viewsOf } from '../../views/render.js';
import type { AsrProvider, Recogniser } from '../provider.js';
import { assertViewable, readKey } from './hosted.js';
import { languageTag, unknownLanguages } from './languages.js';
import { allowList, because, CARRIES_KEY, languageSetting, TIDIES } from './options.js';

const DEEPGRAM_URL = 'https://api.deepgram.com';
const ALWAYS = { utterances: true, filler_words: true, mip_opt_out: true };
const ANALYSES = 'it has the vendor analyse what the patient said, which no view shows';

const REFUSED = new Map([
  ...because(CARRIES_KEY, 'keyterm', 'keyterms', 'keywords', 'replace', 'search', 'custom_topic', 'custom_intent'),
  ...because(TIDIES, 'smart_format', 'numerals', 'measurements', 'dictation', 'paragraphs'),
  ...because(TIDIES, 'profanity_filter', 'redact'),
  ...because(ANALYSES, 'summarize', 'sentiment', 'topics', 'intents', 'detect_entities'),
  ...because('it sends labels to the vendor', 'tag', 'extra'),
  ...because('it sends the transcript to another address', 'callback', 'callback_method'),
  ...because('it is always on', ...Object.keys(ALWAYS)),
  ...because('it does not pin a model; set diarize_model under options', 'diarize'),
  ...because("it would choose another model for each recording; use the cohort's language column", 'detect_language'),
  ...because("the upload has one channel; the cohort's channel column chooses it", 'multichannel'),
]);

const options = allowList(
  {
    diarize_model: z.enum(['v1', 'v2', 'none']).optional().describe('The diarizer. The default is v2.'),
    punctuate: z.boolean().optional().describe('Add punctuation and capitals. The default is true.'),
    utt_split: z.number().positive().optional().describe('The pause that ends an utterance, in seconds.'),
    version: z.string().min(1).optional().describe("A version of the model, in place of Deepgram's latest."),
  },
  REFUSED,
);

const schema = allowList(
  {
    provider: z.literal('deepgram'),
    model: z.string().min(1).describe("Deepgram's name for the model, such as nova-3."),
    language: languageSetting.optional(),
    options: options.optional().describe("Deepgram's own options, from an allow-list."),
    baseUrl: baseUrlSetting.optional().describe(`The server, without /v1. The default is ${DEEPGRAM_URL}.`),
    apiKeyEnv: apiKeyEnvSetting.optional(),
    pricePerMinute: z.number().nonnegative().optional().describe('The price of a minute of audio.'),
    ...limitSettings,
  },
  REFUSED,
).refine(({ baseUrl, apiKeyEnv }) => apiKeyEnv !== undefined || baseUrl === undefined || takesDefaultKey(baseUrl), {
  path: ['baseUrl'],
  error: "DEEPGRAM_API_KEY goes only to api.deepgram.com, so name this server's key with apiKeyEnv",
});

type Query = z.infer<typeof options> & { model: string; language?: string };

export const deepgramProvider: AsrProvider<z.infer<typeof schema>> = {
  schema,
  define(settings) {
    const { model, language, baseUrl = DEEPGRAM_URL, apiKeyEnv = 'DEEPGRAM_API_KEY' } = settings;
    const chosen = { diarize_model: 'v2' as const, punctuate: true, ...settings.options, ...ALWAYS };
    return {
      kind: 'recogniser',
      identity: { provider: 'deepgram', model, language, options: chosen },
      format: 'deepgram',
      views: viewsOf('deepgram'),
      human: false,
      local: false,
      url: baseUrl,
      keyVariable: apiKeyEnv,
      pricePerMinute: settings.pricePerMinute,
      // Deepgram gives up after ten minutes of processing.
      limits: limitsOf(settings, { concurrency: 4, timeoutSeconds: 660, retries: 4 }),
      check: (_, languages) => Promise.resolve(unknownLanguages([language, ...languages])),
      open: () => openDeepgram(baseUrl, apiKeyEnv, { model, language, ...chosen }),
    };
  },
};

async function openDeepgram(baseUrl: string, keyVariable: string, query: Query): Promise<Recogniser> {
  const apiKey = readKey(keyVariable);
  const { DeepgramClient } = await import('@deepgram/sdk');
  // The header is set here so that no other credential in the environment can take the key's place.
  const headers = { Authorization: `Token ${apiKey}` };
  const connection = { apiKey, baseUrl, headers, maxRetries: 0, timeoutInSeconds: 86_400 };
  return {
    transcribe: (audio, context) =>
      withCutFile(audio, { format: 'flac', signal: context.signal }, async (path, decoded) => {
        // A blob has no name to send, and is read from the disk as it goes.
        const upload = await openAsBlob(path);
        const language = audio.language ?? query.language;
        const request = {
          ...query,
          language: language && languageTag(language),
          diarize_model: query.diarize_model === 'none' ? undefined : query.diarize_model,
        };
        const bytes = await exchange(context, (fetch) =>
          new DeepgramClient({ ...connection, fetch }).listen.v1.media.transcribeFile(upload, request),
        );
        const reply = parseJsonReply(bytes, (value): value is JsonRecord => isRecord(value) && deepgram.fits(value));
        assertViewable('deepgram', bytes);
        return { bytes, decoded, modelVersion: versionOf(reply), engine: { upload: 'flac' } };
      }),
    close: () => Promise.resolve(),
  };
}

function takesDefaultKey(baseUrl: string): boolean {
  return !URL.canParse(baseUrl) || isLoopback(baseUrl) || new URL(baseUrl).origin === DEEPGRAM_URL;
}

const modelInfo = z.object({
  metadata: z.object({ model_info: z.record(z.string(), z.object({ name: z.string(), version: z.string() })) }),
});

function versionOf(reply: JsonRecord): string | null {
  const models = Object.values(modelInfo.safeParse(reply).data?.metadata.model_info ?? {});
  const names = models.map(({ name, version }) => `${name} ${version}`);
  return uniq(names).sort().join(', ') || null;
}
