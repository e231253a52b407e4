import { z } from 'zod';
import type { ProblemInput } from '../errors.js';

/** gpt-4o-transcribe and its mini stop at about 2,000 tokens, and their reply does not say that they did. */
const cappedReply = z.object({
  usage: z.object({ output_tokens: z.number().min(1990).max(2050) }),
  segments: z.undefined().optional(),
});

/** Warns where a parsed reply of OpenAI's may have lost the end of its recording. */
export function outputCapWarnings(reply: unknown): ProblemInput[] {
  if (!cappedReply.safeParse(reply).success) return [];
  const message =
    "The transcript is as long as the model's limit of about 2,000 tokens, so its end is probably missing.";
  const cure = 'Compare its end with the recording. Use shorter cuts or another model, under a new name.';
  return [{ severity: 'warning', code: 'transcript-cut-short', message, cure }];
}
