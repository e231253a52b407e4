import { InputError } from '../../errors.js';
import type { Endpoint } from '../call.js';
import type { CallLimits } from './limits.js';

/** One of `count` parts of the work, counted from 1. */
export interface Shard {
  index: number;
  count: number;
}

export function parseShard(text = '1/1'): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index >= 1 && index <= count) return { index, count };
  const message = `--shard expects i/n with i from 1 to n, such as 2/8, and got "${text}".`;
  throw new InputError({ code: 'bad-shard', message });
}

/**
 * Deals units of work to shards like cards. Every shard must ask about every planned unit in the same order, done or
 * not, so that the split does not depend on how far the others have got.
 */
export function dealer({ index, count }: Shard): () => boolean {
  let dealt = 0;
  return () => {
    // Each round starts at a shard of its own, or a grid of as many cells as shards would give each machine one cell.
    const first = (Math.imul(Math.floor(dealt / count), 0x9e3779b1) >>> 0) / 2 ** 32;
    return (dealt++ + Math.floor(first * count)) % count === index - 1;
  };
}

/** Shards share a remote service's limits. Each has its own local models. */
export function shardLimits({ limits, url, local }: Endpoint, { count }: Shard): CallLimits {
  if (local || url === undefined) return limits;
  const { concurrency, requestsPerMinute, tokensPerMinute } = limits;
  return {
    ...limits,
    concurrency: Math.max(1, Math.floor(concurrency / count)),
    requestsPerMinute: requestsPerMinute && requestsPerMinute / count,
    tokensPerMinute: tokensPerMinute && tokensPerMinute / count,
  };
}
