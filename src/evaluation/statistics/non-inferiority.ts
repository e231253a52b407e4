import tCdf from '@stdlib/stats-base-dists-t-cdf';
import { zip } from 'es-toolkit/array/zip';
import type { Cell } from '../../study/cell.js';
import type { Estimate, NonInferiorityVerdict } from '../evaluation.js';
import { agrees, firstRaterOf } from '../outcomes/outcomes.js';
import { type Estimates, notAvailable, prefixed } from './estimate.js';
import { forEachOutcome, type Group } from './group.js';
import { estimateOf, quotient, type Statistic, varyingSpreadOf } from './intervals.js';
import { holm } from './significance.js';
import { NOT_DOUBLE_RATED } from './task-figures.js';

export const FEWEST_RATED_TWICE = 50;
/** Skewed differences make the test optimistic. This threshold aims at a real one-sided error near 2.5%. */
const THRESHOLD = 0.005;

interface NonInferiority {
  cell: Cell;
  figures: Estimates;
  /** Absent in a subgroup, which has no tests. */
  verdict?: Estimate<NonInferiorityVerdict>;
}

/** For each cell: whether it agrees with the two clinicians about as often as they agree with each other. */
export function nonInferiorityOf(group: Group, tested: boolean): NonInferiority[] {
  const cells = group.task.cells.map((cell) => {
    const own = group.transcribedBy(cell.asr);
    const statistic = shortfall(own, cell);
    return { cell, own, statistic, delta: estimateOf(own.sample, statistic, 'difference', NOT_DOUBLE_RATED) };
  });
  if (!tested) return cells.map(({ cell, delta }) => ({ cell, figures: prefixed('nonInferiority', { delta }) }));
  const tests = cells.map(({ cell, own, delta, statistic }) => ({ cell, delta, p: test(own, statistic) }));
  const adjusted = holm(tests.map(({ p }) => p.value));
  return zip(tests, adjusted).map(([{ cell, delta, p }, pHolm]) => {
    const figures = prefixed('nonInferiority', { delta, p, pHolm: { ...p, value: pHolm } });
    if (pHolm === null) return { cell, figures, verdict: { ...p, value: null } };
    return { cell, figures, verdict: { ...p, value: pHolm <= THRESHOLD ? 'non-inferior' : 'not shown' } };
  });
}

function shortfall(group: Group, cell: Cell): Statistic {
  const { sample, task } = group;
  const [differences, items] = [sample.zeros(), sample.zeros()];
  const same = (a: number | null, b: number): number => Number(a !== null && agrees(task, a, b));
  forEachOutcome(group, cell, (participant, { planned, points }) => {
    const [first, second] = [firstRaterOf(planned), planned.second];
    if (first === null || second === null) return;
    items[participant]!++;
    differences[participant]! += (same(points, first) + same(points, second)) / 2 - same(first, second);
  });
  return quotient(sample.column(differences), sample.column(items));
}

function test({ task: { margin }, sample }: Group, statistic: Statistic): Estimate {
  if (margin === undefined) return notAvailable('no margin is declared');
  const spread = varyingSpreadOf(sample, statistic);
  if (spread.m < FEWEST_RATED_TWICE) {
    return notAvailable(`fewer than ${FEWEST_RATED_TWICE} participants were scored by two raters`);
  }
  if (spread.why !== undefined) return notAvailable(spread.why);
  const t = (statistic.value + margin) / Math.sqrt(spread.variance);
  return { ...notAvailable(`margin ${margin}`), value: tCdf(-t, spread.m - 1) };
}
