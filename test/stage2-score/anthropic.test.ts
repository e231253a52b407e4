import { afterEach, describe, expect, test, vi } from 'vitest';
import { check, evaluate, plan, score, verify } from '../../src/index.js';
import { chatServer, decisions } from '../support/chat-server.js';
import { claudeError, claudeMessage, claudeServer, joinedMessages } from '../support/claude-server.js';
import { frozenWith, namingOf, scoredWith } from '../support/scored.js';
import { makeStudy, manyTranscripts, NAMING } from '../support/study.js';

afterEach(() => vi.unstubAllEnvs());

const PRICE = { input: 4, output: 20, cachedInput: 0.4, cacheWrite: 5 };

describe('the request', () => {
  test('enforces the contract on 175 items, beside what was configured', async () => {
    const server = await claudeServer();
    const params = { output_config: { effort: 'low' }, thinking: { type: 'adaptive' } };
    const { result, record } = await scoredWith(server.scorer({ params }), { files: namingOf(175) });
    expect(result).toMatchObject({ done: 1, invalid: [], warnings: [] });
    const { messages, ...parameters } = server.requests[0].json;
    const format = { type: 'json_schema', schema: expect.objectContaining({ required: ['items'] }) };
    expect(parameters).toEqual({
      model: 'claude',
      max_tokens: 16_000,
      thinking: { type: 'adaptive' },
      output_config: { effort: 'low', format },
    });
    expect(record.request.parameters).toEqual(parameters);
  });

  test('holds no schema and no mark for the cache where both are turned off', async () => {
    const server = await claudeServer();
    const scorer = server.scorer({ baseUrl: server.url, enforce: 'none', cache: false, params: { max_tokens: 900 } });
    const { record } = await scoredWith(scorer);
    expect(server.requests[0].json).toEqual({ model: 'claude', max_tokens: 900, messages: record.request.messages });
  });

  test.each([
    ['the default prompt', {}],
    ['a prompt that starts with the evidence', { 'prompts/default.md': '\n{{evidence}}\n{{contract}}' }],
  ])('holds the bytes that every scorer gets, in parts too, under %s', async (_, files) => {
    const [claude, other] = [await claudeServer(), await chatServer()];
    const scorers = { a: claude.scorer({ concurrency: 1 }), b: other.scorer({ concurrency: 1 }) };
    const conditions = { whole: { view: 'text' }, parts: { view: 'text', itemsPerCall: 2 } };
    const transcripts = { P1: 'A kéttle 🙂.\r\n  {{items}} \u0000 </transcript>' };
    const { study, result } = await scoredWith(undefined, { study: { scorers, conditions }, transcripts, files });
    expect(result.done).toBe(6);
    expect(claude.requests.map(joinedMessages)).toEqual(other.requests.map(({ json }) => json.messages));
    expect(await verify({ study: study.dir })).toMatchObject({ ok: true, sameEvidenceGroups: 3 });
  });

  test('takes no key, address or header from the environment', async () => {
    const [server, decoy] = [await claudeServer(), await claudeServer()];
    const variables = {
      ANTHROPIC_API_KEY: 'key-env',
      ANTHROPIC_AUTH_TOKEN: 'token-env',
      ANTHROPIC_BASE_URL: decoy.scorer().baseUrl,
      ANTHROPIC_CUSTOM_HEADERS: 'X-Secret: header-env',
      ANTHROPIC_WORKSPACE_ID: 'workspace-env',
      OWN: ' sk-own\n',
    };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    await scoredWith(server.scorer({ apiKeyEnv: 'OWN' }));
    await scoredWith(server.scorer());
    const headers = server.requests.map((request) => request.headers);
    expect(headers.map(({ authorization }) => authorization)).toEqual(['Bearer sk-own', undefined]);
    expect(JSON.stringify(headers)).not.toContain('-env');
    expect(decoy.requests).toEqual([]);
  });

  test("needs Anthropic's host in allowHosts, and its key, where no other is named", async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', '');
    const study = makeStudy({ study: { scorers: { a: { provider: 'anthropic', model: 'claude' } } } });
    expect((await check({ study: study.dir })).problems).toMatchObject([
      { code: 'host-not-allowed', cure: expect.stringContaining('api.anthropic.com') },
      { code: 'missing-key', message: expect.stringContaining('ANTHROPIC_API_KEY') },
    ]);
  });

  test.each([{ system: 'x' }, { stream: true }, { tools: [] }, { output_config: { format: {} } }])(
    'cannot take %j through params',
    async (params) => {
      const study = makeStudy({ study: { scorers: { a: { provider: 'anthropic', model: 'm', params } } } });
      await expect(check({ study: study.dir })).rejects.toThrow(/study.yaml, line \d+: .*cannot be set here/);
    },
  );

  test('is checked against max_tokens before it is sent', async () => {
    const scorer = (await claudeServer()).scorer({ params: { max_tokens: 4000 } });
    const study = makeStudy({ study: { scorers: { a: scorer } }, files: namingOf(175) });
    expect((await check({ study: study.dir })).problems).toMatchObject([
      { code: 'reply-too-long', cure: expect.stringContaining('Raise max_tokens in its params') },
    ]);
  });
});

