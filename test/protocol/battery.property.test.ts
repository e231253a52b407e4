import fc from 'fast-check';
import { expect, test } from 'vitest';
import { batteryScores } from '../../src/protocol/battery-scores.js';
import { knownOfMarks, scoresOfMarks, scoresOfReply } from '../../src/protocol/scores.js';
import { listReply, makeBattery, makeProtocol, plain, targets, validate } from './make.js';

const LABELS = { right: { points: 1 }, half: { points: 0.5 }, wrong: { points: 0 } };
const NAMES = Object.keys(LABELS);

/** Two tasks share one protocol, whose scores share items and stop after two failures. A third is a list. */
const SPAN = makeProtocol({
  labels: LABELS,
  items: targets(3, (index) => ({ attrs: { length: index + 2 } })),
  stop: { after: 2 },
  scores: {
    total: { sum: {} },
    errors: { count: { where: { label: 'wrong' } } },
    longest: { max: { attr: 'length', where: { label: 'right' } } },
    odds: { ratio: { of: 'total', to: 'errors' } },
  },
});
const LIST = makeProtocol({
  labels: LABELS,
  shape: 'list',
  items: undefined,
  scores: { total: { sum: {} }, errors: { count: { where: { label: 'wrong' } } } },
});
const PROTOCOLS = { one: SPAN, two: SPAN, list: LIST };
const [[spanForm], [listForm]] = [SPAN.forms, LIST.forms];
const INPUTS = Object.entries(PROTOCOLS).flatMap(([task, { scoreNames }]) => scoreNames.map((it) => `${task}.${it}`));

/** Works a score out from complete inputs, in the plainest way. */
function evaluate(scores, name, given) {
  if (!scores[name]) return given[name];
  const [[op, rule]] = Object.entries(scores[name]);
  const of = (other) => evaluate(scores, other, given);
  if (op === 'ratio') return Math.abs(of(rule.to)) < 1e-9 ? NaN : of(rule.of) / of(rule.to);
  if (op === 'bands') {
    const value = of(rule.of);
    return Number.isNaN(value) ? NaN : (rule.from.findLast(([least]) => value >= least - 1e-9) ?? rule.from[0])[1];
  }
  const sum = Object.entries(rule.of).reduce((total, [other, weight]) => total + weight * of(other), rule.plus ?? 0);
  return Math.min(rule.max ?? Infinity, Math.max(rule.min ?? -Infinity, sum));
}

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const BANDS = fc.constantFrom(JSON.parse('[[0,0],[1,1],[2.5,4]]'), JSON.parse('[[0,3],[1,0],[2,-1]]'));

function derived(names) {
  const name = fc.constantFrom(...names);
  const limit = (min, max) => maybe(fc.integer({ min, max }));
  const weights = fc.dictionary(name, fc.constantFrom(1, -1, 2, 0.5), { minKeys: 1, maxKeys: 3 });
  return fc.oneof(
    fc.record({ ratio: fc.record({ of: name, to: name }) }),
    fc.record({ bands: fc.record({ of: name, from: BANDS }) }),
    fc.record({ linear: fc.record({ of: weights, plus: limit(-2, 2), min: limit(-3, 0), max: limit(1, 5) }) }),
  );
}

/** Few inputs, so that most are used more than once. */
const scoresWith = (extra, fixed = {}) =>
  fc.subarray(INPUTS, { minLength: 1, maxLength: 3 }).chain((inputs) =>
    fc.record({
      ...fixed,
      a: derived(inputs),
      b: derived([...inputs, ...extra, 'a']),
      c: derived([...inputs, ...extra, 'a', 'b']),
      d: derived([...extra, 'a', 'b', 'c']),
    }),
  );

const decision = fc.constantFrom(...NAMES, 'uncertain', 'uncertain');
const span = fc.array(decision, { minLength: 3, maxLength: 3 });
/** The second task may not have been done. */
const SITTING = fc.record({ one: span, two: maybe(span), list: fc.array(decision, { maxLength: 2 }) });

function factsOf(task, decisions) {
  const marks = decisions.map((label) => (label === 'uncertain' ? undefined : { label }));
  if (task !== 'list') return { form: spanForm, scores: scoresOfMarks(spanForm, marks), known: knownOfMarks(marks) };
  const known = { marks: [], entries: marks.map((mark) => ({ target: null, mark })), open: false };
  return { form: listForm, scores: scoresOfReply(listForm, validate(listForm, listReply(listForm, decisions))), known };
}

function rangesOf(scores, sitting, numbers = {}) {
  let battery;
  try {
    battery = makeBattery(scores, PROTOCOLS);
  } catch (error) {
    fc.pre(!error.message.includes('too many combinations'));
    throw error;
  }
  const done = Object.entries(sitting).filter(([, decisions]) => decisions);
  const tasks = new Map(done.map(([task, decisions]) => [task, factsOf(task, decisions)]));
  return batteryScores(battery, { tasks, numbers: new Map(Object.entries(numbers)) });
}

const everyWay = (choices) =>
  choices.reduce((ways, options) => ways.flatMap((way) => options.map((one) => [...way, one])), [[]]);

