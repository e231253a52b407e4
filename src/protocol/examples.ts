import { z } from 'zod';
import { partName } from '../wording/figures.js';
import { keysOf } from './contract.js';
import type { Form, WorkedExample } from './form.js';
import type { Part } from './parts.js';
import type { Complain, ProtocolFile, ProtocolKeys } from './schema.js';
import { INVALID_REASONS, validateReply } from './validate.js';

type WrittenExample = NonNullable<ProtocolFile['examples']>[number];

const numberedReply = z.object({ items: z.array(z.object({ item: z.int().min(1) })).min(1) });

/** Gives a form the protocol's worked examples and then its own, each held to the contract as a scorer's reply is. */
export function withExamples(form: Form, parsed: ProtocolFile, complain: Complain): Form {
  const own = parsed.forms?.[form.name];
  if (parsed.examples && own?.items) {
    const message = 'Each form has its own items, so an example cannot be right for all of them.';
    complain(['examples'], message, 'Move each example into its form.');
    return form;
  }
  const build = (written: WrittenExample[] = [], ...keys: ProtocolKeys): WorkedExample[] =>
    written.map((example, index) => buildExample(form, example, [...keys, 'examples', index], complain));
  const examples = [...build(parsed.examples), ...build(own?.examples, 'forms', form.name)];
  return examples.length > 0 ? { ...form, examples } : form;
}

/** This rendering is part of the format. */
export function describeExamples(examples: readonly Omit<WorkedExample, 'place'>[] = []): string {
  if (examples.length === 0) return 'None.';
  const described = examples.map(({ transcript, reply, note, part }, index) => {
    const heading = `Example ${index + 1}${part ? `, which shows ${partName(part)} alone` : ''}:`;
    const lines = [heading, '<example>', transcript, '</example>', `The right reply: ${reply}`];
    return [...lines, ...(note ? [`Why: ${note}`] : [])].join('\n');
  });
  return ['These show how to score. None of them is the recording that you are to score.', ...described].join('\n\n');
}

function buildExample(form: Form, written: WrittenExample, keys: ProtocolKeys, complain: Complain): WorkedExample {
  const part = partShownBy(form, written.reply);
  const content = JSON.stringify(written.reply);
  const verdict = validateReply(form, { content, refusal: null, finishReason: null }, part);
  if (verdict.status === 'invalid') {
    const message = `This example's reply breaks the contract. ${INVALID_REASONS[verdict.reason]}${verdict.at && ` See ${verdict.at}.`}`;
    const shape = form.shape === 'items' ? '"items", for items in a row' : '"entries" and "outcome"';
    complain([...keys, 'reply'], message, `A reply has ${shape}. Each decision has ${keysOf(form).join(', ')}.`);
  }
  // A model copies the order of an example's keys, and the contract puts the evidence before the verdict.
  const reply = JSON.stringify(written.reply, ['items', 'entries', 'outcome', ...keysOf(form)]);
  const place = `example ${Number(keys.at(-1)) + 1}${keys[0] === 'forms' ? ` of form ${form.name}` : ''}`;
  return { transcript: written.transcript, reply, note: written.note, part, place };
}

/** An example need not go through a whole test. */
function partShownBy(form: Form, reply: unknown): Part | undefined {
  const numbers = numberedReply.safeParse(reply).data?.items.map(({ item }) => item);
  if (form.shape === 'list' || !numbers) return undefined;
  const [first, last] = [Math.min(...numbers), Math.max(...numbers)];
  return first === 1 && last === form.items.length ? undefined : { first, last };
}
