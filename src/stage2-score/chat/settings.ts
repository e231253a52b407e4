import { z } from 'zod';
import { apiKeyEnvSetting, baseUrlSetting } from '../../runtime/http/hosts.js';
import { checkServe, serveSettings } from '../../runtime/processes/serve-settings.js';
import { CHANGES_MESSAGES, CUTS_EVIDENCE, paramsSetting, spendingSettings } from '../model-settings.js';

/** Parameters that the study cannot set, with the reason. */
const RESERVED = new Map([
  ...['messages', 'prompt', 'system', 'prediction'].map((key) => [key, CHANGES_MESSAGES] as const),
  ...['truncate_prompt_tokens', 'truncation', 'transforms'].map((key) => [key, CUTS_EVIDENCE] as const),
  ...['response_format', 'tools', 'tool_choice', 'functions'].map((key) => [key, 'use enforce'] as const),
  ...['model', 'logprobs'].map((key) => [key, 'write it beside provider'] as const),
  ['stream', 'a reply is kept whole'],
  ['n', 'use repeats'],
]);

function whyReserved(key: string, value: unknown): string | undefined {
  const turnsOff = (key === 'transforms' && JSON.stringify(value) === '[]') || (key === 'stream' && value === false);
  return turnsOff ? undefined : RESERVED.get(key);
}

export const openAiSettingsSchema = z
  .strictObject({
    provider: z.literal('openai'),
    model: z.string().min(1).describe("The model's name on its server; on Azure, the deployment's."),
    baseUrl: baseUrlSetting.optional().describe("The server's address, usually ending in /v1. By default, OpenAI's."),
    apiKeyEnv: apiKeyEnvSetting.optional(),
    apiVersion: z.string().optional().describe("Azure's API version. With it, baseUrl is the resource's endpoint."),
    ...serveSettings,
    batch: z.boolean().optional().describe('Ask it through files, with `batch export` and `batch import`.'),
    enforce: z
      .enum(['none', 'json_schema', 'json_object', 'tool'])
      .default('none')
      .describe('How the server is asked to enforce the contract, which is in the messages whatever this says.'),
    bounds: z
      .boolean()
      .optional()
      .describe('Whether the enforced schema limits counts and numbers. By default, unless the service refuses that.'),
    logprobs: z.boolean().default(false).describe("Keep the labels' probabilities, where the server gives them."),
    params: paramsSetting(whyReserved),
    ...spendingSettings,
  })
  .superRefine(checkServe)
  .superRefine(({ serve, baseUrl, apiVersion, batch }, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: 'custom', path: [key], message });
    if (serve && batch) refuse('batch', 'A scorer has either serve or batch, not both');
    if (apiVersion && !baseUrl) refuse('apiVersion', "Azure needs the resource's endpoint as baseUrl");
  });

export type OpenAiSettings = z.infer<typeof openAiSettingsSchema>;
