import { z } from 'zod';
import { CallFailure } from '../failure.js';
import { hostOf, hostSetting, isAllowed, variableSetting } from './hosts.js';

const address = z
  .url({ protocol: /^https?$/, error: "Expected the proxy's URL, such as http://proxy.example.org:3128" })
  .refine((url) => !url.includes('@'), 'A URL cannot hold a user name or password; name a variable with loginEnv');

const proxySchema = z.strictObject({
  url: address,
  loginEnv: variableSetting.optional().describe('The environment variable that holds USER:PASSWORD for the proxy.'),
  except: z.array(hostSetting).default([]).describe('Hosts that are reached directly. Loopback always is.'),
});

export type ProxySettings = z.infer<typeof proxySchema>;

/** A `proxy` setting: its URL alone, or with the other keys. */
export const proxySetting = z.union([address.transform((url): ProxySettings => ({ url, except: [] })), proxySchema]);

/** The proxy through which a URL is reached, if any. */
export function proxyFor(url: string | URL, proxy: ProxySettings | undefined): ProxySettings | undefined {
  return proxy && !isAllowed(url, proxy.except) ? proxy : undefined;
}

/** The value of the `Proxy-Authorization` header. */
export function proxyLogin({ loginEnv }: ProxySettings): string | undefined {
  const login = loginEnv && process.env[loginEnv]?.trim();
  return login ? `Basic ${Buffer.from(login).toString('base64')}` : undefined;
}

/** Set where an error says that the proxy would not open a connection to the URL. */
export function failureOfProxy(error: unknown, proxy: ProxySettings, url: URL): CallFailure | undefined {
  const status = error instanceof Error && Number(/^Proxy response \((\d+)\)/.exec(error.message)?.[1]);
  if (!status) return undefined;
  const refusal = `The proxy ${hostOf(proxy.url)} did not connect to ${url.host} (HTTP ${status}).`;
  if (status >= 500) return new CallFailure('transient', 'unreachable', refusal);
  const cure =
    status === 407
      ? "Put USER:PASSWORD in a variable, and name it with the proxy's loginEnv."
      : "Have the proxy allow that host, or list it under the proxy's except.";
  return new CallFailure('fatal', 'proxy-refused', `${refusal} ${cure}`);
}
