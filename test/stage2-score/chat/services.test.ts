import { range } from 'es-toolkit/math/range';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { check, evaluate, init, plan, score, withdraw } from '../../../src/index.js';
import { defineScorer, studySchema } from '../../../src/plan/providers.js';
import { takesBounds } from '../../../src/stage2-score/chat/services.js';
import { chatServer, completion, decisions } from '../../support/chat-server.js';
import { itemsAsked, replyOn } from '../../support/parts.js';
import { boundsIn, frozenWith, namingOf, scoredWith } from '../../support/scored.js';
import { makeStudy, manyTranscripts, studyAt, temporaryFolder } from '../../support/study.js';

afterEach(() => vi.unstubAllEnvs());

describe("the schema's bounds, on 175 items", () => {
  const TOO_MANY_STATES = { code: 400, message: 'The specified schema produces a constraint that has too many states' };
  const refusingServer = (answer = (request) => replyOn(itemsAsked(request))) =>
    chatServer((request) =>
      boundsIn(request.json).length > 0 ? { status: 400, body: [{ error: TOO_MANY_STATES }] } : answer(request),
    );
  const files = namingOf(175, { facets: { maximum: { meaning: 'Effort.', values: { yes: 'Much.', no: 'None.' } } } });
  const withFacet = (request) => replyOn(itemsAsked(request)).replaceAll('"confidence"', '"maximum":null,"confidence"');

  test.each([
    ['Gemini', '/v1beta/openai', {}],
    ['Azure', '/openai/v1', {}],
    ["Azure's dated route", '', { apiVersion: '2025-04-01' }],
    ['Claude behind a gateway', '/v1', { model: 'anthropic/claude-x' }],
  ])('are left out for %s', async (_, path, settings) => {
    const server = await refusingServer(withFacet);
    const baseUrl = new URL(server.url).origin + path;
    const { result } = await scoredWith(server.scorer({ baseUrl, enforce: 'json_schema', ...settings }), { files });
    expect(result).toMatchObject({ done: 1, invalid: [] });
    const { properties } = server.requests[0].json.response_format.json_schema.schema.properties.items.items;
    expect(properties.maximum).toEqual({ anyOf: [{ type: 'string', enum: ['yes', 'no'] }, { type: 'null' }] });
  });

  test('are sent to another server, whose refusal names the setting, and a reply is still held to them', async () => {
    const server = await refusingServer(() => replyOn(range(1, 175)));
    const { study, result } = await scoredWith(server.scorer({ enforce: 'tool' }), { files: namingOf(175) });
    expect(result.systems[0].failures[0].message).toContain('bounds: false');
    study.set({ scorers: { a: server.scorer({ enforce: 'tool', bounds: false }) } });
    expect((await score({ study: study.dir })).invalid).toMatchObject([{ reason: 'missing-item' }]);
  });

  test('put no call out of date by being left out', async () => {
    const server = await chatServer();
    const { study } = await scoredWith(server.scorer({ enforce: 'json_schema' }));
    expect(boundsIn(server.requests[0].json)).not.toEqual([]);
    study.set({ scorers: { a: server.scorer({ enforce: 'json_schema', apiVersion: '2025-04-01' }) } });
    expect(await plan({ study: study.dir })).toMatchObject({ calls: 0, outOfDate: [] });
  });

  test.each([
    [{}, true],
    [{ baseUrl: 'http://gpu.invalid:8000/v1' }, true],
    [{ serve: ['llama-server'], model: 'claude-distilled' }, true],
    [{ baseUrl: 'https://api.groq.com/openai/v1' }, true],
    [{ baseUrl: 'https://lab.openai.azure.com' }, false],
    [{ baseUrl: 'https://openrouter.ai/api/v1' }, false],
  ])('go to %j: %s', (settings, expected) => {
    expect(takesBounds({ model: 'm', ...settings })).toBe(expected);
  });
});

test("Azure's current route gets the deployment as the model, and no API version", async () => {
  vi.stubEnv('AZURE_KEY', 'azure-key');
  const server = await chatServer();
  const baseUrl = `${new URL(server.url).origin}/openai/v1/`;
  await scoredWith(server.scorer({ baseUrl, apiKeyEnv: 'AZURE_KEY', model: 'mine' }));
  expect(server.requests).toMatchObject([
    { url: '/openai/v1/chat/completions', headers: { authorization: 'Bearer azure-key' }, json: { model: 'mine' } },
  ]);
});

