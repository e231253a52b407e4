import type { Cell } from '../../study/cell.js';
import { outcomesByItem, repeatsOf } from '../outcomes/lookup.js';
import { comparedItems, exactly } from '../outcomes/outcomes.js';
import { coefficientsOf, coincidences, icc } from './coefficients.js';
import { allNotAvailable, countEstimate, sum, valueOr, variance, type Estimates } from './estimate.js';
import type { Group } from './group.js';
import { proportion } from './intervals.js';
import { NOTHING_PLANNED } from './item-figures.js';

const ONE_REPEAT = 'the study has one repeat';

export function itemRepeatability(group: Group, cell: Cell): Estimates {
  const { task, sample, planned } = group;
  if (task.repeats === 1) return allNotAvailable(['stability', 'repeats.alphaNominal'], ONE_REPEAT);
  const stable = sample.zeros();
  const units: number[][] = [];
  for (const { participant, recording } of group.members) {
    for (const [{ leftOut }, repeats] of outcomesByItem(comparedItems(recording), repeatsOf(recording, cell))) {
      if (leftOut) continue;
      const points = repeats.map(({ outcome }) => outcome.points).filter((value) => value !== null);
      const sameScore = points.length === task.repeats && new Set(points).size === 1;
      if (sameScore || repeats.every(({ outcome }) => outcome.status === 'uncertain')) stable[participant]!++;
      units.push(points);
    }
  }
  return {
    stability: proportion(sample, sample.column(stable), planned, NOTHING_PLANNED),
    'repeats.alphaNominal': valueOr(
      coefficientsOf(coincidences(units)).alphaNominal,
      'the items that were decided more than once show fewer than two scores',
    ),
  };
}

export function totalRepeatability({ task, members }: Group, cell: Cell, score: string): Estimates {
  if (task.repeats === 1) return allNotAvailable(['completeParticipants', 'withinSd', 'repeats.icc'], ONE_REPEAT);
  const complete = members.flatMap(({ participant, recording }) => {
    const totals = repeatsOf(recording, cell).map(({ scores }) => exactly(scores.get(score) ?? null));
    return totals.every((total) => total !== null) ? [{ participant, totals }] : [];
  });
  const totals = complete.map((row) => row.totals);
  const withinSd = Math.sqrt(sum(totals.map(variance)) / totals.length);
  return {
    completeParticipants: countEstimate(new Set(complete.map(({ participant }) => participant)).size),
    withinSd: { ...valueOr(withinSd, 'no total is complete in every repeat'), denominator: totals.length },
    'repeats.icc': {
      ...valueOr(icc(totals), 'fewer than 2 totals are complete in every repeat, or they do not vary'),
      denominator: totals.length,
    },
  };
}
