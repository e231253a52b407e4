import { ANTHROPIC_URL, anthropicClients } from '../../runtime/http/anthropic-client.js';
import { exchange } from '../../runtime/http/http.js';
import { MAX_SCORER_REPLY_BYTES, type ScorerSession } from '../scorer.js';
import { readClaudeReply } from './reply.js';
import { claudeMessages, claudeParameters } from './request.js';
import type { AnthropicSettings } from './settings.js';

export async function openClaude(settings: AnthropicSettings, apiKey: string | undefined): Promise<ScorerSession> {
  const clientFor = await anthropicClients(settings.baseUrl ?? ANTHROPIC_URL, apiKey);
  return {
    parameters: (question) => claudeParameters(settings, question),
    async answer(question, attempt) {
      const request = { ...claudeParameters(settings, question), messages: claudeMessages(settings, question) };
      const send = (guardedFetch: typeof fetch): Promise<unknown> =>
        clientFor(guardedFetch).messages.create(request).asResponse();
      return { reply: readClaudeReply(await exchange(attempt, send, MAX_SCORER_REPLY_BYTES), question) };
    },
    close: () => Promise.resolve(undefined),
  };
}
