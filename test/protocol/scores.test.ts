import { describe, expect, test } from 'vitest';
import { filledByRules, itemResults, scoresOfMarks, scoresOfReply } from '../../src/protocol/scores.js';
import { itemsReply, listReply, makeForm, plain, problemsOf, targets, validate } from './make.js';

const labels = { incorrect: { points: 0 }, cued: { points: 0 }, correct: { points: 1 }, helped: { points: 1 } };
const MARKS = {
  '+': { label: 'correct' },
  h: { label: 'helped' },
  c: { label: 'cued' },
  '-': { label: 'incorrect' },
  0: { points: 0 },
  1: { points: 1 },
};
const marksOf = (pattern) => [...pattern].map((sign) => MARKS[sign]);
const scoresOf = (form, pattern) => plain(scoresOfMarks(form, marksOf(pattern)));
const listScores = (form, entries, outcome) =>
  plain(scoresOfReply(form, validate(form, listReply(form, entries, outcome))));

describe('items', () => {
  test('an uncertain item makes the total a range, and a practice item counts for nothing', () => {
    const form = makeForm({
      labels: { full: { points: 2 }, half: { points: 0.5 }, none: { points: 0 } },
      items: targets(4, (index) => ({ practice: index === 0 })),
    });
    const reply = validate(form, itemsReply(form, ['full', 'half', 'uncertain', 'none']));
    expect(plain(scoresOfReply(form, reply))).toEqual({ total: [0.5, 2.5] });
    expect(itemResults(form, reply).map(({ item, decision, points }) => [item, decision, points])).toEqual([
      [1, 'full', 2],
      [2, 'half', 0.5],
      [3, 'uncertain', null],
      [4, 'none', 0],
    ]);
    expect(plain(scoresOfReply(form))).toEqual({ total: [0, 6] });
  });

  test('two readings of a stop rule give two totals', () => {
    const form = (stop) => makeForm({ labels, items: targets(6), stop });
    expect(scoresOf(form({ after: 2 }), '+c-+++')).toEqual({ total: 1 });
    expect(scoresOf(form({ after: 2, labels: ['incorrect'] }), '+c-+++')).toEqual({ total: 4 });
    expect(scoresOf(form({ after: 2 }), '+?-+++')).toEqual({ total: [1, 5] });
  });

  test('points with no label settle a stop rule only if every label with those points does', () => {
    const strict = makeForm({ labels, items: targets(5), stop: { after: 2 } });
    const lenient = makeForm({ labels, items: targets(5), stop: { after: 2, labels: ['incorrect'] } });
    expect(scoresOf(strict, '100??')).toEqual({ total: 1 });
    expect([...filledByRules(strict, marksOf('100??'))]).toEqual([
      [4, 'stopped'],
      [5, 'stopped'],
    ]);
    expect(scoresOf(lenient, '100??')).toEqual({ total: [1, 3] });
    expect([...filledByRules(lenient, marksOf('100??'))]).toEqual([]);
  });

  test('points that no label has count as they are, and an unknown label is refused', () => {
    expect(plain(scoresOfMarks(makeForm(), [{ points: 0.5 }, { points: 1 }]))).toEqual({ total: 1.5 });
    expect(() => scoresOfMarks(makeForm(), [{ label: 'right' }])).toThrow('The protocol "Test" has no such label.');
  });

  test('a stop over groups needs both trials of one length, not two failures in a row', () => {
    const items = targets(6, (index) => ({ group: index >> 1, attrs: { length: 3 + (index >> 1) } }));
    const form = makeForm({
      labels,
      items,
      stop: { after: 1, over: 'groups' },
      scores: { total: { sum: {} }, longest: { max: { attr: 'length', where: { label: 'correct' } } } },
    });
    expect(scoresOf(form, '+--++-')).toEqual({ total: 3, longest: 5 });
    expect(scoresOf(form, '++--++')).toEqual({ total: 2, longest: 3 });
    expect(scoresOf(form, '--++++')).toEqual({ total: 0, longest: 0 });
  });

  test('a basal credits what lies before the last run of passes that begins by the starting item', () => {
    const scores = { total: { sum: {} }, uncued: { count: { where: { label: 'correct' } } } };
    const form = makeForm({ labels, items: targets(8), basal: { start: 5, after: 2 }, stop: { after: 2 }, scores });
    expect(scoresOf(form, '????+h--')).toEqual({ total: 6, uncued: 5 });
    expect(scoresOf(form, '??++--++')).toEqual({ total: 4, uncued: 4 });
    expect(scoresOf(form, '-+-+-+++')).toEqual({ total: 5, uncued: 5 });
    expect([...filledByRules(form, marksOf('??11001?'))]).toEqual([
      [1, 'credited'],
      [2, 'credited'],
      [7, 'stopped'],
      [8, 'stopped'],
    ]);
  });

  test('practice items need no group where a rule runs over groups', () => {
    const items = targets(3, (index) => (index === 0 ? { practice: true } : { group: `length ${index}` }));
    expect(problemsOf({ items, stop: { after: 1, over: 'groups' } })).toEqual([]);
  });

  test('an unknown facet opens a score that is made from its count and from a plain sum', () => {
    const scores = {
      total: { sum: {} },
      slips: { count: { where: { facet: { error: 'sound' } } } },
      net: { linear: { of: { total: 1, slips: -1 } } },
    };
    const form = makeForm({ labels, facets: { error: { values: ['sound', 'word'] } }, scores });
    expect(scoresOf(form, '++')).toEqual({ total: 2, slips: [0, 2], net: [0, 2] });
  });

  test('with no basal, the items before the start do not stop the test', () => {
    const form = makeForm({ labels, items: targets(9), basal: { start: 4, after: 2 }, stop: { after: 2 } });
    expect(scoresOf(form, '---+-+--+')).toEqual({ total: 2 });
    expect(scoresOf(form, '-----+--+')).toEqual({ total: 0 });
  });

  test('a facet is counted where it is known, and is a range where it is not', () => {
    const facets = {
      error: { values: ['semantic', 'sound'] },
      late: { values: ['yes'] },
      constructor: { values: ['yes'] },
    };
    const count = (facet) => ({ count: { where: { facet } } });
    const scores = {
      total: { sum: {} },
      any: count({ error: ['semantic', 'sound'] }),
      both: count({ error: 'sound', late: 'yes' }),
      odd: count({ constructor: 'yes' }),
    };
    const form = makeForm({ facets, scores });
    const of = (...decisions) => plain(scoresOfReply(form, validate(form, itemsReply(form, decisions))));
    expect(of('correct', { decision: 'incorrect', error: 'sound' })).toEqual({ total: 1, any: 1, both: 0, odd: 0 });
    expect(of('correct', { decision: 'incorrect', error: 'sound', late: 'yes' })).toEqual({
      total: 1,
      any: 1,
      both: 1,
      odd: 0,
    });
    expect(
      plain(scoresOfMarks(form, [{ points: 1 }, { points: 0, facets: { error: undefined, late: null } }])),
    ).toEqual({ total: 1, any: [0, 2], both: [0, 1], odd: [0, 2] });
  });

  test('scores that share items stay tied to each other', () => {
    const scores = {
      all: { sum: {} },
      first: { sum: { where: { item: 1 } } },
      rest: { linear: { of: { all: 1, first: -1 } } },
      share: { ratio: { of: 'first', to: 'all', times: 100 } },
    };
    const form = makeForm({ scores });
    expect(scoresOf(form, '?+')).toEqual({ all: [1, 2], first: [0, 1], rest: 1, share: [0, 50] });
    expect(scoresOf(form, '--').share).toBeNull();
    // It is 0 if the second item is right, and has no value if not.
    expect(scoresOf(form, '-?').share).toEqual([0, 0]);
  });

  test('binary fractions do not keep a score out of its band, and a third keeps its precision', () => {
    const scores = {
      all: { sum: {} },
      tenths: { linear: { of: { all: 0.7 }, plus: 0.1 } },
      band: {
        bands: {
          of: 'tenths',
          from: [
            [0.5, 1],
            [0.8, 2],
          ],
        },
      },
      three: { count: {} },
      third: { ratio: { of: 'all', to: 'three' } },
      zero: { linear: { of: { all: -0.1, three: -0.2 }, plus: 0.7 } },
    };
    const form = makeForm({ items: targets(3), scores });
    expect(scoresOf(form, '+--')).toEqual({ all: 1, tenths: 0.8, band: 2, three: 3, third: 1 / 3, zero: 0 });
    expect(scoresOf(form, '---').band).toBe(1);
  });

  test('175 unresolved items have exact ranges through both rules, a ratio and many bands', () => {
    const parts = Array.from({ length: 25 }, (_, index) => `part${index}`);
    const scores = {
      total: { sum: {} },
      helped: { count: { where: { label: 'helped' } } },
      share: { ratio: { of: 'helped', to: 'total' } },
      ...Object.fromEntries(
        parts.flatMap((part) => [
          [part, { sum: { where: { group: part } } }],
          [
            `${part}band`,
            {
              bands: {
                of: part,
                from: [
                  [0, 0],
                  [3, 1],
                  [7, 2],
                ],
              },
            },
          ],
        ]),
      ),
      banded: { linear: { of: Object.fromEntries(parts.map((part) => [`${part}band`, 1])), max: 45 } },
    };
    const form = makeForm({
      labels,
      items: targets(175, (index) => ({ group: parts[Math.floor(index / 7)] })),
      basal: { start: 8, after: 2 },
      stop: { after: 3 },
      scores,
    });
    expect(plain(scoresOfReply(form))).toMatchObject({ total: [0, 175], share: [0, 1], banded: [0, 45] });
  });

  test('a score with too many combinations is refused when the protocol is read', () => {
    const names = [...'abcdef'];
    const many = Object.fromEntries(names.map((name) => [name, { points: 1 }]));
    const scores = Object.fromEntries(
      names.flatMap((name) => [
        [name, { count: { where: { label: name } } }],
        [`by_${name}`, { ratio: { of: 'a', to: name } }],
      ]),
    );
    const tangle = { linear: { of: Object.fromEntries(names.map((name) => [`by_${name}`, 1])) } };
    expect(problemsOf({ labels: many, items: targets(40), scores: { ...scores, tangle } })).toEqual([
      'scores.tangle: The score "tangle" has too many combinations for an exact range. Build it from fewer scores.',
    ]);
  });
});

