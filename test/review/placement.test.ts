import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Placer } from '../../src/review/service/review-set/placement/placement.js';
import { chatServer, decisions } from '../support/chat-server.js';
import { captions, openReview, RIGHT, scoredStudy } from './reviewed-study.js';

const NAMES = ['kettle', 'ladder', 'violin'];

const formOf = (targets, more = {}) => ({
  shape: 'items',
  baseline: {},
  items: targets.map((target) => ({ target, accept: [], reject: [] })),
  ...more,
});

/** One line every three seconds, a second long, from the tenth. An empty line is a silence. */
const timed = (lines, { human = false, late = 0 } = {}) => ({
  human,
  view: {
    text: '',
    passages: lines.flatMap((text, index) =>
      text ? { text, start: 10 + index * 3 + late, end: 11 + index * 3 + late } : [],
    ),
  },
});
const untimed = (lines) => ({ human: true, view: { text: '', passages: lines.map((text) => ({ text })) } });

/** The lines that each item's place holds whole. */
function heard(targets, lines, { others = [], form = {}, quotations = [] } = {}) {
  const transcript = timed(lines);
  const placer = new Placer(formOf(targets, form), [transcript, ...others], quotations);
  return targets.map((_, item) => {
    const { start, end } = placer.place(item);
    const held = transcript.view.passages.filter((line) => line.start >= start && line.end <= (end ?? Infinity));
    return held.map(({ text }) => text);
  });
}

test('an item is placed with a second to spare, and `around` adds its neighbours', () => {
  const placer = new Placer(formOf(NAMES), [timed(RIGHT)]);
  expect(placer.place(1)).toEqual({ by: 'turn', start: 12, end: 15 });
  expect(placer.around(1)).toEqual({ start: 9, end: 18 });
});

test('an item whose stimulus is nowhere in its turn is placed by a guess', () => {
  const rows = ['5 8 2', '6 9 4', '3 1 7 0'];
  const form = { ...formOf([]), items: rows.map((target) => ({ target, stimulus: target, accept: [], reject: [] })) };
  const placer = new Placer(form, [timed(['5 8 2.', '5 8 2.', '6 9 4.', '6 9 4.', 'And this one?', 'We stop at 3.'])]);
  expect(rows.map((_, item) => placer.place(item).by)).toEqual(['turn', 'turn', 'guess']);
});

test('a turn holds its question, its cue and its correction, whatever was quoted', () => {
  const turn = ['And this one?', 'A ladder.', 'Have another look.', 'No, a fence.'];
  const lines = ['A kettle.', ...turn, 'Next one.', 'A violin.'];
  expect(heard(NAMES, lines, { quotations: [[], ['A ladder.'], []] })[1]).toEqual(turn);
});

test('a target that was said to another picture does not draw its item there', () => {
  const lines = ['A jar.', 'A ladder.', 'A violin.', 'A kettle?'];
  const [first] = heard([...NAMES, 'lantern'], lines, { quotations: [['A kettle?']] });
  expect(first).toContain('A jar.');
  expect(first).not.toContain('A kettle?');
});

test('the same words for several items are told apart by their order, and marked in their own turn', () => {
  const lines = ['A kettle.', "I don't know.", 'A violin.', "I don't know.", 'A tractor.'];
  const placer = new Placer(formOf([...NAMES, 'lantern', 'tractor']), [timed(lines)]);
  expect([1, 3].map((item) => placer.place(item).start)).toEqual([12, 18]);
  expect([1, 3].map((item) => placer.quoted(item, 0, "I don't know"))).toEqual([[1], [3]]);
  expect(placer.quoted(0, 0, 'a tractor')).toEqual([4]);
});

test('a trial runs from the reading to the last try, however digits are written', () => {
  const trials = [
    ['Four nine two.', '492.'],
    ['7-3-6.', 'Seven, three, six.', 'No, seven, six, three.'],
    ['5 1 8 3', 'cinq un huit'],
  ];
  const digits = 'zéro un deux trois quatre cinq six sept huit neuf'.split(' ').map((word) => [word]);
  const found = heard(['4 9 2', '7 3 6', '5 1 8 3'], trials.flat(), { form: { baseline: { digits } } });
  for (const [item, trial] of trials.entries()) expect(found[item]).toEqual(expect.arrayContaining(trial));
  expect(found[0]).toEqual(trials[0]);
});

test('an item with no answer gets the silence between its neighbours, as a guess', () => {
  const { by, start, end } = new Placer(formOf(NAMES), [timed(['A kettle.', '', '', 'A violin.'])]).place(1);
  expect([by, start <= 11, end >= 19]).toEqual(['guess', true, true]);
});

test('an item that the examiner went back to is placed where it was named, as a guess', () => {
  const passed = ['bed', 'tree', 'pencil', 'house'];
  const later = ['lantern', 'tractor', 'anchor', 'pyramid'];
  const lines = ['Look at these.', 'A violin.', 'A lantern.', 'A ladder.', 'A tractor.', 'An anchor.', 'A pyramid.'];
  const { by, start, end } = new Placer(formOf([...passed, ...NAMES, ...later]), [timed(lines)]).place(5);
  expect([by, start > 14 && start <= 19, end >= 20]).toEqual(['guess', true, true]);
});

