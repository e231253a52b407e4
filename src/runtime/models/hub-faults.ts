import { codeOf, InputError } from '../../errors.js';
import { retryAfter } from '../http/failures.js';

export interface HubModel {
  id: string;
  revision: string;
}

export const OFFLINE_CURE =
  'Run "earwitness models pull" where the hub can be reached and copy the cache here (EARWITNESS_CACHE), set HF_ENDPOINT to a mirror, or set model to a folder.';

/** A fault that may pass. */
export class PassingFault extends Error {
  constructor(
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

export function modelUnavailable({ id }: HubModel, why: string, cure: string): InputError {
  return new InputError({ code: 'model-unavailable', message: `The model ${id} cannot be fetched: ${why}.`, cure });
}

/** What is wrong with a reply, if anything is. `file` is absent where the model's list of files was asked for. */
export function faultOfReply(
  model: HubModel,
  file: string | undefined,
  { status, ok, url, headers }: Pick<Response, 'status' | 'ok' | 'url'> & { headers: Iterable<[string, string]> },
): Error | undefined {
  const values = Object.fromEntries(headers);
  const { host } = new URL(url);
  const subject = file ?? 'its list of files';
  const isPage = ok && values['content-type']?.startsWith('text/html');
  if (isPage) return blocked(model, `a web page came from ${host} in place of ${subject}`, host);
  if (ok) return undefined;
  // The hub gives a reason for each refusal of its own.
  const isHubsOwn = 'x-error-code' in values || 'x-error-message' in values;
  if ([403, 407, 451].includes(status) && !isHubsOwn) {
    return blocked(model, `the request to ${host} for ${subject} was refused (HTTP ${status})`, host);
  }
  if (![401, 403, 404].includes(status)) return new PassingFault(`HTTP ${status}`, retryAfter(values));
  if (file && status === 404)
    return modelUnavailable(model, `${host} lists ${file} and does not serve it`, OFFLINE_CURE);
  const why = file
    ? `the hub withholds ${file} (HTTP ${status})`
    : `${host} lists no such model (HTTP ${status}), and there is no folder of that name`;
  return modelUnavailable(model, why, 'Check its spelling; a private or gated model needs HF_TOKEN.');
}

/** Names an error of the network or the disk. */
export function faultOfError(model: HubModel, error: unknown, host: string): InputError | PassingFault {
  if (error instanceof InputError || error instanceof PassingFault) return error;
  const causes = causesOf(error);
  const code = causes.map(codeOf).findLast((found) => typeof found === 'string');
  if (/^E(NOSPC|DQUOT|ACCES|PERM|ROFS|NOTDIR|EXIST)$/.test(codeOf(error) ?? '')) {
    const cure = 'Make room, or set EARWITNESS_CACHE to a folder that can be written.';
    return modelUnavailable(model, `the cache cannot be written (${code})`, cure);
  }
  const [, status] = /Proxy response \((40[37]|451)\)/.exec(causes.map(({ message }) => message).join()) ?? [];
  if (status) return blocked(model, `the proxy would not connect (HTTP ${status})`, `${host} and *.hf.co`);
  return new PassingFault(code ?? causes.at(-1)?.message ?? 'no reason given');
}

function blocked(model: HubModel, what: string, hosts: string): InputError {
  const why = `${what}, so a firewall, proxy or mirror is blocking it`;
  return modelUnavailable(model, why, `Ask for ${hosts} to be allowed. Or: ${OFFLINE_CURE}`);
}

function causesOf(error: unknown): Error[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : [];
}
