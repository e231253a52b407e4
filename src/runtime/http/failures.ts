import { codeOf } from '../../errors.js';
import { CallFailure, type FailureKind } from '../failure.js';

type HeaderValues = Record<string, string | string[] | undefined>;

/** An HTTP reply, from a connection or from a line of a file. */
export interface WireReply {
  status: number;
  headers?: HeaderValues;
  body: Buffer;
}

const QUOTA =
  /insufficient_quota|credit_balance_exhausted|_(spend|usage)_limit_exceeded|billing_hard_limit_reached|credit balance is too low|ASR_PAYMENT_REQUIRED|spend_limit_reached|API usage limits|openrouter_\w+_(budget|limit)/;
const CONTEXT_CODE = /context_length_exceeded|exceed_context_size/;
const CONTEXT =
  /maximum context length|context (size|window)|prompt is too long|input token count.*exceeds|maximum model length/i;
const BAD_KEY = /API_KEY_INVALID|API key not valid|invalid_api_key/;
const FILTERED = /content_filter|ResponsibleAIPolicyViolation/;
const FLAGGED = /"flagged_input"|content_policy_violation/;
const SCHEMA_BOUNDS = /\b(minItems|maxItems)\b|'(minimum|maximum)'|too many states/;

/** The body of a 2xx reply. Any other is a failed call. */
export function requireSuccess({ status, body, headers = {} }: WireReply): Buffer {
  if (status >= 200 && status < 300) return body;
  throw failureOfReply(status, body, headers);
}

/**
 * Parses the body of a 2xx reply. HTML, nothing, or an error inside a 200 is a failed call.
 * `holdsReply` says whether the JSON is what this endpoint answers.
 */
export function parseJsonReply<T>(body: Uint8Array, holdsReply: (value: unknown) => value is T): T {
  let value: unknown;
  try {
    value = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body));
  } catch {
    throw new CallFailure('transient', 'not-json', 'The server answered 200, but not with JSON.', { httpStatus: 200 });
  }
  const error = errorIn(value);
  if (error) {
    const status = Number(error.code ?? error.status);
    const inner = failureOfReply(status >= 400 && status < 600 ? status : 500, body, {});
    const reason = inner.reason === 'server-error' ? 'error-in-body' : inner.reason;
    throw new CallFailure(inner.kind, reason, `An error came inside a 200 reply. ${inner.message}`, {
      httpStatus: 200,
    });
  }
  if (holdsReply(value)) return value;
  throw new CallFailure('transient', 'not-a-reply', 'The server answered 200 with JSON that is not a reply.', {
    httpStatus: 200,
  });
}

/** Classifies an error reply. Its text is searched and never repeated, since servers echo what they were sent. */
export function failureOfReply(status: number, body: Uint8Array, headers: HeaderValues): CallFailure {
  const text = new TextDecoder().decode(body.subarray(0, 65_536));
  const [kind, reason, message] = classify(status, text);
  const details = { httpStatus: status, retryAfterMs: retryAfter(headers) };
  return new CallFailure(kind, reason, `${message} (HTTP ${status}${identifiers(text)}).`, details);
}

export function failureOfNetwork(error: unknown, host: string): CallFailure {
  const code = codeOf(error) ?? codeOf((error as Error).cause) ?? 'no code';
  if (/CERT|TLS|SSL|SELF_SIGNED|VERIFY/.test(code)) {
    const message = `No secure connection to ${host} (${code}). NODE_EXTRA_CA_CERTS adds a certificate authority.`;
    return new CallFailure('fatal', 'certificate', message);
  }
  return /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CONNECT_TIMEOUT/.test(code)
    ? new CallFailure('transient', 'unreachable', `${host} cannot be reached (${code}). Is the server running?`)
    : new CallFailure('transient', 'connection-lost', `The connection to ${host} broke (${code}).`);
}

function classify(status: number, text: string): [FailureKind, string, string] {
  // OpenRouter says these two of one call, with statuses that elsewhere speak of the account.
  if (status === 403 && FLAGGED.test(text)) return ['final', 'content-filter', 'A content filter refused the request'];
  if (status === 402 && text.includes('in_flight_budget'))
    return ['throttled', 'rate-limit', 'The calls in flight hold all of the credit'];
  if (status === 402 || QUOTA.test(text)) return ['fatal', 'quota', 'The quota or credit is spent'];
  if (status === 401 || status === 403 || BAD_KEY.test(text)) return ['fatal', 'bad-key', 'The key was refused'];
  if (status === 429) return ['throttled', 'rate-limit', 'The server asked for fewer calls'];
  // A 5xx that speaks of the context can be a server's shared cache, full for the moment.
  if (CONTEXT_CODE.test(text) || (status < 500 && CONTEXT.test(text)))
    return ['final', 'context-length', "The evidence does not fit the model's context"];
  // A proxy's page, or a limit of the account's tier, is no refusal of the evidence: another address or tier takes it.
  if (status === 413 && /^\s*<|rate_limit/.test(text))
    return ['failed', 'too-large', "The request is larger than a proxy, or the account's rate limit, allows"];
  if (status === 413) return ['final', 'too-large', 'The request is larger than the server takes'];
  if (status === 400 && FILTERED.test(text)) return ['final', 'content-filter', 'A content filter refused the request'];
  if (status === 400 && SCHEMA_BOUNDS.test(text))
    return [
      'failed',
      'rejected',
      "The server refused the bounds in the contract's schema; give the scorer bounds: false",
    ];
  if (status === 404)
    return [
      'fatal',
      'not-found',
      'The server knows no such model or path; check model, and baseUrl, which for most OpenAI-compatible servers ends in /v1',
    ];
  if (status === 529) return ['transient', 'overloaded', 'The service is overloaded'];
  if (status >= 500 || status === 408 || status === 409) return ['transient', 'server-error', 'The server failed'];
  if (status < 400) return ['fatal', 'redirect', 'The server redirected the call; set baseUrl to its new address'];
  return ['failed', 'rejected', 'The server rejected the request'];
}

function errorIn(value: unknown): Record<string, unknown> | undefined {
  const outer = (Array.isArray(value) ? value[0] : value) as Record<string, unknown> | null | undefined;
  if (outer?.err_code) return outer;
  if (!outer?.error) return undefined;
  return typeof outer.error === 'object' ? (outer.error as Record<string, unknown>) : {};
}

/** The machine-readable names in an error body, such as `unsupported_value` and `temperature`. */
function identifiers(text: string): string {
  try {
    const error = errorIn(JSON.parse(text)) ?? {};
    const code = typeof error.code === 'string' ? error.code : error.type;
    const names = [error.err_code, code, error.status, error.param].filter(
      (name) => typeof name === 'string' && /^[A-Za-z_.]{1,40}$/.test(name),
    );
    return names.map((name) => `, ${String(name)}`).join('');
  } catch {
    return '';
  }
}

/** The wait that a reply asks for, in milliseconds. */
export function retryAfter(headers: HeaderValues): number | undefined {
  const milliseconds = Number(headers['retry-after-ms']);
  if (milliseconds >= 0) return milliseconds;
  const value = headers['retry-after'];
  if (typeof value !== 'string') return undefined;
  const wait = /^\d+(\.\d+)?$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
