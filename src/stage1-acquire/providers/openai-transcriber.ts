import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { withCutFile } from '../../formats/audio.js';
import type { DecodedAudio } from '../../metadata/records.js';
import type { OpenContext } from '../../runtime/call.js';
import { CallFailure } from '../../runtime/failure.js';
import { parseJsonReply } from '../../runtime/http/failures.js';
import { hostOf } from '../../runtime/http/hosts.js';
import { exchange } from '../../runtime/http/http.js';
import { OPENAI_URL, openAiClients } from '../../runtime/http/openai-client.js';
import type { ServeSettings } from '../../runtime/processes/serve-settings.js';
import { serveModel } from '../../runtime/processes/served-model.js';
import { isRecord, type JsonRecord } from '../../views/json.js';
import { outputCapWarnings } from '../../views/output-cap.js';
import { languageCode } from '../local/language.js';
import type { AudioInput, Recogniser } from '../provider.js';
import { assertViewable, readKey } from './hosted.js';

/** OpenAI takes 25 MiB for the whole request; this leaves room for the form around the file. */
const MAX_UPLOAD_BYTES = 25 * 2 ** 20 - 8192;
const MEDIA_TYPES = { flac: 'audio/flac', wav: 'audio/wav', opus: 'audio/ogg' };

interface TranscriberSettings extends ServeSettings {
  model: string;
  language?: string;
  upload: keyof typeof MEDIA_TYPES | 'auto';
  keyVariable?: string;
  /** Sent as they are. */
  options: object;
}

/** Sends cuts to OpenAI, to a compatible server, or to one that it starts and stops. */
export async function openTranscriber(settings: TranscriberSettings, context: OpenContext): Promise<Recogniser> {
  const { model, upload, keyVariable, options } = settings;
  const apiKey = keyVariable && readKey(keyVariable);
  const server = await serveModel(settings, context);
  const baseUrl = server?.baseUrl ?? settings.baseUrl ?? OPENAI_URL;
  const clientFor = await openAiClients({ baseUrl, apiKey });
  const limit = hostOf(baseUrl) === hostOf(OPENAI_URL) ? MAX_UPLOAD_BYTES : Infinity;
  return {
    async transcribe(audio, attempt) {
      server?.checkAlive();
      const lossless = upload === 'auto' ? await encode(audio, 'flac', MAX_UPLOAD_BYTES, attempt.signal) : undefined;
      const encoded = lossless ?? (await encode(audio, upload === 'auto' ? 'opus' : upload, limit, attempt.signal));
      if (!encoded) {
        throw new CallFailure('final', 'too-large', "The upload is over OpenAI's limit of 25 MiB. Cut the recording.");
      }
      const request = { model, ...options, ...languageField(model, audio.language ?? settings.language) };
      const bytes = await exchange(attempt, (fetch) =>
        clientFor(fetch)
          .audio.transcriptions.create({ ...request, file: encoded.file })
          .asResponse(),
      );
      const reply = parseJsonReply(
        bytes,
        (value): value is JsonRecord => isRecord(value) && typeof value.text === 'string',
      );
      assertViewable('openai', bytes);
      return {
        bytes,
        decoded: encoded.decoded,
        // This API does not say which version of the model answered.
        modelVersion: server?.weights ?? null,
        engine: { upload: encoded.format },
        resources: server?.resources(),
        warnings: outputCapWarnings(reply),
      };
    },
    async close() {
      await server?.stop();
    },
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

/** The API takes a language's ISO 639-1 code, and gpt-transcribe takes a list. */
function languageField(model: string, typed?: string): { language?: string; languages?: string[] } {
  const language = typed && languageCode(typed);
  if (!language) return {};
  return model.startsWith('gpt-transcribe') ? { languages: [language] } : { language };
}
