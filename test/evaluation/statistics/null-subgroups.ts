import { range, sumBy } from 'es-toolkit';
import { subgroupContrasts } from '../../../src/evaluation/statistics/subgroup-contrasts.js';
import { randomOf } from '../attribution/planted-study.js';
import { totalsTaskOf } from './grid.js';

/**
 * Two levels with the same bias, of which the severe is a third the size and errs three times as widely. Gives how often
 * a difference is shown, and how often the interval holds 0.
 */
export function nullSubgroups({ severe, studies, seed }) {
  const random = randomOf(seed);
  const levels = range(4 * severe).map((place) => (place < severe ? 'severe' : 'mild'));
  const normal = () => sumBy(range(12), random) - 6;
  const rows = range(studies).map(() => {
    const task = totalsTaskOf({
      reference: levels.map(() => 30),
      scorer: levels.map((level) => 31 + Math.round(normal() * (level === 'severe' ? 6 : 2))),
      recordings: levels.map((severity) => ({ columns: { severity } })),
    });
    const { contrasts } = subgroupContrasts(
      task,
      [{ column: 'severity', levels: ['mild', 'severe'], isDeclared: true }],
      true,
    );
    return contrasts.find(({ outcome }) => outcome === 'bias');
  });
  return {
    shown: rows.filter(({ shown }) => shown).length / studies,
    covered: rows.filter(({ lower, upper }) => lower <= 0 && upper >= 0).length / studies,
  };
}
