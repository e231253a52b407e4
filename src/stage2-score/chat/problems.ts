import { z } from 'zod';
import type { Problem } from '../../errors.js';
import { chatServiceOf } from './services.js';
import type { OpenAiSettings } from './settings.js';

const pluginsOffSchema = z.array(z.object({ enabled: z.literal(false) })).nullish();

/** What keeps a scorer from being called, or soon will. Its stored calls can still be evaluated. */
export function chatProblems(settings: OpenAiSettings): Problem[] {
  const problems: Problem[] = [];
  if (!pluginsOffSchema.safeParse(settings.params.plugins).success) {
    problems.push({
      severity: 'error',
      code: 'plugin-enabled',
      message: "OpenRouter's plugins cut a prompt, add to it or repair its reply, so params can only turn them off.",
      cure: 'Remove the plugin, or give it enabled: false.',
    });
  }
  if (chatServiceOf(settings) === 'anthropic') {
    problems.push({
      severity: 'warning',
      code: 'compatibility-layer',
      message: "Anthropic's compatibility layer ignores a schema, and its current models refuse enforce: tool.",
      cure: 'Use provider: anthropic.',
    });
  }
  return problems;
}
