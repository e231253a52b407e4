import { z } from 'zod';

const nullable = z.number().nullable();

/** As in `figures.csv`. A null value is N/A, and `note` then says why. */
const estimateSchema = z.object({
  value: nullable,
  lower: nullable,
  upper: nullable,
  numerator: nullable,
  denominator: nullable,
  note: z.string(),
});

/** What the used system did on one task, against the clinicians. */
const taskValidationSchema = z.object({
  task: z.string(),
  /** Whether the shares below count items, or recordings' totals. */
  basis: z.enum(['items', 'totals']),
  /** `development`: the system or its rule may have been chosen on these same participants, which flatters it. */
  measuredOn: z.enum(['test-set', 'development']),
  participants: z.number(),
  workload: estimateSchema,
  wrongUnflagged: estimateSchema,
  wrongAmongUnflagged: estimateSchema,
  agreementAll: estimateSchema,
  coverage: estimateSchema,
});
export type TaskValidation = z.infer<typeof taskValidationSchema>;

/** The figures that a new cohort's study is given with a locked system. They are sums, and name nobody. */
export const validationSchema = z.object({
  /** Of the lock in the study that validated the system. */
  digest: z.string(),
  lockedAt: z.string(),
  title: z.string().optional(),
  notice: z.string().optional(),
  /** How that study differed from its lock when the figures were taken. */
  edits: z.array(z.string()),
  /** A task with no reference scores there is absent. */
  tasks: z.array(taskValidationSchema),
});
export type Validation = z.infer<typeof validationSchema>;
