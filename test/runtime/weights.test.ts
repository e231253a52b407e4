import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { getWeights, modelIdentity } from '../../src/runtime/models/weights.js';

const FILES = ['config.json', 'onnx/model.onnx'];
const TENSORS = 'onnx/model.onnx_data';
const CONTENT = {
  'config.json': '{}',
  // The name of its tensors' file lies across two of the chunks in which it is read.
  'onnx/model.onnx': `${'graph'.padEnd(2 ** 20 - 20)}\n\blocation\x12\x0fmodel.onnx_data`,
  [TENSORS]: Array.from({ length: 50_000 }, (_, n) => String(n).padStart(6)).join(''),
};
const hash = (kind, text) => createHash(kind).update(text).digest('hex');
const LISTING = Object.entries(CONTENT).map(([path, content]) => ({
  type: 'file',
  path,
  size: content.length,
  oid: hash('sha1', `blob ${content.length}\0${content}`),
  lfs: path.endsWith('.json') ? undefined : { oid: hash('sha256', content), size: content.length },
}));
let dir, context, servers, requests, misbehave;

async function listen(name, respond) {
  const server = createServer((request, response) => {
    const { url, headers } = request;
    requests.push({ name, url, token: headers.authorization, range: headers.range, at: Date.now() });
    if (!misbehave(response, requests.at(-1))) respond(url, response, headers);
  });
  servers.push(server);
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  return `http://127.0.0.1:${server.address().port}`;
}

const isForTensors = ({ name, url }) => name === 'store' && url.endsWith(TENSORS);
/** Has the store answer each request for the tensors in this way, unless that returns false. */
const withTensors = (fault) =>
  (misbehave = (response, request) => isForTensors(request) && fault(response, request) !== false);
const startOf = (range) => Number(/\d+/.exec(range ?? '0')[0]);
/** Sends the next bytes of the tensors, and leaves the rest to `then`. */
function sendPart(response, { range }, count, then) {
  const rest = CONTENT[TENSORS].slice(startOf(range));
  response.writeHead(range ? 206 : 200, { 'content-length': rest.length });
  if (rest.length <= count) response.end(rest);
  else response.write(rest.slice(0, count), () => void onDisk(startOf(range) + count).then(then));
}
const onDisk = (bytes) => vi.waitUntil(() => partials().some((path) => statSync(path).size === bytes), 60_000);

/** Like the hub, it lists a model's files with their hashes, and sends large ones by way of a second host. */
beforeEach(async () => {
  [servers, requests, misbehave] = [[], [], () => false];
  dir = mkdtempSync(join(tmpdir(), 'weights-test-'));
  context = { dir, signal: new AbortController().signal, notify: () => {} };
  const store = await listen('store', (url, response, { range }) =>
    response.writeHead(range ? 206 : 200).end(CONTENT[url.slice(1)].slice(startOf(range))),
  );
  const hub = await listen('hub', (url, response) => {
    if (url.startsWith('/api/models/lab/model/tree/')) return response.end(JSON.stringify(LISTING));
    const file = url.replace(/^\/lab\/model\/resolve\/[^/]+\//, '');
    if (!(file in CONTENT)) return response.writeHead(404, { 'x-error-code': 'RepoNotFound' }).end();
    if (file.endsWith('.json')) return response.end(CONTENT[file]);
    response.writeHead(302, { location: `${store}/${file}` }).end();
  });
  vi.stubEnv('HF_ENDPOINT', `${hub}/`).stubEnv('HF_HUB_OFFLINE', '').stubEnv('no_proxy', '127.0.0.1');
  vi.stubEnv('EARWITNESS_CACHE', join(dir, 'cache'));
});

afterEach(() => {
  vi.unstubAllEnvs();
  for (const server of servers) server.close().closeAllConnections();
  rmSync(dir, { recursive: true });
});

const inCache = (file) => join(dir, 'cache', 'models', 'lab', 'model', 'main', file);
const graphFolder = () => (existsSync(inCache('onnx')) ? readdirSync(inCache('onnx')).sort() : []);
const cached = () => graphFolder().filter((name) => !name.endsWith('.partial'));
const partials = () => graphFolder().flatMap((name) => (name.endsWith('.partial') ? inCache(`onnx/${name}`) : []));
const pull = (more = {}) => getWeights('lab/model', FILES, { ...context, ...more });
/** The hash that release 0.1.0 gave these files. */
const VERSION = `sha256:${hash(
  'sha256',
  Object.entries(CONTENT)
    .map(([name, content]) => `${hash('sha256', content)}  ${name}\n`)
    .join(''),
)}`;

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
  expect(graphFolder()).toEqual(['model.onnx', 'model.onnx_data']);
});

