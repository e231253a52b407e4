import { z } from 'zod';
import type { Reply } from '../metadata/records.js';
import type { Brief } from '../protocol/brief.js';
import { inPart } from '../protocol/parts.js';
import { estimateTokens } from './question.js';
import type { Question, Scorer } from './scorer.js';

export const TOKENS_PER_DECISION = 50;
const DECISIONS_IN_AN_OPEN_LIST = 20;

export const priceSetting = z
  .strictObject({ input: z.number().min(0), output: z.number().min(0) })
  .describe('The price of a million tokens in, and of a million out.');

/** Null where there is no price, or the server counted no tokens. */
export function costOf({ price }: Scorer, { prompt, completion }: Reply['tokens']): number | null {
  if (!price || prompt === null || completion === null) return null;
  return (prompt * price.input + completion * price.output) / 1e6;
}

/** A guess at the length of a whole reply. A reasoning model's hidden tokens are not in it. */
export function tokensToAnswer({ items, part }: Brief): number {
  return (inPart(items, part).length || DECISIONS_IN_AN_OPEN_LIST) * TOKENS_PER_DECISION;
}

/** The same, as far as the scorer's limit lets it run. */
export function estimateReplyTokens(scorer: Scorer, brief: Brief): number {
  return Math.min(tokensToAnswer(brief), scorer.maxReplyTokens ?? Infinity);
}

/** A guess at what a call will cost. 0 where there is no price. */
export function estimateCost(scorer: Scorer, { messages, brief }: Question): number {
  return costOf(scorer, { prompt: estimateTokens(messages), completion: estimateReplyTokens(scorer, brief) }) ?? 0;
}
