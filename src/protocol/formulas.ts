import { zipWith } from 'es-toolkit/array/zipWith';
import { isEqual } from 'es-toolkit/predicate/isEqual';
import type { Form, FormParts, Formula, Item, Score, Where } from './form.js';
import { chosenFrom, groupsNamed, labelsNamed, namesOf } from './labels.js';
import type { Complain, ProtocolKeys, ScoreFile, WhereFile } from './schema.js';

const TOTAL: Formula = { op: 'sum', where: { facets: [] } };

/** The most scores that one score may be built from, counting each use. */
export const MAX_USES = 200;

/** Turns named scores into formulas, with each name replaced by what it stands for. */
export function buildScores(written: Record<string, ScoreFile>, parts: FormParts, complain: Complain): Score[] {
  const scores = new Map(Object.entries(written));
  const names = [...scores.keys()];
  if (names.length === 0) return [{ name: 'total', formula: TOTAL }];
  return [...scores].map(([name, score]) => {
    checkScoreName(name, ['scores', name], complain);
    let uses = 0;
    const expand = (current: string, definition: ScoreFile, trail: string[]): Formula =>
      buildFormula(definition, ['scores', current], parts, complain, (used, path) => {
        chosenFrom(used, names, 'score', path, complain);
        const inner = scores.get(used);
        if (trail.includes(used))
          complain(path, `The score "${used}" is built from itself.`, 'Build it from other scores.');
        else if (++uses > MAX_USES)
          complain(['scores', name], `It is built from over ${MAX_USES} scores.`, 'Use fewer.');
        else if (inner) return expand(used, inner, [...trail, used]);
        return TOTAL;
      });
    return { name, formula: expand(name, score, [name]) };
  });
}

function buildFormula(
  score: ScoreFile,
  at: ProtocolKeys,
  parts: FormParts,
  complain: Complain,
  use: (name: string, path: ProtocolKeys) => Formula,
): Formula {
  const operators = Object.keys(score);
  if (operators.length !== 1) {
    const message = `A score takes one operator, and this has ${operators.length}.`;
    complain(at, message, 'Use one of: sum, count, max, bands, linear, ratio.');
    return TOTAL;
  }
  const path = [...at, ...operators];
  const { sum, count, max } = score;
  const derived = buildDerived(score, at, complain, use);
  if (derived) return derived;
  const where = buildWhere((sum ?? count ?? max)?.where, [...path, 'where'], parts, complain);
  if (max) {
    // With no label named, the longest span would be the longest given, right or wrong.
    if (!where.labels) complain(path, 'A max needs the labels that count.', 'Add where: { label: NAME }.');
    const items = parts.items.filter((item) => !item.practice && (where.items?.includes(item.number) ?? true));
    checkAttr(max.attr, items, [...path, 'attr'], complain);
    return { op: 'max', attr: max.attr, where };
  }
  if (count && where.items && parts.shape === 'list') {
    const message = "A count of a list's entries cannot select items or groups.";
    complain([...path, 'where'], message, 'Use sum, which goes by target.');
  }
  return { op: count ? 'count' : 'sum', where };
}

/** The formula of a score that is built from others, or undefined where it has another operator. */
export function buildDerived(
  score: Pick<ScoreFile, 'bands' | 'linear' | 'ratio'>,
  at: ProtocolKeys,
  complain: Complain,
  use: (name: string, path: ProtocolKeys) => Formula,
): Formula | undefined {
  const path = [...at, ...Object.keys(score)];
  const { bands, linear, ratio } = score;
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
    const { of, to, times = 1 } = ratio;
    return { op: 'ratio', of: use(of, [...path, 'of']), to: use(to, [...path, 'to']), times };
  }
  return undefined;
}

export function constant(value: number): Formula {
  return { op: 'linear', terms: [], plus: value, min: -Infinity, max: Infinity };
}

/** The form with a number in its main score's place, so that a score that is built from that one follows. */
export function withMainScore(form: Form, value: number): Form {
  const main = form.scores[0]?.formula;
  const fix = (formula: Formula): Formula => {
    if (isEqual(formula, main)) return constant(value);
    if (formula.op === 'bands') return { ...formula, of: fix(formula.of) };
    if (formula.op === 'ratio') return { ...formula, of: fix(formula.of), to: fix(formula.to) };
    if (formula.op !== 'linear') return formula;
    return { ...formula, terms: formula.terms.map(({ weight, of }) => ({ weight, of: fix(of) })) };
  };
  return { ...form, scores: form.scores.map(({ name, formula }) => ({ name, formula: fix(formula) })) };
}

/** JavaScript moves keys that are numbers to the front, and the first score is the primary one. */
export function checkScoreName(name: string, path: ProtocolKeys, complain: Complain): void {
  if (/^\d+$/.test(name)) complain(path, 'A score cannot be named by a number.', 'Start its name with a letter.');
}

function buildWhere(
  written: WhereFile = {},
  path: ProtocolKeys,
  { labels, facets, items }: FormParts,
  complain: Complain,
): Where {
  const where: Where = { labels: labelsNamed(written.label, labels, [...path, 'label'], complain), facets: [] };
  for (const [name, values] of Object.entries(written.facet ?? {})) {
    const at = [...path, 'facet', name];
    chosenFrom(name, namesOf(facets), 'facet', at, complain);
    const facet = facets.find((one) => one.name === name);
    if (facet) where.facets.push([name, chosenFrom(values, namesOf(facet.values), 'value', at, complain)]);
  }
  if (written.group === undefined && written.item === undefined) return where;

  const groups =
    written.group === undefined ? undefined : groupsNamed(written.group, items, [...path, 'group'], complain);
  const numbers = written.item === undefined ? undefined : [written.item].flat();
  for (const number of numbers?.filter((number) => number > items.length) ?? []) {
    complain([...path, 'item'], `There is no item ${number}.`, `The form has ${items.length} items.`);
  }
  const chosen = items
    .filter((item) => !groups || groups.some((group) => group === item.group))
    .filter((item) => !numbers || numbers.includes(item.number));
  return { ...where, items: chosen.map((item) => item.number) };
}

function checkAttr(attr: string, items: Item[], path: ProtocolKeys, complain: Complain): void {
  const isUsable = (value?: number): boolean => value !== undefined && value >= 0;
  const lacking = items.filter((item) => !isUsable(item.attrs.get(attr))).map((item) => item.number);
  if (items.length === 0) complain(path, 'A max has no items to look at.', 'Use count or sum.');
  if (lacking.length > 0) {
    const message = `These items have no "${attr}" of 0 or more: ${lacking.join(', ')}.`;
    complain(path, message, `Give each attrs: { ${attr}: NUMBER }.`);
  }
}

function checkBands(from: [number, number][], path: ProtocolKeys, complain: Complain): void {
  const steps = zipWith(from.slice(0, -1), from.slice(1), (a, b) => ({ run: b[0] - a[0], rise: b[1] - a[1] }));
  if (steps.some(({ run }) => run <= 0))
    complain(path, 'The bands do not start at rising scores.', 'List them from the lowest.');
  else if (steps.some(({ rise }) => rise > 0) && steps.some(({ rise }) => rise < 0)) {
    complain(path, "The bands' values both rise and fall.", 'Check each [at least, value] pair.');
  }
}
