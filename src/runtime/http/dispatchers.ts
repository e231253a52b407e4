import type { Dispatcher } from 'undici';
import { proxyLogin, type ProxySettings } from './proxy.js';

/** Node's own limits would end any call at 300 s. The attempt's deadline is the only one. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };
/** A request cannot be aborted until it is connected, so a silent proxy gets as long as a silent host does. */
const TUNNEL_TIMEOUT_MS = 10_000;

const dispatchers = new Map<string, Promise<Dispatcher>>();

/** The pool of connections through a proxy, or of direct ones. No proxy is taken from the environment. */
export function dispatcherFor(proxy: ProxySettings | undefined): Promise<Dispatcher> {
  const token = proxy && proxyLogin(proxy);
  const key = [proxy?.url, token].join();
  const dispatcher = dispatchers.get(key) ?? makeDispatcher(proxy?.url, token);
  dispatchers.set(key, dispatcher);
  return dispatcher;
}

async function makeDispatcher(uri: string | undefined, token: string | undefined): Promise<Dispatcher> {
  const { Agent, Pool, ProxyAgent } = await import('undici');
  if (uri === undefined) return new Agent(NO_TIMEOUTS);
  const clientFactory = (origin: URL, options: object): Dispatcher =>
    new Pool(origin, { ...options, headersTimeout: TUNNEL_TIMEOUT_MS });
  return new ProxyAgent({ uri, token, clientFactory, ...NO_TIMEOUTS });
}
