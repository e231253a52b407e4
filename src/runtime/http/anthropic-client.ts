import type { Anthropic } from '@anthropic-ai/sdk';
import { variablesNamed, withoutVariables } from './sdk-variables.js';

export const ANTHROPIC_URL = 'https://api.anthropic.com';

/** The variable that holds an endpoint's key. `ANTHROPIC_API_KEY` is the default for Anthropic's own host and no other. */
export function anthropicKeyVariable(settings: { baseUrl?: string; apiKeyEnv?: string }): string | undefined {
  const own = new URL(settings.baseUrl ?? ANTHROPIC_URL).origin === ANTHROPIC_URL;
  return settings.apiKeyEnv ?? (own ? 'ANTHROPIC_API_KEY' : undefined);
}

/**
 * Loads the SDK and returns a maker of clients, one for each attempt's guarded fetch. A client takes no key, address
 * or header from the environment or from a saved profile. Without `apiKey`, no credential is sent.
 */
export async function anthropicClients(
  baseUrl: string,
  apiKey: string | undefined,
): Promise<(guardedFetch: typeof fetch) => Anthropic> {
  const sdk = await import('@anthropic-ai/sdk');
  const options = {
    // The SDK adds /v1, which is part of the address of most other servers.
    baseURL: baseUrl.replace(/\/v1\/*$/, ''),
    apiKey: apiKey ?? 'none',
    defaultHeaders: apiKey === undefined ? { authorization: null, 'x-api-key': null } : undefined,
    maxRetries: 0,
    // The scheduler owns the deadline.
    timeout: 2 ** 31 - 1,
    logLevel: 'off' as const,
    openTelemetry: { traces: false, propagation: false },
  };
  const hidden = variablesNamed(/^ANTHROPIC_/i);
  return (guardedFetch) => withoutVariables(hidden, () => new sdk.Anthropic({ ...options, fetch: guardedFetch }));
}
