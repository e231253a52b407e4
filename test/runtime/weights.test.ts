import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { getWeights, modelIdentity } from '../../src/runtime/models/weights.js';

const FILES = ['config.json', 'onnx/model.onnx'];
const CONTENT = { 'config.json': '{}', 'onnx/model.onnx': 'graph', 'onnx/model.onnx_data': 'tensors'.repeat(50_000) };
let dir, context, servers, requests, misbehave;

async function listen(name, respond) {
  const server = createServer((request, response) => {
    requests.push({ name, url: request.url, token: request.headers.authorization });
    respond(request.url.replace(/^\/lab\/model\/resolve\/[^/]+\//, ''), response);
  });
  servers.push(server);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return `http://127.0.0.1:${server.address().port}`;
}

/** Like the hub, it sends large files by way of a second host, and gives their hash with the redirect. */
beforeEach(async () => {
  [servers, requests, misbehave] = [[], [], () => false];
  dir = mkdtempSync(join(tmpdir(), 'weights-test-'));
  context = { dir, signal: new AbortController().signal, notify: () => {} };
  const store = await listen('store', (url, response) => misbehave(response) || response.end(CONTENT[url.slice(1)]));
  const hub = await listen('hub', (file, response) => {
    if (!(file in CONTENT)) return response.writeHead(404).end();
    if (file.endsWith('.json')) return response.end(CONTENT[file]);
    const hash = createHash('sha256').update(CONTENT[file]).digest('hex');
    response.writeHead(302, { location: `${store}/${file}`, 'x-linked-etag': `"${hash}"` }).end();
  });
  vi.stubEnv('HF_ENDPOINT', `${hub}/`).stubEnv('HF_HUB_OFFLINE', '').stubEnv('no_proxy', '127.0.0.1');
  vi.stubEnv('EARWITNESS_CACHE', join(dir, 'cache'));
});

afterEach(() => {
  vi.unstubAllEnvs();
  for (const server of servers) server.close().closeAllConnections();
  rmSync(dir, { recursive: true });
});

const cached = () => {
  const folder = join(dir, 'cache', 'models', 'lab', 'model', 'main', 'onnx');
  return existsSync(folder) ? readdirSync(folder).sort() : [];
};

test('a model is downloaded once, with its tensors, and then needs no network', async () => {
  const first = await getWeights('lab/model', FILES, context);
  expect(readFileSync(join(first.dir, 'onnx/model.onnx_data'), 'utf8')).toBe(CONTENT['onnx/model.onnx_data']);
  requests.length = 0;
  expect(await getWeights('lab/model', FILES, context)).toEqual(first);
  expect(requests).toEqual([]);
});

test('a folder has the version of the same files from the hub, until a byte of its tensors changes', async () => {
  const fromHub = await getWeights('lab/model', FILES, context);
  cpSync(fromHub.dir, join(dir, 'models', 'mine'), { recursive: true });
  expect((await getWeights('models/mine', FILES, context)).version).toBe(fromHub.version);
  writeFileSync(join(dir, 'models/mine/onnx/model.onnx_data'), 'other');
  expect((await getWeights('models\\mine', FILES, context)).version).not.toBe(fromHub.version);
});

test('downloads that race leave one whole copy', async () => {
  const all = await Promise.all([1, 2, 3, 4].map(() => getWeights('lab/model', FILES, context)));
  expect(new Set(all.map(({ version }) => version)).size).toBe(1);
  expect(cached()).toEqual(['model.onnx', 'model.onnx_data']);
});

test('the token goes to the hub and not to where it redirects, and a revision is asked for by name', async () => {
  vi.stubEnv('HF_TOKEN', 'made-up');
  await getWeights('lab/model@v2', FILES, context);
  expect(new Set(requests.map(({ name, token }) => `${name} ${token}`))).toEqual(
    new Set(['hub Bearer made-up', 'store undefined']),
  );
  expect(requests[0].url).toBe('/lab/model/resolve/v2/config.json');
});

test.each([
  [
    'breaks off',
    (response) => response.writeHead(200, { 'content-length': 99 }).write('ten', () => response.destroy()),
  ],
  ['has the wrong bytes', (response) => response.end('wrong')],
  ['is a login page', (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<html>')],
])('a download that %s caches nothing, and the next run completes it', async (_, fault) => {
  misbehave = (response) => (fault(response), true);
  await expect(getWeights('lab/model', FILES, context)).rejects.toThrow(/cannot be fetched.*models pull.*HF_ENDPOINT/);
  expect(cached()).toEqual([]);
  misbehave = () => false;
  await getWeights('lab/model', FILES, context);
  expect(cached()).toEqual(['model.onnx', 'model.onnx_data']);
});

test('a passing fault is tried again', async () => {
  let faults = 1;
  misbehave = (response) => faults-- > 0 && response.writeHead(503).end();
  expect((await getWeights('lab/model', FILES, context)).version).toMatch(/^sha256:[0-9a-f]{64}$/);
});

test('each way of not having a model names its cure', async () => {
  await expect(getWeights('lab/typo', FILES, context)).rejects.toThrow(/lab\/typo.*404.*spelling.*HF_TOKEN/);
  await expect(getWeights('lab/model', ['onnx/other.onnx'], context)).rejects.toThrow(/ONNX export/);
  await expect(getWeights('./absent', FILES, context)).rejects.toThrow(/neither a folder nor a Hugging Face id/);
  await expect(getWeights(dir, FILES, context)).rejects.toThrow(/lacks config.json, onnx\/model.onnx/);
  writeFileSync(join(dir, 'file'), '');
  vi.stubEnv('EARWITNESS_CACHE', join(dir, 'file'));
  await expect(getWeights('lab/model', FILES, context)).rejects.toThrow(/cache cannot be written.*EARWITNESS_CACHE/);
  requests.length = 0;
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  await expect(getWeights('lab/model', FILES, context)).rejects.toThrow(/HF_HUB_OFFLINE.*models pull/);
  expect(requests).toEqual([]);
});

test('a stored model name is the same on every system, and holds no absolute path', () => {
  const elsewhere = ['/home/ada/tiny/', 'C:\\Users\\ada\\tiny', '\\\\lab\\share\\tiny', '~/models/tiny'];
  expect(new Set(elsewhere.map(modelIdentity))).toEqual(new Set(['folder:tiny']));
  expect(new Set(['models/tiny', './models/tiny/', 'models\\tiny'].map(modelIdentity))).toEqual(
    new Set(['models/tiny']),
  );
});
