import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { check, evaluate, freeze, score } from '../../src/index.js';
import { chatServer, completion, decisions } from '../support/chat-server.js';
import { makeStudy, manyTranscripts } from '../support/study.js';

async function scoreWith(settings, respond?) {
  const server = await chatServer(respond);
  const study = makeStudy({ study: { scorers: { a: server.scorer(settings) } } });
  await freeze({ study: study.dir });
  const result = await score({ study: study.dir });
  return { server, study, result, request: server.requests[0], record: study.records('call')[0] };
}

describe('the request', () => {
  test('holds the model, the messages and what was configured, and nothing else', async () => {
    expect(Object.keys((await scoreWith({})).request.json).sort()).toEqual(['messages', 'model']);
    const { request, record } = await scoreWith({ params: { temperature: 0, provider: { order: ['x'] } } });
    expect(request.url).toBe('/v1/chat/completions');
    expect(request.json).toEqual({
      model: 'model',
      temperature: 0,
      provider: { order: ['x'] },
      messages: record.request.messages,
    });
    expect({ ...record.request.parameters, messages: record.request.messages }).toEqual(request.json);
  });

  test('enforces the contract in the declared way', async () => {
    const strict = { strict: true, name: 'scores' };
    const schema = { type: 'object', required: ['items'], additionalProperties: false };
    expect((await scoreWith({ enforce: 'json_object' })).request.json.response_format).toEqual({ type: 'json_object' });
    expect((await scoreWith({ enforce: 'json_schema' })).request.json.response_format).toMatchObject({
      json_schema: { ...strict, schema },
    });
    const call = { id: '1', type: 'function', function: { name: 'scores', arguments: decisions() } };
    const tool = await scoreWith({ enforce: 'tool' }, () =>
      completion(null, { finish: 'tool_calls', message: { tool_calls: [call] } }),
    );
    expect(tool.request.json).toMatchObject({
      tool_choice: 'required',
      tools: [{ function: { ...strict, parameters: schema } }],
    });
    expect(tool.record.outcome.content).toBe(decisions());
    expect(tool.result.invalid).toEqual([]);
  });

  test("carries a scorer's own key, and never another's or the environment's", async () => {
    const variables = {
      OPENAI_API_KEY: 'sk-env',
      OPENAI_ORG_ID: 'org-env',
      OPENAI_PROJECT_ID: 'proj-env',
      OPENAI_CUSTOM_HEADERS: 'X-Secret: header-env',
      OWN: ' sk-own\n',
    };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    const [keyed, keyless] = [await scoreWith({ apiKeyEnv: 'OWN' }), await scoreWith({})];
    expect(process.env.OPENAI_API_KEY).toBe('sk-env');
    vi.unstubAllEnvs();
    expect([keyed, keyless].map(({ request }) => request.headers.authorization)).toEqual(['Bearer sk-own', undefined]);
    expect(JSON.stringify([keyed.request.headers, keyless.request.headers])).not.toContain('-env');
  });

  test("reaches Azure's deployment path with its header", async () => {
    vi.stubEnv('AZURE_KEY', 'azure-key');
    const server = await chatServer();
    const { origin } = new URL(server.url);
    await scoreWith({ baseUrl: `${origin}/`, apiVersion: '2025-04-01', apiKeyEnv: 'AZURE_KEY', model: 'mine' });
    expect(server.requests).toMatchObject([
      { url: '/openai/deployments/mine/chat/completions?api-version=2025-04-01', headers: { 'api-key': 'azure-key' } },
    ]);
  });

  test.each(['messages', 'stream', 'n', 'response_format', 'truncate_prompt_tokens'])(
    'cannot set %s through params',
    async (key) => {
      const study = makeStudy({ study: { scorers: { a: { provider: 'openai', model: 'm', params: { [key]: 2 } } } } });
      await expect(check({ study: study.dir })).rejects.toThrow(
        new RegExp(`study.yaml, line \\d+: .*${key} cannot be set here`),
      );
    },
  );
});

