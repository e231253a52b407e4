import { Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import type { AttemptContext } from '../call.js';
import { CallFailure } from '../failure.js';
import { dispatcherFor } from './dispatchers.js';
import { failureOfNetwork, requireSuccess, type WireReply } from './failures.js';
import { hostOf, isAllowed } from './hosts.js';
import { failureOfProxy, proxyFor, type ProxySettings } from './proxy.js';

/** The largest reply that is read, unless a provider sets a smaller limit. */
export const MAX_REPLY_BYTES = 64 * 1024 * 1024;
const MAX_REDIRECTS = 5;
const CREDENTIALS = ['authorization', 'api-key', 'x-api-key', 'cookie'];

type SdkCall = (guardedFetch: typeof fetch) => Promise<unknown>;

/** The bytes of a 2xx reply to one SDK call. Any other reply throws a `CallFailure`. */
export async function exchange(context: AttemptContext, call: SdkCall, maxBytes = MAX_REPLY_BYTES): Promise<Buffer> {
  return requireSuccess(await wireExchange(context, call, maxBytes));
}

/**
 * Makes one SDK call through a `fetch` that reaches allowed hosts only, and returns the reply as it came, whatever its
 * status. What the SDK makes of the reply is ignored.
 */
export async function wireExchange(context: AttemptContext, call: SdkCall, maxBytes: number): Promise<WireReply> {
  let sent: Promise<WireReply> | undefined;
  const guardedFetch = async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    // The openai SDK fetches "data:," to learn whether this fetch understands FormData.
    if (typeof input === 'string' && input.startsWith('data:')) return new Response(null);
    if (sent) throw new Error('The SDK tried to send a second request in one attempt.');
    sent = send(context, input, init ?? {}, maxBytes);
    // The SDK never learns of a failure: Deepgram's leaves its timer running when its fetch rejects.
    await sent.catch(() => undefined);
    return new Response(null);
  };
  try {
    await call(guardedFetch);
  } catch (error) {
    if (!sent) throw error;
  }
  if (!sent) throw new Error('The SDK sent no request.');
  return sent;
}

async function send(
  context: AttemptContext,
  input: string | URL | Request,
  init: RequestInit,
  maxBytes: number,
): Promise<WireReply> {
  const { method, headers, body, ...request } = await serialise(input, init);
  let url = request.url;
  for (let redirects = 0; ; redirects++) {
    const proxy = proxyFor(url, context.proxy);
    requireAllowed(context, url, redirects === 0 ? 'The call is to' : 'The server redirected to');
    if (proxy) requireAllowed(context, proxy.url, 'The proxy is');
    const bytes = body instanceof Blob ? body.size : (body?.byteLength ?? 0);
    if (proxy) await context.beforeSend(hostOf(proxy.url), bytes);
    await context.beforeSend(hostOf(url), bytes);
    const reply = await transfer(url, { method, headers, body, signal: context.signal }, maxBytes, proxy);
    const location = reply.headers?.location;
    // Only 307 and 308 keep the method and the body; any other redirect is a failed call.
    const follow = [307, 308].includes(reply.status) && redirects < MAX_REDIRECTS;
    if (!follow || typeof location !== 'string' || !URL.canParse(location, url.href)) return reply;
    const next = new URL(location, url);
    if (next.origin !== url.origin) for (const name of CREDENTIALS) Reflect.deleteProperty(headers, name);
    url = next;
  }
}

function requireAllowed({ allowHosts }: AttemptContext, url: string | URL, opening: string): void {
  if (isAllowed(url, allowHosts)) return;
  const message = `${opening} ${hostOf(url)}, which allowHosts does not list, so nothing was sent there.`;
  throw new CallFailure('fatal', 'host-not-allowed', message);
}

interface WireRequest {
  method: Dispatcher.HttpMethod;
  headers: Record<string, string>;
  /** A blob is streamed, so that a long recording is never held in memory. */
  body?: Uint8Array | Blob;
}

async function serialise(input: string | URL | Request, init: RequestInit): Promise<WireRequest & { url: URL }> {
  if (!(input instanceof Request) && (typeof init.body === 'string' || init.body instanceof Blob)) {
    const headers = Object.fromEntries(init.headers instanceof Headers ? init.headers : new Headers(init.headers));
    const body = init.body instanceof Blob ? init.body : Buffer.from(init.body);
    if (body instanceof Blob) headers['content-length'] = String(body.size);
    return { url: new URL(input), method: init.method as WireRequest['method'], headers, body };
  }
  const request = new Request(input, { ...init, signal: null, duplex: 'half' });
  return {
    url: new URL(request.url),
    method: request.method as WireRequest['method'],
    headers: Object.fromEntries(request.headers),
    body: request.body ? new Uint8Array(await request.arrayBuffer()) : undefined,
  };
}

async function transfer(
  url: URL,
  request: WireRequest & { signal: AbortSignal },
  limit: number,
  proxy: ProxySettings | undefined,
): Promise<WireReply> {
  const dispatcher = await dispatcherFor(proxy);
  try {
    const body = request.body instanceof Blob ? Readable.fromWeb(request.body.stream()) : request.body;
    const target = { origin: url.origin, path: url.pathname + url.search };
    const reply = await dispatcher.request({ ...target, ...request, body });
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of reply.body as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > limit) {
        throw new CallFailure('failed', 'reply-too-large', `The reply is over the limit of ${limit / 2 ** 20} MiB.`);
      }
      chunks.push(chunk);
    }
    return { status: reply.statusCode, headers: reply.headers, body: Buffer.concat(chunks) };
  } catch (error) {
    if (request.signal.aborted) throw request.signal.reason;
    if (error instanceof CallFailure) throw error;
    if (!proxy) throw failureOfNetwork(error, url.host);
    throw failureOfProxy(error, proxy, url) ?? failureOfNetwork(error, `${url.host} by way of ${hostOf(proxy.url)}`);
  }
}
