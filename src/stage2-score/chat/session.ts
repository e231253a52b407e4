import type { ChatCompletionCreateParamsNonStreaming } from 'openai/resources';
import type { JsonObject } from '../../artifacts/hash.js';
import type { OpenContext } from '../../runtime/call.js';
import { exchange } from '../../runtime/http/http.js';
import { OPENAI_URL, openAiClients } from '../../runtime/http/openai-client.js';
import { hashNamedFiles, WEIGHTS_FILE } from '../../runtime/processes/program-identity.js';
import { startServer } from '../../runtime/processes/server.js';
import { MAX_SCORER_REPLY_BYTES, type ScorerSession } from '../scorer.js';
import { readCompletion } from './completion.js';
import type { OpenAiSettings } from './settings.js';

export async function openChat(
  settings: OpenAiSettings,
  apiKey: string | undefined,
  context: OpenContext,
): Promise<ScorerSession> {
  const { serve, apiVersion, startSeconds = 1200 } = settings;
  // A server that we start answers to whatever name it is given, so its weights say which model it is.
  const weights = serve && (await hashNamedFiles(context.dir, serve, WEIGHTS_FILE));
  const server = serve && (await startServer(serve, startSeconds, context));
  const baseUrl = server ? `${server.origin}/v1` : (settings.baseUrl ?? OPENAI_URL);
  const clientFor = await openAiClients({ baseUrl, apiKey, apiVersion });
  return {
    parameters: ({ schema }) => parametersOf(settings, schema),
    async answer(question, attempt) {
      server?.checkAlive();
      const request = { ...parametersOf(settings, question.schema), messages: question.messages };
      const send = (guardedFetch: typeof fetch): Promise<unknown> =>
        clientFor(guardedFetch)
          .chat.completions.create(request as ChatCompletionCreateParamsNonStreaming)
          .asResponse();
      const body = await exchange(attempt, send, MAX_SCORER_REPLY_BYTES);
      const { reply, fingerprint } = readCompletion(body, question, settings.logprobs);
      return {
        reply: weights ? { ...reply, modelVersion: weights } : reply,
        engine: fingerprint === undefined ? undefined : { fingerprint },
        resources: server?.resources(),
      };
    },
    close: async () => server?.stop(),
  };
}

function parametersOf({ model, enforce, logprobs, params }: OpenAiSettings, schema: JsonObject): JsonObject {
  const contract = { name: 'scores', strict: true };
  const enforcement = {
    none: {},
    json_object: { response_format: { type: 'json_object' } },
    json_schema: { response_format: { type: 'json_schema', json_schema: { ...contract, schema } } },
    // With one tool, `required` forces it, and more servers understand that than a tool chosen by name.
    tool: { tools: [{ type: 'function', function: { ...contract, parameters: schema } }], tool_choice: 'required' },
  }[enforce];
  return { model, ...enforcement, ...(logprobs && { logprobs, top_logprobs: 5 }), ...(params as JsonObject) };
}
