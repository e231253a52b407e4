import { z } from 'zod';

/** Groq's codes. */
const CODES = ['json_validate_failed', 'tool_use_failed', 'output_parse_failed'];
/** How llama.cpp's and Ollama's messages begin. What follows is the model's output, and is not searched. */
const OPENINGS =
  /^(Failed to parse input at pos|The model produced output that does not match|error parsing tool call)/;

const text = z.string().optional().catch(undefined);
const errorSchema = z.object({
  code: text,
  message: text,
  /** OpenRouter passes on the body of the service behind it. */
  metadata: z.object({ raw: text }).optional().catch(undefined),
});
const bodySchema = z.object({ error: errorSchema });

/**
 * Whether a body is a server's error which says that the model did answer, with output that did not parse. That is an
 * invalid reply and not a failed call, since asking until the output parses would flatter the model.
 */
export function saysUnparsable(body: string): boolean {
  const error = bodySchema.safeParse(jsonIn(body)).data?.error;
  if (!error) return false;
  const { code = '', message = '', metadata } = error;
  return CODES.includes(code) || OPENINGS.test(message) || saysUnparsable(metadata?.raw ?? '');
}

function jsonIn(body: string): unknown {
  try {
    return body.includes('"error"') ? JSON.parse(body) : undefined;
  } catch {
    return undefined;
  }
}
