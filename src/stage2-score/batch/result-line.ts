import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { sha256 } from '../../artifacts/hash.js';
import { parseStrictly } from '../../protocol/strict-json.js';
import type { WireReply } from '../../runtime/http/failures.js';

/** One line of a results file or an error file, as the server would have answered the call by itself. */
export interface BatchResult extends WireReply {
  customId: string;
  /** Of the line, to know it by when it comes again. */
  sha256: string;
}

const lineSchema = z.object({
  custom_id: z.string(),
  response: z.object({ status_code: z.number().nullish(), body: z.unknown().optional() }).nullish(),
  error: z.unknown().optional(),
  body: z.unknown().optional(),
});

/** vLLM wraps its error in another. */
const wrappedError = z.object({ error: z.looseObject({}) });

/** The status of a request that the service gave none, as when the batch expired. */
const NOT_ANSWERED = 500;

export function readResultLine(bytes: Uint8Array): BatchResult | 'unreadable' | 'request' {
  const text = new TextDecoder().decode(bytes).trim();
  // Strictly, since writing the body out again would hide a doubled key.
  const parsed = parseStrictly(text);
  const line = 'value' in parsed && isUtf8(bytes) && lineSchema.safeParse(parsed.value).data;
  if (!line) return 'unreadable';
  const { response, error } = line;
  if (!response && !error) return line.body ? 'request' : 'unreadable';
  const stated = response?.status_code;
  const status = error ? (stated && stated >= 400 ? stated : NOT_ANSWERED) : (stated ?? 200);
  const body = error ? { error: wrappedError.safeParse(error).data?.error ?? error } : (response?.body ?? null);
  return { customId: line.custom_id, status, body: Buffer.from(JSON.stringify(body)), sha256: sha256(text) };
}
