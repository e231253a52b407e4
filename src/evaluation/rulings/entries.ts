import { z } from 'zod';
import { CAUSE_CODES } from './causes.js';

export const entryId = z.string().regex(/^[0-9a-f]{24}$/);
export const reviewerName = z.string().trim().min(1).max(100);

const itemNumber = z.int().min(1).nullable();
const count = z.int().min(0);

const shared = {
  id: entryId,
  recording: z.strictObject({ participant: z.string(), task: z.string(), visit: z.string(), take: z.int().min(1) }),
  reviewer: reviewerName,
  at: z.iso.datetime({ precision: 3 }),
  /** The packet that it was made in. */
  packet: entryId.optional(),
};

/** What the reviewer says of one item. */
export const verdictSchema = z.strictObject({
  /** A label, a total, or `uncertain` where they cannot tell. Points are derived, so changing them spoils no ruling. */
  score: z.union([z.string().max(200), z.number().min(-1e6).max(1e6)]),
  said: z.string().max(2000),
  note: z.string().max(2000),
  causes: z.array(z.strictObject({ asr: z.string(), cause: z.enum(CAUSE_CODES) })).max(100),
});

/** How an item came to be in a blind sample. It is kept as drawn, since correcting a workbook moves items between strata. */
export const drawSchema = z.strictObject({
  stratum: z.enum(['disagreed', 'agreed']),
  sizes: z.strictObject({ disagreed: count, agreed: count }),
  /** The filters that the task was narrowed by, or empty. */
  filters: z.string(),
});

/** What a reviewer was given of a recording. Any of it can be corrected without a new take. */
export const excerptSchema = z.strictObject({
  start: z.number().optional(),
  end: z.number().optional(),
  section: z.string().optional(),
  channel: z.int().optional(),
  form: z.string(),
});

export const entrySchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('ruling'),
    ...shared,
    /** Null for a total. */
    item: itemNumber,
    /** `blind` shows the answers once the item is scored, and `blind-packet` never does. Nor does `flagged`, which is for a score sheet. */
    mode: z.enum(['open', 'blind', 'blind-packet', 'flagged']),
    draw: drawSchema.optional(),
    excerpt: excerptSchema.optional(),
    ...verdictSchema.shape,
  }),
  z.strictObject({ type: z.literal('undo'), ...shared, item: itemNumber, ruling: entryId }),
  /** The reviewer was shown the answers to these items, so no later ruling of theirs on them is blind. */
  z.strictObject({ type: z.literal('look'), ...shared, items: z.union([z.literal('all'), z.array(itemNumber)]) }),
]);

/** One line of the review log. Lines are added, and never changed. */
export type LogEntry = z.infer<typeof entrySchema>;
export type Ruling = Extract<LogEntry, { type: 'ruling' }>;
export type Verdict = z.infer<typeof verdictSchema>;
export type Excerpt = z.infer<typeof excerptSchema>;
export type Draw = z.infer<typeof drawSchema>;

/** A ruling that was made for the score sheet. No evaluation and no other kind of review reads it. */
export function isForScoreSheet(entry: LogEntry): boolean {
  return entry.type === 'ruling' && entry.mode === 'flagged';
}
