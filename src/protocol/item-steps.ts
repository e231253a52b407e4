import { memoize } from 'es-toolkit/function/memoize';
import type { Form, Tally } from './form.js';
import { amountOf, fillingsOf, type Known, keyOfMarks, type Mark } from './marks.js';
import type { Option, Step } from './range.js';
import type { RuledItem } from './rules.js';

/** Makes one step of each scored item, in which the basal and stop rules say what it gives. */
export function itemStepper(form: Form, ruledItems: RuledItem[], tallies: Tally[]): (known: Known) => Step[] {
  const best = form.labels.reduce((a, b) => (b.points > a.points ? b : a));
  const credit = { label: best.name, points: best.points, facets: {} };
  const stepOf = ({ item, movesFrom }: RuledItem, mark?: Mark): Step => {
    const optionsFrom = (state: number): Option[] =>
      fillingsOf(form, mark, tallies).flatMap((filling) =>
        movesFrom(state)(filling.label).map(({ to, outcome }) => {
          const counted = outcome === 'credited' ? credit : filling;
          return { to, amounts: tallies.map((tally) => (outcome === 'stopped' ? 0 : amountOf(tally, counted, item))) };
        }),
      );
    return { item: item.number, options: memoize(optionsFrom) };
  };
  const steppers = ruledItems.map((ruled) => ({
    item: ruled.item,
    stepOfMark: memoize((mark?: Mark) => stepOf(ruled, mark), { getCacheKey: keyOfMarks(tallies) }),
  }));
  return ({ marks }) => steppers.map(({ item, stepOfMark }) => stepOfMark(marks[item.number - 1]));
}
