import { uniq } from 'es-toolkit/array/uniq';
import { uniqBy } from 'es-toolkit/array/uniqBy';
import { type BatteryFormulas, type BatteryInput, inputsOf, nodesOf } from './battery-input.js';
import type { Form, Formula, ScoreRange } from './form.js';
import { constant } from './formulas.js';
import { isCurved } from './list-steps.js';
import type { Known } from './marks.js';
import { compile, ENDLESS, type Option, searchRange, type Step } from './range.js';
import { knownOfMarks, MOST_PATHS, type Scores, stepperOf } from './scores.js';

/** What one side, a cell or a rater, knows of one visit. Whatever is absent is unresolved. */
export interface VisitFacts {
  /** By task. */
  tasks: ReadonlyMap<string, TaskFacts>;
  /** Cohort values and minutes, by the input's name. */
  numbers: ReadonlyMap<string, number>;
}

export interface TaskFacts {
  form: Form;
  /** A score that is settled here is taken as it stands, so a typed total counts. The others are read from `known`. */
  scores: Scores;
  known: Known;
}

export const NOTHING_KNOWN: VisitFacts = { tasks: new Map(), numbers: new Map() };

/** A battery's scores for one visit. The search goes down to the items, so scores that share any stay tied. */
export function batteryScores(battery: BatteryFormulas, facts: VisitFacts): Scores {
  const rangeOf = (formula: Formula): ScoreRange | null =>
    unionOf(waysToSit(battery, formula, facts).map((way) => new VisitSearch(battery, way).rangeOf(formula) ?? null));
  return new Map(battery.scores.map(({ name, formula }) => [name, rangeOf(formula)]));
}

/** Whether its exact range would take too long when nothing is resolved. */
export function isTangled(battery: BatteryFormulas, formula: Formula): boolean {
  const ways = waysToSit(battery, formula, NOTHING_KNOWN);
  return ways.some((way) => new VisitSearch(battery, way, MOST_PATHS).rangeOf(formula) === undefined);
}

/** A task that was not done might have been given in any of its forms. */
function waysToSit(battery: BatteryFormulas, formula: Formula, facts: VisitFacts): VisitFacts[] {
  const used = inputsOf(battery, formula).flatMap((input) => (input.kind === 'score' ? input.task : []));
  let ways = [facts];
  for (const [task, { forms }] of battery.members) {
    if (facts.tasks.has(task) || !used.includes(task)) continue;
    const blanks = uniqBy(forms, arithmeticOf).map((form) => ({ form, scores: new Map(), known: knownOfMarks([]) }));
    ways = ways.flatMap((way) => blanks.map((blank) => ({ ...way, tasks: new Map(way.tasks).set(task, blank) })));
  }
  return ways;
}

function arithmeticOf({ items, scores }: Form): string {
  return JSON.stringify([scores, items.map(({ practice, group, attrs }) => [practice, group, [...attrs]])]);
}

function unionOf(ranges: (ScoreRange | null)[]): ScoreRange | null {
  const valued = ranges.filter((range) => range !== null);
  if (valued.length === 0) return null;
  const lower = Math.min(...valued.map((range) => range.lower));
  const upper = Math.max(...valued.map((range) => range.upper));
  return { lower, upper, exact: lower === upper && ranges.every((range) => range?.exact) };
}

/** Divides any number into one with no bound. */
const ALMOST_ZERO = 1 / ENDLESS;

/** One search for one score: settled inputs become constants, and the others become what they are made of. */
class VisitSearch {
  /** For each input that is left, by name: the values to try. */
  private readonly choices = new Map<string, number[]>();
  /** The inputs that can also take every value between those, so that only the two ends of a sum are reached. */
  private readonly continuous = new Set<string>();
  private isOverLimit = false;

  constructor(
    private readonly battery: BatteryFormulas,
    private readonly facts: VisitFacts,
    private readonly limit?: number,
  ) {}

  /** Undefined where the limit on partial results was passed. */
  rangeOf(formula: Formula): ScoreRange | null | undefined {
    const range = this.search(this.open(formula));
    return this.isOverLimit ? undefined : range;
  }

