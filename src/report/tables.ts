import { groupBy } from 'es-toolkit/array/groupBy';
import { sumBy } from 'es-toolkit/math/sumBy';
import type { Contrast, Figure } from '../evaluation/evaluation.js';
import { itemsAndTotal, outcomesByItem } from '../evaluation/outcomes/lookup.js';
import { firstRaterOf, type ItemOutcome, type Result } from '../evaluation/outcomes/outcomes.js';
import { NEVER_TRANSCRIBED, wasNeverTranscribed } from '../evaluation/outcomes/transcribed.js';
import type { CsvValue } from '../formats/write-table.js';
import type { Report, ReportRecording } from './report.js';

/** One tidy table, as a CSV file and as a sheet of the workbook. */
export interface TidyTable {
  name: string;
  header: string[];
  size: number;
  rows(): Iterable<CsvValue[]>;
}

/** Enough of a call's id to tell it from the study's other calls. */
const CALL_ID_LENGTH = 12;

const FIGURE_KEYS = ['task', 'score', 'subgroup', 'asr', 'scorer', 'condition', 'figure'] as const;
const FIGURE_COLUMNS = [...FIGURE_KEYS, 'value', 'lower', 'upper', 'numerator', 'denominator', 'note'] as const;

/** Each row of a cell carries that cell's coverage, so that no filter or pivot can part agreement from it. */
export function figuresTable({ figures }: Report): TidyTable {
  const groupOf = ({ task, subgroup, asr, scorer, condition }: Figure<unknown>): string =>
    [task, subgroup, asr, scorer, condition].join('\0');
  const coverages = figures.filter(({ figure }) => figure === 'coverage' || figure.endsWith('.coverage'));
  const groups: Partial<Record<string, Report['figures']>> = groupBy(coverages, groupOf);
  // A cut-off, a second clinician and a blind sample each have a coverage of their own, and so may a score.
  const coverageOf = (row: Figure<unknown>): CsvValue => {
    const candidates = groups[groupOf(row)]?.filter(({ score }) => score === '' || score === row.score) ?? [];
    const own = candidates.find(
      ({ figure }) => figure !== 'coverage' && row.figure.startsWith(figure.slice(0, -'coverage'.length)),
    );
    return (own ?? candidates.findLast(({ figure }) => figure === 'coverage'))?.value;
  };
  return {
    name: 'figures',
    header: [...FIGURE_COLUMNS, 'coverage'],
    size: figures.length,
    rows: () => figures.map((row) => [...FIGURE_COLUMNS.map((column) => row[column]), coverageOf(row)]),
  };
}

export function contrastsTable({ contrasts }: Report): TidyTable {
  const keyOf = ({ task, family, contrast }: Contrast): string => JSON.stringify([task, family, contrast]);
  const coverages = new Map(contrasts.filter(({ outcome }) => outcome === 'coverage').map((row) => [keyOf(row), row]));
  const columns = ['task', 'outcome', 'family', 'contrast', 'delta', 'lower', 'upper', 'p', 'pHolm', 'note'] as const;
  return {
    name: 'contrasts',
    header: [...columns, 'coverageDelta'],
    size: contrasts.length,
    rows: () => contrasts.map((row) => [...columns.map((column) => row[column]), coverages.get(keyOf(row))?.delta]),
  };
}

export function itemsTable({ tasks }: Report): TidyTable {
  const recordings = tasks.flatMap(({ outcomes: task }) => task.recordings.map((row) => ({ task, row })));
  const hasFirst = tasks.some(({ raters }) => raters.agreement);
  const hasRulings = recordings.some(({ row }) => itemsAndTotal(row).some(({ ruling }) => ruling !== undefined));
  return {
    name: 'items',
    header: [
      ...['task', 'participant', 'visit', 'item', 'asr', 'scorer', 'condition', 'repeat'],
      ...['status', 'decision', 'points', 'reference', 'heard', 'confidence'],
      ...['form', 'secondRater', 'leftOut', 'attribution', 'note', 'call', ...(hasFirst ? ['firstRater'] : [])],
      ...(hasRulings ? ['ruling'] : []),
    ],
    size: sumBy(recordings, ({ row }) => itemsAndTotal(row).length * row.results.length),
    *rows() {
      for (const { task, row } of recordings) {
        const byItem = outcomesByItem(itemsAndTotal(row), row.results);
        for (const { result, outcome } of [...byItem.values()].flat()) {
          const values = itemRow(row, result, outcome, wasNeverTranscribed(task, result));
          if (hasFirst) values.push(firstRaterOf(outcome.planned));
          if (hasRulings) values.push(outcome.planned.ruling);
          yield values;
        }
      }
    },
  };
}

function itemRow(row: ReportRecording, { cell, repeat }: Result, outcome: ItemOutcome, isUnmade: boolean): CsvValue[] {
  const { task, participant, visit } = row.recording;
  const { planned, call } = outcome;
  const note = call.fault
    ? `${call.fault.stage}: ${call.fault.reason}${isUnmade ? `; ${NEVER_TRANSCRIBED}` : ''}`
    : outcome.quotationAbsent && 'the quotation is not in the transcript';
  // prettier-ignore
  return [
    task, participant, visit, planned.item, cell.asr, cell.scorer, cell.condition, repeat,
    outcome.status, outcome.decision, outcome.points, planned.reference, outcome.heard, outcome.confidence,
    row.form.name, planned.second, planned.leftOut, outcome.attribution, note, call.id?.slice(0, CALL_ID_LENGTH),
  ];
}
