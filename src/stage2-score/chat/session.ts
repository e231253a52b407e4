import type { OpenContext } from '../../runtime/call.js';
import { wireExchange } from '../../runtime/http/http.js';
import { OPENAI_URL, openAiClients } from '../../runtime/http/openai-client.js';
import { serveModel } from '../../runtime/processes/served-model.js';
import { MAX_SCORER_REPLY_BYTES, type ScorerSession } from '../scorer.js';
import { readChatReply } from './completion.js';
import { chatParameters, chatRequest } from './request.js';
import type { OpenAiSettings } from './settings.js';

export async function openChat(
  settings: OpenAiSettings,
  apiKey: string | undefined,
  context: OpenContext,
): Promise<ScorerSession> {
  const { apiVersion } = settings;
  const server = await serveModel(settings, context);
  const { baseUrl = settings.baseUrl ?? OPENAI_URL, weights } = server ?? {};
  const clientFor = await openAiClients({ baseUrl, apiKey, apiVersion });
  return {
    parameters: (question) => chatParameters(settings, question),
    async answer(question, attempt) {
      server?.checkAlive();
      const send = (guardedFetch: typeof fetch): Promise<unknown> =>
        clientFor(guardedFetch).chat.completions.create(chatRequest(settings, question)).asResponse();
      const wire = await wireExchange(attempt, send, MAX_SCORER_REPLY_BYTES);
      const { reply, engine } = readChatReply(settings, question, wire);
      return { reply: weights ? { ...reply, modelVersion: weights } : reply, engine, resources: server?.resources() };
    },
    close: async () => server?.stop(),
  };
}
