import { z } from 'zod';

export const failureSchema = z.object({
  /** Stable and kebab-case: `timeout`, `context-length`. */
  reason: z.string(),
  message: z.string(),
  httpStatus: z.number().optional(),
});
export type Failure = z.infer<typeof failureSchema>;

/** One attempt at a call, as the scheduler saw it and as records keep it. */
export const attemptSchema = z.object({
  startedAt: z.string(),
  /** Null where it was made through a batch file. */
  latencyMs: z.number().nullable(),
  /** The SHA-256 of its line in a batch's results. */
  resultLine: z.string().optional(),
  /** Each host that was sent the request, redirects included. */
  sends: z.array(z.object({ host: z.string(), bytes: z.number() })),
  /** Absent on the attempt that was answered. */
  failure: failureSchema.optional(),
});
export type Attempt = z.infer<typeof attemptSchema>;

/** What fills a call's slot: a reply, or a refusal that trying again cannot change. */
export type Ending<Reply> = { kind: 'reply'; reply: Reply } | { kind: 'refused'; failure: Failure };

/** What a local model's own process took. */
export const resourcesSchema = z.object({ loadSeconds: z.number().optional(), peakMemoryBytes: z.number().optional() });
export type Resources = z.infer<typeof resourcesSchema>;
