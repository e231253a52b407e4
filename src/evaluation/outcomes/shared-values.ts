import { memoize } from 'es-toolkit/function/memoize';
import type { Runtime } from '../../metadata/records.js';
import type { Result } from './outcomes.js';

/**
 * Gives a function that makes results share their equal sentences and machines. A large study repeats the same few a
 * million times, and holding each copy takes its evaluation past 1 GiB.
 */
export function valueSharer(): (result: Result) => void {
  const text = memoize((value: string) => value);
  const machine = memoize((runtime: Runtime) => runtime, { getCacheKey: (runtime) => JSON.stringify(runtime) });
  return ({ calls, items }) => {
    for (const { summary } of calls) {
      if (!summary) continue;
      summary.promptVersion = text(summary.promptVersion);
      summary.runtime = machine(summary.runtime);
    }
    for (const outcome of items) {
      outcome.heard &&= text(outcome.heard);
      outcome.reason &&= text(outcome.reason);
    }
  };
}
