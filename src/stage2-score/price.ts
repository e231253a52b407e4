import { z } from 'zod';

const rate = z.number().min(0);
const ratesSchema = z.strictObject({
  input: rate,
  output: rate,
  cachedInput: rate.optional().describe("For prompt tokens read from the server's cache. By default, input."),
  cacheWrite: rate.optional().describe('For prompt tokens written to it. By default, input.'),
});

export const priceSetting = ratesSchema
  .extend({ batch: ratesSchema.optional().describe('The prices for replies that come from a batch file.') })
  .describe('The price of a million tokens in, and of a million out.');

export type Price = z.infer<typeof priceSetting>;
