import { z } from 'zod';
import { batterySchema } from '../protocol/schema.js';
import { hostSetting } from '../runtime/http/hosts.js';
import { proxySetting } from '../runtime/http/proxy.js';
import { bandsSchema } from './bands.js';
import { redcapSchema, spotCheckSchema } from './score-sheet.js';
import { useSchema } from './use.js';

/** Names go into `asr|scorer|condition`, file names and command lines. */
const name = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.+:@ -]{0,63}$/u,
    'Expected a name of at most 64 letters, digits, spaces and _ . + : @ -',
  );

const path = z
  .string()
  .min(1)
  .transform((written) => written.replaceAll('\\', '/'));

const condition = z.strictObject({
  view: z.enum(['native', 'words', 'text']).describe('What the scorer is shown of each transcript.'),
  omit: z
    .array(z.enum(['speaker', 'times']))
    .optional()
    .describe('Fields to leave out of the view.'),
  asr: z.array(z.string()).min(1).optional().describe('The ASR systems that it applies to. By default, all.'),
  prompt: path.optional().describe('The prompt template. By default, prompts/default.md.'),
  itemsPerCall: z
    .int()
    .min(1)
    .optional()
    .describe('Scores a longer test in parts of this many items, each with a call of its own.'),
});

const columnValues = z.record(z.string(), z.union([z.string().transform((value) => [value]), z.array(z.string())]));

const validInput = z.strictObject({
  description: z.string().optional().describe("Why such recordings are inside the protocols' domain."),
  where: columnValues.default({}).describe('Cohort columns, with the values that are inside the domain.'),
  adversarial: columnValues.default({}).describe('Cohort columns, with the values that mark adversarial input.'),
  reviewThreshold: z.number().min(0).max(1).optional().describe('The confidence that would pass without review.'),
});

/** What the settings of every ASR system and scorer have. */
export interface ProviderSettings {
  provider: string;
  /** Only an ASR system has these three. */
  covers?: 'session';
  human?: boolean;
  speakers?: 'labelled';
  label?: string;
}

export const labelSetting = {
  label: z
    .string()
    .trim()
    .min(1)
    .max(64)
    .optional()
    .describe('A short name for the report to show. Changing it makes no new call.'),
};

/** The schema of study.yaml. Each provider brings the schema of its own settings. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- zod's own inference is the definition
export function studyFileSchema(asr: z.ZodType<ProviderSettings>, scorer: z.ZodType<ProviderSettings>) {
  return z.strictObject({
    format: z.literal(1).describe('The format version of this file.'),
    title: z.string().optional().describe("The report's title."),
    notice: z.string().optional().describe('A sentence that every report shows at the top.'),
    cohort: path.default('cohort.csv').describe('The table of recordings, as CSV or xlsx.'),
    tasks: z.record(name, path).describe("Each task's protocol file."),
    asr: z.record(name, asr).superRefine(refuseSharedLabels).describe('The ASR systems: the columns of the grid.'),
    scorers: z
      .record(name, scorer)
      .superRefine(refuseSharedLabels)
      .default({})
      .describe('The scorers: the rows of the grid.'),
    conditions: z
      .record(name, condition)
      .default({ native: { view: 'native' } })
      .describe('The ways in which evidence is put to a scorer.'),
    batteries: z.record(name, batterySchema).optional().describe('Scores across the tasks of one visit.'),
    use: useSchema.optional().describe('The system that scores a cohort, and what it leaves to a clinician.'),
    spotCheck: spotCheckSchema.prefault({}).describe('The sample of unflagged items that a review under use holds.'),
    redcap: redcapSchema.optional().describe('How the score sheet is imported into a REDCap project.'),
    repeats: z.int().min(1).max(100).default(1).describe('Fresh calls for each recording and cell.'),
    allowHosts: z
      .array(hostSetting)
      .default([])
      .describe('The only hosts that may be sent data. Loopback needs no entry.'),
    proxy: proxySetting.optional().describe('The HTTP proxy through which hosted systems are reached.'),
    developmentSet: z
      .string()
      .regex(/=/, 'Expected COLUMN=VALUE, such as split=dev')
      .optional()
      .describe(
        'The rows that commands work on until the study is locked, as COLUMN=VALUE. The rest are kept for a test.',
      ),
    subgroups: z
      .array(z.string())
      .optional()
      .describe('The cohort columns to report level by level. By default, all that are not standard ones.'),
    bands: z.record(z.string(), bandsSchema).optional().describe('Numeric cohort columns, each with its bands.'),
    validInput: validInput.optional().describe('What counts as a valid input in the log of cases.'),
  });
}

/** Two systems that read the same in a report could be mistaken for each other. */
function refuseSharedLabels(systems: Record<string, ProviderSettings>, context: z.RefinementCtx): void {
  const entries = Object.entries(systems);
  for (const [key, { label }] of entries) {
    const [twin] = entries.find(([other, settings]) => other !== key && (settings.label ?? other) === label) ?? [];
    if (twin === undefined) continue;
    const message = `The report would show both "${key}" and "${twin}" as "${label}". Give each a label of its own`;
    context.addIssue({ code: 'custom', path: [key, 'label'], message });
  }
}

export type StudyFile = z.output<ReturnType<typeof studyFileSchema>>;

/** What counts as a valid input for the log of cases, declared in the study before the run. */
export interface ValidInput {
  /** Why such recordings are inside the protocols' domain, in the researcher's words. */
  description?: string;
  /** A recording is in the domain when each of these cohort columns holds one of the values. */
  where: Record<string, string[]>;
  /** A recording is adversarial when any of these cohort columns holds one of the values. */
  adversarial: Record<string, string[]>;
  /** Decisions at or above this confidence would pass without a clinician's review. */
  reviewThreshold?: number;
}
