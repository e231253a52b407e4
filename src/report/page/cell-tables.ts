import { upperFirst } from 'es-toolkit/string/upperFirst';
import { STATUSES } from '../../evaluation/outcomes/outcomes.js';
import { counted, NOT_AVAILABLE, percent, whole } from '../../wording/figures.js';
import { unitOf, LEAST_FOR_INTERVALS, SMALL_SAMPLE } from '../featured.js';
import { cellLabeller } from '../labels.js';
import type { ReportTask } from '../report.js';
import { subsetCaveat } from '../subsets.js';
import { AS, type FigureColumn, figureTable, type FigureTable, foldedFigureTable } from './figure-table.js';
import { html, type Html } from './html.js';
import { folded, htmlTable } from './parts.js';

const STAGES = { asr: 'transcription', scorer: 'scoring' };

const COEFFICIENTS: FigureColumn[] = [
  ['Kappa', 'kappa', AS.number],
  ['AC1', 'ac1', AS.number],
  ['Sensitivity to errors', 'sensitivity', AS.share],
];

const SPLIT: FigureTable = {
  title: 'The split between recogniser and scorer',
  columns: [
    ['Lost to the recogniser', 'loss.recogniser', AS.share],
    ['Lost to the scorer', 'loss.scorer', AS.share],
    ['Undecided, and right on the human transcript', 'unansweredRightOnHuman', AS.outOf],
  ],
  notes: [
    'On the recordings with a human transcript. The scorer’s share is what it loses on that transcript, and holds any errors of the reference. The recogniser’s is the paired difference, and can be negative.',
  ],
};

/** Every cell's main figures, each with its interval and counts. */
export function countsTable(task: ReportTask): Html {
  const baseline = task.figures.get('baseline')?.value ?? null;
  const { participants } = task;
  const spec: FigureTable = {
    title: `Agreement and coverage of ${counted(task.cells.length, 'cell')}, with counts`,
    main: true,
    columns: [
      ['Agreement over all', 'agreementAll', AS.share],
      ['Wrong decisions', 'wrong', AS.share],
      ['Agreement among answered', 'agreementAnswered', AS.share],
      ...(task.basis === 'items' ? COEFFICIENTS : []),
    ],
    notes: [
      [
        participants < LEAST_FOR_INTERVALS
          ? `With fewer than ${LEAST_FOR_INTERVALS} participants there are no intervals. `
          : 'Under each figure are its 95% interval and its counts. ',
        participants < SMALL_SAMPLE && `This is a small sample (${counted(participants, 'participant')}). `,
        baseline !== null &&
          `Always giving the commonest reference score would agree on ${percent(baseline)} at 100% coverage.`,
        subsetCaveat(task),
      ],
    ],
  };
  return folded(spec.title, task.cells.length, figureTable(task, spec));
}

export function statusTables(task: ReportTask): Html {
  const lost: FigureColumn[] = [
    ['Agreed', 'G', AS.count],
    ['Recogniser', 'G', (_, cell) => whole(cell.lost.recogniser)],
    ['Scorer', 'G', (_, cell) => whole(cell.lost.scorer)],
    ['Reference suspect', 'G', (_, cell) => whole(cell.lost.referenceSuspect)],
    ['Undetermined', 'G', (_, cell) => whole(cell.lost.undetermined)],
    ['Undecided', 'G', (_, cell) => whole(cell.lost.unanswered)],
  ];
  const statuses: FigureColumn[] = [
    ...STATUSES.map((status): FigureColumn => [upperFirst(status), `count.${status}`, AS.count]),
    ['Validity', 'validity', AS.share],
    ['Coverage at the first attempt', 'coverageFirstAttempt', AS.share],
  ];
  const guesses: FigureColumn[] = [
    ['Harsh', 'wrong.harsh', AS.outOf],
    ['Lenient', 'wrong.lenient', AS.outOf],
    ['Decided on an empty transcript', 'decidedOnEmpty', AS.outOf],
    ['Quotation not in the transcript', 'quotationAbsent', AS.outOf],
  ];
  return html`${foldedFigureTable(task, { title: `The status of every planned ${unitOf(task)}`, columns: statuses })}
  ${task.cells.some(({ split }) => split) && foldedFigureTable(task, SPLIT)}
  ${!!task.figures.get('R')?.value && foldedFigureTable(task, { title: `What each lost ${unitOf(task)} points to`, columns: lost })}
  ${foldedFigureTable(task, { title: 'Errors by direction, and decisions without evidence', columns: guesses })}
  ${faultTable(task)}`;
}

