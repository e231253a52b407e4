import { z } from 'zod';
import { reviewerName, verdictSchema } from '../../evaluation/rulings/entries.js';

const text = z.string().optional();
const filter = z.strictObject({
  task: text,
  cell: text,
  /** An item's number, or `total`. */
  item: text,
  participant: text,
  direction: z.enum(['lenient', 'harsh', 'uncertain', 'invalid']).optional(),
  suggestion: z.enum(['recogniser', 'scorer', 'reference', 'undetermined']).optional(),
  confidence: z.enum(['high', 'low', 'none']).optional(),
  state: z.enum(['waiting', 'done', 'differing']).optional(),
});
const [reviewer, id, position] = [reviewerName, z.string(), z.int().min(0)];
const seconds = z.number().min(0);
/** The ruling as a page showed it before the change that it sends. It has no score where one was just given. */
const seenVerdict = verdictSchema.partial({ score: true });
/** A task's cut as a page showed it. Where the cohort now has another, the request is refused. */
const seenCut = z.strictObject({ take: position, start: seconds.optional(), end: seconds.optional() });

/** What each route is sent. The app takes only the types, so that zod stays out of the page. */
export const REQUESTS = {
  queue: z.strictObject({ reviewer, filter, offset: position }),
  item: z.strictObject({ reviewer, filter, id }),
  participant: z.strictObject({ reviewer, participant: z.string() }),
  exchange: z.strictObject({ reviewer, id, cell: position }),
  rule: z.strictObject({ reviewer, filter, id, verdict: verdictSchema, seen: seenVerdict.optional() }),
  undo: z.strictObject({ reviewer, filter, id: id.optional(), slip: z.boolean().optional() }),
  cut: z.strictObject({
    key: id,
    task: z.string(),
    start: seconds,
    end: seconds,
    newTake: z.boolean(),
    inPlace: z.boolean().optional(),
    seen: seenCut.optional(),
  }),
  uncut: z.strictObject({ key: id, task: z.string(), seen: seenCut }),
  guide: z.strictObject({ key: id }),
};

export type RequestTo<Route extends keyof typeof REQUESTS> = z.infer<(typeof REQUESTS)[Route]>;
export type QueueFilter = z.infer<typeof filter>;
export type SeenVerdict = z.infer<typeof seenVerdict>;
