import { z } from 'zod';
import { baselineIdentity, judge, whyNotJudged } from '../baselines/judge.js';
import { plainReply, type ScorerProvider, type ScorerSession } from '../scorer.js';

const schema = z.strictObject({ provider: z.literal('lexical').describe('The string-matching baseline.') });

const session: ScorerSession = {
  async answer({ brief, view }) {
    return { reply: plainReply(await judge(brief, view.passages), null), engine: { icu: process.versions.icu } };
  },
  close: () => Promise.resolve(undefined),
};

export const lexicalScorer: ScorerProvider<z.infer<typeof schema>> = {
  schema,
  define: ({ provider }) => ({
    baseline: true,
    local: false,
    limits: { concurrency: 16, timeoutSeconds: 600, retries: 0 },
    identity: (brief) => ({ provider, ...baselineIdentity(brief) }),
    cannotJudge: (brief) => whyNotJudged(brief, false),
    open: () => Promise.resolve(session),
  }),
};
