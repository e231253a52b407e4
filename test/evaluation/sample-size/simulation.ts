import { mean, range } from 'es-toolkit';
import { sampleSizeOf } from '../../../src/evaluation/sample-size/sample-size.js';
import { groupOf } from '../../../src/evaluation/statistics/group.js';
import { proportion } from '../../../src/evaluation/statistics/intervals.js';
import { tallyCell } from '../../../src/evaluation/statistics/item-figures.js';
import { signFlip } from '../../../src/evaluation/statistics/significance.js';
import { taskOf } from '../statistics/grid.js';

const ITEMS = 15;
/** How often the worse system alone is wrong, less how often the better one alone is. */
export const TRUE_DIFFERENCE = 0.04;

export function seeded(seed: number) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Participants of 15 items. A quarter are hard for both systems, so errors cluster, and so does the difference. */
function cohortOf(size: number, random: () => number) {
  const participants = range(size).map(() => {
    const hardness = random() < 0.25 ? 2.5 : 0.5;
    return range(ITEMS).map(() => {
      const draw = random() / hardness;
      const [both, worseAlone, betterAlone] = [0.08, 0.03 + TRUE_DIFFERENCE, 0.03];
      if (draw < both) return [0, 0];
      if (draw < both + worseAlone) return [1, 0];
      return draw < both + worseAlone + betterAlone ? [0, 1] : [1, 1];
    });
  });
  const side = (place: number) => participants.map((items) => items.map((pair) => pair[place]));
  return {
    reference: participants.map((items) => items.map(() => 1)),
    cells: { 'better|s|c': side(0), 'worse|s|c': side(1) },
  };
}

/**
 * Plans a study from each of some pilots, runs studies of the sizes that came out, and measures them by the report's own
 * interval and exact test.
 */
export function planAndRun({ pilots, pilotSize, studies, precision, seed }) {
  const random = seeded(seed);
  const wishes = { precision, contrast: 'better-worse', difference: TRUE_DIFFERENCE };
  const runs = range(pilots).map(() => {
    const { cells, contrast } = sampleSizeOf(taskOf(cohortOf(pilotSize, random)), wishes);
    const passed = range(studies).map(() => {
      const { 'better|s|c': better, 'worse|s|c': worse } = cohortOf(contrast.needed, random).cells;
      const differences = better.map((items, place) =>
        items.reduce((sum, own, item) => sum + own - worse[place][item], 0),
      );
      return Number(signFlip(differences) <= 0.05);
    });
    const task = taskOf(cohortOf(cells[0].needed, random));
    const group = groupOf(task, task.recordings, true);
    const { lower, upper } = proportion(
      group.sample,
      tallyCell(group, task.cells[0]).pairs.agreeing,
      group.referenced,
      '',
    );
    return { power: mean(passed), halfWidth: (upper - lower) / 2 };
  });
  return { power: mean(runs.map(({ power }) => power)), halfWidth: mean(runs.map(({ halfWidth }) => halfWidth)), runs };
}
