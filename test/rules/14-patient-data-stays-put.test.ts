import { describe, expect, test } from 'vitest';
import { check, freeze, plan, score } from '../../src/index.js';
import { isAllowed } from '../../src/runtime/http/hosts.js';
import { chatServer, decisions } from '../support/chat-server.js';
import { makeStudy, manyTranscripts } from '../support/study.js';

/** Loaded before the command: it logs each connection and name lookup, and lets only loopback ones happen. */
const FENCE = `
  const { appendFileSync } = require('fs');
  const { Socket } = require('net');
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function (...args) {
    const { host, port } = [args].flat(2)[0];
    if (port) appendFileSync(process.env.FENCE_LOG, host + ':' + port + '\\n');
    if (port && host !== '127.0.0.1') throw new Error('fenced');
    return connect.apply(this, args);
  };`;

async function fenced(study, args, env = {}) {
  study.write('fence.cjs', FENCE);
  study.write('fence.log', '');
  const result = await study.cli(args, {
    node: ['--require', study.path('fence.cjs')],
    env: { FENCE_LOG: study.path('fence.log'), ...env },
  });
  return { ...result, connections: [...new Set(study.read('fence.log').split('\n').filter(Boolean))] };
}

describe('rule 14: patient data stays put', () => {
  test('a whole run connects to the listed server and to nothing else, whatever the environment says', async () => {
    const [server, decoy] = [await chatServer(), await chatServer()];
    const study = makeStudy({ study: { scorers: { a: server.scorer(), lexical: { provider: 'lexical' } } } });
    const result = await fenced(study, ['run'], {
      OPENAI_BASE_URL: decoy.url,
      HTTP_PROXY: decoy.url,
      OPENAI_LOG: 'debug',
    });
    expect(result).toMatchObject({ status: 0, connections: [new URL(server.url).host] });
    expect(result.output).not.toContain('kettle');
    expect(study.records('send')).toMatchObject([{ host: new URL(server.url).host, data: 'transcript', system: 'a' }]);
    expect(study.records('call').flatMap(({ attempts }) => attempts[0].sends)).toEqual([
      { host: new URL(server.url).host, bytes: Buffer.byteLength(server.requests[0].raw) },
    ]);
  });

  test('the records of sends name no participant whose data never left', async () => {
    const server = await chatServer(() => (server.requests.length < 3 ? decisions() : { status: 401, body: {} }));
    const scorers = { a: { ...server.scorer(), concurrency: 1 } };
    const study = makeStudy({ study: { scorers }, transcripts: manyTranscripts(6) });
    await freeze({ study: study.dir });
    expect(await score({ study: study.dir })).toMatchObject({ done: 2, notTried: 3 });
    const named = study.records('send').map(({ participant }) => participant);
    expect(named.sort()).toEqual(['P001', 'P002', 'P003']);
  });

  test('a host that the study does not list is refused before any call', async () => {
    const study = makeStudy({
      study: { scorers: { a: { provider: 'openai', model: 'm', baseUrl: 'https://llm.invalid/v1' } } },
    });
    await freeze({ study: study.dir });
    expect(await fenced(study, ['score'])).toMatchObject({
      status: 2,
      connections: [],
      stderr: expect.stringContaining('add llm.invalid to allowHosts'),
    });
    expect((await check({ study: study.dir })).problems).toMatchObject([{ code: 'host-not-allowed' }]);
    expect((await plan({ study: study.dir })).sends).toMatchObject([
      { host: 'llm.invalid', leavesMachine: true, allowed: false },
    ]);
  });

  test('a redirect to an unlisted host is not followed', async () => {
    const server = await chatServer(() => ({
      status: 307,
      headers: { location: 'https://elsewhere.invalid/v1/chat/completions' },
    }));
    const result = await fenced(makeStudy({ study: { scorers: { a: server.scorer() } } }), ['run']);
    expect(result).toMatchObject({
      status: 3,
      connections: [new URL(server.url).host],
      stdout: expect.stringContaining('redirected to elsewhere.invalid'),
    });
  });

  test('a redirect to an allowed host is followed without the key, and recorded', async () => {
    const second = await chatServer();
    const first = await chatServer(() => ({ status: 308, headers: { location: `${second.url}/chat/completions` } }));
    const study = makeStudy({ study: { scorers: { a: first.scorer({ apiKeyEnv: 'REDIRECTED_KEY' }) } } });
    process.env.REDIRECTED_KEY = 'sk-first';
    await freeze({ study: study.dir });
    await score({ study: study.dir });
    expect([first, second].map(({ requests }) => requests[0].headers.authorization)).toEqual([
      'Bearer sk-first',
      undefined,
    ]);
    expect(
      study
        .records('send')
        .map(({ host }) => host)
        .sort(),
    ).toEqual([first, second].map(({ url }) => new URL(url).host).sort());
  });

  test.each([
    ['https://api.example.invalid/v1', true],
    ['https://API.example.invalid:8443/v1', true],
    ['https://api.example.invalid.evil.invalid/', false],
    ['https://api.example.invalid@evil.invalid/', false],
    ['https://sub.api.example.invalid/', false],
    ['http://gpu.invalid:8000/v1', true],
    ['http://gpu.invalid:8001/v1', false],
    ['http://127.0.0.1.evil.invalid/', false],
    ['http://localhost:11434/v1', true],
    ['http://[::1]:8080/', true],
  ])('%s is allowed: %s', (url, allowed) => {
    expect(isAllowed(url, ['api.example.invalid', 'gpu.invalid:8000'])).toBe(allowed);
  });

  test('errors and logs hold no speech and no key, though servers and programs echo both', async () => {
    const statuses = [400, 401, 500, 200];
    const server = await chatServer(({ json, headers }) => ({
      status: Number(json.model),
      body: {
        error: {
          message: `${headers.authorization} ${json.messages[0].content}`,
          code: 'my private words',
          param: headers.authorization,
        },
      },
    }));
    const scorers = {
      ...Object.fromEntries(
        statuses.map((status) => [
          `s${status}`,
          server.scorer({ model: String(status), apiKeyEnv: 'ECHOED', retries: 0 }),
        ]),
      ),
      program: {
        provider: 'command',
        command: [process.execPath, '-e', 'process.stdin.pipe(process.stderr); process.exitCode = 1'],
      },
    };
    const study = makeStudy({ study: { scorers }, transcripts: { P1: 'my private words' } });
    const outputs = [];
    for (const args of [['run', '--yes'], ['status'], ['score', '--json']])
      outputs.push((await study.cli(args, { env: { ECHOED: 'sk-hidden' } })).output);
    expect(outputs[0]).toContain('5 failed');
    for (const text of [...outputs, ...[...study.list('metadata'), ...study.list('reports')].map(study.read)]) {
      expect(text).not.toMatch(/private words|sk-hidden/);
    }
    server.respond = () => decisions();
    await study.cli(['score'], { env: { ECHOED: 'sk-hidden' } });
    expect(study.records('call')).toHaveLength(4);
    for (const file of study.list()) expect(study.read(file)).not.toContain('sk-hidden');
  });
});
