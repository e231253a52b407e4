import type { BatteryLeaf, Formula, ScoreRange, Tally } from './form.js';

/** One item or entry, as the search meets it. */
export interface Step {
  /** Each way to go on from a state of the rules, with what it gives to each tally. */
  options(state: number): Option[];
  /** The item that it concerns, if just one. */
  item?: number;
  /** The feeds that its amounts are for, where they are not all of the program's. */
  feeds?: readonly LeafFeed[];
}

export interface Option {
  to: number;
  amounts: readonly number[];
}

/** Stands for "any number more" in an amount. Sums of it and of quarter points are still exact. */
export const ENDLESS = 2 ** 44;

/** A formula laid out for the search. Each part of it has a register, but for sums that add straight into another. */
interface Program {
  feeds: LeafFeed[];
  /** Inner parts first; the last one feeds register 0, which is the score. */
  parts: Part[];
  /** For each register: whether the score only rises, or only falls, with it when all else is fixed. */
  monotone: boolean[];
}

interface Feed {
  register: number;
  weight: number;
  monotone: boolean;
}

/** A tally or a battery's input, with the register that it feeds. */
export interface LeafFeed extends Feed {
  leaf: Tally | BatteryLeaf;
}

interface Part extends Feed {
  inputs: number[];
  leaves: LeafFeed[];
  value: (...inputs: number[]) => number;
}

export function compile(root: Formula): Program {
  const program: Program = { feeds: [], parts: [], monotone: [true] };
  const lay = (formula: Formula, feed: Feed): void => {
    const from = program.feeds.length;
    const input = (monotone = feed.monotone): Feed => ({
      register: program.monotone.push(monotone) - 1,
      weight: 1,
      monotone,
    });
    const addPart = (inputs: Feed[], value: Part['value']): void => {
      const leaves = program.feeds.slice(from);
      program.parts.push({ ...feed, inputs: inputs.map(({ register }) => register), leaves, value });
    };
    if (formula.op === 'ratio') {
      const [above, below] = [input(), input(false)];
      lay(formula.of, above);
      lay(formula.to, below);
      // An input is no sum, so it has nothing to round away, and it may stand for a divisor next to zero.
      const divisor = formula.to.op === 'input' ? Number : settle;
      addPart([above, below], (of, to) => (divisor(to) === 0 ? NaN : (settle(of) * formula.times) / divisor(to)));
    } else if (formula.op === 'bands') {
      const own = input();
      lay(formula.of, own);
      addPart([own], (of) =>
        Number.isNaN(of) ? of : formula.from.reduce((reached, band) => (settle(of) >= band[0] ? band : reached))[1],
      );
    } else if (formula.op === 'linear') {
      const { terms, plus, min, max } = formula;
      const own = min === -Infinity && max === Infinity ? undefined : input();
      const into = own ?? feed;
      for (const term of terms) lay(term.of, { ...into, weight: into.weight * term.weight });
      addPart(own ? [own] : [], own ? (sum) => Math.min(max, Math.max(min, sum + plus)) : () => plus);
    } else {
      const own = formula.op === 'max' ? input() : undefined;
      program.feeds.push({ ...(own ?? feed), leaf: formula });
      if (own) addPart([own], (highest) => highest);
    }
  };
  lay(root, { register: 0, weight: 1, monotone: true });
  return program;
}

/** So few cost less to carry than to compare. */
const FEW_PATHS = 8;

/** The state of the rules, then the registers. */
interface Path {
  state: number;
  registers: number[];
}

/**
 * Walks the steps with every distinct partial result, so scores that share items stay tied to each other. A part is
 * worked out as soon as its last item is past, and partial results that lie between two others are dropped.
 * Gives null where no filling defines the score, and undefined where over `limit` partial results had to be kept.
 */
