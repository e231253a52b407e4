import { zip } from 'es-toolkit/array/zip';
import { type Cell, describeCell } from '../../study/cell.js';
import type { Contrast, ContrastFamily } from '../evaluation.js';
import type { EvaluatedCell } from './cell-evaluation.js';
import { type Crossing, type Factor, FACTORS } from './crossing.js';
import { withNote } from './estimate.js';
import type { Group } from './group.js';
import { estimateOf, quotient } from './intervals.js';
import { NO_REFERENCE, NOTHING_PLANNED } from './item-figures.js';
import type { ParticipantValues } from './resampling.js';
import { holm, signFlip, SIGNIFICANT } from './significance.js';

export const CONTRAST_OUTCOMES = ['agreementAll', 'coverage', 'wrong'] as const;
type CellOutcome = (typeof CONTRAST_OUTCOMES)[number];

export const OF_FORM =
  'a cell in it is not scorable, so the gap reflects the form of its replies and not how well it judges';

/** Signed cells, and the number of combinations of levels that they average over. */
export interface SignedCells {
  name: string;
  terms: (EvaluatedCell & { sign: number })[];
  averaged: number;
}

export interface CellComparison extends SignedCells {
  /** The recordings that its cells were tallied on. */
  group: Group;
  notes: string[];
}

type Difference = Pick<Contrast, 'delta' | 'lower' | 'upper' | 'p' | 'note'>;

interface LevelPair {
  factor: Factor;
  first: string;
  second: string;
}

export function contrastsOf(group: Group, cells: readonly EvaluatedCell[], { levels, notes }: Crossing): Contrast[] {
  const families = familiesOf(levels, cells);
  return CONTRAST_OUTCOMES.flatMap((outcome) =>
    families.flatMap(([family, members]) => {
      const comparisons = members.map((signed) => ({ ...signed, group, notes }));
      return testFamily(outcome, family, comparisons);
    }),
  );
}

/** One family's rows on one outcome, with Holm's adjustment. */
export function testFamily(outcome: CellOutcome, family: ContrastFamily, comparisons: CellComparison[]): Contrast[] {
  const tests = comparisons.map((one) => ({ ...one, ...compareCells(one.group, outcome, one) }));
  const adjusted = holm(tests.map(({ p }) => p));
  return zip(tests, adjusted).map(([{ name, group, terms, notes, delta, lower, upper, p, note }, pHolm]) => {
    const row = { task: group.task.task, outcome, family, contrast: name, delta, lower, upper, p, note };
    const ofForm = terms.some(({ evaluation }) => evaluation.unranked?.why === 'not-scorable') ? [OF_FORM] : [];
    return withNote(withVerdict(row, pHolm), [...ofForm, ...notes].join('; '));
  });
}

export function withVerdict({ note, ...row }: Omit<Contrast, 'pHolm' | 'shown'>, pHolm: number | null): Contrast {
  const shown = pHolm !== null && pHolm <= SIGNIFICANT;
  return withNote({ ...row, pHolm, shown, note }, pHolm === null || shown ? '' : 'no difference shown');
}

export function compareCells(group: Group, outcome: CellOutcome, { terms, averaged }: SignedCells): Difference {
  const { sample, planned, referenced } = group;
  const countOf = ({ pairs, decided, wrong }: EvaluatedCell): ParticipantValues =>
    ({ agreementAll: pairs.agreeing, coverage: decided, wrong })[outcome];
  const differences = sample.combine(terms.map((term) => [term.sign, countOf(term)]));
  const [items, whyNone] = outcome === 'coverage' ? [planned, NOTHING_PLANNED] : [referenced, NO_REFERENCE];
  const statistic = quotient(differences, sample.combine([[averaged, items]]));
  const { value: delta, lower, upper, note } = estimateOf(sample, statistic, 'difference', whyNone);
  return { delta, lower, upper, p: delta === null ? null : signFlip(differences.values), note };
}

/** Every contrast among the cells that are fully crossed. */
export function familiesOf(
  levels: Crossing['levels'],
  all: readonly EvaluatedCell[],
): [ContrastFamily, SignedCells[]][] {
  const cells = all.filter(({ cell }) => FACTORS.every((factor) => levels[factor].includes(cell[factor])));
  const levelPairs = (factor: Factor): LevelPair[] =>
    pairsOf(levels[factor]).map(([first, second]) => ({ factor, first, second }));
  const effect = (pairs: LevelPair[]): SignedCells => {
    const terms = cells.map((one) => ({ ...one, sign: signOf(one.cell, pairs) })).filter(({ sign }) => sign !== 0);
    const name = pairs.map(({ first, second }) => `${first}-${second}`).join('*');
    return { name, terms, averaged: terms.length / 2 ** pairs.length };
  };
  const interactions = pairsOf(FACTORS).flatMap(([one, other]) =>
    levelPairs(one).flatMap((a) => levelPairs(other).map((b) => effect([a, b]))),
  );
  const simple = pairsOf(cells).flatMap(([a, b]) => {
    const [factor, ...others] = FACTORS.filter((name) => a.cell[name] !== b.cell[name]);
    if (!factor || others.length > 0) return [];
    const order = levels[factor];
    return order.indexOf(a.cell[factor]) < order.indexOf(b.cell[factor]) ? oneAgainst(a, b) : oneAgainst(b, a);
  });
  return [
    ...FACTORS.map((factor): [Factor, SignedCells[]] => [factor, levelPairs(factor).map((pair) => effect([pair]))]),
    ['interaction', interactions],
    ['simple', simple],
  ];
}

export function oneAgainst(first: EvaluatedCell, second: EvaluatedCell): SignedCells {
  const terms = [
    { ...first, sign: 1 },
    { ...second, sign: -1 },
  ];
  return { name: `${describeCell(first.cell)}-${describeCell(second.cell)}`, terms, averaged: 1 };
}

/** The product over the pairs of 1 for the first level, -1 for the second, and 0 for any other. */
function signOf(cell: Cell, pairs: readonly LevelPair[]): number {
  const signs = pairs.map(
    ({ factor, first, second }) => Number(cell[factor] === first) - Number(cell[factor] === second),
  );
  return signs.reduce((product, sign) => product * sign, 1);
}

export function pairsOf<T>(values: readonly T[]): [T, T][] {
  return values.flatMap((first, place) => values.slice(place + 1).map((second): [T, T] => [first, second]));
}
