import type { JsonObject } from '../../artifacts/hash.js';
import { OPENAI_URL, openAiKeyVariable } from '../../runtime/http/openai-client.js';
import { portableProgram } from '../../runtime/processes/program-identity.js';
import { limitsOf } from '../../runtime/scheduler/limits.js';
import { chatCureFor } from '../chat/cures.js';
import { chatProblems } from '../chat/problems.js';
import { forwardingOf } from '../chat/services.js';
import { type OpenAiSettings, openAiSettingsSchema } from '../chat/settings.js';
import type { Scorer, ScorerProvider } from '../scorer.js';

/** A language model behind any server that speaks OpenAI's Chat Completions. */
export const openaiScorer: ScorerProvider<OpenAiSettings> = {
  schema: openAiSettingsSchema,
  define(settings) {
    const { model, enforce, bounds, logprobs, serve, price } = settings;
    const identity = { provider: 'openai', model, enforce, bounds, logprobs, params: settings.params as JsonObject };
    const keyVariable = serve ? settings.apiKeyEnv : openAiKeyVariable(settings);
    return {
      baseline: false,
      local: serve !== undefined,
      url: serve ? undefined : (settings.baseUrl ?? OPENAI_URL),
      forwardsTo: forwardingOf(settings),
      keyVariable,
      program: serve,
      price,
      replyLimit: replyLimitOf(settings),
      limits: limitsOf(settings, { concurrency: serve ? 1 : 4, timeoutSeconds: serve ? 1800 : 600, retries: 4 }),
      identity: () => ({ ...identity, serve: serve && portableProgram(serve) }),
      check: () => Promise.resolve(chatProblems(settings)),
      cureFor: (habit, { fingerprint } = {}) =>
        chatCureFor(settings, habit, typeof fingerprint === 'string' ? fingerprint : undefined),
      ...(settings.batch && { batch: true, url: undefined, forwardsTo: undefined, keyVariable: undefined }),
      batchFormat: async () => (await import('../batch/chat-format.js')).chatBatchFormat(settings),
      async open(context) {
        const { openChat } = await import('../chat/session.js');
        return openChat(settings, keyVariable && process.env[keyVariable]?.trim(), context);
      },
    };
  },
};

function replyLimitOf({ params }: OpenAiSettings): Scorer['replyLimit'] {
  const param = 'max_completion_tokens' in params ? 'max_completion_tokens' : 'max_tokens';
  const tokens = params[param];
  return typeof tokens === 'number' ? { param, tokens } : undefined;
}
