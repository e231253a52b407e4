import type { ReplyHabit } from '../reply-habits.js';
import { type ChatService, chatServiceOf } from './services.js';
import type { OpenAiSettings } from './settings.js';

type Cures = Partial<Record<ChatService, string>>;

const ENFORCE = 'Set enforce: json_schema.';

/** Servers on which `json_schema` is not the cure. */
const WITHOUT_SCHEMAS: Cures = {
  anthropic: 'Use provider: anthropic, since this address ignores the schema.',
  deepseek: 'Set enforce: json_object.',
};

const SCHEMA_IGNORED: Cures = {
  openrouter:
    'The service behind OpenRouter ignored the schema. In params, set provider: { require_parameters: true }.',
};

const THINKING_APART: Cures = {
  'llama.cpp': 'Start llama-server with --jinja --reasoning-format deepseek.',
  vllm: "Start vLLM with the model's --reasoning-parser, such as qwen3 or deepseek_r1.",
  ollama: 'In params, set reasoning_effort: none.',
  'lm-studio': "In LM Studio's developer settings, have it separate reasoning_content and content.",
  groq: 'In params, set reasoning_format: parsed.',
  gemini: 'In params, leave out include_thoughts.',
};

/** The setting that cures a habit on this scorer's server. */
export function chatCureFor(settings: OpenAiSettings, habit: ReplyHabit, fingerprint?: string): string {
  const service = chatServiceOf(settings, fingerprint);
  const on = (cures: Cures): string | undefined => service && cures[service];
  const isEnforced = settings.enforce === 'json_schema';
  if (habit === 'misplaced') {
    return isEnforced
      ? "The server holds the model's thinking to the schema. Set enforce: tool, or enforce: none."
      : "Turn the model's thinking off on its server.";
  }
  if (habit === 'thinking') {
    const anywhere =
      'Have the server keep thinking apart: --reasoning-format on llama.cpp, --reasoning-parser on vLLM.';
    return on(THINKING_APART) ?? (isEnforced ? anywhere : `${ENFORCE} ${anywhere}`);
  }
  if (!isEnforced) return on(WITHOUT_SCHEMAS) ?? ENFORCE;
  return on(WITHOUT_SCHEMAS) ?? on(SCHEMA_IGNORED) ?? 'This server ignored the schema. Try enforce: tool.';
}
