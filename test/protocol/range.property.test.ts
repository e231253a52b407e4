import fc from 'fast-check';
import { expect, test } from 'vitest';
import { filledByRules, itemResults, scoresOfMarks, scoresOfReply } from '../../src/protocol/scores.js';
import { listReply, makeForm, targets, validate } from './make.js';

// Everything below scores one complete set of labels in the plainest way, from the file's own keys.
const POINTS = { right: 2, half: 0.5, cued: 0, wrong: 0 };
const NAMES = Object.keys(POINTS);
const labels = Object.fromEntries(NAMES.map((name) => [name, { points: POINTS[name] }]));

function standings({ items, basal, stop }, given) {
  const scored = items.flatMap((item, index) => (item.practice ? [] : [index]));
  const unitsOf = ({ over }) =>
    over === 'items'
      ? scored.map((index) => [index])
      : [...new Set(scored.map((index) => items[index].group))].map((group) =>
          scored.filter((index) => items[index].group === group),
        );
  const runsOf = (rule) =>
    unitsOf(rule)
      .map((_, at, units) => units.slice(at, at + rule.after))
      .filter((run) => run.length === rule.after)
      .map((run) => run.flat())
      .filter((run) => run.every((index) => rule.labels.includes(given[index])));
  const found = basal && runsOf(basal).findLast((run) => run[0] < basal.start)?.[0];
  const floor = found ?? 0;
  const earliestStop = found ?? (basal ? basal.start - 1 : 0);
  const ceiling =
    (stop &&
      runsOf(stop)
        .find((run) => run[0] >= earliestStop)
        ?.at(-1)) ??
    Infinity;
  return items.map((item, index) =>
    item.practice ? 'practice' : index < floor ? 'credited' : index > ceiling ? 'stopped' : 'judged',
  );
}

function evaluate(file, name, rowsFor) {
  const [[op, rule]] = Object.entries(file.scores[name]);
  const of = (other) => evaluate(file, other, rowsFor);
  if (op === 'ratio') return Math.abs(of(rule.to)) < 1e-9 ? NaN : of(rule.of) / of(rule.to);
  if (op === 'bands')
    return Number.isNaN(of(rule.of))
      ? NaN
      : (rule.from.findLast(([least]) => of(rule.of) >= least - 1e-9) ?? rule.from[0])[1];
  if (op === 'linear') {
    const sum = Object.entries(rule.of).reduce((total, [other, weight]) => total + weight * of(other), rule.plus ?? 0);
    return Math.min(rule.max ?? Infinity, Math.max(rule.min ?? -Infinity, sum));
  }
  const { label, item } = rule.where ?? {};
  const rows = rowsFor(op).filter((row) => (!label || label.includes(row.label)) && (!item || item.includes(row.item)));
  if (op === 'max') return Math.max(0, ...rows.map((row) => file.items[row.item - 1].attrs.size));
  return rows.reduce((total, row) => total + (op === 'sum' ? POINTS[row.label] : 1), 0);
}

const everyWay = (choices) =>
  choices.reduce((ways, options) => ways.flatMap((way) => options.map((one) => [...way, one])), [[]]);

function expectExactRange(range, values) {
  const defined = values.filter((value) => !Number.isNaN(value));
  if (defined.length === 0) return expect(range).toBeNull();
  const [lower, upper] = [Math.min(...defined), Math.max(...defined)];
  expect(range.lower).toBeCloseTo(lower, 8);
  expect(range.upper).toBeCloseTo(upper, 8);
  expect(range.exact).toBe(upper - lower < 1e-9 && defined.length === values.length);
}

/** A few of the random scores are refused when the protocol is read, and so have no range to check. */
function listForm(file) {
  try {
    return makeForm({ ...file, labels, shape: 'list' });
  } catch (error) {
    fc.pre(!error.message.includes('too many combinations'));
    throw error;
  }
}

const someLabels = fc.subarray(NAMES, { minLength: 1 });
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });

function scoresOver(count, shape) {
  const item =
    count > 0 ? maybe(fc.uniqueArray(fc.integer({ min: 1, max: count }), { minLength: 1 })) : fc.constant(undefined);
  const tally = fc.oneof(
    fc.record({ sum: fc.record({ where: fc.record({ label: maybe(someLabels), item }) }) }),
    fc.record({
      count: fc.record({ where: fc.record({ label: maybe(someLabels), ...(shape === 'items' && { item }) }) }),
    }),
    ...(count > 0
      ? [fc.record({ max: fc.record({ attr: fc.constant('size'), where: fc.record({ label: someLabels }) }) })]
      : []),
  );
  const derived = (names) => {
    const name = fc.constantFrom(...names);
    const limit = (min, max) => maybe(fc.integer({ min, max }));
    const from = fc.constantFrom(
      [
        [0, 0],
        [1, 1],
        [3, 2],
        [4.5, 5],
      ],
      [
        [1, 3],
        [2, 1],
        [5, -1],
      ],
    );
    const weights = fc.dictionary(name, fc.constantFrom(1, -1, 2, 0.5, -3), { minKeys: 1, maxKeys: 3 });
    return fc.oneof(
      fc.record({ ratio: fc.record({ of: name, to: name }) }),
      fc.record({ bands: fc.record({ of: name, from }) }),
      fc.record({ linear: fc.record({ of: weights, plus: limit(-2, 2), min: limit(-3, 0), max: limit(1, 6) }) }),
    );
  };
  return fc.record({
    a: tally,
    b: tally,
    c: derived(['a', 'b']),
    d: derived(['a', 'b', 'c']),
    e: derived(['a', 'c', 'd']),
  });
}

