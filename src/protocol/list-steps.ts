import { uniqBy } from 'es-toolkit/array/uniqBy';
import { zipWith } from 'es-toolkit/array/zipWith';
import { memoize } from 'es-toolkit/function/memoize';
import { range } from 'es-toolkit/math/range';
import type { Form, Formula, Item, Tally } from './form.js';
import { amountOf, type Filling, fillingsOf, type Known, keyOfMarks, type Mark } from './marks.js';
import { ENDLESS, type Step } from './range.js';

/** How many further entries are tried one by one, where a score is curved. */
const MOST_FURTHER_ENTRIES = 100;

/** What is known of one target: its entries, and what one more could be. */
interface Said {
  entries: (Mark | undefined)[];
  more?: { mark: Mark | undefined };
}

/** In fluency every tally goes by entries. In a recall list only `count` does, and a target is scored once, by its best entry. */
export function listStepper(form: Form, tallies: Tally[], curved: boolean): (known: Known) => Step[] {
  const keyOf = keyOfMarks(tallies);
  const byEntry = (tally: Tally): boolean => tally.op === 'count' || form.items.length === 0;
  const ofEntry = (filling: Filling): number[] =>
    tallies.map((tally) => (byEntry(tally) && filling.label !== undefined ? amountOf(tally, filling) : 0));

  const ofTarget = (item: Item, { entries, more }: Said): number[][] => {
    const slots: (Filling | undefined)[][] = entries.map((mark) => fillingsOf(form, mark, tallies));
    if (more) {
      const mayBeUnsaid = more.mark?.label === undefined && !more.mark?.points;
      slots.push([...fillingsOf(form, more.mark, tallies), ...(mayBeUnsaid ? [undefined] : [])]);
    }
    let ways: { best?: Filling; counts: number[] }[] = [{ counts: tallies.map(() => 0) }];
    for (const slot of slots) {
      const next = ways.flatMap((way) =>
        slot.map((filling) =>
          filling ? { best: better(way.best, filling), counts: add(way.counts, ofEntry(filling)) } : way,
        ),
      );
      ways = distinct(next);
    }
    const ofBest = (best?: Filling): number[] =>
      tallies.map((tally) => (best && !byEntry(tally) ? amountOf(tally, best, item) : 0));
    return ways.map(({ best, counts }) => add(counts, ofBest(best)));
  };

  const waysOfEntry = (mark?: Mark): number[][] => fillingsOf(form, mark, tallies).map(ofEntry);
  const entryStep = memoize((mark?: Mark) => stepOf(waysOfEntry(mark)), { getCacheKey: keyOf });
  const keyOfSaid = ({ entries, more }: Said): string => `${entries.map(keyOf).join()}|${more ? keyOf(more.mark) : ''}`;
  const targetSteps = form.items.map((item) =>
    memoize((said: Said) => stepOf(ofTarget(item, said)), { getCacheKey: keyOfSaid }),
  );
  const numbers = [...range((curved ? MOST_FURTHER_ENTRIES : 1) + 1), ENDLESS];
  const further = distinct(waysOfEntry()).map((amounts) =>
    stepOf(numbers.map((number) => amounts.map((amount) => amount * number))),
  );

  return ({ entries, open, marks }) => {
    const on = (wanted: number | null): Said['entries'] =>
      entries.filter(({ target }) => target === wanted).map(({ mark }) => mark);
    const targets = targetSteps.map((step, index) =>
      step({ entries: on(index + 1), more: open ? { mark: marks[index] } : undefined }),
    );
    return [...on(null).map(entryStep), ...targets, ...(open ? further : [])];
  };
}

function better(earlier: Filling | undefined, later: Filling): Filling {
  return earlier && earlier.points >= later.points ? earlier : later;
}

function stepOf(ways: number[][]): Step {
  const options = distinct(ways).map((amounts) => ({ to: 0, amounts }));
  return { options: () => options };
}

/** Whether a middling number of further entries can be the extreme case. */
export function isCurved(formula: Formula): boolean {
  if (formula.op === 'ratio') return canFall(formula.to) || [formula.of, formula.to].some(isCurvedInside);
  if (formula.op !== 'linear') return formula.op === 'bands';
  const isLimited = formula.min > -Infinity || formula.max < Infinity;
  return isLimited || formula.terms.some(({ of }) => isCurvedInside(of));
}

/** A ratio alone only rises or only falls with each further entry. Added to or divided by another score, it can turn. */
function isCurvedInside(part: Formula): boolean {
  return part.op === 'ratio' || isCurved(part);
}

/** A divisor from which something is taken may come nearest to zero after a middling number of further entries. */
function canFall(divisor: Formula): boolean {
  if (divisor.op !== 'linear') return false;
  return divisor.plus < 0 || divisor.terms.some(({ weight, of }) => weight < 0 || canFall(of));
}

function add(left: number[], right: number[]): number[] {
  return zipWith(left, right, (a, b) => a + b);
}

function distinct<T>(all: T[]): T[] {
  return uniqBy(all, (one) => JSON.stringify(one));
}
