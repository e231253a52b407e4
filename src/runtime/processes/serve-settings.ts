import { z } from 'zod';
import { programSetting } from './program.js';

/** The keys with which a study has us run a model's server. A provider spreads these into its own schema. */
export const serveSettings = {
  serve: programSetting.optional().describe('A server to start and stop, with {port} among its arguments.'),
  startSeconds: z.number().positive().optional().describe('How long that server may take to be ready.'),
};

export interface ServeSettings {
  serve?: string[];
  startSeconds?: number;
  baseUrl?: string;
}

export function checkServe({ serve, baseUrl }: ServeSettings, context: z.RefinementCtx): void {
  if (!serve) return;
  const refuse = (message: string): void => context.addIssue({ code: 'custom', path: ['serve'], message });
  if (baseUrl) refuse('Give either serve or baseUrl, not both');
  if (!serve.some((argument) => argument.includes('{port}'))) {
    refuse('Expected "{port}" among the arguments, such as --port, "{port}"');
  }
}
