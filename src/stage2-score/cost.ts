import { z } from 'zod';
import type { Reply } from '../metadata/records.js';
import type { Brief } from '../protocol/brief.js';
import { estimateTokens } from './question.js';
import type { Question, Scorer } from './scorer.js';

const TOKENS_PER_DECISION = 50;
const DECISIONS_IN_AN_OPEN_LIST = 20;

export const priceSetting = z
  .strictObject({ input: z.number().min(0), output: z.number().min(0) })
  .describe('The price of a million tokens in, and of a million out.');

/** Null where there is no price, or the server counted no tokens. */
export function costOf({ price }: Scorer, { prompt, completion }: Reply['tokens']): number | null {
  if (!price || prompt === null || completion === null) return null;
  return (prompt * price.input + completion * price.output) / 1e6;
}

/** A guess at a reply's length. A reasoning model's hidden tokens are not in it. */
export function estimateReplyTokens(scorer: Scorer, brief: Brief): number {
  const decisions = brief.items.length || DECISIONS_IN_AN_OPEN_LIST;
  return Math.min(decisions * TOKENS_PER_DECISION, scorer.maxReplyTokens ?? Infinity);
}

/** A guess at what a call will cost. 0 where there is no price. */
export function estimateCost(scorer: Scorer, { messages, brief }: Question): number {
  return costOf(scorer, { prompt: estimateTokens(messages), completion: estimateReplyTokens(scorer, brief) }) ?? 0;
}