function faultTable(task: ReportTask): Html {
  const name = cellLabeller(task);
  const rows = task.cells.flatMap(({ cell, faults }) =>
    faults.map(({ status, stage, reason, calls }) => [name(cell), status, STAGES[stage], reason, whole(calls)]),
  );
  if (rows.length === 0) return html``;
  const title = 'Calls that gave no valid reply, and why';
  const header = ['Cell', 'Status', 'Stage', 'Reason', 'Calls'];
  return folded(title, rows.length, htmlTable({ label: `${task.task}: ${title}`, header, rows, prose: true }));
}

/** The figures that fewer readers need. */
export function furtherTables(task: ReportTask): Html {
  const { facets, scale, margin, repeats, scores } = task.outcomes;
  const graded: FigureColumn[] = [
    ['Linear kappa', 'kappaLinear', AS.number],
    ['Quadratic kappa', 'kappaQuadratic', AS.number],
    ['Ordinal alpha', 'alphaOrdinal', AS.number],
  ];
  const specs: FigureTable[] = [
    {
      title: 'More measures of agreement',
      columns: [
        ['Bounds over all planned', 'agreementPlannedBounds', AS.shareRange],
        ['Specificity', 'specificity', AS.share],
        ['Sensitivity over all', 'sensitivityAll', AS.share],
        ['Specificity over all', 'specificityAll', AS.share],
        ['Nominal alpha', 'alphaNominal', AS.number],
        ...(scale.max > scale.step && task.basis === 'items' ? graded : []),
      ],
    },
    {
      title: 'Non-inferiority to the clinicians',
      columns: [
        ['Difference, in percentage points', 'nonInferiority.delta', AS.difference],
        ['Adjusted p', 'nonInferiority.pHolm', AS.p],
        ['Verdict', 'nonInferiority.pHolm', (_, cell) => cell.nonInferiority ?? NOT_AVAILABLE],
      ],
      notes: [
        `The cell’s mean agreement with the two clinicians, minus theirs with each other.${margin === undefined ? '' : ` The declared margin is ${percent(margin)}.`}`,
      ],
    },
    {
      title: 'Confidence',
      columns: [
        ['Area under the risk curve', 'aurc', AS.number],
        ['Brier score', 'brier', AS.number],
        ['Calibration error', 'ece', AS.number],
        ['Answered with no confidence', 'withoutConfidence', AS.outOf],
      ],
      notes: ['Lower is better in all three.'],
    },
    {
      title: 'Facets',
      columns: facets.map((facet) => [facet, `facet.${facet}`, AS.share]),
      notes: ['Agreement on each facet, among the items where both sides gave the same label.'],
    },
    {
      title: repeats > 1 ? `Repeatability over ${repeats} repeats` : 'Repeatability',
      score: repeats > 1 ? scores[0] : undefined,
      columns: [
        ['Stability', 'stability', AS.share],
        ['Nominal alpha', 'repeats.alphaNominal', AS.number],
        ['Within-participant SD of totals', 'withinSd', AS.number],
        ['Participants complete in every repeat', 'completeParticipants', AS.count],
      ],
    },
  ];
  return html`${specs.map((spec) => foldedFigureTable(task, spec))}`;
}
