import type { MessageParam, TextBlockParam } from '@anthropic-ai/sdk/resources';
import type { JsonObject } from '../../artifacts/hash.js';
import { describePart } from '../../protocol/contract.js';
import { withoutBounds } from '../schema-bounds.js';
import type { Question } from '../scorer.js';
import type { AnthropicSettings } from './settings.js';

type ClaudeParameters = JsonObject & { model: string; max_tokens: number };

/** All of a Messages request but its messages. */
export function claudeParameters(
  { model, enforce, params }: AnthropicSettings,
  { schema }: Question,
): ClaudeParameters {
  const format = { type: 'json_schema', schema: withoutBounds(schema) };
  const enforcement = enforce === 'json_schema' && { output_config: { ...params.output_config, format } };
  return { model, ...(params as JsonObject), max_tokens: params.max_tokens, ...enforcement };
}

/** The messages that every scorer gets. The cache is marked between blocks of text, which join to the same bytes. */
export function claudeMessages({ cache }: AnthropicSettings, { messages, opening, brief }: Question): MessageParam[] {
  return messages.map(({ content }, index) => {
    if (!cache || index > 0) return { role: 'user', content };
    // Every recording shares the opening, and the parts of one recording share all but the last lines.
    const ends = [opening.length];
    if (brief.part) ends.push(content.length - describePart(brief.part).length);
    return { role: 'user', content: blocksOf(content, ends) };
  });
}

function blocksOf(content: string, cachedEnds: number[]): TextBlockParam[] {
  const blocks: TextBlockParam[] = [];
  let start = 0;
  for (const end of cachedEnds) {
    const text = content.slice(start, end);
    // The API refuses a blank block.
    if (text.trim() === '') continue;
    blocks.push({ type: 'text', text, cache_control: { type: 'ephemeral' } });
    start = end;
  }
  return [...blocks, { type: 'text', text: content.slice(start) }];
}
