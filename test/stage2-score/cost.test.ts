import { expect, test, vi } from 'vitest';
import { score } from '../../src/index.js';
import { Pace } from '../../src/runtime/scheduler/pace.js';
import { chatServer, completion, decisions } from '../support/chat-server.js';
import { frozenWith, scoredWith } from '../support/scored.js';
import { manyTranscripts } from '../support/study.js';

const PRICE = { input: 2, output: 10, cachedInput: 0.2 };
const using = (usage) => () =>
  completion(decisions(), { usage: { prompt_tokens: 1000, completion_tokens: 100, ...usage } });
const MOSTLY_CACHED = { prompt_tokens_details: { cached_tokens: 900 } };

test.each([
  ["OpenAI's cached tokens", PRICE, MOSTLY_CACHED, 200 + 180 + 1000],
  ["DeepSeek's", PRICE, { prompt_cache_hit_tokens: 500 }, 1000 + 100 + 1000],
  [
    'tokens written to the cache',
    { ...PRICE, cacheWrite: 3 },
    { prompt_tokens_details: { cache_write_tokens: 900 } },
    200 + 2700 + 1000,
  ],
  ['cached tokens with no price of their own', { input: 2, output: 10 }, MOSTLY_CACHED, 2000 + 1000],
  ['a direct call by a scorer that has batch prices', { ...PRICE, batch: { input: 1, output: 5 } }, {}, 2000 + 1000],
])('%s are priced', async (_, price, usage, millionths) => {
  const { record } = await scoredWith((await chatServer(using(usage))).scorer({ price }));
  expect(record.cost).toBeCloseTo(millionths / 1e6, 12);
});

test('--max-cost goes further where tokens were cached', async () => {
  const callsFor = async (usage) => {
    const scorer = (await chatServer(using(usage))).scorer({ price: PRICE });
    const study = await frozenWith(scorer, { transcripts: manyTranscripts(12) });
    const { done, cost } = await score({ study: study.dir, maxCost: 0.012 });
    expect(cost).toBeLessThanOrEqual(0.012 + 1e-12);
    return done;
  };
  expect(await callsFor(MOSTLY_CACHED)).toBeGreaterThan((await callsFor({})) + 1);
});

test("a limit on tokens is given each call's estimate, and then what the server counted beyond it", async () => {
  const [turn, overran] = [vi.spyOn(Pace.prototype, 'turn'), vi.spyOn(Pace.prototype, 'overran')];
  const server = await chatServer(using({ completion_tokens: 9000 }));
  await scoredWith(server.scorer({ tokensPerMinute: 50_000 }));
  const estimate = Math.ceil(Buffer.byteLength(server.requests[0].json.messages[0].content) / 4) + 150;
  expect(turn.mock.lastCall[1]).toBe(estimate);
  expect(turn.mock.contexts.at(-1).limits.tokensPerMinute).toBe(50_000);
  expect(overran).toHaveBeenLastCalledWith(10_000 - estimate);
});
