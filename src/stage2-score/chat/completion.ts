import { isNotNil } from 'es-toolkit/predicate/isNotNil';
import { z } from 'zod';
import type { Reply } from '../../metadata/records.js';
import { UNPARSABLE } from '../../protocol/finish-reasons.js';
import { UNCERTAIN } from '../../protocol/form.js';
import { parseStrictly } from '../../protocol/strict-json.js';
import { CallFailure } from '../../runtime/failure.js';
import { parseJsonReply, requireSuccess, type WireReply } from '../../runtime/http/failures.js';
import { promptShortfallOf } from '../prompt-shortfall.js';
import { type Answer, plainReply, type Question } from '../scorer.js';
import { labelProbabilities } from './label-probabilities.js';
import type { OpenAiSettings } from './settings.js';
import { saysUnparsable } from './unparsable.js';

/** The server ended the generation for a reason of its own: vLLM's word, and DeepSeek's two. */
const ABORTED = ['abort', 'aborted', 'insufficient_system_resource'];

// Compatible servers differ in every optional part, and an odd one is no reason to lose the reply.
const text = z.string().optional().catch(undefined);
const count = z.number().min(0).optional().catch(undefined);

const messageSchema = z.object({
  content: z
    .union([z.string(), z.array(z.object({ type: text, text, refusal: text }))])
    .nullish()
    .catch(null),
  refusal: text,
  tool_calls: z
    .array(z.object({ function: z.object({ arguments: z.unknown().refine(isNotNil) }) }))
    .nullish()
    .catch(null),
});

const choiceSchema = z.object({
  finish_reason: text,
  error: z.unknown().optional(),
  logprobs: z.unknown().optional(),
  message: messageSchema.catch({}).optional(),
});

const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).optional().catch(undefined),
  prompt_cache_hit_tokens: count,
});

const completionSchema = z.object({
  model: text,
  system_fingerprint: text,
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: usageSchema.optional().catch(undefined),
});

/**
 * Reads what a server answered to a Chat Completions request, and keeps the body whole beside its parts. A fault of
 * the model's is a reply, whatever the status. A fault of the server's throws a `CallFailure`.
 */
export function readChatReply({ logprobs }: OpenAiSettings, { messages, brief }: Question, wire: WireReply): Answer {
  const body = wire.body.toString();
  if (saysUnparsable(body)) return { reply: { ...plainReply(body, null), content: null, finishReason: UNPARSABLE } };
  const { model, usage, system_fingerprint: fingerprint, choices } = parseCompletion(requireSuccess(wire));
  const [{ message, finish_reason: finishReason = null, logprobs: offered }] = choices;
  const tokens = tokensOf(usage);
  const parts = Array.isArray(message?.content) ? message.content : [];
  const decisions = [...brief.labels.map(({ name }) => name), UNCERTAIN];
  const reply: Reply = {
    body,
    content: contentOf(message, body),
    refusal: message?.refusal || parts.find((part) => part.refusal)?.refusal || null,
    finishReason,
    modelVersion: model || null,
    tokens,
    promptShortfall: promptShortfallOf(messages, tokens.prompt),
    labelProbabilities: logprobs ? labelProbabilities(offered, decisions) : undefined,
  };
  return { reply, engine: fingerprint === undefined ? undefined : { fingerprint } };
}

function parseCompletion(body: Buffer): z.infer<typeof completionSchema> {
  const parsed = completionSchema.safeParse(parseJsonReply(body, (value): value is unknown => value !== undefined));
  const choice = parsed.data?.choices[0];
  if (!parsed.success || !choice || (!choice.message && !choice.finish_reason)) {
    throw new CallFailure('transient', 'not-a-reply', 'The server answered 200 with JSON that is not a completion.');
  }
  if (choice.error || choice.finish_reason === 'error') {
    throw new CallFailure('transient', 'error-in-body', 'The model failed while it wrote its reply.');
  }
  if (choice.finish_reason && ABORTED.includes(choice.finish_reason)) {
    const message = `The server stopped the model before it had finished (${choice.finish_reason}).`;
    throw new CallFailure('transient', 'aborted', message);
  }
  return parsed.data;
}

function tokensOf(usage: z.infer<typeof usageSchema> = {}): Reply['tokens'] {
  // No prompt has zero tokens: some servers write that where they do not count.
  const prompt = usage.prompt_tokens || null;
  // Some servers leave thinking tokens out of the completion's count, and bill them as output all the same.
  const beyondPrompt = prompt && usage.total_tokens ? usage.total_tokens - prompt : 0;
  const completion = beyondPrompt > (usage.completion_tokens ?? 0) ? beyondPrompt : (usage.completion_tokens ?? null);
  const details = usage.prompt_tokens_details;
  const cached = details?.cached_tokens ?? usage.prompt_cache_hit_tokens;
  return { prompt, completion, cached, cacheWritten: details?.cache_write_tokens };
}

/** Several tool calls are joined, not chosen between, and so break the contract. */
function contentOf(message: z.infer<typeof messageSchema> | undefined, body: string): string | null {
  const calls = message?.tool_calls ?? [];
  if (calls.length > 0) return calls.map((call) => argumentsAsText(call.function.arguments, body)).join('\n');
  if (!Array.isArray(message?.content)) return message?.content ?? null;
  return message.content.map((part) => (part.type === 'text' ? (part.text ?? '') : '')).join('');
}

/** Some servers send a tool's arguments as JSON within the body, and not as a string of it. */
function argumentsAsText(sent: unknown, body: string): string {
  if (typeof sent === 'string') return sent;
  // Writing them out again would hide a doubled key, so validation is then given the body, where it finds it.
  return 'fault' in parseStrictly(body) ? body : JSON.stringify(sent);
}