/** The inputs under every way to decide what is undecided, and to give the numbers that are not given. */
function everyFilling(sitting, numbers) {
  const ofTasks = Object.keys(PROTOCOLS).map((task) => {
    const decisions = sitting[task] ?? Array(3).fill('uncertain');
    const ways = everyWay(decisions.map((one) => (one === 'uncertain' ? NAMES : [one])));
    const inputs = ways.map((way) => Object.entries(plain(factsOf(task, way).scores)));
    const distinct = new Map(inputs.map((entries) => [JSON.stringify(entries), entries]));
    return [...distinct.values()].map((entries) => entries.map(([score, value]) => [`${task}.${score}`, value ?? NaN]));
  });
  const ofNumbers = Object.entries(numbers).map(([name, values]) => values.map((value) => [[name, value]]));
  return everyWay([...ofTasks, ...ofNumbers]).map((way) => Object.fromEntries(way.flat()));
}

test('a battery’s range holds every way to fill in what is unresolved, and both its ends are reached', () => {
  const ofYears = fc.record({ bands: fc.record({ of: fc.constant('cohort.years'), from: BANDS }) });
  const scores = scoresWith(['cohort.drawing', 'bonus', 'penalty'], { bonus: ofYears, penalty: ofYears });
  fc.assert(
    fc.property(scores, SITTING, fc.constantFrom(0, 1, 2.5), (scores, sitting, drawing) => {
      const ways = everyFilling(sitting, { 'cohort.drawing': [drawing], 'cohort.years': [-1, 0.5, 1.5, 2.2, 9] });
      for (const [name, range] of rangesOf(scores, sitting, { 'cohort.drawing': drawing })) {
        const values = ways.map((given) => evaluate(scores, name, given));
        const defined = values.filter((value) => !Number.isNaN(value));
        expect(range === null).toBe(defined.length === 0);
        if (!range) continue;
        const [lower, upper] = [Math.min(...defined), Math.max(...defined)];
        expect(range.lower).toBeCloseTo(lower, 8);
        expect(range.upper).toBeCloseTo(upper, 8);
        expect(range.exact).toBe(upper - lower < 1e-9 && defined.length === values.length);
      }
    }),
    { seed: 16, numRuns: 150 },
  );
});

test('whatever a blank column or an unknown length turns out to be lies inside the range', () => {
  const numbers = { 'cohort.drawing': [-40, -1.001, -0.001, 0, 0.3, 1, 2.25, 900], 'one.minutes': [0.001, 1.1, 300] };
  fc.assert(
    fc.property(scoresWith(Object.keys(numbers)), SITTING, (scores, sitting) => {
      const ways = everyFilling({ ...sitting, two: ['right', 'half', 'wrong'] }, numbers);
      for (const [name, range] of rangesOf(scores, sitting.two ? { ...sitting, two: undefined } : sitting)) {
        const defined = ways.map((given) => evaluate(scores, name, given)).filter((value) => !Number.isNaN(value));
        expect(defined.filter((value) => !(value >= range?.lower - 1e-6 && value <= range?.upper + 1e-6))).toEqual([]);
      }
    }),
    { seed: 16, numRuns: 100 },
  );
});

test('a blank number leaves just what it can change open', () => {
  const scores = {
    drawing: { linear: { of: { 'cohort.drawing': 1 }, min: 0, max: 5 } },
    total: { linear: { of: { 'one.total': 1, drawing: 1 } } },
    spoken: { linear: { of: { total: 1, drawing: -1 } } },
    capped: { linear: { of: { 'one.total': 1, 'cohort.drawing': 1 }, max: 30 } },
    rate: { ratio: { of: 'one.total', to: 'one.minutes' } },
    share: { ratio: { of: 'one.total', to: 'total' } },
    per: { ratio: { of: 'one.total', to: 'drawing' } },
  };
  expect(plain(rangesOf(scores, { one: ['right', 'right', 'half'] }))).toEqual({
    drawing: [0, 5],
    total: [2.5, 7.5],
    spoken: 2.5,
    capped: [-Infinity, 30],
    rate: [0, Infinity],
    share: [1 / 3, 1],
    per: [0.5, Infinity],
  });
});

test('a list that was not done could have held any number of words', () => {
  const scores = {
    banded: { bands: { of: 'list.total', from: JSON.parse('[[0,0],[11,1]]') } },
    over: { linear: { of: { 'list.total': 1 }, plus: -10 } },
    quotient: { ratio: { of: 'one.total', to: 'over' } },
    nothing: { linear: { of: { over: 1, 'list.total': -1, 'one.total': 0.1 } } },
  };
  // The divisor comes within half a point of zero, from either side.
  expect(plain(rangesOf(scores, { one: ['right', 'right', 'right'] }))).toEqual({
    banded: [0, 1],
    over: [-10, Infinity],
    quotient: [-6, 6],
    nothing: -9.7,
  });
});

test('a task that was not done could have been given in any of its forms', () => {
  const forms = { short: { items: targets(2) }, long: { items: targets(5) } };
  const battery = makeBattery(
    { total: { linear: { of: { 'a.total': 2 } } } },
    { a: makeProtocol({ items: undefined, forms }) },
  );
  expect(plain(batteryScores(battery, { tasks: new Map(), numbers: new Map() }))).toEqual({ total: [0, 10] });
});
