import { sumBy } from 'es-toolkit/math/sumBy';
import type { Result } from '../evaluation/outcomes/outcomes.js';
import { NEVER_TRANSCRIBED, wasNeverTranscribed } from '../evaluation/outcomes/transcribed.js';
import type { CsvValue } from '../formats/write-table.js';
import type { ScoreRange } from '../protocol/scores.js';
import type { Report, ReportRecording } from './report.js';
import type { TidyTable } from './tables.js';

/** Each participant's every score in every cell and repeat, as a range, beside the clinicians'. */
export function totalsTable({ tasks, batteries }: Report): TidyTable {
  const outcomes = [...tasks, ...batteries].map((task) => task.outcomes);
  return {
    name: 'totals',
    header: [
      ...['task', 'score', 'participant', 'visit', 'asr', 'scorer', 'condition', 'repeat'],
      ...['lower', 'upper', 'referenceLower', 'referenceUpper', 'secondRaterLower', 'secondRaterUpper', 'note'],
    ],
    size: sumBy(outcomes, ({ scores, recordings }) => scores.length * sumBy(recordings, (row) => row.results.length)),
    *rows() {
      for (const task of outcomes) {
        for (const score of task.scores) {
          for (const row of task.recordings)
            yield* row.results.map((result) => totalRow(score, row, result, wasNeverTranscribed(task, result)));
        }
      }
    },
  };
}

function totalRow(
  score: string,
  row: ReportRecording,
  { cell, repeat, scores }: Result,
  isUnmade: boolean,
): CsvValue[] {
  const { task, participant, visit } = row.recording;
  const [system, reference, second] = [scores, row.referenceScores, row.secondScores].map((side) => side?.get(score));
  const notes = [noteOn('the score', system), noteOn('the reference', reference), noteOn('the second rater’s', second)];
  // prettier-ignore
  return [
    task, score, participant, visit, cell.asr, cell.scorer, cell.condition, repeat,
    system?.lower, system?.upper, reference?.lower, reference?.upper, second?.lower, second?.upper,
    [isUnmade && NEVER_TRANSCRIBED, ...notes].filter(Boolean).join('; '),
  ];
}

/** Why an end of a range is empty, or why two equal ends are not one number. */
function noteOn(side: string, range: ScoreRange | null | undefined): string | undefined {
  if (range === undefined || range?.exact) return undefined;
  if (range === null) return `${side} has no value: its divisor is 0`;
  if (range.lower === range.upper) return `${side} may have no value: its divisor may be 0`;
  const open = [range.lower === -Infinity && 'lower', range.upper === Infinity && 'upper'].filter(Boolean);
  return open.length > 0 ? `${side} has no ${open.join(' or ')} bound` : undefined;
}
