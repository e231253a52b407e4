import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestPath, spellWords } from '../../../src/stage1-acquire/ctc/decoding.js';

/** Spells a path of tokens, in which `_` is the blank. */
function spell(vocabulary, path) {
  const alphabet = { tokens: new Map(vocabulary.entries()), blank: vocabulary.indexOf('_') };
  const ids = path.map((token) => vocabulary.indexOf(token));
  return spellWords(ids, alphabet).map(({ text, from, to }) => [text, from, to]);
}

test('a held letter is written once, a letter after a blank again, and a word is timed by its letters', () => {
  expect(spell([...'_|AKETL'], [...'__AA||_KET_TTLEE__|_'])).toEqual([
    ['A', 2, 4],
    ['KETTLE', 7, 16],
  ]);
});

test("Parakeet's pieces join into words, and a word that is said twice stays twice", () => {
  const path = ['▁ket', '_', 'tle', '▁no', '▁no', '_', '▁no', '▁', 'x'];
  expect(spell(['▁ket', 'tle', '▁no', '▁', 'x', '_'], path)).toEqual([
    ['kettle', 0, 3],
    ['no', 3, 5],
    ['no', 6, 7],
    ['x', 8, 9],
  ]);
});

test('phonemes stand alone, and a token that the vocabulary lacks is shown as unknown', () => {
  const words = spell(['_', 'k', 'ɛ', 'əl'], ['k', 'ɛ', 'ɛ', '_', '?', 'əl']);
  expect(words.map(([text]) => text)).toEqual(['k', 'ɛ', '<unk>', 'əl']);
});

test('whatever the path, the words are its letters in order, at times that do not overlap', () => {
  const property = fc.property(fc.array(fc.constantFrom(...'_|AB'), { maxLength: 40, size: 'max' }), (path) => {
    const words = spell([...'_|AB'], path);
    const collapsed = path
      .join('')
      .replace(/(.)\1+/g, '$1')
      .replaceAll('_', '');
    expect(words.map(([text]) => text)).toEqual(collapsed.split('|').filter(Boolean));
    const frames = words.flatMap(([, from, to]) => [from, to]);
    expect(frames).toEqual(frames.toSorted((a, b) => a - b));
  });
  fc.assert(property, { seed: 1 });
});

test('logits that are not numbers are a failure, and not silence', () => {
  expect(bestPath(Float32Array.of(-3, -1, -2, 5, 0, 1), 3)).toEqual([1, 0]);
  expect(() => bestPath(Float32Array.of(1, NaN, 0), 3)).toThrow('not numbers');
});
