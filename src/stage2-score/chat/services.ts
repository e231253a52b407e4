import { isLoopback } from '../../runtime/http/hosts.js';
import { OPENAI_URL } from '../../runtime/http/openai-client.js';
import type { OpenAiSettings } from './settings.js';

type ChatAddress = Pick<OpenAiSettings, 'model' | 'serve' | 'baseUrl' | 'apiVersion'>;

const OLLAMA_CLOUD = 'https://ollama.com';

/** How each server is known: by its address or program, or by the fingerprint in its replies. The first match wins. */
const SIGNS = [
  ['anthropic', /\/\/api\.anthropic\.com\//],
  ['openrouter', /[/.]openrouter\.ai\//],
  ['groq', /\/\/api\.groq\.com\//],
  ['deepseek', /\/\/api\.deepseek\.com\//],
  ['gemini', /\.googleapis\.com\/|\/v1beta\/openai\b/],
  ['azure', /\.azure(\.com|\.us|-api\.net)\/|\/openai\/v1\b/],
  ['ollama', /:11434\/|\/\/ollama\.com\/|\bollama serve\b|^fp_ollama$/],
  ['lm-studio', /:1234\//],
  ['llama.cpp', /\bllama-server\b|^b\d+-\w+$/],
  ['vllm', /\bvllm\b/],
] as const;

export type ChatService = (typeof SIGNS)[number][0];

/** Which of the servers that speak Chat Completions this is, where something tells. */
export function chatServiceOf(settings: ChatAddress, fingerprint = ''): ChatService | undefined {
  const { serve, baseUrl = OPENAI_URL, apiVersion } = settings;
  if (apiVersion) return 'azure';
  const address = serve?.join(' ') ?? new URL(baseUrl).href;
  return SIGNS.find(([, sign]) => sign.test(address) || sign.test(fingerprint))?.[0];
}

/** Bounds keep a small model from skipping items, so they are left out only where they are known to be refused. */
export function takesBounds(settings: ChatAddress): boolean {
  if (settings.serve) return true;
  const refusing: (ChatService | undefined)[] = ['anthropic', 'azure', 'gemini', 'openrouter'];
  // A gateway has an address of its own, and passes the schema on.
  const behindGateway = /(^|[/.])(gemini|claude)-/i.test(settings.model);
  return !refusing.includes(chatServiceOf(settings)) && !behindGateway;
}

/** Ollama runs a model whose name ends in `cloud` on its own hosts, wherever it is asked. */
export function forwardingOf(settings: ChatAddress): string | undefined {
  const { model, serve, baseUrl = OPENAI_URL } = settings;
  if (!/[-:]cloud$/i.test(model) || new URL(baseUrl).origin === OLLAMA_CLOUD) return undefined;
  const hasTag = model.includes(':');
  const mayBeOllama = hasTag || chatServiceOf(settings) === 'ollama' || (!serve && isLoopback(baseUrl));
  return mayBeOllama ? OLLAMA_CLOUD : undefined;
}
