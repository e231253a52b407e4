import { type Facet, UNCERTAIN } from './form.js';
import { inPart, type Part } from './parts.js';

export interface JsonSchema {
  [key: string]: string | number | boolean | (string | number | null)[] | JsonSchema | JsonSchema[];
}

/** What the contract depends on. A form and a brief both have it. */
interface Terms {
  shape: 'items' | 'list';
  labels: readonly { name: string }[];
  facets: readonly Facet[];
  items: readonly unknown[];
  part?: Part;
}

/** What a list reply says of the list as a whole. */
export const LIST_OUTCOMES = ['listed', 'nothing', UNCERTAIN] as const;

export type ListOutcome = (typeof LIST_OUTCOMES)[number];

/** The keys of one decision, in the order in which a model should write them: the evidence before the verdict. */
export function keysOf({ shape, items, facets }: Terms): string[] {
  const lead = shape === 'items' ? ['item', 'heard'] : items.length > 0 ? ['heard', 'target'] : ['heard'];
  return [...lead, 'reason', 'decision', ...facets.map(({ name }) => name), 'confidence'];
}

/**
 * The contract as a JSON Schema, in the subset that both OpenAI's strict mode and llama.cpp's grammars take.
 * It is looser than `validateReply`: it cannot say that each item comes once.
 */
export function contractSchema(terms: Terms): JsonSchema {
  const count = inPart(terms.items, terms.part).length;
  const decision = exactly(Object.fromEntries(fieldsOf(terms).map(({ key, schema }) => [key, schema])));
  if (terms.shape === 'list')
    return exactly({ entries: { type: 'array', items: decision }, outcome: oneOf(LIST_OUTCOMES) });
  return exactly({ items: { type: 'array', items: decision, minItems: count, maxItems: count } });
}

/** The contract in words, the same for every part of a test. It is part of the format. */
export function describeContract(terms: Terms): string {
  const asked = terms.part ? 'of the part that is named at the end of this message' : `from 1 to ${terms.items.length}`;
  const fields = fieldsOf(terms);
  const skeleton = `{${fields.map(({ key }) => `${JSON.stringify(key)}: ...`).join(', ')}}`;
  const each = [
    'Each of those objects has exactly these keys:',
    ...fields.map(({ key, meaning }) => `- ${JSON.stringify(key)}: ${meaning}.`),
  ];
  const body =
    terms.shape === 'items'
      ? [`{"items": [${skeleton}, ...]}`, describeItemsKey(asked), ...each]
      : [
          `{"entries": [${skeleton}, ...], "outcome": ...}`,
          '"entries" holds one object for each answer that the participant gave, in the order said, repeats included.',
          ...each,
          '"outcome" is one of:',
          '- "listed": "entries" holds every answer, and there is at least one.',
          '- "nothing": the transcript shows that the participant gave no answer. "entries" is empty.',
          '- "uncertain": answers may be missing, or you cannot tell what they were. "entries" holds those that you can tell, if any.',
        ];
  const opening =
    'Reply with one JSON object and nothing else: no code fence, no text before or after it, no other key.';
  return [opening, ...body].join('\n');
}

/** The rest of a part's contract, which ends its message. It is part of the format. */
export function describePart({ first, last }: Part): string {
  return [
    '# The part to decide',
    '',
    'This test is scored in parts. Use the whole transcript and all of the items to tell which answer belongs to which item. Decide only the items of this part, under the numbers that they have in the test.',
    describeItemsKey(`from ${first} to ${last}`),
  ].join('\n');
}

function describeItemsKey(asked: string): string {
  return `"items" holds one object for each item ${asked}, in order, each item exactly once.`;
}

/** What each key of a decision holds, as a schema and in words. */
function fieldsOf(terms: Terms): { key: string; schema: JsonSchema; meaning: string }[] {
  const { first, last } = terms.part ?? { first: 1, last: terms.items.length };
  const number = { type: 'integer', minimum: first, maximum: last };
  const text = { type: 'string' };
  const decisions = [...terms.labels.map(({ name }) => name), UNCERTAIN];
  const choice = (names: string[]): string => `one of ${names.map((name) => JSON.stringify(name)).join(', ')}`;
  const quotation = 'words copied exactly from the transcript';
  const heard =
    terms.shape === 'items'
      ? { schema: orNull(text), meaning: `the ${quotation} that the decision rests on, or null if there are none` }
      : { schema: text, meaning: `the entry, in ${quotation}` };
  const facets = terms.facets.map(({ name: key, values }) => {
    const names = values.map(({ name }) => name);
    const meaning = `${choice(names)}, or null if none applies or you cannot tell`;
    return { key, schema: orNull(oneOf(names)), meaning };
  });
  const target = 'the number of the item that the entry is or may be, as an integer, or null if it is none of them';
  const confidence = 'the probability that the decision is right, as a number from 0 to 1, or null';
  const keys = keysOf(terms);
  return [
    { key: 'item', schema: number, meaning: "the item's number, as an integer" },
    { key: 'heard', ...heard },
    { key: 'target', schema: orNull(number), meaning: target },
    { key: 'reason', schema: orNull(text), meaning: 'one short sentence, or null' },
    { key: 'decision', schema: oneOf(decisions), meaning: choice(decisions) },
    ...facets,
    { key: 'confidence', schema: orNull({ type: 'number', minimum: 0, maximum: 1 }), meaning: confidence },
  ].filter(({ key }) => keys.includes(key));
}

function exactly(properties: Record<string, JsonSchema>): JsonSchema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

function oneOf(names: readonly string[]): JsonSchema {
  return { type: 'string', enum: [...names] };
}

function orNull(schema: JsonSchema): JsonSchema {
  return { anyOf: [schema, { type: 'null' }] };
}
