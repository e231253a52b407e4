import type { CellEvaluation, Figure } from '../../evaluation/evaluation.js';
import {
  counted,
  decimal,
  fraction,
  interval,
  NOT_AVAILABLE,
  percent,
  UNRANKED_LABELS,
  whole,
} from '../../wording/figures.js';
import {
  closestCells,
  countOf,
  isScored,
  factorLevels,
  totalFigure,
  LEAST_FOR_INTERVALS,
  SMALL_SAMPLE,
} from '../featured.js';
import { asrLabel, scorerLabel } from '../labels.js';
import type { ReportTask } from '../report.js';
import { subsetCaveat } from '../subsets.js';

/** A table as a journal prints it, in plain text. The page, Word and LaTeX each draw it in their own way. */
export interface PaperTable {
  title: string;
  header: string[];
  /** The first `textColumns` hold names, and the rest figures. */
  textColumns: number;
  groups: { heading: string; rows: PaperRow[] }[];
  note: string;
}

export interface PaperRow {
  values: string[];
  isClosest: boolean;
}

/** Gives a figure by its name, whether it is about items or about the main score. */
type FigureLookup = (name: string) => Figure | undefined;
type Column = [title: string, figure: string, write: (figure: Figure) => string];

const share = ({ value }: Figure): string => percent(value);
const number = ({ value }: Figure): string => decimal(value);
export const shareWithInterval = (row: Figure): string =>
  share(row) + bracketed(row, (end) => percent(end).replace('%', ''));
export const numberWithInterval = (row: Figure): string => number(row) + bracketed(row, decimal);

const COLUMNS: Record<ReportTask['basis'], Column[]> = {
  items: [
    ['Coverage', 'coverage', share],
    ['Agreement', 'agreementAll', shareWithInterval],
    ['Wrong', 'wrong', ({ value, numerator }) => whole(value === null ? null : numerator)],
    ['Kappa', 'kappa', numberWithInterval],
    ['AC1', 'ac1', number],
    ['Sensitivity', 'sensitivity', share],
  ],
  totals: [
    ['Coverage', 'coverage', share],
    ['Mean absolute error', 'mae', numberWithInterval],
    ['Bias', 'bias', numberWithInterval],
    ['ICC', 'icc', numberWithInterval],
    ['Agreement', 'agreementAll', share],
  ],
};

/** A row for each cell, under its ASR system, and a last one for the second clinician. */
export function mainTableOf(task: ReportTask): PaperTable {
  const hasConditions = factorLevels(task.cells, 'condition').length > 1;
  const closest = closestCells(task);
  const lookUpIn =
    (cell: CellEvaluation): FigureLookup =>
    (name) =>
      cell.figures.get(name) ?? totalFigure(cell, name);
  const columns = COLUMNS[task.basis].filter(
    ([, name]) => name === 'coverage' || task.cells.some((cell) => typeof lookUpIn(cell)(name)?.value === 'number'),
  );
  const valuesOf = (lookUp: FigureLookup): string[] =>
    columns.map(([, name, write]) => {
      const figure = lookUp(name);
      return figure ? write(figure) : NOT_AVAILABLE;
    });
  const rowOf = (cell: CellEvaluation): PaperRow => {
    const names = [scorerLabel(task, cell.cell.scorer), ...(hasConditions ? [cell.cell.condition] : [])];
    const values = valuesOf(lookUpIn(cell));
    const why = !isScored(cell) && cell.unranked?.why !== 'human' && cell.unranked?.why;
    const shown = why ? values.map((value, place) => [value, UNRANKED_LABELS[why]][place] ?? '') : values;
    return { values: [...names, ...shown], isClosest: closest.includes(cell) };
  };
  const groups = factorLevels(task.cells, 'asr').map((asr) => ({
    heading: `${asrLabel(task, asr)}${task.outcomes.human.includes(asr) ? ', a human transcript' : ''}`,
    rows: task.cells.filter(({ cell }) => cell.asr === asr).map(rowOf),
  }));
  const raters = ['Second against first', ...(hasConditions ? [''] : []), ...valuesOf(clinicianLookup(task))];
  const clinicians = { heading: 'Clinicians', rows: [{ values: raters, isClosest: false }] };
  return {
    title: `${task.protocol.name}: each system against the clinician`,
    header: ['ASR system and scorer', ...(hasConditions ? ['Condition'] : []), ...columns.map(([title]) => title)],
    textColumns: hasConditions ? 2 : 1,
    groups: countOf(task, 'clinicians.pairs') > 0 ? [...groups, clinicians] : groups,
    note: noteOn(task),
  };
}

/** Two clinicians answer all that they both scored, so their agreement among the answered is their agreement. */
function clinicianLookup({ figures, clinicianTotals }: ReportTask): FigureLookup {
  const agreement = figures.get('clinicians.agreementAnswered');
  return (name) => {
    if (name === 'agreementAll') return agreement;
    if (name === 'wrong' && agreement)
      return { ...agreement, numerator: (agreement.denominator ?? 0) - (agreement.numerator ?? 0) };
    return figures.get(`clinicians.${name}`) ?? clinicianTotals.get(`clinicians.${name}`);
  };
}

function bracketed(row: Figure, format: Parameters<typeof interval>[1]): string {
  const ends = interval(row, format);
  return ends && ` (${ends})`;
}

function noteOn(task: ReportTask): string {
  const { participants, cells, outcomes } = task;
  const [planned, referenced] = [countOf(task, 'N'), countOf(task, 'R')];
  const baseline = task.figures.get('baseline')?.value ?? null;
  const match = outcomes.tolerance ? `are within ${outcomes.tolerance} of` : 'equal';
  const measures = {
    items: `Agreement is over the ${whole(referenced)} with a reference, decided or not. Kappa, AC1 and sensitivity to the clinician’s errors are among decided items.`,
    totals: `Error, bias (system minus clinician) and ICC(2,1) are of “${outcomes.scores[0]}”, where it is complete on both sides. Agreement is the share of the ${whole(referenced)} with a reference that ${match} it.`,
  };
  const pairs = task.figures.get('clinicians.coverage');
  return [
    `${counted(participants, 'participant')}${participants < SMALL_SAMPLE ? ', a small sample' : ''}.`,
    `Coverage is the share of the ${whole(planned)} planned ${task.basis} that were decided.`,
    referenced > 0 ? measures[task.basis] : 'Agreement is N/A, because nothing has a reference.',
    referenced > 0 &&
      (participants < LEAST_FOR_INTERVALS
        ? `With fewer than ${LEAST_FOR_INTERVALS} participants there are no intervals.`
        : 'Brackets hold 95% intervals.'),
    closestCells(task).length > 0 && 'Bold marks the closest complete system.',
    cells.some(({ unranked }) => unranked?.why === 'not-scorable') &&
      'Not scorable: most replies broke the required format.',
    pairs?.numerator && `The clinicians’ row is on the ${fraction(pairs)} ${task.basis} that both scored.`,
    baseline !== null && `Always giving the commonest score would agree on ${percent(baseline)} at 100% coverage.`,
    subsetCaveat(task).trim(),
  ]
    .filter(Boolean)
    .join(' ');
}
