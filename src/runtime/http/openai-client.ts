import type { OpenAI } from 'openai';
import { variablesNamed, withoutVariables } from './sdk-variables.js';

export const OPENAI_URL = 'https://api.openai.com/v1';

export interface OpenAiEndpoint {
  baseUrl: string;
  /** Absent: no credential is sent. */
  apiKey?: string;
  /** Set for Azure's deployment API, where `baseUrl` is the resource's endpoint. */
  apiVersion?: string;
}

/** The variable that holds an endpoint's key. `OPENAI_API_KEY` is the default for OpenAI's own host and no other. */
export function openAiKeyVariable(settings: { baseUrl?: string; apiKeyEnv?: string }): string | undefined {
  const own = new URL(settings.baseUrl ?? OPENAI_URL).origin === new URL(OPENAI_URL).origin;
  return settings.apiKeyEnv ?? (own ? 'OPENAI_API_KEY' : undefined);
}

/**
 * Loads the SDK and returns a maker of clients, one for each attempt's guarded fetch. A client takes nothing from
 * the environment, so that one scorer's key, organisation or headers never go to another's server.
 */
export async function openAiClients(endpoint: OpenAiEndpoint): Promise<(guardedFetch: typeof fetch) => OpenAI> {
  const sdk = await import('openai');
  const { baseUrl, apiKey, apiVersion } = endpoint;
  const options = {
    apiKey: apiKey ?? 'none',
    defaultHeaders: apiKey === undefined ? { authorization: null, 'api-key': null } : undefined,
    maxRetries: 0,
    // The scheduler owns the deadline.
    timeout: 2 ** 31 - 1,
    logLevel: 'off' as const,
  };
  const hidden = variablesNamed(/^(AZURE_)?OPENAI_/i);
  return (guardedFetch) =>
    withoutVariables(hidden, () =>
      apiVersion === undefined
        ? new sdk.OpenAI({ ...options, baseURL: baseUrl, fetch: guardedFetch })
        : new sdk.AzureOpenAI({ ...options, endpoint: baseUrl.replace(/\/+$/, ''), apiVersion, fetch: guardedFetch }),
    );
}