const itemsOf = (count, practice = -1) =>
  targets(count, (index) => ({ group: index >> 1, attrs: { size: (index * 3) % 5 }, practice: index === practice }));

test('every way to fill in the unresolved items lies inside the range, and both ends are reached', () => {
  const cases = fc.integer({ min: 2, max: 8 }).chain((count) => {
    const rule = {
      after: fc.integer({ min: 1, max: 3 }),
      over: fc.constantFrom('items', 'groups'),
      labels: someLabels,
    };
    const mark = fc.oneof(
      { weight: 4, arbitrary: fc.record({ label: fc.constantFrom(...NAMES) }) },
      { weight: 1, arbitrary: fc.record({ points: fc.constantFrom(0, 2) }) },
      { weight: 2, arbitrary: fc.constant(undefined) },
    );
    return fc.record({
      items: fc.integer({ min: -4, max: count - 1 }).map((practice) => itemsOf(count, practice)),
      basal: maybe(fc.record({ ...rule, start: fc.integer({ min: 1, max: count }) })),
      stop: maybe(fc.record(rule)),
      scores: scoresOver(count, 'items'),
      marks: fc
        .array(mark, { minLength: count, maxLength: count })
        .filter((marks) => marks.filter((one) => !one).length <= 4),
    });
  });
  fc.assert(
    fc.property(cases, ({ marks, ...file }) => {
      const form = makeForm({ ...file, labels });
      const ways = everyWay(
        marks.map((mark) =>
          NAMES.filter((name) => (mark?.label ?? name) === name && (mark?.points ?? POINTS[name]) === POINTS[name]),
        ),
      );
      const stood = ways.map((given) => standings(file, given));
      const rows = ways.map((given, way) =>
        stood[way].flatMap((standing, index) =>
          ['judged', 'credited'].includes(standing)
            ? [{ item: index + 1, label: standing === 'credited' ? 'right' : given[index] }]
            : [],
        ),
      );
      for (const [name, range] of scoresOfMarks(form, marks))
        expectExactRange(
          range,
          rows.map((some) => evaluate(file, name, () => some)),
        );
      const certain = stood[0].flatMap((standing, index) =>
        ['credited', 'stopped'].includes(standing) && stood.every((way) => way[index] === standing)
          ? [[index + 1, standing]]
          : [],
      );
      expect([...filledByRules(form, marks)]).toEqual(certain);
    }),
    { seed: 6, numRuns: 400 },
  );
});

test("the same holds for a list's uncertain entries, and a target is decided just where its points are certain", () => {
  const cases = fc.integer({ min: 0, max: 3 }).chain((count) =>
    fc.record({
      items: fc.constant(count > 0 ? itemsOf(count) : undefined),
      scores: scoresOver(count, 'list'),
      entries: fc.array(
        fc.record({
          decision: fc.constantFrom(...NAMES, 'uncertain', 'uncertain'),
          ...(count > 0 && { target: fc.option(fc.integer({ min: 1, max: count })) }),
        }),
        { maxLength: 5 },
      ),
    }),
  );
  fc.assert(
    fc.property(cases, ({ entries, ...file }) => {
      const form = listForm(file);
      const reply = validate(form, listReply(form, entries));
      const ways = everyWay(
        entries.map(({ decision, target }) =>
          (decision === 'uncertain' ? NAMES : [decision]).map((label) => ({ label, item: target })),
        ),
      );
      const bestOf = (rows, item) =>
        rows.filter((row) => row.item === item).sort((a, b) => POINTS[b.label] - POINTS[a.label])[0];
      const rowsFor = (rows) => (op) =>
        op === 'count' || !file.items ? rows : form.items.flatMap(({ number }) => bestOf(rows, number) ?? []);
      for (const [name, range] of scoresOfReply(form, reply))
        expectExactRange(
          range,
          ways.map((rows) => evaluate(file, name, rowsFor(rows))),
        );
      for (const { item, points } of itemResults(form, reply)) {
        const possible = [...new Set(ways.map((rows) => POINTS[bestOf(rows, item)?.label] ?? 0))];
        expect(points).toBe(possible.length === 1 ? possible[0] : null);
      }
    }),
    { seed: 6, numRuns: 80 },
  );
});

test('whatever more a list cut short could have held lies inside its range', () => {
  const cases = fc.integer({ min: 0, max: 2 }).chain((count) => {
    const entry = fc.record({
      decision: fc.constantFrom(...NAMES),
      ...(count > 0 && { target: fc.option(fc.integer({ min: 1, max: count })) }),
    });
    return fc.record({
      items: fc.constant(count > 0 ? itemsOf(count) : undefined),
      scores: scoresOver(count, 'list'),
      told: fc.array(entry, { maxLength: 3 }),
      more: fc.array(fc.array(entry), { minLength: 5 }),
    });
  });
  fc.assert(
    fc.property(cases, ({ told, more, ...file }) => {
      const form = listForm(file);
      const ranges = scoresOfReply(form, validate(form, listReply(form, told, 'uncertain')));
      for (const rest of more) {
        for (const [name, value] of scoresOfReply(form, validate(form, listReply(form, [...told, ...rest])))) {
          if (!value) continue;
          expect(value.lower).toBeGreaterThanOrEqual(ranges.get(name).lower - 1e-9);
          expect(value.upper).toBeLessThanOrEqual(ranges.get(name).upper + 1e-9);
        }
      }
    }),
    { seed: 6, numRuns: 15 },
  );
});