test('the token goes to the hub and not to where it redirects, and a revision is asked for by name', async () => {
  vi.stubEnv('HF_TOKEN', 'made-up');
  await getWeights('lab/model@v2', FILES, context);
  expect(new Set(requests.map(({ name, token }) => `${name} ${token}`))).toEqual(
    new Set(['hub Bearer made-up', 'store undefined']),
  );
  expect(requests.slice(0, 2).map(({ url }) => url.split('?')[0])).toEqual([
    '/api/models/lab/model/tree/v2',
    '/lab/model/resolve/v2/config.json',
  ]);
});

test.each([
  [
    'breaks off',
    (response) => response.writeHead(200, { 'content-length': 99 }).write('ten', () => response.destroy()),
  ],
  ['has the wrong bytes', (response) => response.end(CONTENT[TENSORS].replace('7', '8'))],
  ['is a login page', (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<html>')],
])('a download that %s caches nothing, and the next run completes it', async (_, fault) => {
  withTensors(fault);
  await expect(getWeights('lab/model', FILES, context)).rejects.toThrow(/cannot be fetched.*models pull.*HF_ENDPOINT/);
  expect(cached()).toEqual([]);
  misbehave = () => false;
  await getWeights('lab/model', FILES, context);
  expect(cached()).toEqual(['model.onnx', 'model.onnx_data']);
});

test('a download that keeps breaking goes on from where it was', async () => {
  withTensors((response, request) => sendPart(response, request, 50_000, () => response.destroy()));
  expect((await pull()).version).toBe(VERSION);
  expect(requests.filter(isForTensors).map(({ range }) => startOf(range) / 50_000)).toEqual([0, 1, 2, 3, 4, 5]);
});

test.each([
  ['resumes', () => false, [100_000]],
  ['starts again where the server cannot resume', (response) => response.end(CONTENT[TENSORS]), [100_000, 0]],
])('after an interrupted run, the next %s', async (_, answer, starts) => {
  const stop = new AbortController();
  withTensors((response, request) => sendPart(response, request, 100_000, () => stop.abort(new Error('Ctrl-C'))));
  await expect(pull({ signal: stop.signal })).rejects.toThrow('Ctrl-C');
  requests.length = 0;
  withTensors(answer);
  expect((await pull()).version).toBe(VERSION);
  expect(requests.filter(isForTensors).map(({ range }) => startOf(range))).toEqual(starts);
  expect(partials()).toEqual([]);
});

test("release 0.1.0's cache is used as it is, and one that lacks a graph's tensors heals", async () => {
  mkdirSync(inCache('onnx'), { recursive: true });
  for (const [name, content] of Object.entries(CONTENT)) writeFileSync(inCache(name), content);
  expect([(await pull()).version, requests]).toEqual([VERSION, []]);
  rmSync(inCache(TENSORS));
  await expect(getWeights(inCache('.'), FILES, context)).rejects.toThrow(/lacks onnx\/model.onnx_data/);
  expect((await pull()).version).toBe(VERSION);
  expect(requests.filter(({ name }) => name === 'store')).toMatchObject([{ url: `/${TENSORS}` }]);
});

test.each(Object.keys(CONTENT))('a cache whose %s was copied in part heals', async (file) => {
  await pull();
  truncateSync(inCache(file), 1);
  expect((await pull()).version).toBe(VERSION);
});

test.each(['tree', 'config.json', TENSORS])("a firewall's 403 on %s is named as that", async (blocked) => {
  misbehave = (response, { url }) => url.includes(blocked) && response.writeHead(403).end('<html>Blocked</html>');
  await expect(pull()).rejects.toThrow(/127\.0\.0\.1.*was refused \(HTTP 403\), so a firewall/);
  expect(cached()).toEqual([]);
});

test("a proxy's refusal is named as that, and the hub's own is not", async () => {
  misbehave = (response, { url }) =>
    url.includes('resolve') && response.writeHead(403, { 'x-error-code': 'GatedRepo' }).end();
  await expect(pull()).rejects.toThrow(/hub withholds config.json.*HF_TOKEN/);
  const proxy = await listen('proxy', (_, response) => response.writeHead(403).end());
  servers.at(-1).on('connect', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  vi.stubEnv('http_proxy', proxy).stubEnv('no_proxy', '').stubEnv('NO_PROXY', '');
  await expect(pull()).rejects.toThrow(/proxy would not connect \(HTTP 403\), so a firewall/);
});

test('the wait that the hub asks for is kept, unless it is very long', async () => {
  withTensors((response) => response.writeHead(429, { 'retry-after': '7200' }).end());
  await expect(pull()).rejects.toThrow(/HTTP 429, with a wait of 7200 s/);
  requests.length = 0;
  let faults = 1;
  withTensors((response) => faults-- > 0 && response.writeHead(503, { 'retry-after': '1' }).end());
  expect((await pull()).version).toBe(VERSION);
  const [refused, served] = requests.filter(isForTensors);
  expect(served.at - refused.at).toBeGreaterThanOrEqual(990);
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
