import { z } from 'zod';
import { apiKeyEnvSetting, baseUrlSetting } from '../../runtime/http/hosts.js';
import { CHANGES_MESSAGES, CUTS_EVIDENCE, paramsSetting, spendingSettings } from '../model-settings.js';

/** The API needs a limit. This one holds a reply on 175 items, with room to think. */
const DEFAULT_MAX_TOKENS = 16_000;

/** Parameters that the study cannot set, with the reason. */
const RESERVED = new Map([
  ...['messages', 'system', 'container', 'mcp_servers'].map((key) => [key, CHANGES_MESSAGES] as const),
  ...['tools', 'tool_choice', 'output_format', 'response_format'].map((key) => [key, 'use enforce'] as const),
  ['context_management', CUTS_EVIDENCE],
  ['cache_control', 'use cache'],
  ['max_completion_tokens', 'Anthropic calls it max_tokens'],
  ['model', 'write it beside provider'],
  ['stream', 'a reply is kept whole'],
]);

/** The parameters that Earwitness reads as well as sends. */
const knownParams = z.looseObject({
  max_tokens: z.int().min(1).default(DEFAULT_MAX_TOKENS),
  output_config: z
    .looseObject({ format: z.undefined('The format cannot be set here: use enforce').optional() })
    .optional(),
});

export const anthropicSettingsSchema = z.strictObject({
  provider: z.literal('anthropic'),
  model: z.string().min(1).describe("The model's name."),
  baseUrl: baseUrlSetting.optional().describe("The server's address. By default, Anthropic's."),
  apiKeyEnv: apiKeyEnvSetting.optional(),
  enforce: z
    .enum(['json_schema', 'none'])
    .default('json_schema')
    .describe('Whether the server enforces the contract, which is in the messages whatever this says.'),
  cache: z.boolean().default(true).describe('Have the server cache what prompts share.'),
  params: paramsSetting((key) => RESERVED.get(key)).pipe(knownParams),
  ...spendingSettings,
});

export type AnthropicSettings = z.infer<typeof anthropicSettingsSchema>;
