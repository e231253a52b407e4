import { z } from 'zod';
import type { AsrProvider, AsrSystem } from '../stage1-acquire/provider.js';
import { commandProvider } from '../stage1-acquire/providers/command.js';
import { ctcProvider } from '../stage1-acquire/providers/ctc.js';
import { deepgramProvider } from '../stage1-acquire/providers/deepgram.js';
import { importProvider } from '../stage1-acquire/providers/import.js';
import { openaiProvider } from '../stage1-acquire/providers/openai.js';
import { whisperProvider } from '../stage1-acquire/providers/whisper.js';
import type { Scorer, ScorerProvider } from '../stage2-score/scorer.js';
import { anthropicScorer } from '../stage2-score/scorers/anthropic.js';
import { commandScorer } from '../stage2-score/scorers/command.js';
import { embeddingScorer } from '../stage2-score/scorers/embedding.js';
import { lexicalScorer } from '../stage2-score/scorers/lexical.js';
import { openaiScorer } from '../stage2-score/scorers/openai.js';
import { labelSetting, type ProviderSettings, studyFileSchema } from '../study/study-file.js';

// Each key is the `provider` that its schema expects.
const ASR_PROVIDERS: Record<string, AsrProvider<ProviderSettings>> = {
  whisper: whisperProvider,
  ctc: ctcProvider,
  deepgram: deepgramProvider,
  openai: openaiProvider,
  command: commandProvider,
  import: importProvider,
};

const SCORER_PROVIDERS: Record<string, ScorerProvider<ProviderSettings>> = {
  openai: openaiScorer,
  anthropic: anthropicScorer,
  command: commandScorer,
  lexical: lexicalScorer,
  embedding: embeddingScorer,
};

const EVERY_ASR_SYSTEM = {
  covers: z
    .literal('session')
    .optional()
    .describe("One transcript holds the whole recording, and each row's cut chooses what its scorer is shown."),
};

export const studySchema = studyFileSchema(anyOf(ASR_PROVIDERS, EVERY_ASR_SYSTEM), anyOf(SCORER_PROVIDERS));

export function defineAsr({ covers, ...settings }: ProviderSettings): AsrSystem {
  const system = ASR_PROVIDERS[settings.provider]!.define(settings);
  return covers ? { ...system, covers, identity: { ...system.identity, covers } } : system;
}

export function defineScorer(settings: ProviderSettings): Scorer {
  return SCORER_PROVIDERS[settings.provider]!.define(settings);
}

type SettingsSchema = z.ZodObject<{ provider: z.ZodString }>;

function anyOf(
  providers: Record<string, { schema: z.ZodType<ProviderSettings> }>,
  shared = {},
): z.ZodType<ProviderSettings> {
  const [first, ...rest] = Object.values(providers).map(({ schema }) => schema) as [
    SettingsSchema,
    ...SettingsSchema[],
  ];
  const extend = (schema: SettingsSchema): SettingsSchema =>
    schema.safeExtend({ provider: schema.shape.provider, ...labelSetting, ...shared });
  return z.discriminatedUnion('provider', [extend(first), ...rest.map(extend)]);
}
