import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { describeProblem } from '../../src/errors.js';
import { parseYaml } from '../../src/formats/yaml.js';
import { problemsOf } from '../support/files.js';

const system = z.discriminatedUnion('provider', [
  z.strictObject({ provider: z.literal('whisper'), model: z.string(), language: z.string().optional() }),
  z.strictObject({ provider: z.literal('import'), files: z.string(), human: z.boolean().optional() }),
]);
const schema = z.strictObject({
  name: z.string().optional(),
  repeats: z.int().min(1).optional(),
  asr: z.record(z.string(), system).optional(),
  labels: z.record(z.string(), z.strictObject({ points: z.number(), meaning: z.string().optional() })).optional(),
  items: z.union([z.string(), z.array(z.strictObject({ target: z.union([z.string(), z.int()]) }))]).optional(),
  params: z.record(z.string(), z.unknown()).optional(),
});
const read = (text: string) => parseYaml(text, schema, 'a.yaml');
const mistakesIn = async (text: string) => (await problemsOf(() => read(text))).map(describeProblem);

test('every mistake is listed at once, with its line and the nearest valid key or value, through unions', async () => {
  const text = `repeets: 2
asr:
  a: { provider: wisper, model: m }
  b: { provider: whisper, modle: m }
  c: { provder: import }
  d:
    provider: import
items:
  - { target: cat }
  - { traget: dog }
`;
  expect(await mistakesIn(text)).toEqual([
    'a.yaml, line 1: Unknown key "repeets". Did you mean "repeats"?',
    'a.yaml, line 3: asr.a.provider cannot be "wisper". Did you mean "whisper"?',
    'a.yaml, line 4: Unknown key "modle" in asr.b. Did you mean "model"?',
    'a.yaml, line 5: Unknown key "provder" in asr.c. Did you mean "provider"?',
    'a.yaml, line 6: asr.d lacks the key "files".',
    'a.yaml, line 10: Unknown key "traget" in items (entry 2). Did you mean "target"?',
  ]);
});

test.each(['007', '1.10', 'no', 'true', '1e3', '0x1F', '2025-01-02', '12:30'])(
  '%s stays as typed where text is expected',
  (typed) => {
    const { value } = read(`name: ${typed}\nitems: [{ target: ${typed} }]\nlabels: { ${typed}: { points: 1 } }`);
    expect(value).toEqual({ name: typed, items: [{ target: typed }], labels: { [typed]: { points: 1 } } });
  },
);

test('yes is true and "2" is 2 only where the schema asks for them', () => {
  const { value } = read(
    'repeats: "2"\nasr: { a: { provider: import, files: x, human: yes } }\nparams: { a: 0.0, b: yes, c: "2", d: null }',
  );
  expect(value).toMatchObject({ repeats: 2, asr: { a: { human: true } }, params: { a: 0, b: 'yes', c: '2', d: null } });
});

test('maps keep their declared order, even where the keys are numbers', () => {
  const { value } = read('labels: { 2: { points: 2 }, none: { points: 0 }, 1: { points: 1 } }');
  expect(Object.keys(value.labels!)).toEqual(['2', 'none', '1']);
});

test('curly quotes, no-break spaces, decomposed accents and a key with no value read as the clean file does', () => {
  const { value } = read(`---\nname: “Zoe\u0308”\nrepeats:\nlabels:\n\u00A0\u00A0a: { points: 1 }\n...\n`);
  expect(value).toEqual({ name: 'Zoë', labels: { a: { points: 1 } } });
});

test('anchors and merges are written out', () => {
  const { value } = read('asr:\n  a: &base { provider: whisper, model: m }\n  b: { model: n, <<: *base }');
  expect(value.asr!.b).toEqual({ provider: 'whisper', model: 'n' });
});

