import type { Contrast, Figure } from '../evaluation/evaluation.js';
import { itemsAndTotal, outcomesByItem } from '../evaluation/outcomes/lookup.js';
import type { ItemOutcome, RecordingOutcomes, Result } from '../evaluation/outcomes/outcomes.js';
import type { CsvValue } from '../formats/write-table.js';
import type { Report } from './report.js';

/** One tidy table, as a CSV file and as a sheet of the workbook. */
export interface TidyTable {
  name: string;
  header: string[];
  size: number;
  rows(): Iterable<CsvValue[]>;
}

/** Enough of a call's id to tell it from the study's other calls. */
const CALL_ID_LENGTH = 12;

/** Each row of a cell carries that cell's coverage, so that no filter or pivot can part agreement from it. */
export function figuresTable({ figures }: Report): TidyTable {
  const groupOf = ({ task, subgroup, asr, scorer, condition }: Figure<unknown>): string =>
    [task, subgroup, asr, scorer, condition].join('\0');
  const groups = new Map<string, Figure<unknown>[]>();
  for (const row of figures.filter(({ figure }) => figure === 'coverage' || figure.endsWith('.coverage'))) {
    groups.set(groupOf(row), [...(groups.get(groupOf(row)) ?? []), row]);
  }
  // A cut-off, a second clinician and a blind sample each have a coverage of their own, and so may a score.
  const coverages = figures.map((row) => {
    const candidates = groups.get(groupOf(row))?.filter(({ score }) => score === '' || score === row.score) ?? [];
    const own = candidates.find(
      ({ figure }) => figure !== 'coverage' && row.figure.startsWith(figure.slice(0, -'coverage'.length)),
    );
    return (own ?? candidates.findLast(({ figure }) => figure === 'coverage'))?.value as CsvValue;
  });
  const columns = [
    ...['task', 'score', 'subgroup', 'asr', 'scorer', 'condition', 'figure'],
    ...['value', 'lower', 'upper', 'numerator', 'denominator', 'note'],
  ] as (keyof Figure)[];
  return {
    name: 'figures',
    header: [...columns, 'coverage'],
    size: figures.length,
    *rows() {
      for (const [place, row] of figures.entries()) yield [...columns.map((column) => row[column]), coverages[place]];
    },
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
  const sizes = tasks.flatMap(({ outcomes }) =>
    outcomes.recordings.map((row) => itemsAndTotal(row).length * row.results.length),
  );
  return {
    name: 'items',
    header: [
      ...['task', 'participant', 'visit', 'item', 'asr', 'scorer', 'condition', 'repeat'],
      ...['status', 'decision', 'points', 'reference', 'heard', 'confidence'],
      ...['form', 'secondRater', 'leftOut', 'attribution', 'note', 'call'],
    ],
    size: sizes.reduce((sum, size) => sum + size, 0),
    *rows() {
      for (const { task, outcomes } of tasks) {
        for (const row of outcomes.recordings) {
          for (const ofItem of outcomesByItem(itemsAndTotal(row), row.results).values()) {
            for (const { result, outcome } of ofItem) yield itemRow(task, row, result, outcome);
          }
        }
      }
    },
  };
}

function itemRow(task: string, row: RecordingOutcomes, { cell, repeat }: Result, outcome: ItemOutcome): CsvValue[] {
  const { participant, visit } = row.recording;
  const { planned, call } = outcome;
  const note = call.fault
    ? `${call.fault.stage}: ${call.fault.reason}`
    : outcome.quotationAbsent && 'the quotation is not in the transcript';
  // prettier-ignore
  return [
    task, participant, visit, planned.item, cell.asr, cell.scorer, cell.condition, repeat,
    outcome.status, outcome.decision, outcome.points, planned.reference, outcome.heard, outcome.confidence,
    row.form.name, planned.second, planned.leftOut, outcome.attribution, note, call.id?.slice(0, CALL_ID_LENGTH),
  ];
}
