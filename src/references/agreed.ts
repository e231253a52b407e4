import { uniq } from 'es-toolkit/array/uniq';
import type { Form } from '../protocol/form.js';
import { filledByRules, scoresOfMarks } from '../protocol/scores.js';
import { listed } from '../wording/figures.js';
import { firstCellOf, marksOfRating, scoredIn, scoresOfRating } from './rating-scores.js';
import type { AgreedScore, AgreementKind, ItemReference, Rating, SessionReference } from './references.js';

/** One session's ratings under `primary: { agreed, else }`. */
export interface Panel {
  /** One for each rater who must agree. Undefined: that rater did not score the session. */
  raters: (Rating | undefined)[];
  /** Those who decide where the raters do not agree, in order. */
  deciders: Rating[];
}

/** One item's or total's reference, and how it came about. It has no kind where nobody gave a score. */
interface Settled {
  value?: ItemReference;
  kind?: AgreementKind;
  /** The cell to look at, where it is not the value's own. */
  cell?: ItemReference;
}

type Given = ItemReference | undefined;

/** Item by item: what the raters all gave, else what a decider gave, else nothing. */
export function agreedReference(form: Form, panel: Panel): Omit<SessionReference, 'participant' | 'visit'> {
  const present = panel.raters.filter((rating) => rating !== undefined);
  const behind = uniq([...present, ...panel.deciders]);
  if (behind.length === 0) return {};
  const { items, scores } = agreeOnItems(form, panel);
  const primary: Rating = { rater: listed(behind.map(({ rater }) => rater).filter(Boolean)), items, totals: new Map() };
  const fromItems = scoresOfMarks(form, marksOfRating(primary));
  const hasOpenItems = scores.some(({ kind }) => kind === 'unsettled' || kind === 'incomplete');
  for (const { name } of form.scores.filter((score) => behind.some(({ totals }) => totals.has(score.name)))) {
    const totalIn = (rating: Rating | undefined): Given => rating && totalOf(form, rating, name);
    const settled = settle(panel.raters.map(totalIn), panel.deciders.map(totalIn));
    if (settled.value) primary.totals.set(name, settled.value);
    // Totals that differ only because their items do are no further dispute.
    if (!hasOpenItems && !fromItems.get(name)?.exact) scores.push(...scoreOf(`"${name}"`, settled));
  }
  const [first, second] = present;
  return { primary, second, agreement: { first, behind, scores } };
}

function agreeOnItems(form: Form, { raters, deciders }: Panel): Pick<Rating, 'items'> & { scores: AgreedScore[] } {
  // A rater who gave only totals can agree with the others on nothing else.
  if (raters.some((rating) => rating && scoredIn(rating) === 0)) {
    return { items: form.items.map(() => undefined), scores: [] };
  }
  const all = form.items.map((item) => {
    const itemIn = (rating: Rating | undefined): Given => rating?.items[item.number - 1];
    return { item, settled: settleItem(raters.map(itemIn), deciders.map(itemIn)) };
  });
  const items = all.map(({ settled }) => settled.value);
  const filled = filledByRules(form, marksOfRating({ items }));
  const counted = all.filter(({ item }) => !item.practice && !filled.has(item.number));
  return { items, scores: counted.flatMap(({ item, settled }) => scoreOf(`item ${item.number}`, settled)) };
}

/** Each facet is settled as the points are. A decider's facet counts only where it does not speak of another score. */
function settleItem(given: Given[], decided: Given[]): Settled {
  const settled = settle(given, decided);
  const { value } = settled;
  if (!isScore(value)) return settled;
  const fits = (cell: Given): boolean => !isScore(cell) || !differ(cell, value);
  const isShared = given.every((cell) => isScore(cell) && fits(cell));
  const names = uniq([...given, ...decided].flatMap((cell) => Object.keys(cell?.facets ?? {})));
  const facets = names.flatMap((name) => {
    const [shared, ...others] = uniq(given.map((cell) => cell?.facets?.[name]));
    const ruled = decided.find((cell) => fits(cell) && cell?.facets?.[name] !== undefined)?.facets?.[name];
    const facet = isShared && others.length === 0 && shared !== undefined ? shared : ruled;
    return facet === undefined ? [] : [[name, facet] as const];
  });
  return facets.length > 0 ? { ...settled, value: { ...value, facets: Object.fromEntries(facets) } } : settled;
}

function settle(given: Given[], decided: Given[]): Settled {
  const scores = given.filter(isScore);
  const ruling = decided.find(isScore);
  const [first] = scores;
  const isDisputed = scores.some((one) => scores.some((other) => differ(one, other)));
  const isComplete = scores.length === given.length;
  if (first && isComplete && !isDisputed) {
    const isOverruled = ruling && scores.some((score) => differ(score, ruling));
    const label = scores.every((score) => score.label) ? first.label : isOverruled ? undefined : ruling?.label;
    const value = { points: first.points, label, source: first.source };
    return isOverruled ? { value, kind: 'overruled', cell: ruling } : { value, kind: 'agreed' };
  }
  if (ruling) {
    const { points, label, source } = ruling;
    return { value: { points, label, source }, kind: isDisputed ? 'settled' : 'completed' };
  }
  if (!first) {
    const cell = [...given, ...decided].find(Boolean);
    return { value: cell && { points: null, missing: cell.missing, source: cell.source } };
  }
  const { points, source } = first;
  if (isComplete && scores.every((score) => score.points === points)) {
    return { value: { points, source }, kind: 'unlabelled' };
  }
  return isDisputed
    ? { value: { points: null, missing: 'the raters differ', source }, kind: 'unsettled' }
    : { value: { points: null, missing: 'not every rater scored it', source }, kind: 'incomplete' };
}

/** A rating's own total, so that the sum of a sheet that holds only disputes is never taken for one. */
function totalOf(form: Form, rating: Rating, score: string): Given {
  const range = scoresOfRating(form, rating).get(score);
  const typed = rating.totals.get(score);
  const source = typed?.source ?? firstCellOf(rating);
  return source && (range?.exact ? { points: range.lower, source } : typed && { ...typed, points: null });
}

function scoreOf(what: string, { kind, value, cell = value }: Settled): AgreedScore[] {
  return kind && cell ? [{ what, kind, source: cell.source }] : [];
}

function isScore(cell: Given): cell is ItemReference & { points: number } {
  return typeof cell?.points === 'number';
}

function differ(one: ItemReference, other: ItemReference): boolean {
  return one.points !== other.points || Boolean(one.label && other.label && one.label !== other.label);
}
