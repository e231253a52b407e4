import type { Reply } from '../metadata/records.js';
import type { Brief } from '../protocol/brief.js';
import { inPart } from '../protocol/parts.js';
import { estimateTokens } from './question.js';
import type { Question, Scorer } from './scorer.js';

export const TOKENS_PER_DECISION = 50;
const DECISIONS_IN_AN_OPEN_LIST = 20;

/** Null where there is no price, or the server counted no tokens. */
export function costOf({ price }: Scorer, tokens: Reply['tokens'], { batch = false } = {}): number | null {
  const { prompt, completion, cached = 0, cacheWritten = 0 } = tokens;
  if (!price || prompt === null || completion === null) return null;
  const { input, output, cachedInput = input, cacheWrite = input } = (batch && price.batch) || price;
  const uncached = Math.max(0, prompt - cached - cacheWritten);
  return (uncached * input + cached * cachedInput + cacheWritten * cacheWrite + completion * output) / 1e6;
}

/** A guess at the length of a whole reply. A reasoning model's hidden tokens are not in it. */
export function tokensToAnswer({ items, part }: Brief): number {
  return (inPart(items, part).length || DECISIONS_IN_AN_OPEN_LIST) * TOKENS_PER_DECISION;
}

/** The same, as far as the scorer's limit lets it run. */
export function estimateReplyTokens(scorer: Scorer, brief: Brief): number {
  return Math.min(tokensToAnswer(brief), scorer.replyLimit?.tokens ?? Infinity);
}

/** A guess at what a call will cost, if it finds nothing in the server's cache. 0 where there is no price. */
export function estimateCost(scorer: Scorer, { messages, brief }: Question): number {
  const tokens = { prompt: estimateTokens(messages), completion: estimateReplyTokens(scorer, brief) };
  return Math.max(costOf(scorer, tokens) ?? 0, costOf(scorer, { ...tokens, cacheWritten: tokens.prompt }) ?? 0);
}

/** A guess at what a call will take of a limit on tokens. */
export function estimateCallTokens(scorer: Scorer, { messages, brief }: Question): number {
  return estimateTokens(messages) + estimateReplyTokens(scorer, brief);
}
