import { chatServer } from './chat-server.js';
import { itemsAskedIn, replyOn } from './parts.js';
import { boundsIn } from './scored.js';

/** A Messages reply, as Anthropic's description of the API has it. */
export function claudeMessage(content, rest = {}) {
  return {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model: 'claude-2026-01',
    content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
    stop_reason: 'end_turn',
    stop_sequence: null,
    stop_details: null,
    usage: { input_tokens: 1000, output_tokens: 100, cache_read_input_tokens: null, cache_creation_input_tokens: null },
    ...rest,
  };
}

export function claudeError(status, type, message = 'kettle', headers = {}) {
  return { status, headers, body: { type: 'error', error: { type, message }, request_id: 'req_1' } };
}

/** A request's messages with the blocks of each joined, as the model reads them. */
export function joinedMessages({ json }) {
  const join = (content) => (typeof content === 'string' ? content : content.map(({ text }) => text).join(''));
  return json.messages.map(({ role, content }) => ({ role, content: join(content) }));
}

/**
 * A loopback Messages API. It refuses what the real one documents that it refuses, and by default answers the items
 * that were asked for, counting four bytes a token and keeping a cache of the marked prefixes.
 */
export async function claudeServer(respond = undefined) {
  const cache = new Set();
  const answer = (request) =>
    claudeMessage(replyOn(itemsAskedIn(joinedMessages(request))), { usage: usageOf(request, cache) });
  const server = await chatServer((request, response) => refusalOf(request) ?? (respond ?? answer)(request, response));
  const baseUrl = new URL(server.url).origin;
  return { ...server, scorer: (settings = {}) => ({ provider: 'anthropic', model: 'claude', baseUrl, ...settings }) };
}

function refusalOf({ url, headers, json }) {
  if (url !== '/v1/messages') return claudeError(404, 'not_found_error');
  const blocks = json.messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content));
  const isInvalid =
    !headers['anthropic-version'] ||
    !Number.isInteger(json.max_tokens) ||
    json.tool_choice ||
    boundsIn(json.output_config ?? {}).length > 0 ||
    blocks.some(({ text }) => text.trim() === '') ||
    blocks.filter((block) => block.cache_control).length > 4;
  return isInvalid ? claudeError(400, 'invalid_request_error') : undefined;
}

function usageOf({ json }, cache) {
  const { content } = json.messages[0];
  const tokens = (text) => Math.ceil(Buffer.byteLength(text) / 4);
  let [prefix, read, marked] = ['', 0, 0];
  for (const block of typeof content === 'string' ? [{ text: content }] : content) {
    prefix += block.text;
    if (!block.cache_control) continue;
    marked = tokens(prefix);
    if (cache.has(prefix)) read = marked;
    cache.add(prefix);
  }
  return {
    input_tokens: tokens(prefix) - marked,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: marked - read,
    output_tokens: 150,
  };
}
