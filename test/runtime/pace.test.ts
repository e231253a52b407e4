import { expect, test, vi } from 'vitest';
import { failureOfReply } from '../../src/runtime/http/failures.js';
import { portableProgram } from '../../src/runtime/processes/program-identity.js';
import { backoffMs, Pace } from '../../src/runtime/scheduler/pace.js';
import { shardLimits } from '../../src/runtime/scheduler/shard.js';

const clock = vi.hoisted(() => ({ now: 0 }));
vi.mock('node:timers/promises', () => ({ setTimeout: async (milliseconds) => void (clock.now += milliseconds) }));
vi.spyOn(performance, 'now').mockImplementation(() => clock.now);

const limits = { concurrency: 8, requestsPerMinute: 60, timeoutSeconds: 1, retries: 0 };

test('a rate limit spaces calls, backs off when throttled, honours Retry-After and recovers', async () => {
  const pace = new Pace(limits);
  const wait = async () => {
    const before = clock.now;
    await pace.turn(new AbortController().signal);
    return clock.now - before;
  };
  expect([await wait(), await wait()]).toEqual([0, 1000]);
  pace.throttled(5000);
  expect([await wait(), await wait(), pace.limit.concurrency]).toEqual([5000, 2000, 4]);
  for (let replies = 0; replies < 7; replies++) pace.answered();
  expect([await wait(), await wait(), pace.limit.concurrency]).toEqual([2000, 1000, 8]);
});

test('a limit on tokens spaces calls by their size, and makes up for one that ran over', async () => {
  const pace = new Pace({ ...limits, tokensPerMinute: 6000 });
  const wait = async (tokens) => {
    const before = clock.now;
    await pace.turn(new AbortController().signal, tokens);
    return clock.now - before;
  };
  expect([await wait(3000), await wait(10), await wait(600)]).toEqual([0, 30_000, 1000]);
  pace.overran(400);
  pace.overran(-500);
  expect(await wait(0)).toBe(10_000);
  const hosted = { limits: { ...limits, tokensPerMinute: 6000 }, local: false, url: 'http://localhost' };
  expect(shardLimits(hosted, { index: 1, count: 4 }).tokensPerMinute).toBe(1500);
});

test('backoff doubles up to half a minute', () => {
  vi.spyOn(Math, 'random').mockReturnValue(1);
  expect([1, 2, 3, 20].map(backoffMs)).toEqual([500, 1000, 2000, 30_000]);
});

test('Retry-After is read as seconds, milliseconds or a date', () => {
  vi.spyOn(Date, 'now').mockReturnValue(Date.parse('2026-01-01T00:00:00Z'));
  const headers = [
    { 'retry-after': '2' },
    { 'retry-after-ms': '20' },
    { 'retry-after': 'Thu, 01 Jan 2026 00:00:09 GMT' },
    { 'retry-after': 'soon' },
  ];
  expect(headers.map((given) => failureOfReply(429, Buffer.alloc(0), given).details.retryAfterMs)).toEqual([
    2000,
    20,
    9000,
    undefined,
  ]);
});

test("shards divide a service's limits, and not a local model's", () => {
  const shard = { index: 1, count: 4 };
  expect(shardLimits({ limits, local: false, url: 'http://localhost' }, shard)).toMatchObject({
    concurrency: 2,
    requestsPerMinute: 15,
  });
  expect(shardLimits({ limits, local: true }, shard)).toEqual(limits);
});

test("a program's identity holds no absolute path", () => {
  const program = [
    '/opt/bin/llama-server',
    '--model=/data/a b/m.gguf',
    'C:\\models\\m.gguf',
    'models/m.gguf',
    '-c',
    '4096',
  ];
  expect(portableProgram(program)).toEqual(['llama-server', '--model=m.gguf', 'm.gguf', 'models/m.gguf', '-c', '4096']);
});
