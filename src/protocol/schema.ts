import { z } from 'zod';

export const MAX_ITEMS = 2000;

const name = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_ -]{0,63}$/u,
    'Expected a name of up to 64 letters, digits, spaces, "_" or "-".',
  );
const prose = z.string().trim().min(1).max(100_000);
/** YAML reads `93` as a number, where the writer meant what is said. */
const words = z.union([prose, z.int()]);
const some = <T extends z.ZodType>(one: T): z.ZodUnion<[T, z.ZodArray<T>]> => z.union([one, z.array(one).min(1)]);

const itemSchema = z.strictObject({
  target: words.describe('The right answer.'),
  accept: z.array(words).optional().describe('Other answers that count as the target.'),
  reject: z.array(words).optional().describe('Near answers that do not count.'),
  stimulus: words.optional().describe('What the examiner says to present the item.'),
  note: prose.optional().describe('Guidance for this item alone.'),
  group: words.optional().describe('The trial, length or part that the item belongs to.'),
  practice: z.boolean().optional().describe('Judged, but left out of every score and figure.'),
  attrs: z.record(name, z.number()).optional().describe('Numbers for `max` scores, such as a length.'),
});

const items = z
  .union([z.array(itemSchema).min(1).max(MAX_ITEMS), prose])
  .describe('The items, numbered from 1 in order, or the path of a CSV file of them, from this file.');

const examples = z
  .array(
    z.strictObject({
      transcript: prose.describe('A made-up transcript, or a stretch of one.'),
      reply: z.record(z.string(), z.unknown()).describe('The right reply to it, as the contract has it.'),
      note: prose.optional().describe('What the example teaches.'),
    }),
  )
  .max(50)
  .optional()
  .describe('Worked examples, which a prompt shows at {{examples}}.');

const where = z
  .strictObject({
    label: some(words).optional().describe('Only these labels.'),
    group: some(words).optional().describe('Only items of these groups.'),
    item: some(z.int().min(1)).optional().describe('Only these item numbers.'),
    facet: z.record(name, some(words)).optional().describe('Only decisions with these facet values.'),
  })
  .optional();

