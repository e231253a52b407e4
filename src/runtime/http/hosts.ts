import { z } from 'zod';

/** A `baseUrl` setting. Credentials in a URL would end up in messages, so they are refused. */
export const baseUrlSetting = z
  .url({ protocol: /^https?$/, error: 'Expected a URL that starts with http:// or https://' })
  .refine((url) => !URL.canParse(url) || (new URL(url).username === '' && new URL(url).password === ''), {
    error: 'A URL cannot hold a user name or password; name the key with apiKeyEnv',
  });

/** An `apiKeyEnv` setting: the name of a variable, never the key. */
export const apiKeyEnvSetting = z
  .string()
  .regex(/^[A-Za-z_]\w{0,63}$/, 'Expected the name of an environment variable, such as MY_KEY, and not the key itself')
  .describe('The environment variable that holds the key.');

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
