import type { OpenContext } from '../call.js';
import { hashNamedFiles, WEIGHTS_FILE } from './program-identity.js';
import type { ServeSettings } from './serve-settings.js';
import { type Server, startServer } from './server.js';

export interface ServedModel extends Server {
  /** Where it speaks OpenAI's API. */
  baseUrl: string;
  /** A server that we start answers to whatever name it is given, so the hash of its weights says which model it is. */
  weights?: string;
}

/** Starts the server that `serve` names, where there is one. */
export async function serveModel(settings: ServeSettings, context: OpenContext): Promise<ServedModel | undefined> {
  const { serve, startSeconds = 1200 } = settings;
  if (!serve) return undefined;
  const weights = await hashNamedFiles(context.dir, serve, WEIGHTS_FILE);
  const server = await startServer(serve, startSeconds, context);
  return { ...server, baseUrl: `${server.origin}/v1`, weights };
}
