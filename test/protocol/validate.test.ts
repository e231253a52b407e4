import Ajv from 'ajv';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { contractSchema } from '../../src/protocol/contract.js';
import { INVALID_REASONS, validateReply } from '../../src/protocol/validate.js';
import { itemsReply, listReply, makeForm, validate } from './make.js';

const form = makeForm();
const faceted = makeForm({ facets: { error: { values: ['semantic', 'sound'] }, constructor: { values: ['yes'] } } });
const fluency = makeForm({ shape: 'list', items: undefined });
const recall = makeForm({ shape: 'list' });
const good = itemsReply(form, ['correct', 'uncertain']);
const text = JSON.stringify(good);
const second = (keys) => itemsReply(form, ['correct', { decision: 'correct', ...keys }]);

describe('a valid reply', () => {
  test('is bound to the items by number, in whatever order it comes', () => {
    const items = [
      { item: 2, heard: null, reason: null, decision: 'uncertain', confidence: 0 },
      { item: 1, heard: 'a "kettle": \\', reason: 'At once.', decision: 'correct', confidence: 1 },
    ];
    expect(validate(form, `\n ${JSON.stringify({ items }, null, 2)}\r\n`)).toEqual({
      status: 'valid',
      shape: 'items',
      items: [
        { ...items[1], facets: {} },
        { ...items[0], facets: {} },
      ],
    });
  });

  test('keeps its facets', () => {
    const reply = validate(
      faceted,
      itemsReply(faceted, ['correct', { decision: 'incorrect', error: 'sound', constructor: 'yes' }]),
    );
    expect(reply.items.map(({ facets }) => facets)).toEqual([
      { error: null, constructor: null },
      { error: 'sound', constructor: 'yes' },
    ]);
  });

  test('may quote a code fence, and may come with an empty refusal or no finish reason', () => {
    const content = JSON.stringify(second({ heard: '\n```json' }));
    expect(validateReply(form, { content, refusal: '', finishReason: null }).status).toBe('valid');
  });

  test('tells a list with nothing said from one that cannot be told', () => {
    const entry = { heard: 'a word', target: null, reason: null, decision: 'correct', confidence: null, facets: {} };
    const valid = { status: 'valid', shape: 'list' };
    expect(validate(fluency, listReply(fluency, []))).toEqual({ ...valid, outcome: 'nothing', entries: [] });
    expect(validate(fluency, listReply(fluency, [], 'uncertain'))).toEqual({
      ...valid,
      outcome: 'uncertain',
      entries: [],
    });
    expect(validate(fluency, listReply(fluency, ['correct'], 'uncertain'))).toEqual({
      ...valid,
      outcome: 'uncertain',
      entries: [entry],
    });
    expect(validate(recall, listReply(recall, [{ decision: 'correct', target: 2 }]))).toEqual({
      ...valid,
      outcome: 'listed',
      entries: [{ ...entry, target: 2 }],
    });
  });
});

