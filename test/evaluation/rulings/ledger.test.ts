import fc from 'fast-check';
import { expect, test } from 'vitest';
import { differ, itemKeyOf, Ledger } from '../../../src/evaluation/rulings/ledger.js';

const recording = { participant: 'P1', task: 'naming', visit: '', take: 1 };
const KEY = itemKeyOf({ recording, item: 1 });

const rule = (mode, score, more = {}) => ({ type: 'ruling', item: 1, mode, score, ...more });
const undo = (position, more = {}) => ({ type: 'undo', item: 1, ruling: `id${position}`, ...more });
const look = (items, more = {}) => ({ type: 'look', items, ...more });
const logOf = (steps) =>
  steps.map((step, index) => ({
    id: `id${index}`,
    at: new Date(index).toISOString(),
    recording,
    reviewer: 'Dr A',
    ...step,
  }));

test.each([
  ['a first blind score is blind', [rule('blind', 'yes')], 'yes', 'yes'],
  ['an open ruling is not', [rule('open', 'yes')], 'yes', undefined],
  [
    'a change of mind after the answers leaves the blind score',
    [rule('blind', 'yes'), rule('blind', 'no')],
    'no',
    'yes',
  ],
  ['undoing that change goes back', [rule('blind', 'yes'), rule('blind', 'no'), undo(1)], 'yes', 'yes'],
  ['an undo and a second try is not blind', [rule('blind', 'yes'), undo(0), rule('blind', 'no')], 'no', undefined],
  [
    'a packet shows no answers, so a second try there is',
    [rule('blind-packet', 'yes'), undo(0), rule('blind-packet', 'no')],
    'no',
    'no',
  ],
  ['an earlier look spoils it', [look([1]), rule('blind', 'yes')], 'yes', undefined],
  ['so does a look at the whole recording', [look('all'), rule('blind-packet', 'yes')], 'yes', undefined],
  [
    'so does a look under another spelling of the name',
    [look([1], { reviewer: 'dr. a' }), rule('blind', 'yes')],
    'yes',
    undefined,
  ],
  ['so does an open ruling that was undone', [rule('open', 'no'), undo(0), rule('blind', 'yes')], 'yes', undefined],
  ['a later look does not', [rule('blind', 'yes'), look('all')], 'yes', 'yes'],
  [
    "nor does another person's, or one at another item",
    [look('all', { reviewer: 'Dr B' }), look([2]), rule('blind', 'yes')],
    'yes',
    'yes',
  ],
  ["nobody can undo another's ruling", [rule('blind', 'yes'), undo(0, { reviewer: 'Dr B' })], 'yes', 'yes'],
  [
    'a ruling on another take is not on this one',
    [rule('blind', 'yes', { recording: { ...recording, take: 2 } })],
    undefined,
    undefined,
  ],
])('%s', (_, steps, current, blind) => {
  const standing = new Ledger(logOf(steps)).stateOn(KEY, 'Dr A');
  expect([standing.current?.score, standing.blind?.score]).toEqual([current, blind]);
});

test('two scores differ, and "cannot tell" differs from none', () => {
  expect(differ([{ score: 'yes' }, { score: 'no' }])).toBe(true);
  expect(differ([{ score: 'yes' }, { score: 'uncertain' }, { score: 'yes' }])).toBe(false);
});

test('entries amount to the same in any order, and when merged twice', () => {
  const who = fc.record({ reviewer: fc.constantFrom('Dr A', 'Dr B') });
  const step = fc.oneof(
    fc
      .tuple(fc.constantFrom('open', 'blind', 'blind-packet'), fc.constantFrom('yes', 'no'), who)
      .map((args) => rule(...args)),
    fc.tuple(fc.nat(8), who).map((args) => undo(...args)),
    fc.tuple(fc.constantFrom('all', [1], [2]), who).map((args) => look(...args)),
  );
  const logs = fc
    .array(step, { maxLength: 10 })
    .map(logOf)
    .chain((log) => fc.tuple(fc.constant(log), fc.shuffledSubarray([...log, ...log], { minLength: log.length * 2 })));
  fc.assert(
    fc.property(logs, ([log, shuffled]) => {
      expect(new Ledger(shuffled).statesOn(KEY)).toEqual(new Ledger(log).statesOn(KEY));
    }),
    { seed: 1 },
  );
});
