import { z } from 'zod';
import { limitSettings } from '../runtime/scheduler/limits.js';
import { priceSetting } from './price.js';

export const CHANGES_MESSAGES = 'every scorer must get the same messages';
export const CUTS_EVIDENCE = 'evidence is never cut to fit';

/** What a language model costs and how hard it may be driven, whatever its provider. */
export const spendingSettings = {
  price: priceSetting.optional(),
  ...limitSettings,
  tokensPerMinute: z.number().positive().optional().describe('The most tokens, in and out, to use in a minute.'),
};

/** A `params` setting. `whyReserved` gives the reason where a study cannot set a parameter. */
export function paramsSetting(
  whyReserved: (key: string, value: unknown) => string | undefined,
): z.ZodDefault<z.ZodRecord<z.ZodString, z.ZodUnknown>> {
  const params = z.record(z.string(), z.unknown()).superRefine((given, context) => {
    for (const [key, value] of Object.entries(given)) {
      const reason = whyReserved(key, value);
      if (reason) context.addIssue({ code: 'custom', path: [key], message: `${key} cannot be set here: ${reason}` });
    }
  });
  return params.default({}).describe('Sent as they are, such as temperature. Nothing else is.');
}
