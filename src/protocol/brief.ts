import { describeContract } from './contract.js';
import {
  type BaselineHints,
  type Facet,
  type Form,
  type Item,
  type Label,
  UNCERTAIN,
  type WorkedExample,
} from './form.js';
import type { Part } from './parts.js';

/** All that a scorer may know of a form: no points, no rules of arithmetic, no scores, no metadata. */
export interface Brief {
  test: string;
  shape: 'items' | 'list';
  guidance: string;
  labels: Omit<Label, 'points'>[];
  facets: Facet[];
  items: Omit<Item, 'attrs'>[];
  examples?: Omit<WorkedExample, 'place'>[];
  /** The items to decide, where the test is scored in parts. */
  part?: Part;
  /** The session facts that the protocol declares. A value that the cohort lacks is null. */
  context: { name: string; value: string | null }[];
  /** Never rendered into a prompt. */
  baseline: BaselineHints;
}

/** Takes from `contextValues` only the columns that the protocol declares, by their names as it writes them. */
export function briefOf(form: Form, contextValues: Readonly<Record<string, string | undefined>> = {}): Brief {
  return {
    test: form.test,
    shape: form.shape,
    guidance: form.guidance,
    labels: form.labels.map(({ name, meaning }) => ({ name, meaning })),
    facets: form.facets,
    items: form.items.map(({ attrs, ...item }) => item),
    ...(form.examples && { examples: form.examples.map(({ place, ...example }) => example) }),
    context: form.context.map((name) => ({
      name,
      value: (Object.hasOwn(contextValues, name) && contextValues[name]) || null,
    })),
    baseline: form.baseline,
  };
}

/** The names that a prompt template may use, beside `evidence` and `examples`. */
export const PROMPT_FIELDS = ['name', 'guidance', 'labels', 'facets', 'items', 'context', 'contract'] as const;

export type PromptField = (typeof PROMPT_FIELDS)[number];

/** This rendering is part of the format: a change to it puts every stored call out of date. */
export function promptFields(brief: Brief): Record<PromptField, string> {
  return {
    name: brief.test,
    guidance: brief.guidance || NONE,
    labels: [...brief.labels, ABSTENTION].map((label) => `- ${define(label)}`).join('\n'),
    facets: lines(
      brief.facets.flatMap((facet) => [`- ${define(facet)}`, ...facet.values.map((value) => `  - ${define(value)}`)]),
    ),
    items: lines(brief.items.map(describeItem)),
    context: lines(
      brief.context.map(({ name, value }) => `- ${name}: ${value === null ? 'not recorded' : JSON.stringify(value)}`),
    ),
    contract: describeContract(brief),
  };
}

const NONE = 'None.';
const ABSTENTION = { name: UNCERTAIN, meaning: 'The evidence is missing or ambiguous, so that no label can be given.' };

function lines(all: string[]): string {
  return all.join('\n') || NONE;
}

function define({ name, meaning }: { name: string; meaning: string }): string {
  return meaning ? `${JSON.stringify(name)}: ${meaning}` : JSON.stringify(name);
}

function describeItem(item: Brief['items'][number]): string {
  const { number, target, accept, reject, stimulus, note, group, practice } = item;
  const quoted = (...texts: string[]): string => texts.map((text) => JSON.stringify(text)).join(', ');
  const parts = [
    practice && 'practice',
    group && `group ${quoted(group)}`,
    stimulus && `the examiner says ${quoted(stimulus)}`,
    `target ${quoted(target)}`,
    accept.length > 0 && `also accept ${quoted(...accept)}`,
    reject.length > 0 && `do not accept ${quoted(...reject)}`,
    note && `note: ${note}`,
  ];
  return `${number}. ${parts.filter(Boolean).join('; ')}`;
}
