import type { CellEvaluation, Figure, LossSplit, SubgroupEvaluation } from '../../evaluation/evaluation.js';
import { decimal, percent, whole } from '../../wording/figures.js';
import { countOf, hasMostTotals, totalFigure } from '../featured.js';
import { namedSubgroups } from '../findings/bias.js';
import { subgroupName } from '../findings/phrases.js';
import { cellLabeller } from '../labels.js';
import type { ReportTask } from '../report.js';
import { LOSS_KEYS, LOSSES } from './causes.js';

export interface LossRow {
  label: string;
  /** Stands beside the bar, and always holds the coverage. */
  figures: string;
  segments: Segment[];
}

interface Segment {
  label: string;
  fill: string;
  /** A share of the items, or an error in the score's own units. */
  size: number;
  text: string;
}

type Maybe = Figure | undefined;

const NOT_SPLIT = { label: 'not split', fill: '#cfdfed' };
const BETWEEN_CLINICIANS = { label: 'between clinicians', fill: '#8fd0bd' };

/** The closest system, then its biased subgroups, the next system and the clinicians. None while no system is named. */
export function lossRows(task: ReportTask): LossRow[] {
  if (task.conclusion.kind === 'none') return [];
  const { best, next } = task.conclusion;
  const name = cellLabeller(task);
  const rowsOf = task.basis === 'totals' ? errorRows : itemRows;
  const subgroups = task.basis === 'items' ? namedSubgroups(best).map(subgroupRow) : [];
  return [
    ...rowsOf(name(best.cell), best),
    ...subgroups,
    ...(next ? rowsOf(name(next.cell.cell), next.cell) : []),
    ...clinicianRows(task),
  ];
}

function itemRows(label: string, cell: CellEvaluation): LossRow[] {
  const { agreementAll, coverage, split, lost } = cell;
  const figures = agreementAt(agreementAll.value, coverage);
  if (!split) {
    const referenced = agreementAll.denominator ?? 1;
    const segments = LOSSES.map((loss) => ({
      ...LOSS_KEYS[loss],
      size: lost[loss] / referenced,
      text: whole(lost[loss]),
    }));
    return [{ label, figures, segments }];
  }
  const segments = splitSegments(split.recogniser, split.scorer, countIn);
  if (!split.transcribed) return [{ label, figures, segments }];
  const agreement = 1 - (split.scorer.value ?? 0) - (split.recogniser.value ?? 0);
  return [
    { label, figures, segments: [lostOf(agreementAll, NOT_SPLIT)] },
    { label: subsetLabel(split), figures: agreementAt(agreement, split.coverage), segments },
  ];
}

function subgroupRow(subgroup: SubgroupEvaluation): LossRow {
  const { agreementAll, coverage, split } = subgroup;
  return {
    label: `… where ${subgroupName(subgroup)}`,
    figures: agreementAt(agreementAll.value, coverage),
    segments:
      split && !split.transcribed
        ? splitSegments(split.recogniser, split.scorer, countIn)
        : [lostOf(agreementAll, NOT_SPLIT)],
  };
}

/** The split is of the totals that are complete on both transcripts, which need not be all of the cell's own. */
function errorRows(label: string, cell: CellEvaluation): LossRow[] {
  const [mae, icc, recogniser, scorer] = ['mae', 'icc', 'mae.recogniser', 'mae.scorer'].map((name) =>
    totalFigure(cell, name),
  );
  if (!mae || mae.value === null || !hasMostTotals(cell)) return [];
  const own = { label, figures: errorAt(mae, icc, cell.coverage), segments: [errorOf(mae, NOT_SPLIT)] };
  if (!cell.split || !scorer || !recogniser || recogniser.value === null) return [own];
  const segments = splitSegments(recogniser, scorer, ({ value }) => decimal(value));
  const error = recogniser.value + (scorer.value ?? 0);
  if (Math.abs(error - mae.value) < 1e-9) return [{ ...own, segments }];
  const figures = `${decimal(error)} at ${percent(cell.split.coverage.value)} coverage`;
  return [own, { label: subsetLabel(cell.split), figures, segments }];
}

function clinicianRows(task: ReportTask): LossRow[] {
  const [agreement, coverage] = ['agreementAnswered', 'coverage'].map((name) => task.figures.get(`clinicians.${name}`));
  const [mae, icc] = ['mae', 'icc'].map((name) => task.clinicianTotals.get(`clinicians.${name}`));
  if (countOf(task, 'clinicians.pairs') === 0 || !agreement) return [];
  const label = 'second clinician against first';
  if (task.basis === 'totals')
    return mae ? [{ label, figures: errorAt(mae, icc, coverage), segments: [errorOf(mae, BETWEEN_CLINICIANS)] }] : [];
  return [
    { label, figures: agreementAt(agreement.value, coverage), segments: [lostOf(agreement, BETWEEN_CLINICIANS)] },
  ];
}

/** Where the recogniser's transcript did better than the person's, all that is still lost is the scorer's. */
function splitSegments(recogniser: Figure, scorer: Figure, textOf: (figure: Figure) => string): Segment[] {
  const [ofRecogniser, ofScorer] = [recogniser.value ?? 0, scorer.value ?? 0];
  if (ofRecogniser < 0) return [{ ...LOSS_KEYS.scorer, size: ofScorer + ofRecogniser, text: '' }];
  return [
    { ...LOSS_KEYS.recogniser, size: ofRecogniser, text: textOf(recogniser) },
    { ...LOSS_KEYS.scorer, size: ofScorer, text: textOf(scorer) },
  ];
}

function subsetLabel({ transcribed }: LossSplit): string {
  return transcribed
    ? `… on the ${transcribed.recordings} of ${transcribed.of} with a human transcript`
    : '… where complete on both transcripts';
}

function countIn({ numerator }: Figure): string {
  return whole(numerator);
}

function lostOf({ value, numerator, denominator }: Figure, key: typeof NOT_SPLIT): Segment {
  return { ...key, size: 1 - (value ?? 1), text: whole((denominator ?? 0) - (numerator ?? 0)) };
}

function errorOf({ value }: Figure, key: typeof NOT_SPLIT): Segment {
  return { ...key, size: value ?? 0, text: '' };
}

function agreementAt(agreement: number | null, coverage: Maybe): string {
  return `${percent(agreement)} agreement, ${percent(coverage?.value)} coverage`;
}

function errorAt(mae: Figure, icc: Maybe, coverage: Maybe): string {
  return `${decimal(mae.value)}, ICC ${decimal(icc?.value)}, ${percent(coverage?.value)} coverage`;
}