  private open(formula: Formula, task?: string): Formula {
    switch (formula.op) {
      case 'input':
        return this.openInput(formula.name);
      case 'linear':
        return { ...formula, terms: formula.terms.map(({ weight, of }) => ({ weight, of: this.open(of, task) })) };
      case 'bands':
        return { ...formula, of: this.bandsOfUnknown(formula.of, formula.from) ?? this.open(formula.of, task) };
      case 'ratio':
        return { ...formula, of: this.open(formula.of, task), to: this.asDivisor(this.open(formula.to, task)) };
      default:
        return { ...formula, task };
    }
  }

  private openInput(name: string): Formula {
    const input = this.battery.inputs.get(name);
    if (input?.kind !== 'score') {
      const number = this.facts.numbers.get(name);
      return number === undefined ? this.anyBetween([leastOf(input), ENDLESS]) : constant(number);
    }
    const { form, scores } = this.facts.tasks.get(input.task) ?? {};
    const range = scores?.get(input.score);
    if (range === null || range?.exact) return constant(range?.lower ?? NaN);
    const score = form?.scores.find((own) => own.name === input.score);
    if (!score) throw new RangeError(`The task "${input.task}" has no score "${input.score}".`);
    return this.open(score.formula, input.task);
  }

  /** An unknown number is tried in each band, and is the same number in every set of bands that looks it up. */
  private bandsOfUnknown(of: Formula, from: [number, number][]): Formula | undefined {
    const input = of.op === 'input' ? this.battery.inputs.get(of.name) : undefined;
    if (!input || input.kind === 'score' || this.facts.numbers.has(input.name)) return undefined;
    const least = leastOf(input);
    const starts = from.map(([start]) => start).filter((start) => start > least);
    this.choices.set(input.name, uniq([least, ...starts, ...(this.choices.get(input.name) ?? [])]));
    return of;
  }

  /** A quotient is most extreme where its divisor is nearest to zero, which may be at neither end. */
  private asDivisor(divisor: Formula): Formula {
    if (!nodesOf(divisor).some((node) => node.op === 'input' && this.continuous.has(node.name))) return divisor;
    const range = this.search(divisor);
    if (!range) return constant(NaN);
    const nearZero = [-ALMOST_ZERO, 0, ALMOST_ZERO].filter((value) => range.lower <= value && value <= range.upper);
    return this.anyBetween([range.lower, ...nearZero, range.upper]);
  }

  private anyBetween(values: number[]): Formula {
    const name = `#${this.choices.size}`;
    this.choices.set(name, values);
    this.continuous.add(name);
    return { op: 'input', name };
  }

  private search(formula: Formula): ScoreRange | null | undefined {
    const program = compile(formula);
    const ofInputs = [...this.choices].map(([name, values]): Step => {
      const feeds = program.feeds.filter(({ leaf }) => leaf.op === 'input' && leaf.name === name);
      return { feeds, options: () => values.map((value) => ({ to: 0, amounts: feeds.map(() => value) })) };
    });
    const ofTasks = [...this.facts.tasks].flatMap(([task, { form, known }]): Step[] => {
      const feeds = program.feeds.filter(({ leaf }) => leaf.op !== 'input' && leaf.task === task);
      if (feeds.length === 0) return [];
      const steps = stepperOf(form, feeds, isCurved(formula))(known).map((step) => ({ ...step, feeds }));
      return [...steps, { feeds: [], options: forgetRules }];
    });
    const range = searchRange(program, [...ofTasks, ...ofInputs.filter(({ feeds }) => feeds?.length)], this.limit);
    this.isOverLimit ||= range === undefined;
    return range;
  }
}

/** A cohort column may hold any number, and a cut has some length. */
function leastOf(input: BatteryInput | undefined): number {
  return input?.kind === 'minutes' ? 0 : -ENDLESS;
}

/** One task's basal and stop rules say nothing of the next. */
function forgetRules(): Option[] {
  return [{ to: 0, amounts: [] }];
}
