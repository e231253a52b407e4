import { type Form, NOT_SAID, pointsOf, scoredItems, UNCERTAIN } from './form.js';
import { itemStepper } from './item-steps.js';
import { listStepper } from './list-steps.js';
import { fillingsOf, type Known, type Mark } from './marks.js';
import { compile, type Program, type ScoreRange, searchRange, type Step } from './range.js';
import { type Machine, machineOf, type RuleOutcome } from './rules.js';
import type { Decision, Judgement, ValidReply } from './validate.js';

export type { Mark } from './marks.js';
export type { ScoreRange } from './range.js';

/** Each score's range by name, in declared order. Null: it has no value, as a ratio to zero. It may be shared, so leave it as it is. */
export type Scores = ReadonlyMap<string, Readonly<ScoreRange> | null>;

export interface ItemResult extends Decision {
  /** As judged, before any basal or stop rule. Null where the decision is `uncertain`. */
  points: number | null;
}

/** One result for each item, practice items included: `[n - 1]` is item n. A recall list has one for each target, and fluency none. */
export function itemResults(form: Form, reply: ValidReply): ItemResult[] {
  const worth = ({ decision }: Judgement): number | null => pointsOf(form, decision) ?? null;
  const resultOf = (item: number, judgement: Judgement): ItemResult => {
    const { heard, reason, decision, confidence, facets } = judgement;
    return { item, heard, reason, decision, confidence, facets, points: worth(judgement) };
  };
  if (reply.shape === 'items') return reply.items.map((one) => resultOf(one.item, one));
  const facets = Object.fromEntries(form.facets.map(({ name }) => [name, null]));
  return form.items.map(({ number }) => {
    const entries = reply.entries.filter(({ target }) => target === number);
    const best = entries.filter((entry) => worth(entry) !== null).sort((a, b) => worth(b)! - worth(a)!)[0];
    const blank = { heard: null, reason: null, confidence: null, facets };
    const doubt =
      entries.find((entry) => worth(entry) === null) ??
      (reply.outcome === UNCERTAIN ? { ...blank, decision: UNCERTAIN } : undefined);
    const chosen = best && worth(best) === form.maxPoints ? best : (doubt ?? best ?? { ...blank, decision: NOT_SAID });
    return resultOf(number, chosen);
  });
}

/** The scores of a valid reply. With none (invalid, failed or missing), everything is unresolved. */
export function scoresOfReply(form: Form, reply?: ValidReply): Scores {
  if (!reply) return scoresOfMarks(form, []);
  const markOf = ({ decision, facets }: Judgement): Mark | undefined =>
    decision === UNCERTAIN ? undefined : { label: decision, facets };
  if (reply.shape === 'items') return scoresOfMarks(form, reply.items.map(markOf));
  const entries = reply.entries.map((entry) => ({ target: entry.target, mark: markOf(entry) }));
  return search(form, { marks: [], entries, open: reply.outcome === UNCERTAIN });
}

/** The scores of a score sheet: `marks[n - 1]` is item n, or target n of a recall list. A hole is unresolved. */
export function scoresOfMarks(form: Form, marks: readonly (Mark | undefined)[]): Scores {
  if (marks.some(Boolean)) return search(form, { ...NOTHING, marks });
  return (preparedOf(form).unresolved ??= search(form, NOTHING));
}

/** The items that a basal or stop rule fills in, by number, however the unresolved marks are resolved. */
export function filledByRules(
  form: Form,
  marks: readonly (Mark | undefined)[],
): Map<number, Exclude<RuleOutcome, 'judged'>> {
  const { machine } = preparedOf(form);
  let states = new Set([0]);
  const layers = scoredItems(form).map((item, index) => {
    const fillings = fillingsOf(form, marks[item.number - 1], []);
    const moves = [...states].flatMap((from) =>
      fillings.flatMap(({ label }) => machine(from, index, label)).map((move) => ({ from, ...move })),
    );
    states = new Set(moves.map(({ to }) => to));
    return { item, moves };
  });
  const filled = new Map<number, Exclude<RuleOutcome, 'judged'>>();
  for (const { item, moves } of layers.reverse()) {
    const live = moves.filter(({ to }) => states.has(to));
    states = new Set(live.map(({ from }) => from));
    const { standing } = live[0]!;
    if (standing !== 'judged' && live.every((move) => move.standing === standing)) filled.set(item.number, standing);
  }
  return new Map([...filled].reverse());
}

/** The scores whose exact range would take too long when nothing is resolved. */
export function tangledScores(form: Form): string[] {
  const tangled = preparedOf(form).scores.filter(
    ({ program, stepsOf }) => searchRange(program, stepsOf(NOTHING), MOST_PATHS) === undefined,
  );
  return tangled.map(({ name }) => name);
}

const NOTHING: Known = { marks: [], entries: [], open: true };
const MOST_PATHS = 10_000;

interface Prepared {
  machine: Machine;
  scores: { name: string; program: Program; stepsOf(known: Known): Step[] }[];
  unresolved?: Scores;
}

const prepared = new WeakMap<Form, Prepared>();

function preparedOf(form: Form): Prepared {
  if (!prepared.has(form)) {
    const machine = machineOf(form, scoredItems(form));
    const scores = form.scores.map(({ name, formula }) => {
      const program = compile(formula);
      const { tallies } = program;
      return {
        name,
        program,
        stepsOf: form.shape === 'list' ? listStepper(form, formula, tallies) : itemStepper(form, machine, tallies),
      };
    });
    prepared.set(form, { machine, scores });
  }
  return prepared.get(form)!;
}

function search(form: Form, known: Known): Scores {
  return new Map(
    preparedOf(form).scores.map(({ name, program, stepsOf }) => [name, searchRange(program, stepsOf(known)) ?? null]),
  );
}
