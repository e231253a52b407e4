import { UNCERTAIN } from '../../protocol/form.js';
import type { Verdict } from './entries.js';

interface Choices {
  item: number | null;
  labels: readonly string[];
  asr: readonly string[];
}

/** Why a verdict does not fit its item, or undefined where it does. */
export function faultOfVerdict({ score, causes }: Verdict, { item, labels, asr }: Choices): string | undefined {
  if (score !== UNCERTAIN && item === null && typeof score !== 'number') return 'A total must be a number.';
  if (score !== UNCERTAIN && item !== null && !labels.some((label) => label === score))
    return 'The protocol has no such label.';
  const blamed = new Set(causes.map((cause) => cause.asr).filter((name) => asr.includes(name)));
  return blamed.size === causes.length ? undefined : "There may be one cause for each of the study's ASR systems.";
}
