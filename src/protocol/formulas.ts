import type { Form, Formula, Item, Score, Where } from './form.js';
import { chosenFrom, labelsNamed } from './labels.js';
import type { Complain, ProtocolKeys, ScoreFile, WhereFile } from './schema.js';

type Parts = Pick<Form, 'shape' | 'labels' | 'facets' | 'items'>;

const TOTAL: Formula = { op: 'sum', where: { facets: [] } };

/** The most scores that one score may be built from, counting each use. */
const MAX_USES = 200;

/** Turns named scores into formulas, with each name replaced by what it stands for. */
export function buildScores(written: Record<string, ScoreFile>, parts: Parts, complain: Complain): Score[] {
  const names = Object.keys(written);
  if (names.length === 0) return [{ name: 'total', formula: TOTAL }];
  return names.map((name) => {
    // JavaScript moves such keys to the front, and the first score is the primary one.
    if (/^\d+$/.test(name))
      complain(['scores', name], 'A score cannot be named by a number.', 'Start its name with a letter.');
    let uses = 0;
    const expand = (trail: string[]): Formula =>
      buildFormula(written[trail.at(-1)!]!, ['scores', trail.at(-1)!], parts, complain, (used, path) => {
        chosenFrom(used, names, 'score', path, complain);
        if (trail.includes(used))
          complain(path, `The score "${used}" is built from itself.`, 'Build it from other scores.');
        else if (++uses > MAX_USES)
          complain(['scores', name], `It is built from over ${MAX_USES} scores.`, 'Use fewer.');
        else if (names.includes(used)) return expand([...trail, used]);
        return TOTAL;
      });
    return { name, formula: expand([name]) };
  });
}

function buildFormula(
  score: ScoreFile,
  at: ProtocolKeys,
  parts: Parts,
  complain: Complain,
  use: (name: string, path: ProtocolKeys) => Formula,
): Formula {
  const operators = Object.keys(score);
  if (operators.length !== 1) {
    complain(
      at,
      `A score takes one operator, and this has ${operators.length}.`,
      'Use one of: sum, count, max, bands, linear, ratio.',
    );
    return TOTAL;
  }
  const path = [...at, operators[0]!];
  const { sum, count, max, bands, linear, ratio } = score;
  if (bands) {
    checkBands(bands.from, [...path, 'from'], complain);
    return { op: 'bands', of: use(bands.of, [...path, 'of']), from: bands.from };
  }
  if (linear) {
    const { of, plus = 0, min = -Infinity, max = Infinity } = linear;
    if (min > max) complain(path, 'Its min is above its max.', 'Swap them.');
    const terms = Object.entries(of).map(([name, weight]) => ({ weight, of: use(name, [...path, 'of', name]) }));
    if (terms.length === 0)
      complain([...path, 'of'], 'It names no score.', 'Give each score a weight, as in { hits: 1 }.');
    return { op: 'linear', terms, plus, min, max };
  }
  if (ratio) {
    return {
      op: 'ratio',
      of: use(ratio.of, [...path, 'of']),
      to: use(ratio.to, [...path, 'to']),
      times: ratio.times ?? 1,
    };
  }
  const where = buildWhere((sum ?? count ?? max)!.where, [...path, 'where'], parts, complain);
  if (max) {
    // With no label named, the longest span would be the longest given, right or wrong.
    if (!where.labels) complain(path, 'A max needs the labels that count.', 'Add where: { label: NAME }.');
    checkAttr(
      max.attr,
      parts.items.filter((item) => !item.practice && (where.items?.includes(item.number) ?? true)),
      [...path, 'attr'],
      complain,
    );
    return { op: 'max', attr: max.attr, where };
  }
  if (count && where.items && parts.shape === 'list') {
    complain(
      [...path, 'where'],
      "A count of a list's entries cannot select items or groups.",
      'Use sum, which goes by target.',
    );
  }
  return { op: count ? 'count' : 'sum', where };
}

function buildWhere(
  written: WhereFile = {},
  path: ProtocolKeys,
  { labels, facets, items }: Parts,
  complain: Complain,
): Where {
  const where: Where = { labels: labelsNamed(written.label, labels, [...path, 'label'], complain), facets: [] };
  for (const [name, values] of Object.entries(written.facet ?? {})) {
    const at = [...path, 'facet', name];
    chosenFrom(
      name,
      facets.map((facet) => facet.name),
      'facet',
      at,
      complain,
    );
    const known = facets.find((facet) => facet.name === name)?.values.map((value) => value.name);
    if (known) where.facets.push([name, chosenFrom(values, known, 'value', at, complain)]);
  }
  if (written.group === undefined && written.item === undefined) return where;

  const known = [...new Set(items.flatMap((item) => item.group ?? []))];
  const groups =
    written.group === undefined ? undefined : chosenFrom(written.group, known, 'group', [...path, 'group'], complain);
  const numbers = written.item === undefined ? undefined : [written.item].flat();
  for (const number of numbers?.filter((number) => number > items.length) ?? []) {
    complain([...path, 'item'], `There is no item ${number}.`, `The form has ${items.length} items.`);
  }
  const chosen = items.filter(
    (item) => (groups?.includes(item.group!) ?? true) && (numbers?.includes(item.number) ?? true),
  );
  return { ...where, items: chosen.map((item) => item.number) };
}

function checkAttr(attr: string, items: Item[], path: ProtocolKeys, complain: Complain): void {
  const lacking = items.filter((item) => !(item.attrs.get(attr)! >= 0)).map((item) => item.number);
  if (items.length === 0) complain(path, 'A max has no items to look at.', 'Use count or sum.');
  if (lacking.length > 0) {
    complain(
      path,
      `These items have no "${attr}" of 0 or more: ${lacking.join(', ')}.`,
      `Give each attrs: { ${attr}: NUMBER }.`,
    );
  }
}

function checkBands(from: [number, number][], path: ProtocolKeys, complain: Complain): void {
  const steps = from
    .slice(1)
    .map(([least, value], index) => ({ run: least - from[index]![0], rise: value - from[index]![1] }));
  if (steps.some(({ run }) => run <= 0))
    complain(path, 'The bands do not start at rising scores.', 'List them from the lowest.');
  else if (steps.some(({ rise }) => rise > 0) && steps.some(({ rise }) => rise < 0)) {
    complain(path, "The bands' values both rise and fall.", 'Check each [at least, value] pair.');
  }
}
