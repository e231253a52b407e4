import { maxBy } from 'es-toolkit/array/maxBy';
import type { Estimate } from '../evaluation.js';
import { agrees, comparedItems } from '../outcomes/outcomes.js';
import { countEstimate, prefixed, ratio, sum, withNote, type Estimates } from './estimate.js';
import { forEachItem, type Group } from './group.js';
import { NOTHING_PLANNED, NO_REFERENCE } from './item-figures.js';
import { answeredFigures, tallyPairs } from './pairs.js';

export const NOT_DOUBLE_RATED = 'no item was scored by two raters';

/** The figures that belong to no cell: the denominators, the baseline, and one clinician against the other. */
export function taskFigures(group: Group): Estimates {
  const { sample, planned, referenced, members } = group;
  const raters = tallyPairs(group, 'second rater');
  const filled = members
    .flatMap(({ recording }) => comparedItems(recording))
    .filter(({ leftOut }) => leftOut === 'basal' || leftOut === 'stop');
  return {
    n: countEstimate(sample.size),
    N: countEstimate(planned.total),
    R: countEstimate(referenced.total),
    referenceCoverage: ratio(referenced.total, planned.total, NOTHING_PLANNED),
    ruleFilled: countEstimate(filled.length),
    baseline: baseline(group),
    ...prefixed('clinicians', {
      pairs: countEstimate(raters.answered.total),
      coverage: ratio(raters.answered.total, planned.total, NOTHING_PLANNED),
      ...answeredFigures(group, raters, NOT_DOUBLE_RATED),
    }),
  };
}

function baseline(group: Group): Estimate {
  const counts = new Map<number, number>();
  forEachItem(group, (_, { reference }) => {
    if (reference !== null) counts.set(reference, (counts.get(reference) ?? 0) + 1);
  });
  const ascending = [...counts].sort(([a], [b]) => a - b);
  const [commonest] = maxBy(ascending, ([, items]) => items) ?? [];
  if (commonest === undefined) return ratio(0, 0, NO_REFERENCE);
  const agreeing = sum(ascending.map(([reference, items]) => (agrees(group.task, commonest, reference) ? items : 0)));
  return withNote(ratio(agreeing, group.referenced.total, ''), `always answering ${commonest}, at coverage 1`);
}
