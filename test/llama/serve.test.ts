import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { startServer } from '../../src/runtime/processes/server.js';
import { runCli, studyAt, temporaryFolder } from '../support/study.js';

// scripts/llama/ci gets llama-server and the model, and runs this file.
const gguf = process.env.GGUF;
const study = studyAt(join(temporaryFolder(), 'demo'));
const ONE_RECORDING = ['--task', 'span', '--participant', 'P03', '--asr', 'verbatim'];
const CRAMPED = ['llama-server', '-m', gguf, '-c', '512', '-np', '1', '--port', '{port}'];

const demo = (scorer) =>
  runCli(['demo', study.dir, '--llm', 'smol', '--llm-gguf', gguf, ...ONE_RECORDING, '--scorer', scorer]);
const edit = (from, to) => study.write('study.yaml', study.read('study.yaml').replace(from, to));
const callOf = (scorer) => study.records('call').find(({ identity }) => identity.cell.scorer === scorer);

beforeAll(async () => {
  expect(gguf, 'Run this file with scripts/llama/ci').toBeDefined();
  expect((await demo('lexical')).status).toBe(0);
});

test('the converted model talks sense', async () => {
  const server = await startServer(CRAMPED, 120, { dir: study.dir, signal: new AbortController().signal, notify() {} });
  try {
    const messages = [{ role: 'user', content: 'What is the capital of France?' }];
    const body = JSON.stringify({ messages, temperature: 0, max_tokens: 12 });
    const reply = await (await fetch(`${server.origin}/v1/chat/completions`, { method: 'POST', body })).json();
    expect(reply.choices[0].message.content).toContain('Paris');
  } finally {
    await server.stop();
  }
});

test('a demo recording is scored through serve, and the server is measured and stopped', async () => {
  edit(/max_tokens: \d+/, 'max_tokens: 400');
  edit('enforce: json_schema', '$&\n    logprobs: true');
  const { status, output, stderr } = await demo('smol');
  expect(status, output).toBe(0);
  const statuses = study.table('items').map((row) => row.status);
  expect(statuses).toHaveLength(10);
  expect(statuses.filter((status) => status === 'failed' || status === 'missing')).toEqual([]);

  // So small a model may be wrong or run on, but the grammar holds it to the contract's form.
  const { outcome } = callOf('smol');
  expect(outcome.content).toMatch(/^\{\s*"items"\s*:\s*\[\s*\{\s*"item"\s*:\s*\d+,\s*"heard"/);
  expect(outcome.modelVersion).toMatch(/^sha256:/);
  expect(outcome.tokens.prompt).toBeGreaterThan(1000);
  expect(outcome.promptShortfall).toBeUndefined();
  const [, decision] = /"decision"\s*:\s*"(\w+)"/.exec(outcome.content);
  expect(outcome.labelProbabilities[0][decision]).toBeGreaterThan(0);

  const [server] = study.records('server');
  expect(server.loadSeconds).toBeGreaterThan(0);
  expect(server.peakMemoryBytes).toBeGreaterThan(100e6);
  const [, port] = /on port (\d+)/.exec(stderr);
  await expect(fetch(`http://127.0.0.1:${port}/health`)).rejects.toThrow();

  expect((await demo('smol')).stderr).not.toContain('on port');
}, 900_000);

test('an exported file is answered by llama.cpp and imported', async () => {
  const scorer = { provider: 'openai', model: 'smol', batch: true, enforce: 'json_schema', params: { max_tokens: 24 } };
  edit('scorers:\n', () => `scorers:\n  filed: ${JSON.stringify(scorer)}\n`);
  await study.cli(['batch', 'export', study.path('requests.jsonl'), ...ONE_RECORDING]);
  const { custom_id, method, url, body } = JSON.parse(study.read('requests.jsonl'));
  const roomy = CRAMPED.with(CRAMPED.indexOf('512'), '4096');
  const server = await startServer(roomy, 120, { dir: study.dir, signal: new AbortController().signal, notify() {} });
  try {
    const answer = await fetch(server.origin + url, { method, body: JSON.stringify(body) });
    const response = { status_code: answer.status, body: await answer.json() };
    study.write('results.jsonl', `${JSON.stringify({ custom_id, response, error: null })}\n`);
  } finally {
    await server.stop();
  }

  const { status, json } = await study.cli(['batch', 'import', study.path('results.jsonl'), '--json']);
  expect(status).toBe(0);
  // The reply is cut short to save time, and is kept as it came.
  expect(json).toMatchObject({ recorded: 1, invalid: [{ scorer: 'filed', reason: 'truncated' }], refused: [] });
  const { outcome, latencyMs } = callOf('filed');
  expect(outcome.content).toMatch(/^\{\s*"items"\s*:\s*\[/);
  expect(outcome.tokens.prompt).toBeGreaterThan(1000);
  expect(latencyMs).toBeNull();
}, 300_000);

test('evidence that does not fit the context is a failure with that reason', async () => {
  const cramped = JSON.stringify({ provider: 'openai', model: 'smol', serve: CRAMPED });
  edit('scorers:\n', () => `scorers:\n  cramped: ${cramped}\n`);
  await study.cli(['score', '--yes', '--scorer', 'cramped', ...ONE_RECORDING]);
  expect(callOf('cramped').outcome).toMatchObject({ kind: 'refused', reason: 'context-length' });
});