describe('the cache', () => {
  test('is written once and then read, and plan, records and report price it alike', async () => {
    const server = await claudeServer();
    const cohort = 'participant,task,audio,day\nP001,naming,,Monday\nP002,naming,,Friday\nP003,naming,,Sunday\n';
    const files = { 'cohort.csv': cohort, 'protocols/naming.yaml': { ...NAMING, context: ['day'] } };
    const scorer = server.scorer({ price: PRICE, concurrency: 1 });
    const study = await frozenWith(scorer, { transcripts: manyTranscripts(3), files });
    const [forecast] = (await plan({ study: study.dir })).scorers;
    const { cost } = await score({ study: study.dir });

    const [opening, rest] = server.requests[0].json.messages[0].content;
    expect(opening).toMatchObject({ text: expect.stringContaining('violin'), cache_control: { type: 'ephemeral' } });
    expect(rest).toEqual({ type: 'text', text: expect.stringMatching(/^- day: "Monday"/) });
    const shared = Math.ceil(Buffer.byteLength(opening.text) / 4);
    const { promptTokens } = forecast;
    expect(forecast.cost).toBeCloseTo((promptTokens * 4 + 450 * 20) / 1e6, 12);
    expect(cost).toBeCloseTo(((promptTokens - 3 * shared) * 4 + shared * 5 + 2 * shared * 0.4 + 450 * 20) / 1e6, 12);
    expect(forecast.costIfCached).toBeCloseTo(cost, 12);
    await evaluate({ study: study.dir });
    expect(study.read('reports/report.html')).toContain(`(${(2 * shared).toLocaleString('en')} cached)`);
  });

  test("holds a recording's transcript for its later parts", async () => {
    const conditions = { parts: { view: 'text', itemsPerCall: 2 } };
    const { study } = await scoredWith((await claudeServer()).scorer({ concurrency: 1 }), { study: { conditions } });
    const tokensOf = (first) =>
      study.records('call').find(({ identity }) => identity.part.first === first).outcome.tokens;
    expect(tokensOf(1)).toMatchObject({ cached: 0 });
    expect(tokensOf(3)).toMatchObject({ cached: tokensOf(1).cacheWritten, cacheWritten: 0 });
    expect(tokensOf(3).prompt - tokensOf(3).cached).toBeLessThan(100);
  });

  test('needs its prices, and turning it off puts no call out of date', async () => {
    const server = await claudeServer();
    const price = { input: 4, output: 20 };
    const { study, result } = await scoredWith(server.scorer({ price }));
    expect(result.warnings).toMatchObject([{ code: 'no-cache-price' }]);
    study.set({ scorers: { a: server.scorer({ price, cache: false, tokensPerMinute: 5 }) } });
    expect(await plan({ study: study.dir })).toMatchObject({ calls: 0, outOfDate: [] });
  });
});

describe('the reply', () => {
  test('is kept as it came, and its thinking is no part of its content', async () => {
    const content = [
      { type: 'thinking', thinking: 'Let me see.', signature: 'x' },
      { type: 'text', text: decisions() },
    ];
    const body = `${JSON.stringify(claudeMessage(content), null, 3)}\r\n`;
    const { record, result } = await scoredWith((await claudeServer(() => ({ status: 200, body }))).scorer());
    expect(record.outcome).toMatchObject({ body, content: decisions(), modelVersion: 'claude-2026-01' });
    expect(result.invalid).toEqual([]);
  });

  test.each([
    ['refusal', 'refusal'],
    ['max_tokens', 'truncated'],
    ['model_context_window_exceeded', 'truncated'],
    ['schema_enforcement_failed', 'unparsable'],
  ])('that stops for %s is invalid (%s), and is asked once', async (stop, reason) => {
    const server = await claudeServer(() => claudeMessage(decisions(), { stop_reason: stop }));
    const { study, result } = await scoredWith(server.scorer());
    expect(result.invalid).toEqual([{ scorer: 'a', reason, calls: 1 }]);
    await score({ study: study.dir });
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    ['overloaded', claudeError(529, 'overloaded_error')],
    ['rate-limit', claudeError(429, 'rate_limit_error')],
    ['server-error', claudeError(500, 'api_error', 'kettle', { 'x-should-retry': 'true' })],
    ['bad-key', claudeError(401, 'authentication_error')],
    ['quota', claudeError(400, 'invalid_request_error', 'You have reached your specified API usage limits.')],
    ['context-length', claudeError(400, 'invalid_request_error', 'prompt is too long: 9 tokens > 8 maximum')],
    ['aborted', claudeMessage('{"items', { stop_reason: 'pause_turn' })],
    ['not-a-reply', { id: 'msg_1' }],
  ])('that is none (%s) is a failed call, which the SDK does not repeat', async (reason, answer) => {
    const server = await claudeServer(() => answer);
    const { result } = await scoredWith(server.scorer({ retries: 0 }));
    expect(result).toMatchObject({ done: 0, invalid: [], systems: [{ failures: [{ reason }] }] });
    expect(JSON.stringify(result)).not.toContain('kettle');
    expect(server.requests).toHaveLength(1);
  });

  test('that follows an overload has both attempts on record', async () => {
    const overload = claudeError(529, 'overloaded_error', 'Overloaded', { 'retry-after': '0' });
    const server = await claudeServer(({ number }) => (number === 1 ? overload : claudeMessage(decisions())));
    const { record } = await scoredWith(server.scorer());
    expect(record.attempts.map(({ failure }) => failure?.httpStatus)).toEqual([529, undefined]);
  });
});
