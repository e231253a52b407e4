import type { JsonObject } from '../../artifacts/hash.js';
import type { Problem } from '../../errors.js';
import { ANTHROPIC_URL, anthropicKeyVariable } from '../../runtime/http/anthropic-client.js';
import { limitsOf } from '../../runtime/scheduler/limits.js';
import { type AnthropicSettings, anthropicSettingsSchema } from '../claude/settings.js';
import type { ScorerProvider } from '../scorer.js';

/** Claude, through Anthropic's Messages API. */
export const anthropicScorer: ScorerProvider<AnthropicSettings> = {
  schema: anthropicSettingsSchema,
  define(settings) {
    const { model, enforce, params, price } = settings;
    const keyVariable = anthropicKeyVariable(settings);
    return {
      baseline: false,
      local: false,
      url: settings.baseUrl ?? ANTHROPIC_URL,
      keyVariable,
      price,
      replyLimit: { param: 'max_tokens', tokens: params.max_tokens },
      limits: limitsOf(settings, { concurrency: 4, timeoutSeconds: 600, retries: 4 }),
      identity: () => ({ provider: 'anthropic', model, enforce, params: params as JsonObject }),
      check: () => Promise.resolve(cachePriceProblems(settings)),
      cureFor: () =>
        enforce === 'none'
          ? 'Set enforce: json_schema.'
          : "The server at its baseUrl ignores Anthropic's structured outputs, so ask the model at one that has them.",
      async open() {
        const { openClaude } = await import('../claude/session.js');
        return openClaude(settings, keyVariable && process.env[keyVariable]?.trim());
      },
    };
  },
};

function cachePriceProblems({ cache, price }: AnthropicSettings): Problem[] {
  if (!cache || !price || (price.cachedInput !== undefined && price.cacheWrite !== undefined)) return [];
  const message = 'Anthropic bills cached tokens at prices of their own, and this scorer would count them as input.';
  return [
    { severity: 'warning', code: 'no-cache-price', message, cure: 'Add cachedInput and cacheWrite to its price.' },
  ];
}