test("a person's times come first, and recognisers that disagree leave a guess that holds both", () => {
  const place = (...transcripts) => new Placer(formOf(NAMES), transcripts).place(1);
  expect(place(timed(RIGHT), timed(RIGHT, { human: true, late: 6 }))).toEqual({ by: 'turn', start: 18, end: 21 });
  expect(place(timed(RIGHT), timed(RIGHT, { late: 6 }))).toEqual({ by: 'guess', start: 12, end: 21 });
});

test('a typed transcript with no times tells a recogniser which words are whose', () => {
  const lines = ['A kettle.', 'For hot tea.', 'Some steps.', 'A violin.'];
  const typed = untimed(['A kettle, for hot tea.', 'Next one.', 'Some steps.', 'Next one.', 'A violin.']);
  expect(heard(NAMES, lines)[1]).toContain('For hot tea.');
  expect(heard(NAMES, lines, { others: [typed] })[1]).not.toContain('For hot tea.');
});

test('with no times at all, an item gets its share of the recording; a list gets all of it', () => {
  const form = formOf([...'abcdefghij']);
  expect(new Placer(form, []).place(4)).toEqual({ by: 'guess', start: 0, end: null, share: [0.3, 0.6] });
  expect(new Placer({ ...form, shape: 'list' }, [timed(RIGHT)]).place(4).by).toBe('whole');
});

test('175 items, a third of them wrong, each hold their answer', () => {
  const word = fc.stringMatching(/^[a-z]{6,9}$/);
  const targets = fc.sample(word, { seed: 1, numRuns: 175, unbiased: true });
  const wrong = fc.sample(word, { seed: 2, numRuns: 175, unbiased: true });
  const kinds = fc.sample(fc.nat(8), { seed: 3, numRuns: 175, unbiased: true });
  const turns = targets.map((target, item) => {
    const other = `A ${wrong[item]}.`;
    const errors = [[other], [`A ${target}.`, `No, ${wrong[item]}.`], ['Et celui-ci ?', other]];
    return errors[kinds[item]] ?? [`It is a ${target}.`];
  });
  const found = heard(targets, turns.flat());
  expect(turns.filter((turn, item) => !found[item].includes(turn.at(-1)))).toEqual([]);
  expect(found.flat().length).toBeLessThan(2 * turns.flat().length);
});

test('any words at any times give every item a stretch that can be played', () => {
  const time = fc.option(fc.integer({ min: -20, max: 200 }));
  const text = fc.oneof(fc.constantFrom(...RIGHT, 'constructor', '1 2.', ''), fc.string({ unit: 'grapheme' }));
  const view = fc.record({ passages: fc.array(fc.record({ text, start: time, end: time })) });
  fc.assert(
    fc.property(
      fc.array(fc.record({ view, human: fc.boolean() }), { maxLength: 3 }),
      fc.nat(2),
      (transcripts, item) => {
        const { start, end } = new Placer(formOf(NAMES), transcripts).place(item);
        expect(start).toBeGreaterThanOrEqual(0);
        expect(end ?? Infinity).toBeGreaterThan(start);
      },
    ),
    { seed: 1 },
  );
});

describe('in a study', () => {
  const placesIn = async (study, options) => {
    const { sheets } = await (await openReview(study, options)).as('A').participant('P1');
    return sheets[0].items.map(({ place, around }) => ({ place, around }));
  };

  test('blind places are the same whatever the scorers quoted and decided, and whatever the reference says', async () => {
    const said = captions('A kettle.', 'Steps.', 'A fence.', 'A violin.');
    const files = { 'eagle/P1.vtt': said, 'typed/P1.vtt': said };
    const studyWith = async (row, labels, heard) => {
      const chat = await chatServer(() => decisions(labels, { heard }));
      return scoredStudy([row], { files, study: { scorers: { chat: chat.scorer() } } });
    };
    const one = await studyWith('P1,1,1,1', ['correct', 'correct', 'correct'], 'A fence.');
    const other = await studyWith('P1,0,0,1', ['incorrect', 'uncertain', 'correct'], null);
    expect(await placesIn(one, { blind: true })).toEqual(await placesIn(other, { blind: true }));
  });

  test("a session's times are counted from the cut, and a test in parts is placed whole", async () => {
    const session = { provider: 'import', format: 'vtt', files: 'eagle/{participant}.vtt', covers: 'session' };
    const study = await scoredStudy(['P1,0,1,1'], {
      study: { asr: { eagleear: session }, conditions: { parts: { view: 'native', itemsPerCall: 2 } } },
      files: {
        'cohort.csv': 'participant,task,audio,start,end\nP1,naming,,10,25\n',
        'eagle/P1.vtt': captions('Good morning.', 'A violin, earlier.', ...RIGHT, 'A kettle, later.'),
      },
    });
    expect((await placesIn(study)).map(({ place }) => place)).toEqual(
      [0, 5, 10].map((start) => ({
        by: 'turn',
        start,
        end: expect.toSatisfy((end) => end >= start + 3 && end < start + 8),
      })),
    );
  });
});