describe('the record', () => {
  test('holds the reply as returned, the version, tokens, cost, runtime and every attempt', async () => {
    const body = `${JSON.stringify(completion(decisions(), { system_fingerprint: 'fp_1' }), null, 3).replace('100,', '1.0e2,')}\r\n`;
    const { record, study } = await scoreWith({ price: { input: 2, output: 10 } }, ({ number }) =>
      number === 1 ? { status: 503, headers: { 'retry-after': '0' } } : { status: 200, body },
    );
    expect(record).toMatchObject({
      format: 1,
      outcome: { body, modelVersion: 'model-2026-01', finishReason: 'stop', tokens: { prompt: 1000, completion: 100 } },
      cost: 0.003,
      latencyMs: expect.any(Number),
      runtime: { node: process.versions.node, cpu: expect.any(String), engine: { fingerprint: 'fp_1' } },
      attempts: [{ failure: { reason: 'server-error', httpStatus: 503 } }, { sends: [{}] }],
    });
    expect(study.records('attempt')).toHaveLength(1);
  });

  test('keeps label probabilities where the server gives them', async () => {
    const token = (text, ...top) => ({
      token: text,
      logprob: -0.1,
      top_logprobs: top.map(([token, p]) => ({ token, logprob: Math.log(p) })),
    });
    const content = [
      token('{"reason":"a \\"decision\\":\\"x\\"","decision":"'),
      token('cor', ['cor', 0.6], ['correct', 0.1], ['in', 0.2], ['unc', 0.05], ['maybe', 0.05]),
      token('rect"},{"decision"'),
      token(':"in', [':"in', 0.7], [':"c', 0.2], [': "', 0.1]),
      token('correct"}'),
    ];
    const { record, request } = await scoreWith({ logprobs: true }, () =>
      completion(decisions(), { choice: { logprobs: { content } } }),
    );
    expect(request.json).toMatchObject({ logprobs: true, top_logprobs: 5 });
    const near = (value) => expect.closeTo(value, 9);
    expect(record.outcome.labelProbabilities).toEqual([
      { correct: near(0.7), incorrect: near(0.2), uncertain: near(0.05) },
      { incorrect: near(0.7), correct: near(0.2) },
    ]);
    expect((await scoreWith({ logprobs: true })).record.outcome.labelProbabilities).toBeUndefined();
  });

  test('flags a server that counted far fewer prompt tokens than were sent', async () => {
    const { record, result } = await scoreWith({}, () =>
      completion(decisions(), { usage: { prompt_tokens: 120, completion_tokens: 9 } }),
    );
    expect(record.outcome.promptShortfall).toMatchObject({ reported: 120 });
    expect(result.warnings).toMatchObject([{ code: 'prompt-shortfall' }]);
    expect((await scoreWith({})).result.warnings).toEqual([]);
  });
});

describe('a call that gives no reply', () => {
  test.each([
    ["OpenAI's", { error: { code: 'context_length_exceeded' } }],
    ["llama.cpp's", { error: { code: 400, type: 'exceed_context_size_error', n_ctx: 512 } }],
    ["vLLM's", { message: "This model's maximum context length is 4096 tokens." }],
    ["Anthropic's", { error: { message: 'prompt is too long: 210000 tokens > 200000 maximum' } }],
    [
      "Gemini's",
      [{ error: { message: 'The input token count (9) exceeds the maximum number of tokens allowed (8).' } }],
    ],
  ])('%s context overflow is a failure with that reason, and is not asked again', async (_, body) => {
    const { study, server, record } = await scoreWith({}, () => ({ status: 400, body }));
    expect(record.outcome).toMatchObject({ kind: 'refused', reason: 'context-length' });
    await score({ study: study.dir });
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    ['HTML', () => ({ status: 200, body: '<html>Sign in</html>' }), 'not-json'],
    ['an empty body', () => ({ status: 200, body: '' }), 'not-json'],
    ['an error inside a 200', () => ({ status: 200, body: { error: { message: 'upstream' } } }), 'error-in-body'],
    ['an error inside a choice', () => completion('{"it', { finish: 'error' }), 'error-in-body'],
    ['no choices', () => ({ status: 200, body: { choices: [] } }), 'not-a-reply'],
    [
      'a shared cache that is full',
      () => ({ status: 500, body: { error: { message: 'Context size has been exceeded.' } } }),
      'server-error',
    ],
    ['a reset', (_, response) => void response.socket.resetAndDestroy(), 'connection-lost'],
    ['a stall in the body', (_, response) => void response.writeHead(200).write('{"choi'), 'timeout'],
    [
      'a rejected parameter',
      () => ({ status: 400, body: { error: { code: 'unsupported_value', param: 'temperature' } } }),
      'rejected',
    ],
    ["a proxy's limit on size", () => ({ status: 413, body: '<html>Too Large</html>' }), 'too-large'],
    [
      'spent credit as a 400',
      () => ({ status: 400, body: { error: { code: 'billing_hard_limit_reached' } } }),
      'quota',
    ],
    ['a reply past the limit', () => ({ status: 200, body: ' '.repeat(33 * 2 ** 20) }), 'reply-too-large'],
  ])('%s fills no slot, and its items are failed', async (_, respond, reason) => {
    const { study, result, record, server } = await scoreWith(
      { retries: 0, timeoutSeconds: reason === 'timeout' ? 1 : 60 },
      respond,
    );
    expect(result).toMatchObject({ failed: 1, systems: [{ failures: [{ reason }] }] });
    expect([record, server.requests.length]).toEqual([undefined, 1]);
    expect((await evaluate({ study: study.dir })).figures.find(({ figure }) => figure === 'count.failed').value).toBe(
      3,
    );
  });
});

