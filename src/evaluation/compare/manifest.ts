import { z } from 'zod';
import { cellSchema } from '../../metadata/records.js';

/** `evaluation.json`: what an evaluation was made from and what it concluded, so that two can be compared. */
export const manifestSchema = z.object({
  format: z.literal(1),
  kind: z.literal('evaluation'),
  software: z.string(),
  /** A shared copy: its participants are renamed, and its items name no call. */
  shared: z.boolean(),
  filters: z.record(z.string(), z.union([z.array(z.string()), z.number()])),
  workbooks: z.array(z.object({ file: z.string(), sha256: z.string() })),
  /** Changes whenever a ruling that counts does. Null without rulings. */
  rulings: z.string().nullable(),
  tasks: z.array(
    z.object({
      task: z.string(),
      /** Of a battery: the tasks that it is worked out from. */
      members: z.array(z.string()).optional(),
      basis: z.enum(['items', 'totals']),
      points: z.array(z.object({ label: z.string(), points: z.number() })),
      /** The SHA-256 of the arithmetic beside the points: practice items, groups, basal and stop rules, scores. */
      rules: z.string(),
      digests: z.object({ reference: z.string(), cohort: z.string() }).optional(),
      tolerance: z.number(),
      margin: z.number().nullable(),
      cutoffs: z.array(z.object({ score: z.string(), cutoff: z.number() })),
      cells: z.array(
        cellSchema.extend({
          /** Present where the cell scores the task in parts. */
          itemsPerCall: z.number().optional(),
          promptVersions: z.array(z.string()),
          modelVersions: z.array(z.string()),
        }),
      ),
      /** `closest` and `next` are `asr|scorer|condition`, and null where no system is named. */
      conclusion: z.object({
        closest: z.string().nullable(),
        next: z.string().nullable(),
        leadShown: z.boolean(),
        sentences: z.array(z.string()),
      }),
    }),
  ),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type ManifestTask = Manifest['tasks'][number];
