import { z } from 'zod';
import type { Reply } from '../../metadata/records.js';
import { CallFailure } from '../../runtime/failure.js';
import { parseJsonReply } from '../../runtime/http/failures.js';
import { promptShortfallOf } from '../prompt-shortfall.js';
import type { Question } from '../scorer.js';

const count = z.number().min(0).optional().catch(undefined);

const usageSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});

const messageSchema = z.object({
  model: z.string().optional().catch(undefined),
  content: z.array(z.object({ type: z.string(), text: z.string().optional() })),
  stop_reason: z.string().nullish(),
  usage: usageSchema.optional().catch(undefined),
});

/** Takes the parts of a Messages reply out of its body, which is kept whole beside them. */
export function readClaudeReply(body: Buffer, { messages }: Question): Reply {
  const parsed = messageSchema.safeParse(parseJsonReply(body, (value): value is unknown => value !== undefined));
  if (!parsed.success) {
    throw new CallFailure('transient', 'not-a-reply', 'The server answered 200 with JSON that is not a message.');
  }
  const { model, content, stop_reason: finishReason, usage } = parsed.data;
  if (!finishReason || finishReason === 'pause_turn') {
    throw new CallFailure('transient', 'aborted', 'The server stopped the model before it had finished.');
  }
  // Thinking comes in blocks of its own, and stays in the body.
  const texts = content.flatMap(({ type, text }) => (type === 'text' ? (text ?? []) : []));
  const tokens = tokensOf(usage);
  return {
    body: body.toString(),
    content: texts.length > 0 ? texts.join('') : null,
    refusal: null,
    finishReason,
    modelVersion: model || null,
    tokens,
    promptShortfall: promptShortfallOf(messages, tokens.prompt),
  };
}

/** Anthropic counts what it read from its cache, and wrote to it, apart from the rest of the prompt. */
function tokensOf(usage: z.infer<typeof usageSchema> = {}): Reply['tokens'] {
  const { input_tokens: uncached, cache_read_input_tokens: cached, cache_creation_input_tokens: cacheWritten } = usage;
  const prompt = (uncached ?? 0) + (cached ?? 0) + (cacheWritten ?? 0);
  return { prompt: prompt || null, completion: usage.output_tokens ?? null, cached, cacheWritten };
}