describe('an almost-right reply is invalid', () => {
  test.each([
    [{ refusal: 'I cannot help.' }, 'refusal'],
    [{ finishReason: 'content_filter' }, 'refusal'],
    [{ finishReason: 'refusal' }, 'refusal'],
    [{ finishReason: 'length' }, 'truncated'],
    [{ finishReason: 'length', content: '' }, 'truncated'],
    [{ content: null }, 'empty-content'],
    [{ content: ' \n' }, 'empty-content'],
  ])('with %j, as %s', (keys, reason) => {
    expect(validateReply(form, { content: text, refusal: null, finishReason: 'stop', ...keys })).toEqual({
      status: 'invalid',
      reason,
      at: '',
    });
  });

  test.each([
    ['a fence', `\`\`\`json\n${text}\n\`\`\``, 'code-fence', ''],
    ['prose and an indented fence', `Here:\n  \`\`\`\n${text}`, 'code-fence', ''],
    ['prose before', `Here are \`\`\` the scores: ${text}`, 'text-around-json', ''],
    ['prose after', `${text} I hope this helps.`, 'text-around-json', ''],
    ['a byte order mark', `\ufeff${text}`, 'text-around-json', ''],
    ['prose alone', 'Both are correct.', 'not-json', ''],
    ['two objects', text + text, 'not-json', ''],
    ['a lost brace', text.slice(0, -1), 'not-json', ''],
    ['a trailing comma', text.replace('}]', '},]'), 'not-json', ''],
    ['single quotes', text.replaceAll('"', "'"), 'not-json', ''],
    ['a comment', text.replace('[', '[/* two */'), 'not-json', ''],
    ['a key twice', text.replace('"decision"', '"decision":"incorrect","decision"'), 'duplicate-key', ''],
    ['a key twice, once escaped', text.replace('"items"', '"\\u0069tems":[],"items"'), 'duplicate-key', ''],
    ['a bare array', good.items, 'wrong-type', ''],
    ['null', 'null', 'wrong-type', ''],
    ['JSON inside a string', JSON.stringify(text), 'wrong-type', ''],
    ['deep nesting', '['.repeat(50_000) + ']'.repeat(50_000), 'wrong-type', ''],
    ['another name for the array', { results: good.items }, 'missing-key', 'items'],
    ['a total beside the items', { ...good, total: 1 }, 'unknown-key', ''],
    ['a __proto__ key', text.replace('{', '{"__proto__":{},'), 'unknown-key', ''],
    ['an object of items', { items: { 1: good.items[0] } }, 'wrong-type', 'items'],
    ['a bare label', { items: ['correct', 'correct'] }, 'wrong-type', 'items[0]'],
    ['no confidence', second({ confidence: undefined }), 'missing-key', 'items[1].confidence'],
    ['its own points', second({ points: 1 }), 'unknown-key', 'items[1]'],
    ['an item left out', { items: good.items.slice(1) }, 'missing-item', 'item 1'],
    ['the last item left out', { items: good.items.slice(0, 1) }, 'missing-item', 'item 2'],
    ['an item twice', second({ item: 1 }), 'doubled-item', 'items[1].item'],
    ['item 0', second({ item: 0 }), 'unknown-item', 'items[1].item'],
    ['item 3', second({ item: 3 }), 'unknown-item', 'items[1].item'],
    ['a number in quotes', second({ item: '2' }), 'wrong-type', 'items[1].item'],
    ['half an item', second({ item: 1.5 }), 'wrong-type', 'items[1].item'],
    ['a null item', second({ item: null }), 'wrong-type', 'items[1].item'],
    ['a capital', second({ decision: 'Correct' }), 'unknown-label', 'items[1].decision'],
    ['not_said', second({ decision: 'not_said' }), 'unknown-label', 'items[1].decision'],
    ['a null decision', second({ decision: null }), 'wrong-type', 'items[1].decision'],
    ['a boolean decision', second({ decision: true }), 'wrong-type', 'items[1].decision'],
    ['a list of quotations', second({ heard: ['ladder'] }), 'wrong-type', 'items[1].heard'],
    ['a percentage', second({ confidence: 95 }), 'confidence-out-of-range', 'items[1].confidence'],
    ['a negative confidence', second({ confidence: -0.1 }), 'confidence-out-of-range', 'items[1].confidence'],
    ['a confidence in quotes', second({ confidence: '0.9' }), 'wrong-type', 'items[1].confidence'],
  ])('with %s', (_, reply, reason, at) => {
    expect(validate(form, reply)).toEqual({ status: 'invalid', reason, at });
  });

  test.each([
    [
      'an undeclared facet value',
      faceted,
      itemsReply(faceted, ['correct', { decision: 'incorrect', error: 'visual' }]),
      'unknown-facet-value',
      'items[1].error',
    ],
    [
      'no facet named like an inherited key',
      faceted,
      itemsReply(faceted, [{ decision: 'correct', constructor: undefined }]),
      'missing-key',
      'items[0].constructor',
    ],
    ['no outcome', fluency, { entries: [] }, 'missing-key', 'outcome'],
    ['another outcome', fluency, listReply(fluency, [], 'none'), 'unknown-outcome', 'outcome'],
    ['a null outcome', fluency, listReply(fluency, [], null), 'wrong-type', 'outcome'],
    ['nothing, with entries', fluency, listReply(fluency, ['correct'], 'nothing'), 'outcome-contradicted', 'outcome'],
    ['listed, with none', fluency, listReply(fluency, [], 'listed'), 'outcome-contradicted', 'outcome'],
    [
      'an entry that quotes nothing',
      fluency,
      listReply(fluency, [{ decision: 'correct', heard: null }]),
      'wrong-type',
      'entries[0].heard',
    ],
    [
      'a target in fluency',
      fluency,
      listReply(fluency, [{ decision: 'correct', target: 1 }]),
      'unknown-key',
      'entries[0]',
    ],
    [
      'an unknown target',
      recall,
      listReply(recall, [{ decision: 'correct', target: 3 }]),
      'unknown-item',
      'entries[0].target',
    ],
    [
      'a target by its word',
      recall,
      listReply(recall, [{ decision: 'correct', target: 'kettle' }]),
      'wrong-type',
      'entries[0].target',
    ],
  ])('with %s', (_, own, reply, reason, at) => {
    expect(validate(own, reply)).toEqual({ status: 'invalid', reason, at });
  });

  test('for a reason that has a sentence to explain it', () => {
    for (const sentence of Object.values(INVALID_REASONS)) expect(sentence).toMatch(/^[A-Z].*\.$/);
  });
});

test('a damaged reply never throws, and is valid only if the JSON Schema agrees', () => {
  const samples = [
    [faceted, itemsReply(faceted, ['correct', { decision: 'incorrect', error: 'sound', confidence: 0.5 }])],
    [recall, listReply(recall, [{ decision: 'correct', target: 1 }, 'uncertain'])],
  ].map(([own, reply]) => ({ own, whole: JSON.stringify(reply), fits: new Ajv().compile(contractSchema(own)) }));
  for (const { whole, fits } of samples) expect(fits(JSON.parse(whole))).toBe(true);
  const piece = fc.oneof(fc.constantFrom('', '"', '\\', ':', ',', '0', '2', 'null', '{}', ' '), fc.json());
  fc.assert(
    fc.property(fc.constantFrom(...samples), fc.nat(300), fc.nat(6), piece, ({ own, whole, fits }, at, lost, added) => {
      const content = whole.slice(0, at) + added + whole.slice(at + lost);
      const result = validate(own, content);
      return result.status === 'valid' ? fits(JSON.parse(content)) : result.reason in INVALID_REASONS;
    }),
    { seed: 8, numRuns: 2000 },
  );
});

test('a quotation mark or a colon inside a quotation neither hides a doubled key nor makes one', () => {
  const form = makeForm();
  const text = JSON.stringify(itemsReply(form, [{ decision: 'correct', heard: 'a 5" nail: no, a kettle' }, 'correct']));
  expect(validate(form, text).status).toBe('valid');
  expect(validate(form, text.replace('"item":2', '"item":1,"item":2')).reason).toBe('duplicate-key');
});
