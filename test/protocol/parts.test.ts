import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { briefOf } from '../../src/protocol/brief.js';
import { contractSchema } from '../../src/protocol/contract.js';
import { inPart, splitIntoParts } from '../../src/protocol/parts.js';
import { scoresOfReply } from '../../src/protocol/scores.js';
import { validateReply } from '../../src/protocol/validate.js';
import { buildMessages } from '../../src/stage2-score/prompt/build.js';
import { parseTemplate } from '../../src/stage2-score/prompt/template.js';
import { replyOn } from '../support/parts.js';
import { ROOT } from '../support/study.js';
import { makeForm, targets } from './make.js';

const VIEW = { text: 'A kettle.\nA ladder.', passages: [] };
const promptOn = (template, form, part) =>
  buildMessages(parseTemplate(template, 'prompt.md'), { ...briefOf(form), part }, VIEW)[0].content;
const validate = (form, content, part) => validateReply(form, { content, refusal: null, finishReason: null }, part);

test('parts hold each item once, in order, and all but the last are full', () => {
  const sizes = fc.integer({ min: 1, max: 60 });
  const law = fc.property(sizes, sizes, (count, size) => {
    const items = targets(count);
    const runs = splitIntoParts({ shape: 'items', items }, size).map((part) => inPart(items, part));
    expect(runs.flat()).toEqual(items);
    expect(runs.map((run) => run.length)).toEqual([...Array(runs.length - 1).fill(size), count % size || size]);
  });
  fc.assert(law, { seed: 1 });
});

test('a list, a test that fits one part and a condition without the key have one call and no part', () => {
  expect(splitIntoParts({ shape: 'list', items: targets(9) }, 2)).toEqual([undefined]);
  expect(splitIntoParts({ shape: 'items', items: targets(9) }, 9)).toEqual([undefined]);
  expect(splitIntoParts({ shape: 'items', items: targets(9) })).toEqual([undefined]);
});

// A change to this file puts every stored call on a part out of date.
test("a part's prompt and schema keep their bytes", async () => {
  const form = makeForm({ items: targets(5) });
  const part = { first: 3, last: 4 };
  const prompt = promptOn('{{name}}\n{{items}}\n{{contract}}\n{{evidence}}\nNow score it.\n', form, part);
  const schema = JSON.stringify(contractSchema({ ...briefOf(form), part }), null, 2);
  await expect(`${prompt}\n=== schema\n${schema}\n`).toMatchFileSnapshot('golden/part.txt');
});

test.each([
  ['the default template', readFileSync(join(ROOT, 'templates/prompts/default.md'), 'utf8')],
  ['one that opens with the contract', '{{contract}}\n{{items}}\n{{evidence}}'],
  ['one that has it twice, around the evidence', '{{contract}} {{evidence}} {{contract}} {{items}} The end.'],
])('under %s, parts differ only in their last line', (_, template) => {
  const form = makeForm({ items: targets(175) });
  const prompts = splitIntoParts(form, 25).map((part) => promptOn(template, form, part));
  const [prefix, ...others] = prompts.map((prompt) => prompt.slice(0, prompt.lastIndexOf('\n')));
  expect(new Set(prompts).size).toBe(7);
  expect(others).toEqual(Array(6).fill(prefix));
  for (const held of [VIEW.text, '1. target "word1"', '175. target "word175"']) expect(prefix).toContain(held);
  expect(prefix).not.toContain('from 1 to 175');
});

test("a part's breach is placed by the item's own number", () => {
  const form = makeForm({ items: targets(9) });
  const part = { first: 4, last: 6 };
  expect(validate(form, replyOn([4, 6]), part)).toMatchObject({ reason: 'missing-item', at: 'item 5' });
  expect(validate(form, replyOn([6, 4, 5]), part).items.map(({ item }) => item)).toEqual([4, 5, 6]);
});

test('under basal and stop rules, valid parts score as one reply that is uncertain on the lost parts', () => {
  const form = makeForm({ items: targets(10), basal: { after: 2, start: 3 }, stop: { after: 3 } });
  const ten = (one) => fc.array(one, { minLength: 10, maxLength: 10 });
  const labels = ten(fc.constantFrom('correct', 'incorrect', 'uncertain'));
  const law = fc.property(labels, ten(fc.boolean()), fc.integer({ min: 1, max: 9 }), (decisions, lost, size) => {
    const numbers = form.items.map(({ number }) => number);
    const decide = (item) => decisions[item - 1];
    const kept = splitIntoParts(form, size).filter((_, index) => !lost[index]);
    const replies = kept.map((part) => validate(form, replyOn(inPart(numbers, part), decide), part));
    const answered = kept.flatMap((part) => inPart(numbers, part));
    const whole = validate(
      form,
      replyOn(numbers, (item) => (answered.includes(item) ? decide(item) : 'uncertain')),
    );
    expect(scoresOfReply(form, ...replies)).toEqual(scoresOfReply(form, whole));
  });
  fc.assert(law, { seed: 2 });
});
