import type { Figure } from '../../evaluation/evaluation.js';
import { exactly } from '../../evaluation/outcomes/outcomes.js';
import type { ScoreRange } from '../../protocol/scores.js';
import { cellNamer, percent, sessionName, total, whole } from '../../wording/figures.js';
import { featuredCells } from '../featured.js';
import type { ReportTask } from '../report.js';
import { AS, foldedFigureTable, type FigureColumn } from './figure-table.js';
import { html, type HtmlContent, type Html } from './html.js';
import { folded, stack, htmlTable } from './parts.js';

const CLASSES = ['impaired', 'unimpaired', 'indeterminate'];

export function totalTables(task: ReportTask): Html {
  const tables = task.outcomes.scores.map((name, score) => {
    const ownAgreement: FigureColumn[] =
      task.basis === 'totals' && score > 0 ? [['Agreement over all', 'agreementAll', AS.share]] : [];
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
      foldedFigureTable(task, { title: `The score “${name}” against the reference`, columns, score, notes }),
      cutoffTable(task, score),
    ];
  });
  return html`${participantTable(task)}${tables}`;
}

function cutoffTable(task: ReportTask, score: number): HtmlContent {
  const name = task.outcomes.scores[score]!;
  const cutoff = task.outcomes.cutoffs.get(name);
  if (cutoff === undefined) return undefined;
  const crossed = CLASSES.map((reference): FigureColumn => [
    `Reference ${reference}`,
    'cutoff.coverage',
    (_, cell) =>
      CLASSES.map((scorer) =>
        whole(cell.scores[score]!.figures.get(`cutoff.table.${reference}.${scorer}`)?.value),
      ).join(' / '),
  ]);
  return foldedFigureTable(task, {
    title: `The cut-off: impaired where “${name}” is ${cutoff} or less`,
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
  const name = cellNamer(task.outcomes.cells);
  const marked = (scorer: ScoreRange | null, reference: ScoreRange | null): HtmlContent => {
    const apart =
      scorer && reference && (scorer.lower > reference.upper + 1e-9 || scorer.upper < reference.lower - 1e-9);
    return apart ? html`<mark>${total(scorer)}</mark>` : total(scorer);
  };
  const rows = cells[0]!.scores[0]!.totals.map((row, place) => [
    sessionName(row),
    exactly(row.reference) === null && !hasReference(task, place) ? 'none' : total(row.reference),
    ...cells.map(({ scores }) => marked(scores[0]!.totals[place]!.scorer, row.reference)),
  ]);
  const coverage = ({ value }: Figure): string => `${percent(value, 0)} coverage`;
  const header = ['Participant', 'Reference', ...cells.map((one) => stack(name(one.cell), coverage(one.coverage)))];
  const title = `Each participant’s “${task.outcomes.scores[0]}”`;
  const notes = [
    `A total is marked where it cannot equal the reference. A range is what undecided items leave open.${note}`,
  ];
  return folded(title, rows.length, htmlTable({ label: `${task.task}: ${title}`, header, rows, notes }));
}

function hasReference({ outcomes }: ReportTask, place: number): boolean {
  return outcomes.recordings[place]!.items.some(({ reference }) => reference !== null);
}
