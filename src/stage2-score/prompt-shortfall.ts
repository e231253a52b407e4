import type { Message, Reply } from '../metadata/records.js';
import { estimateTokens } from './question.js';

/** Four bytes a token overcounts real prompts by far less than this. */
const SHORTFALL_SHARE = 0.6;

/** Set where a server counted so few prompt tokens that it may have cut the evidence. */
export function promptShortfallOf(messages: readonly Message[], reported: number | null): Reply['promptShortfall'] {
  const sentAbout = estimateTokens(messages);
  return reported && reported < sentAbout * SHORTFALL_SHARE ? { sentAbout, reported } : undefined;
}
