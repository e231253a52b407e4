import type { OpenContext } from '../../runtime/call.js';
import { wireExchange } from '../../runtime/http/http.js';
import { OPENAI_URL, openAiClients } from '../../runtime/http/openai-client.js';
import { hashNamedFiles, WEIGHTS_FILE } from '../../runtime/processes/program-identity.js';
import { startServer } from '../../runtime/processes/server.js';
import { MAX_SCORER_REPLY_BYTES, type ScorerSession } from '../scorer.js';
import { readChatReply } from './completion.js';
import { chatParameters, chatRequest } from './request.js';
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