export function searchRange(program: Program, steps: Step[], limit = Infinity): ScoreRange | null | undefined {
  const parts = program.parts.map((part) => ({ part, lastStep: steps.findLastIndex((step) => bearsOn(step, part)) }));
  let paths: Path[] = [{ state: 0, registers: program.monotone.map(() => 0) }];
  const workOutAfter = (index: number): void => {
    for (const { part, lastStep } of parts) if (lastStep === index) for (const path of paths) workOut(part, path);
  };
  workOutAfter(-1);
  for (const [index, step] of steps.entries()) {
    paths = advance(program, paths, step);
    workOutAfter(index);
    if (paths.length > FEW_PATHS) paths = thin(program, paths);
    if (paths.length > limit) return undefined;
  }
  const values = paths.map(({ registers }) => registers[0]!).filter((value) => !Number.isNaN(value));
  if (values.length === 0) return null;
  const lower = asBound(values.reduce((a, b) => Math.min(a, b)));
  const upper = asBound(values.reduce((a, b) => Math.max(a, b)));
  // Two routes to one third can differ in their last bit.
  if (upper - lower > 1e-9) return { lower, upper, exact: false };
  return { lower, upper: lower, exact: values.length === paths.length };
}

function bearsOn({ item, feeds }: Step, { leaves }: Part): boolean {
  const reads = ({ leaf }: LeafFeed): boolean =>
    item === undefined || leaf.op === 'input' || (leaf.where.items?.includes(item) ?? true);
  return leaves.some((feed) => (feeds?.includes(feed) ?? true) && reads(feed));
}

function advance(program: Program, paths: Path[], step: Step): Path[] {
  const { feeds = program.feeds } = step;
  const next: Path[] = [];
  for (const path of paths) {
    const options = step.options(path.state);
    for (const { to, amounts } of options) {
      const registers = options.length > 1 ? path.registers.slice() : path.registers;
      feeds.forEach(({ leaf, register, weight }, index) => {
        const held = registers[register]!;
        const amount = amounts[index]!;
        registers[register] = leaf.op === 'max' ? Math.max(held, amount) : held + weight * amount;
      });
      next.push({ state: to, registers });
    }
  }
  return next;
}

function workOut({ inputs, register, weight, value }: Part, { registers }: Path): void {
  registers[register]! += weight * value(...inputs.map((input) => registers[input]!));
  for (const input of inputs) registers[input] = 0;
}

/** Of paths that differ only in one monotone register, the two ends decide the range. */
function thin({ monotone }: Program, all: Path[]): Path[] {
  const varying = [...monotone.keys()].filter((register) =>
    all.some(({ registers }) => registers[register] !== all[0]?.registers[register]),
  );
  const pivots = varying.filter((register) => monotone[register]);
  let paths = all;
  for (const pivot of pivots.length > 0 ? pivots : [0]) {
    const others = varying.filter((register) => register !== pivot);
    const ends = new Map<number | string, [Path, Path]>();
    const valueOf = ({ registers }: Path): number => registers[pivot]!;
    for (const path of paths) {
      const value = valueOf(path);
      let key: number | string = Number.isNaN(value) ? -1 - path.state : path.state;
      for (const other of others) key = `${key} ${path.registers[other]}`;
      const pair = ends.get(key);
      if (!pair) ends.set(key, [path, path]);
      else if (value < valueOf(pair[0])) pair[0] = path;
      else if (value > valueOf(pair[1])) pair[1] = path;
    }
    paths = [...ends.values()].flatMap(([low, high]) => (low === high ? [low] : [low, high]));
  }
  return paths;
}

/** Rounds away what binary fractions leave over, so that 0.1 + 0.2 reaches a band at 0.3 and equals a clinician's 0.3. */
function settle(value: number): number {
  const rounded = Math.round(value * 1e6) / 1e6;
  return Math.abs(value - rounded) < 1e-9 ? rounded + 0 : value;
}

function asBound(value: number): number {
  return Math.abs(value) > Math.sqrt(ENDLESS) * 100 ? value * Infinity : settle(value);
}
