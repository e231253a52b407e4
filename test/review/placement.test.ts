import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Placer } from '../../src/review/service/review-set/placement.js';

/** One line every ten seconds, two seconds long, from the tenth. */
const timed = (lines, human = false, late = 0) => ({
  human,
  view: {
    text: '',
    passages: lines.map((text, index) => ({ text, start: 10 + index * 10 + late, end: 12 + index * 10 + late })),
  },
});
const quoting = (...quotations) => quotations.map((text) => (text ? [{ text, transcript: 0 }] : []));

test('an item is placed at its quotation, with a second to spare', () => {
  const placer = new Placer([timed(['A kettle.', 'A ladder.'])], quoting('kettle', 'a ladder'), true);
  expect(placer.place(1)).toEqual({ by: 'quotation', start: 19, end: 23 });
  expect(placer.quoted(1)).toEqual([[1]]);
});

test('the same words for several items are told apart by their order', () => {
  const lines = ["I don't know.", 'A ladder.', "I don't know.", "I don't know."];
  const placer = new Placer([timed(lines)], quoting(...lines), true);
  expect(lines.map((_, item) => placer.place(item).start)).toEqual([9, 19, 29, 39]);
});

test('an answer that came out of turn is placed where it was said, and misplaces no other item', () => {
  const placer = new Placer(
    [timed(['Mm.', 'A ladder.', 'A violin.', 'The first was a kettle.'])],
    quoting('kettle', 'ladder', 'violin'),
    true,
  );
  expect([0, 1, 2].map((item) => placer.place(item).start)).toEqual([39, 19, 29]);
  expect(placer.around(0).start).toBe(0);
});

test("playback runs on from the examiner's reading to the participant's answer", () => {
  const placer = new Placer(
    [timed(['Four nine two.', 'Four nine two.', 'Seven three.'])],
    quoting('four nine two', 'seven three'),
    true,
  );
  expect(placer.place(0)).toMatchObject({ start: 9, end: 23 });
});

test.each([null, 'words that nobody said'])(
  'with the quotation %j, an item lies between its neighbours as a guess',
  (quotation) => {
    const placer = new Placer(
      [timed(['A kettle', 'Mm.', 'A violin'])],
      quoting('a kettle', quotation, 'a violin'),
      true,
    );
    expect(placer.place(1)).toEqual({ by: 'guess', start: 11.5, end: 30.5 });
  },
);

test("a quotation from a transcript with no times is found in another's, and a person's times come first", () => {
  const plain = { human: false, view: { text: '', passages: [{ text: 'A kettle.' }] } };
  expect(new Placer([plain, timed(['A kettle.'])], quoting('kettle'), true).place(0).start).toBe(9);
  expect(
    new Placer([timed(['A kettle.']), timed(['A kettle.'], true, 4)], quoting('kettle'), true).place(0).start,
  ).toBe(13);
});

test('with no times at all, an item gets its share of the recording; a list gets all of it', () => {
  const nothing = quoting(...Array(10).fill(null));
  expect(new Placer([], nothing, true).place(4)).toEqual({ by: 'guess', start: 0, end: null, share: [0.3, 0.6] });
  expect(new Placer([], nothing, false).place(4).by).toBe('whole');
});

test('a blind place is the same whatever was quoted for the item itself', () => {
  const word = fc.constantFrom('kettle', 'ladder', 'violin', 'no idea');
  const quotation = fc.option(word);
  const quotations = fc.array(quotation, { minLength: 4, maxLength: 4 });
  fc.assert(
    fc.property(fc.array(word), quotations, fc.nat(3), quotation, (lines, quoted, item, other) => {
      const place = (all) => new Placer([timed(lines)], quoting(...all), true).placeBlindly(item);
      expect(place(quoted.with(item, other))).toEqual(place(quoted));
    }),
    { seed: 1 },
  );
});
