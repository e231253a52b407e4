import { maxBy } from 'es-toolkit/array/maxBy';
import { uniq } from 'es-toolkit/array/uniq';
import type { Estimate } from '../evaluation.js';
import { agrees, comparedItems } from '../outcomes/outcomes.js';
import { countEstimate, prefixed, ratio, sum, withNote, type Estimates } from './estimate.js';
import type { Group } from './group.js';
import { NOTHING_PLANNED, NO_REFERENCE } from './item-figures.js';
import { answeredFigures, tallyPairs, type Pairs } from './pairs.js';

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
    baseline: baseline(group, raters),
    ...prefixed('clinicians', {
      pairs: countEstimate(raters.answered.total),
      coverage: ratio(raters.answered.total, planned.total, NOTHING_PLANNED),
      ...answeredFigures(group, raters, NOT_DOUBLE_RATED),
    }),
  };
}

function baseline({ task, referenced }: Group, { counts }: Pairs): Estimate {
  const itemsWith = (test: (reference: number) => boolean): number =>
    sum(counts.filter(({ reference }) => test(reference)).map(({ items }) => items.total));
  const given = uniq(counts.map(({ reference }) => reference));
  const commonest = maxBy(given, (points) => itemsWith((reference) => reference === points));
  if (commonest === undefined) return ratio(0, 0, NO_REFERENCE);
  const agreeing = itemsWith((reference) => agrees(task, commonest, reference));
  return withNote(ratio(agreeing, referenced.total, ''), `always answering ${commonest}, at coverage 1`);
}
