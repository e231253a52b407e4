/** The finish reason of a reply that came as a server's error, which says that the model's output did not parse. */
export const UNPARSABLE = 'unparsable';

/** A fault of the model's that a server reports beside its reply. */
export type FinishFault = 'refusal' | 'truncated' | 'unparsable';

/** Each service has words of its own, and records keep them as they came. Gemini adds a cause after a colon. */
const FAULTS: [RegExp, FinishFault][] = [
  [/^(refusal$|content_filter\b)/, 'refusal'],
  [/^(length|model_length|max_tokens|model_context_window_exceeded)$/, 'truncated'],
  [/^(unparsable$|schema_enforcement_failed$|function_call_filter\b)/, 'unparsable'],
];

export function faultOfFinish(finishReason: string | null | undefined): FinishFault | undefined {
  return finishReason ? FAULTS.find(([pattern]) => pattern.test(finishReason))?.[1] : undefined;
}
