import type { Figure } from '../../evaluation/evaluation.js';
import { firstResult } from '../../evaluation/outcomes/lookup.js';
import { exactly, mainScoreOf } from '../../evaluation/outcomes/outcomes.js';
import { wasNeverTranscribed } from '../../evaluation/outcomes/transcribed.js';
import type { ScoreRange } from '../../protocol/scores.js';
import { percent, sessionName, total, whole } from '../../wording/figures.js';
import { featuredCells } from '../featured.js';
import { cellLabeller } from '../labels.js';
import type { ReportTask } from '../report.js';
import { AS, type FigureColumn, figureOf, foldedFigureTable } from './figure-table.js';
import { html, type Html, type HtmlContent } from './html.js';
import { folded, htmlTable, stack } from './parts.js';

const CLASSES = ['impaired', 'unimpaired', 'indeterminate'];

export function totalTables(task: ReportTask): Html {
  const tables = task.outcomes.scores.map((score, place) => {
    const ownAgreement: FigureColumn[] =
      task.basis === 'totals' && place > 0 ? [['Agreement over all', 'agreementAll', AS.share]] : [];
    const columns: FigureColumn[] = [
      ...ownAgreement,
      ['Complete pairs', 'completePairs', AS.outOf],
      ['Bias', 'bias', AS.number],
      ['Mean absolute error', 'mae', AS.number],
      ['Limits of agreement', 'limitsOfAgreement', AS.range],
      ['ICC(2,1)', 'icc', AS.number],
      ['CCC', 'ccc', AS.number],
      ['Pearson’s\u00a0r', 'pearson', AS.number],
      ['Bounds on bias', 'biasBounds', AS.range],
      ['Bounds on error', 'maeBounds', AS.range],
    ];
    const notes = [
      'Bias is the system minus the clinician. The bounds cover every recording, however its undecided items fall; the other figures cover the complete pairs alone. Intervals of ICC and CCC are approximate.',
    ];
    return [
      foldedFigureTable(task, { title: `The score “${score}” against the reference`, columns, score, notes }),
      cutoffTable(task, score),
    ];
  });
  return html`${participantTable(task)}${tables}`;
}

function cutoffTable(task: ReportTask, score: string): HtmlContent {
  const cutoff = task.outcomes.cutoffs.get(score);
  if (cutoff === undefined) return undefined;
  const crossed = CLASSES.map((reference): FigureColumn => [
    `Reference ${reference}`,
    'cutoff.coverage',
    (_, cell) =>
      CLASSES.map((scorer) => whole(figureOf(cell, `cutoff.table.${reference}.${scorer}`, score)?.value)).join(' / '),
  ]);
  return foldedFigureTable(task, {
    title: `The cut-off: impaired where “${score}” is ${cutoff} or less`,
    score,
    columns: [
      ['Coverage of the cut-off', 'cutoff.coverage', AS.share],
      ['Agreement over all', 'cutoff.agreementAll', AS.share],
      ['Sensitivity', 'cutoff.sensitivity', AS.share],
      ['Specificity', 'cutoff.specificity', AS.share],
      ...crossed,
    ],
    notes: [
      `The last three columns count the recordings that the system classed as ${CLASSES.join(' / ')}. A total is indeterminate where its range spans the cut-off.`,
    ],
  });
}

function participantTable(task: ReportTask): Html {
  const { cells, note } = featuredCells(task);
  const name = cellLabeller(task);
  const marked = (scorer: ScoreRange | null, reference: ScoreRange | null): HtmlContent => {
    const apart =
      scorer && reference && (scorer.lower > reference.upper + 1e-9 || scorer.upper < reference.lower - 1e-9);
    return apart ? html`<mark>${total(scorer)}</mark>` : total(scorer);
  };
  const rows = task.outcomes.recordings.map((row) => {
    const reference = mainScoreOf(row.referenceScores);
    // A battery has no items to tell by, and its range says how much the clinicians left open.
    const unrated =
      !('account' in task) && exactly(reference) === null && row.items.every((item) => item.reference === null);
    const totals = cells.map(({ cell }) => {
      const result = firstResult(row, cell);
      return wasNeverTranscribed(task.outcomes, result)
        ? 'no transcript'
        : marked(mainScoreOf(result.scores), reference);
    });
    return [sessionName(row.recording), unrated ? 'none' : total(reference), ...totals];
  });
  const coverage = ({ value }: Figure): string => `${percent(value, 0)} coverage`;
  const header = ['Participant', 'Reference', ...cells.map((one) => stack(name(one.cell), coverage(one.coverage)))];
  const title = `Each participant’s “${task.outcomes.scores[0]}”`;
  const notes = [
    `A total is marked where it cannot equal the reference. A range is what undecided items leave open.${note}`,
  ];
  return folded(title, rows.length, htmlTable({ label: `${task.task}: ${title}`, header, rows, notes }));
}
