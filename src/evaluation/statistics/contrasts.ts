import { describeCell } from '../../study/cell.js';
import type { Contrast, ContrastFamily, ContrastOutcome } from '../evaluation.js';
import { FACTORS, type Crossing, type Factor } from './crossing.js';
import { withNote } from './estimate.js';
import type { Group } from './group.js';
import { estimateOf, quotient } from './intervals.js';
import { NOTHING_PLANNED, NO_REFERENCE, type CellTally } from './item-figures.js';
import type { Term } from './resampling.js';
import { SIGNIFICANT, holm, signFlip } from './significance.js';

const OUTCOMES = ['agreementAll', 'coverage', 'wrong'] as const;
const OF_FORM = 'a cell in it is not scorable, so the gap reflects the form of its replies and not how well it judges';

/** Signed cells, by their places in the task, and the number of combinations of levels that they average over. */
export interface ContrastTerms {
  terms: { sign: number; index: number }[];
  averaged: number;
}

type Member = ContrastTerms & { name: string };
type Difference = Pick<Contrast, 'delta' | 'lower' | 'upper' | 'p' | 'note'>;

interface LevelPair {
  factor: Factor;
  first: string;
  second: string;
}

/** `notScorable` holds the places of the cells whose replies mostly break the contract. */
export function contrastsOf(
  group: Group,
  tallies: readonly CellTally[],
  crossing: Crossing,
  notScorable: readonly number[],
): Contrast[] {
  const families = familiesOf(crossing);
  return OUTCOMES.flatMap((outcome) =>
    families.flatMap(([family, members]) => {
      const differences = members.map((member) => compareCells(group, tallies, outcome, member));
      const adjusted = holm(differences.map(({ p }) => p ?? 1));
      return differences.map(({ note, ...difference }, place): Contrast => {
        const pHolm = difference.p === null ? null : adjusted[place]!;
        const shown = adjusted[place]! <= SIGNIFICANT;
        const row = { task: group.task.task, outcome, family, contrast: members[place]!.name, ...difference };
        const verdict = pHolm === null || shown ? [] : ['no difference shown'];
        const ofForm = members[place]!.terms.some(({ index }) => notScorable.includes(index)) ? [OF_FORM] : [];
        return withNote({ ...row, pHolm, shown, note }, [...verdict, ...ofForm, ...crossing.notes].join('; '));
      });
    }),
  );
}

export function compareCells(
  { sample, planned, referenced }: Group,
  tallies: readonly CellTally[],
  outcome: ContrastOutcome,
  { terms, averaged }: ContrastTerms,
): Difference {
  const differences = sample.combine(
    terms.map(({ sign, index }): Term => {
      const { pairs, decided, wrong } = tallies[index]!;
      return [sign, { agreementAll: pairs.agreeing, coverage: decided, wrong }[outcome]];
    }),
  );
  const [items, whyNone] = outcome === 'coverage' ? [planned, NOTHING_PLANNED] : [referenced, NO_REFERENCE];
  const statistic = quotient(differences, sample.combine([[averaged, items]]));
  const { value: delta, lower, upper, note } = estimateOf(sample, statistic, 'difference', whyNone);
  return { delta, lower, upper, p: delta === null ? null : signFlip(differences.values), note };
}

function familiesOf({ levels, cells }: Crossing): [ContrastFamily, Member[]][] {
  const levelPairs = (factor: Factor): LevelPair[] =>
    pairsOf(levels[factor]).map(([first, second]) => ({ factor, first, second }));
  const effect = (pairs: LevelPair[]): Member => {
    const terms = cells
      .map(({ cell, index }) => ({
        sign: pairs.reduce((sign, { factor, first, second }) => sign * signOf(cell[factor], first, second), 1),
        index,
      }))
      .filter(({ sign }) => sign !== 0);
    const name = pairs.map(({ first, second }) => `${first}-${second}`).join('*');
    return { name, terms, averaged: terms.length / 2 ** pairs.length };
  };
  const interactions = pairsOf(FACTORS).flatMap(([one, other]) =>
    levelPairs(one).flatMap((a) => levelPairs(other).map((b) => effect([a, b]))),
  );
  const simple = pairsOf(cells).flatMap((pair): Member[] => {
    const [factor, ...others] = FACTORS.filter((name) => pair[0].cell[name] !== pair[1].cell[name]);
    if (others.length > 0) return [];
    const order = levels[factor!];
    const [a, b] = pair.toSorted((x, y) => order.indexOf(x.cell[factor!]) - order.indexOf(y.cell[factor!]));
    return [{ name: `${describeCell(a!.cell)}-${describeCell(b!.cell)}`, ...oneAgainst(a!.index, b!.index) }];
  });
  return [
    ...FACTORS.map((factor): [Factor, Member[]] => [factor, levelPairs(factor).map((pair) => effect([pair]))]),
    ['interaction', interactions],
    ['simple', simple],
  ];
}

export function oneAgainst(first: number, second: number): ContrastTerms {
  const terms = [
    { sign: 1, index: first },
    { sign: -1, index: second },
  ];
  return { terms, averaged: 1 };
}

function signOf(level: string, first: string, second: string): number {
  return Number(level === first) - Number(level === second);
}

function pairsOf<T>(values: readonly T[]): [T, T][] {
  return values.flatMap((first, place) => values.slice(place + 1).map((second): [T, T] => [first, second]));
}