test.each([
  ['a key set twice', 'name: a\nname: b', /line 2: "name" is already set on line 1/],
  ['a tab', 'labels:\n\ta: { points: 1 }', /line 2: This line is indented with a tab/],
  ['a Windows path that is a bad escape', 'name: "C:\\Users\\me"', /forward slashes/],
  ['a Windows path that is a good escape', 'name: "data\\new.txt"', /forward slashes/],
  [
    'a comma between braces',
    'labels:\n  a: { points: 0, meaning: Another word, or none. }',
    /line 2: .*"or none\." is cut off/,
  ],
  ['a decimal comma between braces', 'labels: { a: { points: 0,5 } }', /decimal with a point/],
  ['a decimal comma', 'labels:\n  a:\n    points: 0,5', /line 3: .*decimal with a point/],
  ['a comma between curly quotes', 'labels: { a: { points: 0, meaning: “One, two” } }', /straight quotes/],
  ['a colon in a value', 'name: Part 1: naming', /holds a colon/],
  ['an unquoted pattern', 'name: {participant}', /starts with a brace/],
  ['an unquoted wildcard', 'name: *.txt', /is an alias/],
  [
    'a key indented too far',
    'asr:\n  a:\n    provider: whisper\n    model: m\n    repeats: 2',
    /line 5: .*indented too far/,
  ],
  ['a number out of range', 'repeats: 0', /repeats must be at least 1/],
  ['a second document', 'name: a\n---\nname: b', /second YAML document/],
  ['an empty file', '# nothing\n', /holds no settings/],
  ['__proto__', 'labels: { __proto__: { points: 1 } }', /cannot be a name/],
  ['deep nesting', `params: ${'['.repeat(100_000)}`, /nested deeper than 32/],
  ['an alias of itself', 'params: &a { b: *a }', /nested deeper than 32/],
])('%s gets a message that names the cause', async (_, text, message) => {
  expect((await mistakesIn(text)).join('\n')).toMatch(message);
});

test.each([
  ['an open quote', 'repeats: 1\nname: "a\n', 2],
  ['an open bracket', 'name: a\nitems: [a, b\n', 2],
  ['a key with no colon', 'name: a\nrepeats 2\nitems: b', 2],
  ['a key out of line', 'labels:\n    a: { points: 1 }\n  b: { points: 0 }', 3],
  ['a reserved character', 'repeats: 1\nname: @home', 2],
])('the syntax error of %s names the file, the line and a cure', async (_, text, line) => {
  const [first] = await problemsOf(() => read(text));
  expect(first).toMatchObject({ code: 'yaml-syntax', file: 'a.yaml', place: `line ${line}`, cure: expect.any(String) });
});

test('aliases that multiply are refused', async () => {
  const levels = Array.from({ length: 9 }, (_, n) => `  k${n + 1}: &k${n + 1} [${`*k${n}, `.repeat(9)}]`);
  expect(await mistakesIn(`params:\n  k0: &k0 x\n${levels.join('\n')}`)).toEqual([
    expect.stringMatching(/more than 100000/),
  ]);
});

test('a key path gives its line, or that of its nearest parent', () => {
  const { placeOf } = read('name: a\nitems:\n  - target: cat\n  - target: dog\n');
  expect([placeOf(['items', 1, 'target']), placeOf(['items', 7])]).toEqual(['line 4', 'line 2']);
});

test('any text is read or refused with an InputError', async () => {
  const pieces = [
    'name',
    'items',
    'asr',
    'labels',
    ': ',
    '- ',
    '\n',
    '  ',
    '{',
    '}',
    '[',
    ']',
    ',',
    '"',
    '*a',
    '&a ',
    '<<',
    '? ',
    '!x ',
    '|',
    '1',
    '#',
    '\t',
    '!!set ',
    '!!omap ',
    '!!binary ',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 25 }).map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(text, async (typed) =>
      (await problemsOf(() => read(typed))).every(({ place }) => /^line \d+$/.test(place!)),
    ),
    { seed: 1, numRuns: 1500 },
  );
});
