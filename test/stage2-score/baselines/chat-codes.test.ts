import { expect, test } from 'vitest';
import { digitsOf } from '../../../src/stage2-score/baselines/digits.js';
import { tokenizeView } from '../../../src/stage2-score/baselines/pauses.js';
import { renderView } from '../../../src/views/render.js';

const digits = (format, source, view, algorithm) =>
  digitsOf(tokenizeView(renderView(format, Buffer.from(source), { view, omit: [] }), algorithm))
    .map(({ key }) => key)
    .join('');

test.each([
  ['0 .', '', '0'],
  ['0 [=! shrugs] . •1000_2000•', '', '0'],
  ['four &*INV:0 seven .', '47', '407'],
  ['four zero seven .', '407', '407'],
  ['4 0 7 .', '407', '407'],
])("CHAT's %s holds the digits %j, and under algorithm 1 still %j", (tier, mended, first) => {
  for (const view of ['native', 'text']) {
    expect(digits('chat', `*PAR:\t${tier}\n`, view, 2)).toBe(mended);
    expect(digits('chat', `*PAR:\t${tier}\n`, view, 1)).toBe(first);
  }
});

test('the number of a speaker who breaks in is no digit', () => {
  expect(digits('chat', '*PAR:\tfour &*ANN:mhm seven .\n', 'native', 2)).toBe('47');
});

test('a 0 in any other format is a digit', () => {
  expect(digits('text', '0 .', 'native', 2)).toBe('0');
});
