import dns from 'node:dns';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { check, freeze, plan, score } from '../../src/index.js';
import { startAsrServer } from '../support/asr-servers.js';
import { chatServer } from '../support/chat-server.js';
import { claudeServer } from '../support/claude-server.js';
import { frozenWith, scoredWith } from '../support/scored.js';
import { makeStudy } from '../support/study.js';
import { taggedWav } from '../support/recognisers.js';

// The hosted names exist only for the proxy, so a call that went round it would fail here and reach nothing.
beforeEach(() => {
  const { lookup } = dns;
  vi.spyOn(dns, 'lookup').mockImplementation((host, ...rest) =>
    host === '127.0.0.1' ? lookup(host, ...rest) : rest.at(-1)(Object.assign(new Error(host), { code: 'ENOTFOUND' })),
  );
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

const hosted = (url) => url.replace('127.0.0.1', 'hosted.invalid');

/** A loopback proxy that tunnels to the same port on loopback, whatever host is asked for. */
async function startProxy(statusFor = (_headers) => 200) {
  const tunnels = [];
  const sockets = [];
  const server = createServer().on('connect', ({ url, headers }, client) => {
    tunnels.push(url);
    sockets.push(client.on('error', () => {}));
    const status = statusFor(headers);
    if (status !== 200) return client.end(`HTTP/1.1 ${status} No\r\n\r\n`);
    const target = connect(Number(url.split(':').at(-1)), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(target).pipe(client);
    });
    sockets.push(target.on('error', () => {}));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, tunnels };
}

test('hosted scorers go through a declared proxy, which is on record, and a loopback one does not', async () => {
  const [proxy, chat, claude, local] = [
    await startProxy(),
    await chatServer(),
    await claudeServer(),
    await chatServer(),
  ];
  const scorers = {
    chat: chat.scorer({ baseUrl: hosted(chat.url) }),
    claude: claude.scorer({ baseUrl: hosted(claude.url) }),
    local: local.scorer(),
  };
  const settings = { scorers, proxy: proxy.url, allowHosts: ['hosted.invalid'] };
  const { study, result } = await scoredWith(undefined, { study: settings });
  expect(result).toMatchObject({ done: 3, invalid: [] });
  expect(proxy.tunnels.sort()).toEqual([chat, claude].map(({ url }) => new URL(hosted(url)).host).sort());
  const { attempts } = study.records('call').find(({ identity }) => identity.cell.scorer === 'chat');
  expect(attempts[0].sends.map(({ host }) => host)).toEqual(
    [proxy.url, hosted(chat.url)].map((url) => new URL(url).host),
  );
});

test('a hosted ASR system goes through it too', async () => {
  const [proxy, server] = [await startProxy(), await startAsrServer('openai')];
  const asr = { a: { provider: 'openai', model: 'whisper-1', baseUrl: hosted(server.baseUrl) } };
  const files = { 'cohort.csv': 'participant,task,audio\nP1,naming,a.wav\n', 'a.wav': taggedWav() };
  const study = makeStudy({ study: { asr, proxy: proxy.url, allowHosts: ['hosted.invalid'] }, files });
  expect(await freeze({ study: study.dir })).toMatchObject({ done: 1 });
  expect(proxy.tunnels).toEqual([new URL(hosted(server.baseUrl)).host]);
});

test('a proxy is not used for a host that is excepted, nor taken from the environment', async () => {
  const [proxy, server] = [await startProxy(), await chatServer()];
  vi.stubEnv('HTTP_PROXY', proxy.url);
  for (const declared of [undefined, { url: proxy.url, except: ['hosted.invalid'] }]) {
    const scorer = server.scorer({ baseUrl: hosted(server.url), retries: 0 });
    const { result } = await scoredWith(scorer, { study: { proxy: declared, allowHosts: ['hosted.invalid'] } });
    expect(result.systems[0].failures).toMatchObject([{ reason: 'unreachable' }]);
  }
  expect(proxy.tunnels).toEqual([]);
});

test('its login comes from a variable, and reaches neither the server nor the study', async () => {
  const token = `Basic ${btoa('nurse:s3cret')}`;
  const proxy = await startProxy((headers) => (headers['proxy-authorization'] === token ? 200 : 407));
  const server = await chatServer();
  const settings = { proxy: proxy.url, allowHosts: ['hosted.invalid'] };
  const { study, result } = await scoredWith(server.scorer({ baseUrl: hosted(server.url) }), { study: settings });
  expect(result.systems[0].stopped).toEqual({
    reason: 'proxy-refused',
    message: expect.stringMatching(/407.*loginEnv/),
  });

  study.set({ proxy: { url: proxy.url, loginEnv: 'PROXY_LOGIN' } });
  await expect(score({ study: study.dir })).rejects.toThrow('PROXY_LOGIN, which is not set');
  vi.stubEnv('PROXY_LOGIN', 'nurse:s3cret');
  expect(await score({ study: study.dir })).toMatchObject({ done: 1 });
  expect(server.requests[0].headers).not.toHaveProperty('proxy-authorization');
  for (const file of study.list()) expect(study.read(file)).not.toMatch(new RegExp(`s3cret|${token}`));
});

test('it must be in allowHosts, and opens no way to a host that is not', async () => {
  const server = await chatServer(() => ({ status: 307, headers: { location: 'http://other.invalid/v1' } }));
  const settings = { proxy: 'http://proxy.invalid:3128', allowHosts: ['hosted.invalid'] };
  const study = await frozenWith(server.scorer({ baseUrl: hosted(server.url) }), { study: settings });
  expect((await check({ study: study.dir })).problems).toMatchObject([
    { code: 'host-not-allowed', message: expect.stringContaining('through the proxy proxy.invalid') },
  ]);
  expect((await plan({ study: study.dir })).sends[1]).toMatchObject({ role: 'proxy', allowed: false });

  const proxy = await startProxy();
  study.set({ proxy: proxy.url });
  expect((await score({ study: study.dir })).systems[0].stopped).toMatchObject({ reason: 'host-not-allowed' });
  expect(proxy.tunnels).toEqual([new URL(hosted(server.url)).host]);
});

test.each(['http://nurse:s3cret@proxy.invalid', 'proxy.invalid:3128'])(
  '%s is refused as its address',
  async (proxy) => {
    const error = await check({ study: makeStudy({ study: { proxy } }).dir }).catch((thrown) => thrown);
    expect(error.message).toMatch(/study.yaml, line \d+: .*(loginEnv|http:\/\/)/);
    expect(error.message).not.toContain('s3cret');
  },
);
