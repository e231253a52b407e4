import { z } from 'zod';
import { type Algorithm, algorithmSetting, LATEST_ALGORITHM } from '../baselines/algorithm.js';
import { baselineIdentity, judge, whyNotJudged } from '../baselines/judge.js';
import { plainReply, type ScorerProvider, type ScorerSession } from '../scorer.js';

const schema = z.strictObject({
  provider: z.literal('lexical').describe('The string-matching baseline.'),
  algorithm: algorithmSetting,
});

export const lexicalScorer: ScorerProvider<z.infer<typeof schema>> = {
  schema,
  define: ({ provider, algorithm = LATEST_ALGORITHM }) => ({
    baseline: true,
    algorithm,
    local: false,
    limits: { concurrency: 16, timeoutSeconds: 600, retries: 0 },
    identity: (brief) => ({ provider, ...baselineIdentity({ ...brief, algorithm }) }),
    cannotJudge: (brief, labels) => whyNotJudged({ ...brief, algorithm }, labels, false),
    open: () => Promise.resolve(sessionOf(algorithm)),
  }),
};

function sessionOf(algorithm: Algorithm): ScorerSession {
  return {
    async answer({ brief, view }) {
      const content = await judge({ ...brief, algorithm }, view);
      return { reply: plainReply(content, null), engine: { icu: process.versions.icu } };
    },
    close: () => Promise.resolve(undefined),
  };
}
