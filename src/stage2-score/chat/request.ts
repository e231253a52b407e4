import type { JsonObject } from '../../artifacts/hash.js';
import type { Message } from '../../metadata/records.js';
import { withoutBounds } from '../schema-bounds.js';
import type { Question } from '../scorer.js';
import { takesBounds } from './services.js';
import type { OpenAiSettings } from './settings.js';

type ChatRequest = JsonObject & { model: string; messages: Message[] };

/** The body of a Chat Completions request. */
export function chatRequest(settings: OpenAiSettings, question: Question): ChatRequest {
  return { ...chatParameters(settings, question), model: settings.model, messages: question.messages };
}

/** All of that body but its messages. */
export function chatParameters(settings: OpenAiSettings, question: Question): JsonObject {
  const { model, enforce, logprobs, params, bounds = takesBounds(settings) } = settings;
  const schema = bounds ? question.schema : withoutBounds(question.schema);
  const contract = { name: 'scores', strict: true };
  const enforcement = {
    none: {},
    json_object: { response_format: { type: 'json_object' } },
    json_schema: { response_format: { type: 'json_schema', json_schema: { ...contract, schema } } },
    // With one tool, `required` forces it, and more servers understand that than a tool chosen by name.
    tool: { tools: [{ type: 'function', function: { ...contract, parameters: schema } }], tool_choice: 'required' },
  }[enforce];
  return { model, ...enforcement, ...(logprobs && { logprobs, top_logprobs: 5 }), ...(params as JsonObject) };
}
