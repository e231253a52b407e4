import { sumBy } from 'es-toolkit/math/sumBy';
import type { Report } from './report.js';
import type { TidyTable } from './tables.js';

/** Each reviewer's current ruling on each item, beside the reference and the workbook cell that it came from. */
export function rulingsTable({ ruledItems }: Report): TidyTable {
  return {
    name: 'rulings',
    header: [
      ...['task', 'participant', 'visit', 'item', 'reviewer', 'at', 'mode', 'score', 'blindScore', 'points'],
      ...['reference', 'outcome', 'referenceCell', 'said', 'note', 'causes'],
    ],
    size: sumBy(ruledItems, ({ rulings }) => rulings.length),
    *rows() {
      for (const { recording, item, reference, cells, outcome, rulings } of ruledItems) {
        for (const { reviewer, at, mode, score, blindScore, points, said, note, causes } of rulings) {
          const blamed = causes.map(({ asr, cause }) => `${asr}: ${cause}`).join('; ');
          // prettier-ignore
          yield [
            recording.task, recording.participant, recording.visit, item, reviewer, at, mode, score, blindScore, points,
            reference, outcome, cells.join('; '), said, note, blamed,
          ];
        }
      }
    },
  };
}