/** The operators that build a score from others, each named as `operand` allows. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- zod's own inference is the definition
function derivedOperators(operand: z.ZodString) {
  return {
    bands: z
      .strictObject({ of: operand, from: z.array(z.tuple([z.number(), z.number()])).min(1) })
      .optional()
      .describe('Looks another score up in [at least, value] pairs.'),
    linear: z
      .strictObject({
        of: z.record(operand, z.number()).describe('The weight of each score.'),
        plus: z.number().optional(),
        min: z.number().optional(),
        max: z.number().optional(),
      })
      .optional()
      .describe('A weighted sum of other scores, plus a constant, held between min and max.'),
    ratio: z
      .strictObject({ of: operand, to: operand, times: z.number().optional() })
      .optional()
      .describe('One score divided by another. It has no value where the divisor is 0.'),
  };
}

const score = z.strictObject({
  sum: z.strictObject({ where }).optional().describe('Adds points.'),
  count: z.strictObject({ where }).optional().describe('Counts items, or the entries of a list.'),
  max: z.strictObject({ attr: name, where }).optional().describe('The highest value of an item attribute, or 0.'),
  ...derivedOperators(name),
});

const run = {
  after: z.int().min(1).max(100).describe('How many in a row.'),
  over: z.enum(['items', 'groups']).optional().describe('A group counts when all of its items do. Default: items.'),
};

const baseline = z.strictObject({
  match: z.enum(['words', 'digits', 'sentence', 'none']).optional().describe('How a target is looked for.'),
  credit: words.optional().describe('The label for a match. Default: `correct`, else the first label.'),
  miss: words
    .optional()
    .describe('The label for no match. Default: `incorrect`, else the last label; in a list, `intrusion`, else none.'),
  repeat: words.optional().describe('In a list, the label for a match said again. Default: `repetition`, else none.'),
  endings: z
    .array(prose)
    .optional()
    .describe('Endings that a word may take and still match. Default: English plurals.'),
  digits: z
    .array(prose)
    .length(10)
    .optional()
    .describe('The words for 0 to 9, where they are not English. "|" joins forms.'),
  gist: z.array(words).optional().describe('Groups whose items are judged by meaning.'),
  words: z
    .union([z.array(prose).min(1), prose])
    .optional()
    .describe('For fluency: the words that count, or the path of a file with one a line. "|" joins forms of one word.'),
});

/** The protocol file, as written. */
export const protocolSchema = z.strictObject({
  format: z.literal(1).describe('The version of this file format.'),
  name: prose.describe('The name of the test.'),
  shape: z.enum(['items', 'list']).describe('One decision for each item, or a list of each thing said.'),
  restricted: z.boolean().optional().describe('Keeps the items out of reports meant for sharing.'),
  guidance: prose.optional().describe("The manual's rules, in prose, for the scorer."),
  opening: some(prose.max(500))
    .optional()
    .describe(
      "The examiner's first instruction, or several wordings of it, by which `mark` finds the task. No scorer sees it.",
    ),
  context: z.array(prose).optional().describe('Cohort columns whose values the scorer is told, such as the date.'),
  labels: z
    .record(
      name,
      z.strictObject({
        points: z.number().min(0).max(100).multipleOf(0.25).describe('What it earns. No scorer is told.'),
        meaning: prose.optional().describe('When to give it.'),
      }),
    )
    .describe('The decisions that a scorer may make, beside `uncertain`.'),
  facets: z
    .record(
      name,
      z.strictObject({
        meaning: prose.optional(),
        values: z.union([z.record(name, prose), z.array(name)]).describe('Its values, alone or with their meanings.'),
      }),
    )
    .optional()
    .describe('Further judgements that earn no points, such as the type of error.'),
  items: items.optional(),
  examples,
  forms: z
    .record(
      name,
      z.strictObject({
        items: items.optional(),
        guidance: prose.optional().describe("Added to the protocol's guidance."),
        examples,
        words: baseline.shape.words,
      }),
    )
    .optional()
    .describe("Alternate item sets. A cohort row's `form` names one."),
  basal: z
    .strictObject({
      ...run,
      start: z.int().min(1).describe('The item at which testing starts.'),
      labels: z.array(words).min(1).optional().describe('What counts as a pass. Default: the labels worth most.'),
    })
    .optional()
    .describe('Credits the items before a run of passes.'),
  stop: z
    .strictObject({
      ...run,
      labels: z.array(words).min(1).optional().describe('What counts as a failure. Default: the labels worth least.'),
    })
    .optional()
    .describe('Items after a run of failures earn nothing.'),
  scores: z.record(name, score).optional().describe('Named scores; the first is primary. Default: `total`, a sum.'),
  baseline: baseline.optional().describe('Hints for the built-in baselines. No language model sees them.'),
});

const onlyInProtocols = z.unknown().optional().describe("Not in a battery: declare it in a task's protocol.");

/** One battery of the study file, as written. */
export const batterySchema = z.strictObject({
  name: prose.optional().describe('Its title in the report.'),
  scores: z
    .record(
      name,
      z.strictObject({
        ...derivedOperators(z.string().min(1).max(200)),
        ...{ sum: onlyInProtocols, count: onlyInProtocols, max: onlyInProtocols },
      }),
    )
    .describe('Named scores, from TASK.SCORE, TASK.minutes, cohort.COLUMN and each other. The first is the main one.'),
});

export type BatteryFile = z.infer<typeof batterySchema>;
export type ProtocolFile = z.infer<typeof protocolSchema>;
export type ItemFile = z.infer<typeof itemSchema>;
export type ScoreFile = z.infer<typeof score>;
export type WhereFile = z.infer<typeof where>;

/** A path of keys into the protocol file. */
export type ProtocolKeys = (string | number)[];

/** Notes one mistake in the protocol file. */
export type Complain = (path: ProtocolKeys, message: string, cure: string) => void;
