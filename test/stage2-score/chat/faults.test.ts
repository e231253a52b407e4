import { describe, expect, test } from 'vitest';
import { score } from '../../../src/index.js';
import { chatServer, completion, decisions, transcriptOf } from '../../support/chat-server.js';
import { scoredWith } from '../../support/scored.js';

const failing = (status, error, headers = {}) => ({ status, headers, body: { error } });
const GROQ = { message: 'Failed to generate JSON.', code: 'json_validate_failed', failed_generation: decisions() };
const toolCall = (sent) =>
  completion(null, {
    finish: 'tool_calls',
    message: { tool_calls: [{ function: { name: 'scores', arguments: sent } }] },
  });

describe("a model's fault is an invalid reply, kept whole and asked once", () => {
  test.each([
    ['llama.cpp', 'unparsable', failing(500, { code: 500, message: 'Failed to parse input at pos 7: context size' })],
    [
      'a later llama.cpp',
      'unparsable',
      failing(500, { message: 'The model produced output that does not match the expected peg-native format' }),
    ],
    [
      'Ollama',
      'unparsable',
      failing(500, { message: "error parsing tool call: raw='{', err=unexpected end", code: null }),
    ],
    ['Groq', 'unparsable', failing(400, GROQ)],
    ["Groq's tools", 'unparsable', failing(400, { code: 'tool_use_failed' })],
    [
      'Groq behind OpenRouter',
      'unparsable',
      failing(200, { code: 400, metadata: { raw: JSON.stringify({ error: GROQ }) } }),
    ],
    [
      "Gemini's tools",
      'unparsable',
      { body: completion(null, { finish: 'function_call_filter: MALFORMED_FUNCTION_CALL' }) },
    ],
    ["Gemini's filter", 'refusal', { body: { choices: [{ finish_reason: 'content_filter: PROHIBITED_CONTENT' }] } }],
    ['Mistral', 'truncated', { body: completion('{"items": [', { finish: 'model_length' }) }],
  ])('%s: %s', async (_, reason, answer) => {
    const server = await chatServer(() => (server.requests.length > 1 ? decisions() : { status: 200, ...answer }));
    const { study, result, record } = await scoredWith(server.scorer());
    expect(result).toMatchObject({ done: 1, failed: 0, invalid: [{ reason }] });
    expect(record.outcome.body).toBe(JSON.stringify(answer.body));
    await score({ study: study.dir });
    expect(server.requests).toHaveLength(1);
  });
});

describe("a server's fault is a failed call, which the next run makes again", () => {
  test.each([
    ["vLLM's abort", 'aborted', completion('{"items', { finish: 'abort' })],
    ["DeepSeek's shortage", 'aborted', completion('', { finish: 'insufficient_system_resource' })],
    [
      'an error that only echoes the words',
      'server-error',
      failing(500, { message: 'On: Failed to parse input at pos 1 json_validate_failed' }),
    ],
  ])('%s: %s', async (_, reason, answer) => {
    const server = await chatServer(({ number }) => (number === 1 ? answer : decisions()));
    const { study, result, record } = await scoredWith(server.scorer({ retries: 0 }));
    expect(result).toMatchObject({ failed: 1, invalid: [], systems: [{ failures: [{ reason }] }] });
    expect(record).toBeUndefined();
    expect(await score({ study: study.dir })).toMatchObject({ done: 1, invalid: [] });
  });
});

test("a tool's arguments that come as an object are held to the contract like any others", async () => {
  const invalidOf = async (body) => {
    const server = await chatServer(() => ({ status: 200, body }));
    return (await scoredWith(server.scorer({ enforce: 'tool' }))).result.invalid.map(({ reason }) => reason);
  };
  const body = JSON.stringify(toolCall(JSON.parse(decisions())));
  expect(await invalidOf(body)).toEqual([]);
  expect(await invalidOf(body.replace('"item":2', '"item":"2"'))).toEqual(['wrong-type']);
  expect(await invalidOf(body.replace('"item":2', '"item":1,"item":2'))).toEqual(['duplicate-key']);
});

describe('OpenRouter', () => {
  const transcripts = { P1: 'first', P2: 'second' };

  test('flags one input, and the other calls go on', async () => {
    const flagged = failing(403, { code: 403, metadata: { reasons: ['violence'], flagged_input: 'first' } });
    const server = await chatServer((request) => (transcriptOf(request) === 'first' ? flagged : decisions()));
    const { result } = await scoredWith(server.scorer({ concurrency: 1 }), { transcripts });
    expect(result).toMatchObject({ done: 1, refused: 1, systems: [{ failures: [{ reason: 'content-filter' }] }] });
  });

  test('is waited for while the calls in flight hold its credit', async () => {
    const metadata = { reason: 'in_flight_budget_exhausted', limit_source: 'openrouter_in_flight_budget' };
    const full = failing(402, { code: 402, metadata }, { 'retry-after': '0' });
    const server = await chatServer(({ number }) => (number === 1 ? full : decisions()));
    expect((await scoredWith(server.scorer(), { transcripts })).result).toMatchObject({ done: 2, failed: 0 });
  });

  test.each([
    [402, { limit_source: 'openrouter_credits' }, 'quota'],
    [403, { limit_source: 'openrouter_key_limit' }, 'quota'],
    [403, {}, 'bad-key'],
  ])('stops the scorer on a %i with %j', async (status, metadata, reason) => {
    const server = await chatServer(() => failing(status, { code: status, metadata }));
    const { result } = await scoredWith(server.scorer({ concurrency: 1 }), { transcripts });
    expect(result).toMatchObject({ notTried: 1, systems: [{ stopped: { reason } }] });
  });
});

test("Gemini's error is named by its status, and not by its words", async () => {
  const body = [{ error: { code: 400, message: 'Invalid: kettle', status: 'INVALID_ARGUMENT' } }];
  const { result } = await scoredWith((await chatServer(() => ({ status: 400, body }))).scorer());
  expect(result.systems[0].failures[0].message).toBe('The server rejected the request (HTTP 400, INVALID_ARGUMENT).');
});
