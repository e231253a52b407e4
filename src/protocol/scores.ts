import { maxBy } from 'es-toolkit/array/maxBy';
import { uniq } from 'es-toolkit/array/uniq';
import { type Form, NOT_SAID, pointsOf, type ScoreRange, UNCERTAIN } from './form.js';
import { itemStepper } from './item-steps.js';
import { isCurved, listStepper } from './list-steps.js';
import { fillingsOf, type Known, type Mark } from './marks.js';
import { compile, type LeafFeed, searchRange, type Step } from './range.js';
import { type RuledItem, ruledItemsOf, type RuleOutcome } from './rules.js';
import type { Decision, Judgement, ValidReply } from './validate.js';

export type { Mark } from './marks.js';
export type { ScoreRange } from './form.js';

/** Each score's range by name, in declared order. Null: it has no value, as a ratio to zero. It may be shared, so leave it as it is. */
export type Scores = ReadonlyMap<string, Readonly<ScoreRange> | null>;

export interface ItemResult extends Decision {
  /** As judged, before any basal or stop rule. Null where the decision is `uncertain`. */
  points: number | null;
}

/** One result for each item that was asked for, in order, practice items included. A recall list has one for each target, and fluency none. */
export function itemResults(form: Form, reply: ValidReply): ItemResult[] {
  const resultOf = (item: number, judgement: Judgement): ItemResult => {
    const { heard, reason, decision, confidence, facets } = judgement;
    return { item, heard, reason, decision, confidence, facets, points: pointsOf(form, decision) ?? null };
  };
  if (reply.shape === 'items') return reply.items.map((one) => resultOf(one.item, one));
  const facets = Object.fromEntries(form.facets.map(({ name }) => [name, null]));
  const blank = { heard: null, reason: null, confidence: null, facets };
  return form.items.map(({ number }) => {
    const said = reply.entries.filter(({ target }) => target === number).map((entry) => resultOf(number, entry));
    const best = maxBy(said, ({ points }) => points ?? -Infinity);
    if (best?.points === form.maxPoints) return best;
    const doubt = said.find(({ points }) => points === null);
    if (reply.outcome === UNCERTAIN) return doubt ?? resultOf(number, { ...blank, decision: UNCERTAIN });
    return doubt ?? best ?? resultOf(number, { ...blank, decision: NOT_SAID });
  });
}

/** The scores of a valid reply, or of the valid replies to a test's parts. What none of them decides is unresolved. */
export function scoresOfReply(form: Form, ...replies: ValidReply[]): Scores {
  const markOf = ({ decision, facets }: Judgement): Mark | undefined =>
    decision === UNCERTAIN ? undefined : { label: decision, facets };
  const marks = form.items.map((): Mark | undefined => undefined);
  for (const reply of replies) {
    if (reply.shape === 'list') {
      const entries = reply.entries.map((entry) => ({ target: entry.target, mark: markOf(entry) }));
      return search(form, { marks: [], entries, open: reply.outcome === UNCERTAIN });
    }
    for (const decision of reply.items) marks[decision.item - 1] = markOf(decision);
  }
  return scoresOfMarks(form, marks);
}

/** The scores of a score sheet: `marks[n - 1]` is item n, or target n of a recall list. A hole is unresolved. */
export function scoresOfMarks(form: Form, marks: readonly (Mark | undefined)[]): Scores {
  return marks.some(Boolean) ? search(form, knownOfMarks(marks)) : (form.widest ?? compiledOf(form).unresolved);
}

/** A score sheet does not say what else was said. */
export function knownOfMarks(marks: Known['marks']): Known {
  return { ...NOTHING, marks };
}

/** Makes the steps in which one recording gives to these feeds, which are all tallies of its form. */
export function stepperOf(
  form: Form,
  feeds: readonly LeafFeed[],
  curved: boolean,
  ruledItems = compiledOf(form).ruledItems,
): (known: Known) => Step[] {
  const tallies = feeds.flatMap(({ leaf }) => (leaf.op === 'input' ? [] : leaf));
  return form.shape === 'list' ? listStepper(form, tallies, curved) : itemStepper(form, ruledItems, tallies);
}

type Filled = Exclude<RuleOutcome, 'judged'>;

/** The items that a basal or stop rule fills in, by number, however the unresolved marks are resolved. */
export function filledByRules(form: Form, marks: readonly (Mark | undefined)[]): Map<number, Filled> {
  let states = new Set([0]);
  const layers = compiledOf(form).ruledItems.map(({ item, movesFrom }) => {
    const fillings = fillingsOf(form, marks[item.number - 1], []);
    const moves = [...states].flatMap((from) =>
      fillings.flatMap(({ label }) => movesFrom(from)(label)).map((move) => ({ from, ...move })),
    );
    states = new Set(moves.map(({ to }) => to));
    return { item, moves };
  });
  const filled: [number, Filled][] = [];
  for (const { item, moves } of layers.reverse()) {
    const live = moves.filter(({ to }) => states.has(to));
    states = new Set(live.map(({ from }) => from));
    const [outcome, rival] = uniq(live.map((move) => move.outcome));
    if (outcome && outcome !== 'judged' && !rival) filled.push([item.number, outcome]);
  }
  return new Map(filled.reverse());
}

/** The scores whose exact range would take too long when nothing is resolved. */
export function tangledScores(form: Form): string[] {
  return form.scores.map(({ name }) => name).filter((name) => !compiledOf(form).unresolved.has(name));
}

function search(form: Form, known: Known): Scores {
  return new Map(compiledOf(form).scores.map(({ name, rangeOf }) => [name, rangeOf(known) ?? null]));
}

const NOTHING: Known = { marks: [], entries: [], open: true };
export const MOST_PATHS = 10_000;

interface CompiledForm {
  ruledItems: RuledItem[];
  scores: { name: string; rangeOf: (known: Known, limit?: number) => ScoreRange | null | undefined }[];
  /** It lacks the tangled scores, for which a protocol is refused. */
  unresolved: Scores;
}

/** Compiling a form takes several times as long as scoring a reply by it. */
const compiledForms = new WeakMap<Form, CompiledForm>();

function compiledOf(form: Form): CompiledForm {
  let compiled = compiledForms.get(form);
  if (!compiled) compiledForms.set(form, (compiled = compileForm(form)));
  return compiled;
}

function compileForm(form: Form): CompiledForm {
  const ruledItems = ruledItemsOf(form);
  const scores = form.scores.map(({ name, formula }) => {
    const program = compile(formula);
    const stepsOf = stepperOf(form, program.feeds, isCurved(formula), ruledItems);
    return { name, rangeOf: (known: Known, limit?: number) => searchRange(program, stepsOf(known), limit) };
  });
  const unresolved = new Map<string, ScoreRange | null>();
  for (const { name, rangeOf } of scores) {
    const range = rangeOf(NOTHING, MOST_PATHS);
    if (range !== undefined) unresolved.set(name, range);
  }
  return { ruledItems, scores, unresolved };
}
