import { sumBy } from 'es-toolkit/math/sumBy';
import type { Report } from './report.js';
import type { TidyTable } from './tables.js';

/** Each word that a list or a total lost, gained or had misjudged, in each recording and cell. */
export function wordsTable({ tasks }: Report): TidyTable {
  const recordings = tasks.flatMap(({ outcomes }) => outcomes.recordings);
  return {
    name: 'words',
    header: [
      'task',
      'participant',
      'visit',
      'asr',
      'scorer',
      'condition',
      'item',
      'word',
      'change',
      'points',
      'against',
    ],
    size: sumBy(recordings, ({ results }) => sumBy(results, ({ wordErrors = [] }) => wordErrors.length)),
    *rows() {
      for (const { recording, results } of recordings) {
        const { task, participant, visit } = recording;
        for (const { cell, wordErrors = [] } of results) {
          for (const { item, word, change, points, against } of wordErrors)
            yield [
              task,
              participant,
              visit,
              cell.asr,
              cell.scorer,
              cell.condition,
              item,
              word,
              change,
              points,
              against,
            ];
        }
      }
    },
  };
}