describe('lists', () => {
  const scores = {
    total: { sum: {} },
    said: { count: {} },
    share: { ratio: { of: 'total', to: 'said' } },
    point: {
      bands: {
        of: 'total',
        from: [
          [0, 0],
          [11, 1],
        ],
      },
    },
    errors: { linear: { of: { total: 1, said: -1 } } },
  };
  const fluency = makeForm({ shape: 'list', items: undefined, scores });

  test('said nothing is zero, and cannot tell or a failed call has no upper bound', () => {
    const unknown = { total: [0, Infinity], said: [0, Infinity], share: [0, 1], point: [0, 1], errors: [-Infinity, 0] };
    expect(listScores(fluency, [])).toEqual({ total: 0, said: 0, share: null, point: 0, errors: 0 });
    expect(listScores(fluency, [], 'uncertain')).toEqual(unknown);
    expect(plain(scoresOfReply(fluency))).toEqual(unknown);
  });

  test('a list cut short keeps what was told as its lower bound', () => {
    expect(listScores(fluency, ['correct', 'uncertain', 'incorrect'])).toMatchObject({ total: [1, 2], said: 3 });
    expect(listScores(fluency, Array(11).fill('correct'), 'uncertain')).toMatchObject({
      total: [11, Infinity],
      point: 1,
      share: [0, 1],
    });
  });

  test.each([
    [
      'a band',
      {
        bands: {
          of: 'total',
          from: [
            [0, 0],
            [11, 30],
          ],
        },
      },
      19,
    ],
    ['a ceiling', { linear: { of: { total: 2 }, max: 14 } }, 7],
    ['a floor', { linear: { of: { total: -2 }, min: -14 } }, 7, -1],
  ])('the best case may be a middling number of further entries, under %s', (_, bonus, best, weight = 1) => {
    const net = { linear: { of: { bonus: weight, total: -1 } } };
    const form = makeForm({
      shape: 'list',
      items: undefined,
      scores: {
        total: { sum: {} },
        bonus,
        net,
        one: { linear: { of: { total: 0 }, plus: 1 } },
        same: { ratio: { of: 'net', to: 'one' } },
      },
    });
    expect(plain(scoresOfReply(form))).toMatchObject({ net: [-Infinity, best], same: [-Infinity, best] });
  });

  const recall = makeForm({
    shape: 'list',
    labels: { near: { points: 1 }, correct: { points: 2 }, repetition: { points: 0 } },
    facets: { late: { values: ['yes'] } },
    items: targets(3),
    scores: { total: { sum: {} }, said: { count: {} } },
  });
  const entry = (decision, target, heard = decision) => ({ decision, target, heard });
  const resultsOf = (entries, outcome) => itemResults(recall, validate(recall, listReply(recall, entries, outcome)));
  const briefly = (results) => results.map(({ decision, points }) => [decision, points]);

  test('a target is scored once, by its best entry, and one that is not said earns nothing', () => {
    const entries = [
      entry('near', 1),
      entry('correct', 1, 'first'),
      entry('correct', 1),
      entry('correct', null),
      entry('near', 2),
      entry('repetition', 2),
    ];
    const blank = { reason: null, confidence: null, facets: { late: null } };
    expect(listScores(recall, entries)).toEqual({ total: 3, said: 6 });
    expect(resultsOf(entries)).toEqual([
      { item: 1, heard: 'first', decision: 'correct', points: 2, ...blank },
      { item: 2, heard: 'near', decision: 'near', points: 1, ...blank },
      { item: 3, heard: null, decision: 'not_said', points: 0, ...blank },
    ]);
  });

  test('doubt leaves a target unresolved unless it already has full points', () => {
    const doubted = [entry('correct', 1), entry('uncertain', 1), entry('near', 2), entry('uncertain', 2)];
    expect(briefly(resultsOf(doubted))).toEqual([
      ['correct', 2],
      ['uncertain', null],
      ['not_said', 0],
    ]);
    expect(listScores(recall, doubted)).toEqual({ total: [3, 4], said: 4 });
    const cut = [entry('correct', 1), entry('near', 2)];
    expect(briefly(resultsOf(cut, 'uncertain'))).toEqual([
      ['correct', 2],
      ['uncertain', null],
      ['uncertain', null],
    ]);
    expect(listScores(recall, cut, 'uncertain')).toEqual({ total: [3, 6], said: [2, Infinity] });
  });

  test("a score sheet settles a recall list's targets, but not how many entries it had", () => {
    expect(plain(scoresOfMarks(recall, [{ points: 2 }, { label: 'near' }, { label: 'not_said' }]))).toEqual({
      total: 3,
      said: [2, Infinity],
    });
    expect(plain(scoresOfMarks(recall, [{ points: 0 }, { points: 1 }]))).toEqual({
      total: [1, 3],
      said: [1, Infinity],
    });
  });
});
