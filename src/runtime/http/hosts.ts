import { z } from 'zod';

/** A `baseUrl` setting. Credentials in a URL would end up in messages, so they are refused. */
export const baseUrlSetting = z
  .url({ protocol: /^https?$/, error: 'Expected a URL that starts with http:// or https://' })
  .refine((url) => !URL.canParse(url) || (new URL(url).username === '' && new URL(url).password === ''), {
    error: 'A URL cannot hold a user name or password; name the key with apiKeyEnv',
  });

/** The name of an environment variable, never the secret that it holds. */
export const variableSetting = z
  .string()
  .regex(/^[A-Za-z_]\w{0,63}$/, 'Expected the name of an environment variable, such as MY_KEY, and not the key itself');

export const apiKeyEnvSetting = variableSetting.describe('The environment variable that holds the key.');

/** An entry of a list of hosts. */
export const hostSetting = z
  .string()
  .regex(
    /^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/i,
    'Expected a host name alone, such as api.deepgram.com, with no https:// and no *',
  );

export function isLoopback(url: string | URL): boolean {
  const { hostname } = new URL(url);
  return hostname === 'localhost' || hostname === '[::1]' || /^127\.\d+\.\d+\.\d+$/.test(hostname);
}

/** An entry is a host name, which allows any port, or `host:port`. There are no wildcards. */
export function isAllowed(url: string | URL, allowHosts: readonly string[]): boolean {
  const { hostname, port, protocol } = new URL(url);
  const withPort = `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
  return isLoopback(url) || allowHosts.some((entry) => [hostname, withPort].includes(entry.toLowerCase()));
}

export function hostOf(url: string | URL): string {
  return new URL(url).host;
}
