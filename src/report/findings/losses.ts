import { sum } from 'es-toolkit/math/sum';
import { upperFirst } from 'es-toolkit/string/upperFirst';
import type { CellEvaluation, Figure, LossSplit } from '../../evaluation/evaluation.js';
import { transcribedNote } from '../../evaluation/outcomes/transcribed.js';
import { counted, decimal, interval, percent, whole } from '../../wording/figures.js';
import { countOf, hasMostTotals, totalFigure, unitOf } from '../featured.js';
import { LOSS_KEYS, LOSSES } from '../plots/causes.js';
import type { ReportTask } from '../report.js';
import { amount, aside } from './phrases.js';

/** Opposite biases are worth a sentence where the smaller undoes at least this share of the larger. */
const LEAST_CANCELLED = 0.25;

/** Where a cell's points went: the paired split where there is a human transcript, and what each item points to. */
export function describeLosses(task: ReportTask, cell: CellEvaluation): string[] {
  const lost = sum(Object.values(cell.lost));
  if (lost === 0) return [];
  const ofError = task.basis === 'totals' && hasMostTotals(cell) ? describeErrorSplit(task, cell) : [];
  if (ofError.length > 0) return [...ofError, ...describeWords(cell)];
  const unit = unitOf(task);
  const all = `It lost ${counted(lost, unit)}`;
  const why = cell.figures.get('loss.recogniser')?.note.replace(/; .*/s, '');
  const labels = listLabels(cell);
  const account = cell.split
    ? [all + describeSplit(cell.split) + describeUntranscribed(cell), `${upperFirst(unit)} by ${unit}: ${labels}.`]
    : [`${all}: ${labels}.`, `These labels say where to look first. There is no measured split, since ${why}.`];
  return [...account, ...describeReferenceErrors(task, cell), ...describeUnanswered(cell), ...describeWords(cell)];
}

function describeSplit({ scorer, recogniser, transcribed }: LossSplit): string {
  const [ofScorer, ofRecogniser] = [scorer.numerator ?? 0, recogniser.numerator ?? 0];
  const share = (figure: Figure): string => {
    const ends = interval(figure, percent);
    return `(${percent(figure.value)}${ends && `; 95% CI ${ends}`})`;
  };
  const subset = transcribed ? `, ${whole(ofScorer + ofRecogniser)} of them ${transcribedNote(transcribed)}` : '';
  const shares =
    ofRecogniser < 0
      ? `the scorer loses ${whole(ofScorer)} on the human transcript ${share(scorer)}, and ${whole(-ofRecogniser)} fewer on the recogniser’s ${share(recogniser)}`
      : `${whole(ofRecogniser)} to the recogniser ${share(recogniser)} and ${whole(ofScorer)} to the scorer ${share(scorer)}`;
  return `${subset}: ${shares}.`;
}

/** A file that nobody supplied counts against its ASR system, and a better recogniser would not mend it. */
function describeUntranscribed(cell: CellEvaluation): string {
  const lost = countOf(cell, 'loss.noTranscript');
  return lost > 0 ? ` The recogniser’s share includes ${whole(lost)} for which it has no transcript at all.` : '';
}

function describeReferenceErrors({ figures }: ReportTask, { split }: CellEvaluation): string[] {
  if (!split?.scorer.numerator) return [];
  const agreement = figures.get('clinicians.agreementAnswered')?.value ?? null;
  const raters = agreement === null ? '' : `; the clinicians differ on ${percent(1 - agreement)}`;
  return [`The scorer’s share holds any errors of the reference${raters}.`];
}

function describeErrorSplit(task: ReportTask, cell: CellEvaluation): string[] {
  const [scorer, recogniser] = [totalFigure(cell, 'mae.scorer'), totalFigure(cell, 'mae.recogniser')];
  if (!scorer || !recogniser || recogniser.value === null) return [];
  const transcribed = cell.split?.transcribed;
  const where = transcribed ? `On the ${transcribed.recordings} of ${transcribed.of} recordings with a` : 'With the';
  const added = `${recogniser.value < 0 ? 'changes that by' : 'adds'} ${decimal(recogniser.value)}${aside(recogniser, decimal)}`;
  return [
    `${where} human transcript the scorer is out by ${amount(task, scorer.value)}${aside(scorer, decimal)}, and the recogniser ${added}.${describeCancelling(cell)}`,
  ];
}

/** A harsh recogniser under a lenient scorer adds little error, and would pass for a good one. */
function describeCancelling(cell: CellEvaluation): string {
  const [scorer = 0, recogniser = 0] = ['bias.scorer', 'bias.recogniser'].map(
    (name) => totalFigure(cell, name)?.value ?? 0,
  );
  const sizes = [Math.abs(scorer), Math.abs(recogniser)];
  if (scorer * recogniser >= 0 || Math.min(...sizes) < LEAST_CANCELLED * Math.max(...sizes)) return '';
  return ` Their errors partly cancel: the scorer’s bias is ${decimal(scorer)}, and the recogniser’s ${decimal(recogniser)}.`;
}

/** A label with no item is left out: "recogniser 0" would clear a recogniser whose garbled words left items undecided. */
function listLabels({ lost }: CellEvaluation): string {
  return LOSSES.filter((loss) => lost[loss] > 0)
    .map((loss) => `${LOSS_KEYS[loss].label} ${whole(lost[loss])}`)
    .join(', ');
}

function describeUnanswered({ figures }: CellEvaluation): string[] {
  const row = figures.get('unansweredRightOnHuman');
  if (!row?.denominator || row.value === null) return [];
  return [`With a human transcript the scorer got ${whole(row.value)} of ${whole(row.denominator)} undecided right.`];
}

function describeWords(cell: CellEvaluation): string[] {
  const [lost, added, misjudged, undetermined] = ['lost', 'added', 'misjudged', 'undetermined'].map((change) =>
    countOf(cell, `words.${change}`),
  );
  if (!lost && !added && !misjudged && !undetermined) return [];
  const clauses = [
    `the recogniser lost ${whole(lost)} and added ${whole(added)}`,
    // With no words from a person, what the scorer misjudges on both transcripts is not seen, so 0 would mislead.
    ...(misjudged ? [`the scorer misjudged ${whole(misjudged)}`] : []),
    ...(undetermined ? [`${whole(undetermined)} are undetermined`] : []),
  ];
  return [`Word by word, ${clauses.join('; ')}.`];
}
