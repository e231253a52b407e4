import { range } from 'es-toolkit/math/range';
import { describe, expect, test } from 'vitest';
import { batteryScores } from '../../src/protocol/battery-scores.js';
import { scoresOfReply } from '../../src/protocol/scores.js';
import { listReply, makeBattery, makeForm, makeProtocol, validate } from './make.js';

const COUNTS = { hits: { sum: {} }, errors: { count: { where: { label: 'incorrect' } } } };
const LIST = { shape: 'list', items: undefined };
const SAID = ['correct', 'incorrect'];

/** Each has an extreme at a middling number of further words. `value` works it out from hits and errors. */
const SHAPES = [
  {
    name: 'a divisor that passes zero',
    scores: (hits) => ({
      over: { linear: { of: { [hits]: 1 }, plus: -7 } },
      score: { ratio: { of: hits, to: 'over' } },
    }),
    value: (hits) => hits / (hits - 7),
  },
  {
    name: 'a divisor from which errors are taken',
    scores: (hits, errors) => ({
      left: { linear: { of: { [errors]: -1 }, plus: 6 } },
      score: { ratio: { of: errors, to: 'left' } },
    }),
    value: (_hits, errors) => errors / (6 - errors),
  },
  {
    name: 'a ratio of a ratio',
    scores: (hits) => ({
      padded: { linear: { of: { [hits]: 1 }, plus: 6 } },
      share: { ratio: { of: hits, to: 'padded' } },
      score: { ratio: { of: 'share', to: 'padded' } },
    }),
    value: (hits) => hits / (hits + 6) ** 2,
  },
  {
    name: 'a ratio to a ratio',
    scores: (hits) => ({
      padded: { linear: { of: { [hits]: 1 }, plus: 6 } },
      share: { ratio: { of: hits, to: 'padded' } },
      score: { ratio: { of: 'padded', to: 'share' } },
    }),
    value: (hits) => (hits + 6) ** 2 / hits,
  },
];

const scoresOfCutShort = (form) => scoresOfReply(form, validate(form, listReply(form, SAID, 'uncertain')));

describe.each(SHAPES)('on a list that was cut short, $name', ({ scores, value }) => {
  const counts = range(1, 30);
  const values = counts.flatMap((hits) => counts.map((errors) => value(hits, errors))).filter(Number.isFinite);
  const expectHeld = ({ lower, upper }) => {
    expect(lower).toBeLessThanOrEqual(Math.min(...values) + 1e-6);
    expect(upper).toBeGreaterThanOrEqual(Math.max(...values) - 1e-6);
  };

  test("lies in a protocol's range however the list went on", () => {
    const form = makeForm({ ...LIST, scores: { ...COUNTS, ...scores('hits', 'errors') } });
    expectHeld(scoresOfCutShort(form).get('score'));
  });

  test("lies in a battery's range however the list went on", () => {
    const list = makeProtocol({ ...LIST, scores: COUNTS });
    const [form] = list.forms;
    const known = { marks: [], entries: SAID.map((label) => ({ target: null, mark: { label } })), open: true };
    const tasks = new Map([['list', { form, scores: scoresOfCutShort(form), known }]]);
    const battery = makeBattery(scores('list.hits', 'list.errors'), { list });
    expectHeld(batteryScores(battery, { tasks, numbers: new Map() }).get('score'));
  });
});
