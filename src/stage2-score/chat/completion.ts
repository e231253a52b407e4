import { z } from 'zod';
import type { Reply } from '../../metadata/records.js';
import { UNCERTAIN } from '../../protocol/form.js';
import { CallFailure } from '../../runtime/failure.js';
import { parseJsonReply } from '../../runtime/http/failures.js';
import { estimateTokens } from '../question.js';
import type { Question } from '../scorer.js';
import { labelProbabilities } from './label-probabilities.js';

/** Four bytes a token overcounts real prompts by far less than this. */
const SHORTFALL_SHARE = 0.6;

// Compatible servers differ in every optional part, and an odd one is no reason to lose the reply.
const text = z.string().optional().catch(undefined);
const count = z.number().min(0).optional().catch(undefined);

const choiceSchema = z.object({
  finish_reason: text,
  error: z.unknown().optional(),
  logprobs: z.unknown().optional(),
  message: z
    .object({
      content: z
        .union([z.string(), z.array(z.object({ type: text, text, refusal: text }))])
        .nullish()
        .catch(null),
      refusal: text,
      tool_calls: z
        .array(z.object({ function: z.object({ arguments: z.string() }) }))
        .nullish()
        .catch(null),
    })
    .catch({})
    .optional(),
});

const completionSchema = z.object({
  model: text,
  system_fingerprint: text,
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z.object({ prompt_tokens: count, completion_tokens: count, total_tokens: count }).optional().catch(undefined),
});

/** Takes a chat completion's parts out of its body, which is kept whole beside them. */
export function readCompletion(
  body: Buffer,
  { messages, brief }: Question,
  wantsProbabilities: boolean,
): { reply: Reply; fingerprint?: string } {
  const parsed = completionSchema.safeParse(parseJsonReply(body, (value): value is unknown => value !== undefined));
  const choice = parsed.data?.choices[0];
  if (!parsed.success || !choice || (!choice.message && !choice.finish_reason)) {
    throw new CallFailure('transient', 'not-a-reply', 'The server answered 200 with JSON that is not a completion.');
  }
  if (choice.error || choice.finish_reason === 'error') {
    throw new CallFailure('transient', 'error-in-body', 'The model failed while it wrote its reply.');
  }
  const { model, usage, system_fingerprint: fingerprint } = parsed.data;
  // No prompt has zero tokens: some servers write that where they do not count.
  const prompt = usage?.prompt_tokens || null;
  // Some servers leave thinking tokens out of the completion's count, and bill them as output all the same.
  const beyondPrompt = prompt && usage?.total_tokens ? usage.total_tokens - prompt : 0;
  const completion = beyondPrompt > (usage?.completion_tokens ?? 0) ? beyondPrompt : (usage?.completion_tokens ?? null);
  const parts = Array.isArray(choice.message?.content) ? choice.message.content : [];
  const reply: Reply = {
    body: body.toString(),
    content: contentOf(choice.message),
    refusal: choice.message?.refusal || parts.find((part) => part.refusal)?.refusal || null,
    finishReason: choice.finish_reason ?? null,
    modelVersion: model || null,
    tokens: { prompt, completion },
  };
  const sentAbout = estimateTokens(messages);
  if (prompt && prompt < sentAbout * SHORTFALL_SHARE) reply.promptShortfall = { sentAbout, reported: prompt };
  const decisions = [...brief.labels.map(({ name }) => name), UNCERTAIN];
  if (wantsProbabilities) reply.labelProbabilities = labelProbabilities(choice.logprobs, decisions);
  return { reply, fingerprint };
}

/** Several tool calls are joined, not chosen between, and so break the contract. */
function contentOf(message: z.infer<typeof choiceSchema>['message']): string | null {
  if (message?.tool_calls?.length) return message.tool_calls.map((call) => call.function.arguments).join('\n');
  if (!Array.isArray(message?.content)) return message?.content ?? null;
  return message.content.map((part) => (part.type === 'text' ? (part.text ?? '') : '')).join('');
}
