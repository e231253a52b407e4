import { z } from 'zod';

const SHARE = 'Expected a share from 0 to 1, such as 0.1';

export const spotCheckSchema = z.strictObject({
  share: z
    .number()
    .min(0, SHARE)
    .max(1, SHARE)
    .default(0.1)
    .describe('The share of unflagged items that a clinician hears too.'),
  seed: z.int().min(0).default(1).describe('Another seed draws other items.'),
});
export type SpotCheck = z.output<typeof spotCheckSchema>;

const redcapName = z
  .string()
  .regex(
    /^[a-z][a-z0-9_]{0,99}$/,
    'Expected a name as REDCap has them: a lower-case letter, then such letters, digits and _, and 100 at most',
  );

export const redcapSchema = z.strictObject({
  fields: z.record(z.string(), redcapName).describe("Columns of scores.csv, each with its field's name in REDCap."),
  idField: redcapName.default('record_id').describe("The project's first field."),
  idColumn: z.string().default('participant').describe('The cohort column that holds the record id.'),
  events: z
    .union([z.string(), z.record(z.string(), z.string())])
    .optional()
    .describe("The unique event name, or each visit's. {COLUMN} stands for a value of the cohort."),
  instrument: redcapName.optional().describe('The repeating instrument that holds the fields.'),
  instances: z
    .record(z.string(), z.int().min(1))
    .optional()
    .describe("Each visit's instance of a repeating instrument or event."),
  dictionary: z
    .string()
    .min(1)
    .transform((written) => written.replaceAll('\\', '/'))
    .optional()
    .describe("The project's data dictionary, to check the fields against and to write numbers as they need them."),
});
export type RedcapMapping = z.output<typeof redcapSchema>;