test.each([
  [
    'an odd tool call beside its content',
    completion(decisions(), { message: { tool_calls: {} } }),
    { content: decisions() },
  ],
  ['a refusal among its parts', completion([{ type: 'refusal', refusal: 'No.' }]), { refusal: 'No.' }],
  [
    'thinking tokens in its total alone',
    completion(decisions(), { usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 9100 } }),
    { tokens: { completion: 8100 } },
  ],
])('a completion is read whole, with %s', async (_, body, outcome) => {
  expect((await scoreWith({}, () => body)).record.outcome).toMatchObject(outcome);
});

describe('serve', () => {
  const SERVER = `
    const fs = require('fs');
    fs.writeFileSync('pid', String(process.pid));
    const ballast = Buffer.alloc(Number(process.argv[3]) * 2 ** 20, 1);
    let polls = 0;
    require('http').createServer((request, response) => {
      if (request.method === 'GET') return response.writeHead(++polls < 4 ? 503 : 200).end();
      fs.appendFileSync('log', process.pid + ' ' + ballast.length + '\\n');
      if (fs.existsSync('die')) process.kill(process.pid, 'SIGKILL');
      if (!fs.existsSync('stall')) response.writeHead(polls < 4 ? 500 : 200).end(fs.readFileSync('reply.json'));
    }).listen(process.argv[2], '127.0.0.1');`;
  const served = (megabytes) => ({
    provider: 'openai',
    model: 'm',
    serve: [process.execPath, 'server.cjs', '{port}', megabytes, 'model.gguf'],
  });
  const servedStudy = async (scorers, files = {}) => {
    const all = {
      'server.cjs': SERVER,
      'reply.json': JSON.stringify(completion(decisions())),
      'model.gguf': 'weights',
      ...files,
    };
    const study = makeStudy({ study: { scorers }, files: all, transcripts: manyTranscripts(2) });
    await freeze({ study: study.dir });
    return study;
  };
  const isRunning = (study) => {
    try {
      process.kill(Number(study.read('pid')), 0);
      return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${study.read('pid')}/stat`, 'utf8'));
    } catch {
      return false;
    }
  };

  test('runs one server at a time, once it is ready, records what each took, and stops it', async () => {
    const study = await servedStudy({ large: served(300), small: served(1) });
    expect(await score({ study: study.dir, yes: true })).toMatchObject({ done: 4, failed: 0 });
    expect(isRunning(study)).toBe(false);
    expect(study.read('log')).toMatch(/^(\d+ 314572800\n){2}(\d+ 1048576\n){2}$/);
    const [large, small] = study.records('server');
    expect(large).toMatchObject({ scorer: 'large', loadSeconds: expect.any(Number) });
    expect(large.peakMemoryBytes - small.peakMemoryBytes).toBeGreaterThan(200 * 2 ** 20);
    expect(study.records('call')[0].outcome.modelVersion).toMatch(/^sha256:9a129038/);
    for (const file of study.list('metadata')) expect(study.read(file)).not.toContain(process.execPath);
  });

  test('is shown and asked about once on a machine', async () => {
    const study = await servedStudy({ a: served(1) });
    expect(await study.cli(['score'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/server.cjs \{port\} 1[^]*--yes/),
    });
    expect(study.list()).not.toContain('pid');
    expect((await study.cli(['score', '--limit', '1', '--yes'])).status).toBe(0);
    expect((await study.cli(['score'])).status).toBe(0);
    study.set({ scorers: { a: served(2) } });
    expect((await study.cli(['score'])).status).toBe(2);
  });

  test.each(['SIGINT', 'SIGKILL'])('does not outlive a run that gets %s', async (signal) => {
    const study = await servedStudy({ a: served(1) }, { stall: '' });
    const { child, finished } = study.start(['score', '--yes']);
    await vi.waitUntil(() => existsSync(study.path('log')), 60_000);
    expect(isRunning(study)).toBe(true);
    child.kill(signal);
    await finished;
    await vi.waitUntil(() => !isRunning(study), 60_000);
    expect(study.records('attempt')).toEqual([]);
  });

  test.each([
    ['is killed', { die: '' }, /was killed by SIGKILL/],
    [
      'cannot start',
      { 'server.cjs': 'console.error("no such model"); process.exit(4)' },
      /ended with status 4 before it was ready[^]*no such model/,
    ],
  ])('that %s stops its scorer with a message, and the others carry on', async (_, files, message) => {
    const study = await servedStudy({ a: served(1), lexical: { provider: 'lexical' } }, files);
    expect(await study.cli(['score', '--yes'])).toMatchObject({ status: 3, stdout: expect.stringMatching(message) });
    expect(study.records('call').map(({ identity }) => identity.cell.scorer)).toEqual(['lexical', 'lexical']);
  });
});
