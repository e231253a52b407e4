import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { programSetting, runProgram } from '../../runtime/processes/program.js';
import { hashNamedFiles, portableProgram, SCRIPT_OR_WEIGHTS_FILE } from '../../runtime/processes/program-identity.js';
import { limitSettings, limitsOf } from '../../runtime/scheduler/limits.js';
import { MAX_SCORER_REPLY_BYTES, plainReply, type ScorerProvider } from '../scorer.js';

const schema = z.strictObject({
  provider: z.literal('command'),
  command: programSetting,
  version: z.string().optional().describe('Your name for this version of the program. A new one makes new calls.'),
  ...limitSettings,
});

/** A lab's own scorer: it reads `{"messages": [...]}` on standard input, and whatever it prints is its reply. */
export const commandScorer: ScorerProvider<z.infer<typeof schema>> = {
  schema,
  define: ({ command, version, ...settings }) => ({
    baseline: false,
    local: true,
    program: command,
    limits: limitsOf(settings, { concurrency: 1, timeoutSeconds: 600, retries: 1 }),
    identity: () => ({ provider: 'command', command: portableProgram(command), version }),
    async open({ dir }) {
      const modelVersion = (await hashNamedFiles(dir, command, SCRIPT_OR_WEIGHTS_FILE)) ?? version ?? null;
      return {
        async answer({ messages }, { signal }) {
          const input = JSON.stringify({ messages });
          const output = await runProgram(command, { cwd: dir, signal, input, maxOutputBytes: MAX_SCORER_REPLY_BYTES });
          if (isUtf8(output)) return { reply: plainReply(output.toString(), modelVersion) };
          const kept = plainReply(output.toString('base64'), modelVersion);
          return { reply: { ...kept, bodyEncoding: 'base64', content: null } };
        },
        close: () => Promise.resolve(undefined),
      };
    },
  }),
};
