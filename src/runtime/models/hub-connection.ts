import { setTimeout as sleep } from 'node:timers/promises';
import type * as Undici from 'undici';
import type { OpenContext } from '../call.js';
import type { PartialFile } from './cached-files.js';
import {
  faultOfError,
  faultOfReply,
  type HubModel,
  modelUnavailable,
  OFFLINE_CURE,
  PassingFault,
} from './hub-faults.js';

const ATTEMPTS = 4;
const STALL_MS = 300_000;
const LONGEST_WAIT_MS = 15 * 60_000;

/** What each function of @huggingface/hub is told. */
interface HubRequest {
  repo: string;
  revision: string;
  hubUrl: string;
  fetch: typeof fetch;
}

/** The way to one model on the hub or a mirror: through the user's proxy, with their token, and with retries. */
export class HubConnection {
  private readonly hubUrl = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');

  private constructor(
    private readonly model: HubModel,
    private readonly context: OpenContext,
    private readonly send: typeof Undici.fetch,
    private readonly dispatcher: Undici.Dispatcher,
  ) {}

  static async open(model: HubModel, context: OpenContext): Promise<HubConnection> {
    const { Agent, EnvHttpProxyAgent, fetch: send } = await import('undici');
    const hasProxy = Object.entries(process.env).some(([name, value]) => value && /^https?_proxy$/i.test(name));
    const dispatcher = new (hasProxy ? EnvHttpProxyAgent : Agent)({ headersTimeout: STALL_MS, bodyTimeout: STALL_MS });
    return new HubConnection(model, context, send, dispatcher);
  }

  urlOf(file: string): string {
    return `${this.hubUrl}/${this.model.id}/resolve/${this.model.revision}/${file}`;
  }

  /** Runs a step until it succeeds. An attempt that takes a download further than before is not counted. */
  async retrying(partial: PartialFile | undefined, step: (request: HubRequest) => Promise<void>): Promise<void> {
    const { model, context } = this;
    for (let [failures, furthest] = [0, 0]; ;) {
      const fault = await this.attempt(partial, step);
      if (!fault) return;
      const reached = partial?.reached ?? 0;
      failures = reached > furthest ? 1 : failures + 1;
      furthest = Math.max(furthest, reached);
      const waitMs = fault.retryAfterMs ?? 100 * failures ** 2;
      const asked = fault.retryAfterMs === undefined ? '' : `, with a wait of ${Math.ceil(waitMs / 1000)} s`;
      if (failures === ATTEMPTS || waitMs > LONGEST_WAIT_MS) {
        const why = `the download of ${partial?.file.path ?? 'its list of files'} failed (${fault.message}${asked})`;
        throw modelUnavailable(model, why, `Run the command again to go on where it stopped. Or: ${OFFLINE_CURE}`);
      }
      if (asked) context.notify(`The hub answered ${fault.message}${asked}. Waiting.`);
      await sleep(waitMs, undefined, { signal: context.signal });
    }
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private async attempt(
    partial: PartialFile | undefined,
    step: (request: HubRequest) => Promise<void>,
  ): Promise<PassingFault | undefined> {
    const { model, context, hubUrl } = this;
    // The library's streams keep only an error's message.
    let ownError: unknown;
    const checkedFetch: typeof fetch = (input, init) =>
      this.request(input instanceof Request ? input.url : input, new Headers(init?.headers), partial).catch(
        (error: unknown) => {
          ownError = error;
          throw error;
        },
      );
    try {
      await step({ repo: model.id, revision: model.revision, hubUrl, fetch: checkedFetch });
      return undefined;
    } catch (error) {
      context.signal.throwIfAborted();
      const fault = faultOfError(model, ownError ?? error, new URL(hubUrl).host);
      if (fault instanceof PassingFault) return fault;
      throw fault;
    }
  }

  private async request(url: string | URL, headers: Headers, partial?: PartialFile): Promise<Response> {
    const { HF_TOKEN } = process.env;
    // The library takes only the hub's own kind of token, and a mirror may have another. A redirect drops it.
    if (HF_TOKEN && new URL(url).origin === new URL(this.hubUrl).origin)
      headers.set('authorization', `Bearer ${HF_TOKEN}`);
    const { dispatcher, context } = this;
    const reply = await this.send(url, { headers: Object.fromEntries(headers), dispatcher, signal: context.signal });
    const fault = faultOfReply(this.model, partial?.file.path, reply);
    if (!fault && (reply.status === 206 || !headers.has('range'))) {
      return new Response(reply.body, { status: reply.status, headers: [...reply.headers] });
    }
    await reply.body?.cancel();
    if (fault) throw fault;
    await partial?.discard();
    throw new PassingFault('the server cannot resume');
  }
}
