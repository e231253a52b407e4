import { readChatReply } from '../chat/completion.js';
import { chatParameters } from '../chat/request.js';
import type { OpenAiSettings } from '../chat/settings.js';
import type { BatchFormat } from '../scorer.js';

/** Chat Completions in OpenAI's batch files. Requests are written, and replies read, as those of a live call are. */
export function chatBatchFormat(settings: OpenAiSettings): BatchFormat {
  return {
    url: settings.apiVersion ? '/chat/completions' : '/v1/chat/completions',
    parameters: (question) => chatParameters(settings, question),
    read: (result, question) => readChatReply(settings, question, result),
  };
}