describe('a cloud model behind a local Ollama', () => {
  test.each(['gpt-oss:120b-cloud', 'glm:cloud'])('%s leaves the machine, and needs allowHosts', async (model) => {
    const server = await chatServer();
    const study = await frozenWith(server.scorer({ model }));
    expect((await plan({ study: study.dir })).sends).toMatchObject([
      { leavesMachine: false },
      { host: 'ollama.com', role: 'forwarded', leavesMachine: true, allowed: false },
    ]);
    await expect(score({ study: study.dir })).rejects.toThrow('add ollama.com to allowHosts');
    expect(server.requests).toEqual([]);

    study.set({ allowHosts: ['ollama.com'] });
    await expect(score({ study: study.dir, maxCost: 1 })).rejects.toThrow('has no price');
    expect(await score({ study: study.dir })).toMatchObject({ done: 1 });
    const { unreachable } = await withdraw({ study: study.dir, participant: 'P1', yes: true });
    expect(unreachable).toContainEqual({ kind: 'service', what: 'ollama.com (transcript, for a)' });
  });

  test('is named by the command', async () => {
    const study = makeStudy({ study: { scorers: { a: (await chatServer()).scorer({ model: 'glm:cloud' }) } } });
    const { stdout } = await study.cli(['plan']);
    expect(stdout).toMatch(/a is a cloud model, so ollama.com would get .* but allowHosts does not list it/);
    expect(stdout).not.toContain('Nothing would leave');
  });

  test.each([
    [{ model: 'cloudy:7b', baseUrl: 'http://127.0.0.1:11434/v1' }, undefined],
    [{ model: 'our-cloud', baseUrl: 'https://lab.openai.azure.com/openai/v1' }, undefined],
    [{ model: 'glm:cloud', baseUrl: 'http://gpu.invalid:8000/v1' }, 'https://ollama.com'],
  ])('is told by its name: %j', (settings, expected) => {
    expect(defineScorer({ provider: 'openai', params: {}, ...settings }).forwardsTo).toBe(expected);
  });
});

test("OpenRouter's plugins can only be turned off, and a study that used one still opens", async () => {
  const server = await chatServer();
  const off = [{ id: 'context-compression', enabled: false }];
  const { study } = await scoredWith(server.scorer({ params: { plugins: off } }));
  expect(server.requests[0].json.plugins).toEqual(off);
  study.set({ scorers: { a: server.scorer({ params: { plugins: [...off, { id: 'response-healing' }] } }) } });
  await expect(score({ study: study.dir })).rejects.toMatchObject({ code: 'plugin-enabled' });
  expect(server.requests).toHaveLength(1);
  await expect(evaluate({ study: study.dir })).resolves.toHaveProperty('figures');
});

test("check points from Anthropic's compatibility layer to its own provider", async () => {
  const scorer = { provider: 'openai', model: 'm', baseUrl: 'https://api.anthropic.com/v1', enforce: 'tool' };
  const study = makeStudy({ study: { scorers: { a: scorer }, allowHosts: ['api.anthropic.com'] } });
  expect((await check({ study: study.dir })).problems).toMatchObject([{ cure: 'Use provider: anthropic.' }]);
});

describe('a habit that makes every reply invalid', () => {
  const FENCED = `\`\`\`json\n${decisions()}\n\`\`\``;
  const THINKING = `<think>\nkettle\n</think>\n${decisions()}`;
  const enforced = { enforce: 'json_schema' };

  test('is told once, before the next call, and again with the result', async () => {
    const server = await chatServer(() => FENCED);
    const study = await frozenWith(server.scorer({ concurrency: 1 }), { transcripts: manyTranscripts(3) });
    const notices = [];
    const onNotice = (notice) => notices.push([server.requests.length, notice]);
    const { warnings, invalid } = await score({ study: study.dir, onNotice });
    expect(notices).toEqual([
      [1, expect.stringMatching(/"a" put its JSON in a code fence.* Set enforce: json_schema/)],
    ]);
    expect(warnings).toMatchObject([{ code: 'reply-habit', message: expect.stringContaining('In 3 calls') }]);
    expect(invalid).toEqual([{ scorer: 'a', reason: 'code-fence', calls: 3 }]);
  });

  test.each([
    ['ignored the schema', enforced, completion(FENCED)],
    ['--reasoning-format deepseek', enforced, completion(THINKING, { system_fingerprint: 'b9272-1d7ab2b' })],
    ['reasoning_effort: none', {}, completion(THINKING, { system_fingerprint: 'fp_ollama' })],
    ['Start vLLM', {}, completion(`kettle</think>${FENCED}`, { system_fingerprint: 'vllm-0.20' })],
    ['Set enforce: json_schema. Have the server', {}, completion(THINKING)],
    ['Set enforce: tool', enforced, completion('', { message: { reasoning_content: decisions() } })],
  ])('has its cure on that server: %s', async (cure, settings, body) => {
    const { notices, result } = await scoredWith((await chatServer(() => body)).scorer(settings));
    expect(notices).toEqual([expect.stringContaining(cure)]);
    expect(notices[0]).not.toContain('kettle');
    expect(result.invalid).toHaveLength(1);
  });

  test.each([decisions(undefined, { reason: '</think>' }), '', 'No.'])('is not seen in %j', async (content) => {
    expect((await scoredWith((await chatServer(() => completion(content))).scorer())).notices).toEqual([]);
  });
});

test('every language model that init writes has the contract enforced', async () => {
  const study = studyAt(temporaryFolder());
  await init({ dir: study.dir });
  const uncommented = study.read('study.yaml').replace(/^ {2}# (?=\w+: \{ provider)/gm, '  ');
  const { scorers } = studySchema.parse(parse(uncommented));
  const models = Object.values(scorers).filter((settings) => !defineScorer(settings).baseline);
  expect(models.map(({ provider }) => provider)).toEqual(expect.arrayContaining(['openai', 'anthropic']));
  for (const { enforce } of models) expect(enforce).toBe('json_schema');
});
