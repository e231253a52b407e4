import { z } from 'zod';
import { placeholdersOf } from '../formats/name-pattern.js';
import { headerKey } from '../formats/sheet.js';

export const REFERENCES_FILE = 'references.yaml';

/** Stands in a draft where only a person can say what belongs. */
export const FILL_IN = 'FILL IN';

const text = z.string().min(1);
const oneOrMore = z.union([text, z.array(text).min(1)]);
const code = z.union([z.string(), z.number()]);
const meaning = z.union([z.number(), text]);

function pattern(...allowed: string[]): z.ZodString {
  return text.refine(
    (value) => placeholdersOf(value).every((name) => allowed.includes(name)) && value.split(/\*+|\{/).length <= 6,
    `It can hold ${allowed.map((name) => `{${name}}`).join(', ')} and *, at most five in all, and no other placeholder`,
  );
}

const named = pattern('participant', 'visit', 'task', 'rater');
const heading = pattern('n', 'target', 'rater');

const coding = {
  values: z
    .record(z.string(), meaning)
    .optional()
    .describe('Each cell value, to its points or a label. Without it, a number is its points'),
  missing: z
    .union([z.array(code), z.record(z.string(), text)])
    .optional()
    .describe('The cell values that mean no score, as a list, or each with its reason'),
  blank: meaning.optional().describe('The points or label that a blank stands for. Without it, a blank is missing'),
};

const sourceSchema = z.strictObject({
  draft: z
    .boolean()
    .optional()
    .describe('Nobody has confirmed this source yet, so it can be checked and not evaluated'),
  file: named.describe('The .xlsx or CSV file, from the study folder. A pattern names many files'),
  sheet: z
    .union([named, z.array(named).min(1)])
    .optional()
    .describe('The sheet, a list of sheets, or a pattern. Without it, the one sheet that has these columns'),
  layout: z
    .enum(['wide', 'long', 'transposed', 'sheet-per-participant', 'file-per-participant'])
    .optional()
    .describe('How the table is laid out. Without it, long where "item" is given, and otherwise wide'),
  headerRow: z.int().min(1).optional().describe("The header's row, where it is not found by itself"),
  participant: text.optional().describe("The header of the column of participants' ids"),
  ids: named.optional().describe('What that column holds where it is more than the id, as in "{participant}--{rater}"'),
  task: text.optional().describe("The study's task, or the column that names it"),
  tasks: z.record(z.string(), text).optional().describe("The workbook's name for each task, to the study's"),
  visit: text.optional().describe("The cohort's visit, or the column that names it"),
  visits: z.record(z.string(), z.string()).optional().describe("Each event or visit in the workbook, to the cohort's"),
  rater: text.optional().describe('The rater, or the column that names the rater'),
  where: z.record(z.string(), oneOrMore).optional().describe('Read only rows where each column holds such a value'),
  fillDown: z.boolean().optional().describe('A blank participant, visit, task or rater repeats the one above it'),
  items: z
    .union([heading, z.array(heading).min(1), z.record(z.string(), code)])
    .optional()
    .describe('How items are named: "Item {n}", "{target}", their headers in order, or each header to its item'),
  attempts: z
    .enum(['first', 'last'])
    .optional()
    .describe(
      'Where a row has several cells for one item, as for an answer and then its cues: which filled one counts',
    ),
  numbering: z.enum(['all', 'scored']).optional().describe("Whether the workbook's numbers count the practice items"),
  item: text.optional().describe('In a long table, the column that names the item'),
  score: z
    .union([heading, z.array(heading).min(1)])
    .optional()
    .describe('In a long table, the column or columns that hold the score'),
  ignore: z.array(text).optional().describe('In a long table, entries of the item column that are not read'),
  totals: z
    .union([heading, z.record(z.string(), heading)])
    .optional()
    .describe("The header of the main score's total, or each of the protocol's scores to its header"),
  response: heading.optional().describe('Where the clinician wrote down the response'),
  note: heading.optional().describe('Where the clinician wrote a note'),
  facets: z.record(z.string(), heading).optional().describe("Each of the protocol's facets, to where it is written"),
  ...coding,
  emptyRows: z
    .enum(['missing', 'scored'])
    .optional()
    .describe('With "blank": whether a participant whose cells are all blank was scored. By default, not'),
  columns: z
    .record(z.string(), z.strictObject(coding))
    .optional()
    .describe('A coding of its own for a column, by its header or its pattern'),
});

const agreedSchema = z.strictObject({
  agreed: z
    .array(text)
    .min(2)
    .refine((names) => new Set(names.map(headerKey)).size === names.length, 'It names one rater twice')
    .describe('The raters who must all give a score for it to be the reference, as in [A, B]'),
  else: oneOrMore.optional().describe('Whose score is the reference where they do not: a rater, or an ordered list'),
});

const raters = {
  primary: z
    .union([...oneOrMore.options, agreedSchema])
    .optional()
    .describe('Whose scores are the reference: a rater, an ordered list, a cohort column, or what raters agreed on'),
  second: oneOrMore.optional().describe('Who is compared with the primary rater. Without it, any other rater'),
};

const taskSchema = z.strictObject({
  cutoff: z
    .union([z.number(), z.record(z.string(), z.number())])
    .optional()
    .describe('A total at or under it is impaired: one number for the main score, or one for each score'),
  margin: z.number().gt(0).lt(1).optional().describe('The non-inferiority margin, as a share of items, such as 0.05'),
  tolerance: z.number().min(0).optional().describe('How far a total may lie from the reference and still agree'),
  ...raters,
});

export const referencesSchema = z.strictObject({
  format: z.literal(1).optional(),
  ...raters,
  sources: z.array(sourceSchema).default([]).describe("The clinicians' workbooks, and how to read each"),
  tasks: z.record(z.string(), taskSchema).default({}).describe('Settings of the evaluation, declared before the run'),
});

export type Mapping = z.output<typeof referencesSchema>;
export type AgreedChoice = z.output<typeof agreedSchema>;
export type ReferenceSource = z.output<typeof sourceSchema>;
export type DeclaredCoding = Pick<ReferenceSource, keyof typeof coding>;
